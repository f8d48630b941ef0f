load helpers

# chosen 'TABLE' OPTION...: the names of the rows written, on one line.
chosen() {
	table "$1" | srm-select "${@:2}" | field name | xargs
}

@test "rows come best first, without NA" {
	local rows='name bound auc / a 0.3 0.9 / b NA 0.8 / c 0.1 NA / d inf 0.95 / e 2e-1 0.7'
	[ "$(chosen "$rows")" = c ]
	[ "$(chosen "$rows" --top all)" = 'c e a d' ]
	[ "$(chosen "$rows" --by auc --max --top 2)" = 'd a' ]
}

@test "ties go by risk, then k, then params" {
	[ "$(chosen 'name bound risk k params / a 1 0.2 1 C=1 / b 1 0.1 NA C=1 / c 1 0.1 10 C=2 / d 1 0.1 10 C=1 / e 1 0.1 9 C=3' --top all)" = 'e d c b a' ]
}

@test "a proven bound beats a lesser heuristic one, but only by bound" {
	local rows='name bound status risk / a 0.1 heuristic 0 / b 0.3 proven 0.1'
	[ "$(chosen "$rows" --top all)" = 'b a' ]
	[ "$(chosen "$rows" --by risk)" = a ]
}

@test "groups may be columns or keys, and keep their order" {
	local rows='name family params evidence / a svm C=1 loo=3 / b ridge NA loo=2 / c svm C=1.0 loo=1 / d svm C=2 loo=2 / e tree NA NA'
	[ "$(chosen "$rows" --by loo --per family)" = 'c b' ]
	[ "$(chosen "$rows" --by loo --per family,C)" = 'c b d' ]
	run -0 --separate-stderr srm-select --by loo --per family <(table "$rows")
	[[ $stderr == *"1 of 3 groups have no value for 'loo'"* ]]
}

@test "bounds at different deltas are not compared" {
	local rows='name bound evidence / a 0.1 delta=0.05 / b 0.2 delta=0.01'
	refuses 1 ':3: delta is 0.01 here and 0.05' srm-select <(table "$rows")
	[ "$(chosen "$rows" --per delta)" = 'a b' ]
}

@test "a winner that is no better than guessing draws a warning" {
	run -0 --separate-stderr srm-select <(table 'bound baseline / 0.3 0.25')
	[[ $stderr == *'warning: the best bound, 0.3, is no better than always guessing'*0.25* ]]
	run -0 --separate-stderr srm-select <(table 'bound baseline / 0.3 0.25 / 0.2 0.25')
	[ -z "$stderr" ]
}

@test "a choice that the guarantee does not cover draws a warning" {
	table 'n errors / 100 5 / 100 6' | bound --method binomial >run.tsv
	run -0 --separate-stderr srm-select run.tsv
	[ -z "$stderr" ]
	run -0 --separate-stderr srm-select run.tsv run.tsv
	[[ $stderr == *'separate runs of bound'* ]]
	run -0 --separate-stderr srm-select <(table 'n bound status / 10 0.3 proven / 20 0.2 proven')
	[[ $stderr == *'differ in n'* ]]
	run -0 --separate-stderr srm-select <(table 'n baseline bound status / 9 0.5 0.1 proven / 9 0.4 0.2 proven')
	[[ $stderr == *'differ in baseline'*'--per baseline' ]]
}

@test "a proven winner draws those warnings whichever field chose it" {
	table 'test_n test_errors test_models / 100 5 4' | bound --method binomial >a.tsv
	table 'test_n test_errors test_models / 100 6 3' | bound --method binomial >b.tsv
	run -0 --separate-stderr srm-select --by test_errors a.tsv b.tsv
	[[ $stderr == *'separate runs of bound'* ]]
	table 'test_n test_errors code_bits test_table / 100 5 4 a' | bound --method binomial >a.tsv
	table 'test_n test_errors code_bits test_table / 100 6 4 b' | bound --method binomial >b.tsv
	run -0 --separate-stderr srm-select --by test_errors a.tsv b.tsv
	[[ $stderr == *'differ in test_table'* ]]
	run -0 --separate-stderr srm-select --by test_errors <(bound --method binomial a.tsv b.tsv)
	[ -z "$stderr" ]
	run -0 --separate-stderr srm-select --by k <(table 'k n status / 1 10 proven / 2 30 NA / 3 20 proven')
	[[ $stderr == *'differ in n'* ]]
	run -0 --separate-stderr srm-select --by k <(table 'k n status / 1 10 NA / 2 30 proven / 3 20 proven')
	[ -z "$stderr" ]
}

@test "a field without values is an error that says what to run" {
	refuses 1 'through bound first' srm-select <(table 'n bound / 1 NA')
	refuses 1 '--folds' srm-select --by cv_risk <(table 'n bound / 1 NA')
	refuses 1 "no field 'C' to group by" srm-select --per C <(table 'n bound / 1 1')
	refuses 1 ':2:*"tree" is not a number' srm-select --by family <(table 'n family / 1 tree')
	refuses 2 '--top' srm-select --top 0
}

@test "the header may repeat or stand anywhere, and is written once" {
	table 'method bound / margin 0.3 / occam 0.1' >in.tsv
	[ "$(cat in.tsv in.tsv | sort | srm-select --top 3)" = "$(table 'method bound / occam 0.1 / occam 0.1 / margin 0.3')" ]
}

@test "tables with different columns are joined by name" {
	table 'name bound / a 0.3' >one.tsv
	table 'bound extra name / 0.1 x b' >two.tsv
	local joined
	joined=$(table 'name bound extra / b 0.1 x / a 0.3 NA')
	[ "$(srm-select --top all one.tsv two.tsv)" = "$joined" ]
	[ "$(cat one.tsv two.tsv | srm-select --top all)" = "$joined" ]
}

@test "tables from awk and from spreadsheets are read" {
	local text
	for text in 'name\tbound\na 0.3\n  b   0.1 \n' '\xef\xbb\xbf"name","bound"\r\n"a, ""x""",0.3\r\n\r\nb, 0.1'; do
		[ "$(printf %b "$text" | srm-select)" = "$(table 'name bound / b 0.1')" ]
	done
}

@test "a broken table is refused" {
	refuses 1 'empty' srm-select /dev/null
	refuses 1 'no rows' srm-select <(table 'n bound')
	refuses 1 'no header' srm-select <(table 'tree 10 0.3')
	refuses 1 ':3: 1 field, but the header has 2' srm-select <(table 'n bound / 1 1 / 2')
	refuses 1 ':3:*failed' srm-select <(table 'n bound / 1 1 / #vckit-error')
	refuses 1 "two columns are named 'n'" srm-select <(table 'n n / 1 1')
	refuses 1 'NUL' srm-select <(printf 'n\tbound\n1\t1\0\n')
	refuses 1 'absent.tsv: No such file' srm-select absent.tsv
}

@test "--by takes the best value, and --min and --max overrule" {
	local field
	for field in auc cv_auc test_auc held_auc r2 recall recall_floor coverage_floor margin; do
		[ "$(chosen "name $field / a 0.5 / b 0.9" --by "$field")" = b ]
		[ "$(chosen "name $field / a 0.5 / b 0.9" --by "$field" --min)" = a ]
	done
	for field in cv_loss held_risk alarm_ceiling width own; do
		[ "$(chosen "name $field / a 0.5 / b 0.9" --by "$field")" = a ]
		[ "$(chosen "name $field / a 0.5 / b 0.9" --by "$field" --max)" = b ]
	done
	[ "$(chosen 'name recall_floor status / a 0.9 heuristic / b 0.5 proven' --by recall_floor)" = b ]
	[ "$(chosen 'name bound coverage_floor width / a NA 0.9 7 / b NA 0.9 5')" = b ]
	refuses 2 'clash' srm-select --min --max
}

@test "--one-se takes the simplest model within the best one's standard error" {
	local rows='name k cv_risk cv_se cv_loss cv_loss_se / a 1 0.3 0.2 0.9 0.1 / b 2 0.21 0 0.7 0.1 / c 4 0.205 0 0.55 0 / d 8 0.2 0.01 0.5 0.06 / e 9 0.201 0 0.6 0'
	[ "$(chosen "$rows" --one-se --top all)" = 'b c d e a' ]
	[ "$(chosen "$rows" --one-se --by cv_loss)" = c ]
	[ "$(chosen 'name lambda cv_risk cv_se / a 1 5 1 / b 10 5.5 1 / c 100 7 1' --one-se)" = b ]
	[ "$(chosen 'name C cv_auc cv_auc_se / a 0.1 0.7 0.02 / b 1 0.89 0.02 / c 10 0.9 0.02' --one-se --by cv_auc)" = b ]
	# The binomial's standard error is 0.03 here.
	[ "$(chosen 'name k held_n held_errors held_risk / a 1 100 14 0.14 / b 2 100 12 0.12 / c 3 100 10 0.1' --one-se --by held_risk)" = b ]
	refuses 1 "no standard error for 'bound'; use --one-se with held_risk" srm-select --one-se --by bound <(table 'bound / 1')
}

@test "where a class is rare, the advice is to choose by AUC" {
	run -0 --separate-stderr srm-select <(table 'bound baseline classes / 0.04 0.03 2')
	[[ $stderr == *'--by cv_auc' ]]
	run -0 --separate-stderr srm-select <(table 'bound baseline classes held_n held_errors / 0.04 0.03 2 900 9')
	[[ $stderr == *'--by held_auc'*model-cut ]]
	run -0 --separate-stderr srm-select <(table 'bound baseline classes / 0.5 0.4 2')
	[[ $stderr == *'--by cv_risk' ]]
}

@test "rows with and without held rows are of one table" {
	run -0 --separate-stderr srm-select <(table 'n held_n held_errors baseline bound status / 100 NA NA 0.4 0.3 proven / 75 25 1 0.42 0.2 proven')
	[ -z "$stderr" ]
	run -0 --separate-stderr srm-select <(table 'n held_n held_errors bound status / 90 NA NA 0.3 proven / 75 25 1 0.2 proven')
	[[ $stderr == *'differ in n'* ]]
}

@test "a table that is cut short inside a row is refused" {
	data-draw people -n 300 | tree-grow --cart -k 1,2 >whole.tsv
	local last cut
	last=$(tail -n 1 whole.tsv | wc -c)
	for ((cut = 2; cut < last; cut += cut < 30 ? 1 : 7)); do
		refuses 1 ':3: ' bound <(head -c "-$cut" whole.tsv)
	done
	refuses 1 'model is cut short' bound <(head -c -20 whole.tsv | sort)
	refuses 1 'row is cut short' bound <(cut -f 1-15 whole.tsv | head -c -3)
	same "$(head -c -1 whole.tsv | bound)" "$(bound whole.tsv)"
}

@test "the regression tree with the least bound does about as well as the one that folds choose" {
	need_plain_build
	need_data diabetes ames
	local name folds
	for name in diabetes ames; do
		data-split --test 0.25 $name.tsv >test.tsv
		data-split --train 0.75 $name.tsv >train.tsv
		tree-grow -q --regress --folds 10 train.tsv | model-score -q test.tsv | bound -q >trees.tsv
		folds=$(srm-select --by cv_risk trees.tsv | field test_risk)
		near "$(srm-select trees.tsv | field test_risk)" "$folds" 0.2
		feature-code -q train.tsv | ridge-fit -q --lambda 1,10,100 | bound -q >ridge.tsv
		[ "$(srm-select trees.tsv ridge.tsv | field family)" = ridge ]
	done
}

@test "the manual marks every field, and those in which more is better" {
	sed -n 's/^ *{"\([a-zA-Z0-9_]*\)",.*/\1 &/p' "$ROOT/lib/candidates/fields.c" |
		awk '{ print $1 (/MORE/ ? "*" : "") }' | sort >built-in
	awk '$1 == ".It" { for (i = 2; i <= NF; i++) print $i }' "$ROOT/man/vckit-candidates.5" | sort -u >described
	holds "$(wc -l <built-in)" '>' 100
	[ -z "$(comm -23 built-in described)" ]
}

load helpers
load show

# follow_rules RULES DATA: append the prediction of the one printed rule that each row meets, and
# check each rule's count of rows if COUNTED is set. It knows nothing of the model but the text, and
# that the level "novel" is unseen.
follow_rules() {
	awk -F '\t' -v counted="${COUNTED:-}" '
		function meets(text,    w, n, v, missing, name) {
			if (text ~ /^not \(/) { sub(/^not \(/, "", text); sub(/\) or missing$/, "", text); return !meets(text) }
			missing = sub(/ or missing$/, "", text)
			n = split(text, w, " ")
			v = $at[name = w[2] == "<" ? w[3] : w[1]]
			if ((v == "" || v == "NA" || v == "?") && name in if_missing) v = if_missing[name]
			if (v == "novel" && name in if_unseen) v = if_unseen[name]
			if (v == "" || v == "NA" || v == "?") return missing || text ~ /is (missing|anything)$/
			if (text ~ / unseen$/ && (v == "novel" || w[2] == "is")) return v == "novel"
			if (w[2] == "is") return w[3] != "missing"
			if (w[2] == "<") return w[1] < v && v <= w[5]
			if (w[2] == "<=") return v <= w[3]
			if (w[2] == ">") return v > w[3]
			sub(/ or unseen$/, "", text)
			sub(/^[^ ]+ (!?=|in|not in) /, "", text)
			gsub(/[{}]/, "", text)
			return (index(", " text ", ", ", " v ", ") > 0) == (w[2] == "=" || w[2] == "in")
		}
		function remark(text,    part, w, n, value) {
			split(text, part, / counts as /)
			value = part[2] == "above every cut." ? 1e300 : substr(part[2], 1, length(part[2]) - 1)
			for (n = split(part[1], w, " "); n > 2; n--) {
				if (w[2] == "missing") if_missing[w[n]] = value
				if (part[1] ~ / unseen /) if_unseen[w[n]] = value
			}
		}
		NR == FNR {
			if (/^(if|and) /) condition[rules + 1, ++count[rules + 1]] = substr($0, 6)
			if (/^An? .* counts as /) remark($0)
			if (/^then /) { split($0, w, /[ (]+/); answer[++rules] = w[4]; rows[rules] = w[5] }
			next
		}
		FNR == 1 { for (j = 1; j <= NF; j++) at[$j] = j; print $0 "\tpredicted"; next }
		{
			line = $0
			for (r = 1; r <= rules; r++) {
				for (c = 1; c <= count[r] && meets(condition[r, c]);) c++
				if (c > count[r]) { line = line "\t" answer[r]; rows[r]-- }
			}
			print line
		}
		END { for (r = 1; counted && r <= rules; r++) if (rows[r]) exit 1 }' "$@"
}

@test "the summary rounds the bound up, and the rules merge the tests of a column" {
	table 'x y / 1 a / 2 a / 4 b / 6 b / 8 a / 9 a' | tree-grow --cart -k 2 |
		awk -F '\t' -v OFS='\t' 'NR > 1 { $10 = 0.16201; $11 = "occam"; $12 = "proven"; $15 = "delta=0.05" } 1' >model.tsv
	run -0 model-show model.tsv
	[[ $output == *'2 splits on 1 column'*'0 of 6 rows'*'at most 16.3%, with 95% confidence (proven, occam)'* ]]
	[[ $output == *'if   3 < x <= 7'*'then y is b  (2 rows, 0 errors)'* ]]
	model-show <(sed s/delta=0.05/delta=1e-17/ model.tsv) | grep -q 'with 99.9999% confidence'
	run -0 model-show <(sed s/proven/heuristic/ model.tsv)
	[[ $output == *'16.3%, a guide and no guarantee (heuristic'* ]]
	run -0 model-show --as tree model.tsv
	[ "$(grep -c 'rows' <<<"$output")" = 5 ]
}

@test "followed as printed, the rules predict as the model does, in raw columns" {
	data-draw people -n 600 >train.tsv
	data-draw people -n 300 --seed 2 | awk -F '\t' -v OFS='\t' 'NR > 1 && NR % 3 == 0 { $(NR / 3 % (NF - 1) + 1) = "NA" }
		NR > 1 && NR % 5 == 0 { $(NR % 2 + 2) = "novel" } 1' >new.tsv
	for coding in cat feature-code 'feature-code --scale range --max-levels 3' 'feature-code --bins 5' 'feature-code --scale none'; do
		for size in 5 12 max; do
			$coding train.tsv | tree-grow --cart -k "$size" >model.tsv
			model-show --as rules model.tsv >rules.txt
			COUNTED=1 follow_rules rules.txt train.tsv >got.tsv
			model-apply model.tsv train.tsv | cmp - got.tsv
			follow_rules rules.txt new.tsv | cmp - <(model-apply -q model.tsv new.tsv)
		done
	done
}

@test "missing cells that go the usual way are left to a closing remark, and others are not" {
	table 'x y / 1 a / 2 a / 4 b / 6 b' | erm-stump | model-show --as tree >out.txt
	[ "$(grep missing out.txt)" = 'A missing x counts as above every cut.' ]
	table 'x y / 1 a / NA a / 4 b / 6 b' | erm-stump | model-show --as tree >out.txt
	[[ $(grep missing out.txt) == '|-- x <= '*' or missing: a  (2 rows, 0 errors)' ]]
	table 't y / p a / p a / q b / q b / q b' | tree-grow --cart -k 1 | model-show --as rules >out.txt
	[ "$(grep -v ^then out.txt | xargs)" = 'if t = p if t = q A missing or unseen t counts as q.' ]
}

@test "dates are shown as dates, also through a recipe" {
	table 'day y / 2024-01-01 a / 2024-01-05 a / 2024-03-01 b / 2024-03-09 b' >in.tsv
	for coding in cat feature-code; do
		$coding in.tsv | erm-stump | model-show >out.txt
		grep -E '^if   day <= 2024-0[12]-[0-9]{2}' out.txt
	done
}

@test "a chain of 1500 splits is shown on a small stack" {
	need_plain_build
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 1501; i++) print i "\t" i % 2 }' | tree-grow --cart -k max >model.tsv
	for form in rules tree dot svg; do
		(ulimit -s 128 && model-show --as "$form" model.tsv) >out.txt
		[ "$(grep -c '0 errors' out.txt)" = 1501 ]
	done
}

@test "weights, support and importance of a margin that is known by hand" {
	table 'u v y / 0 5 a / -3 5 a / 4 5 b / 9 5 b' | svm-dual --kernel linear -C inf --tol 1e-9 >model.tsv
	model-show --as weights model.tsv >weights.tsv
	near "$(field weight weights.tsv | head -n 1)" 0.5 1e-6
	near "$(field weight weights.tsv | tail -n 1)" -1 1e-6
	[ "$(field for weights.tsv | sort -u)" = b ]
	model-show --as support model.tsv >support.tsv
	[ "$(cut -f 1,4 support.tsv | sort | xargs)" = '1 a 3 b row label' ]
	near "$(field alpha support.tsv | head -n 1)" 0.125 1e-6
	holds "$(field slack support.tsv | head -n 1)" '<' 1e-6
	[ "$(model-show --as importance model.tsv | xargs)" = 'column importance u 1 v 0' ]
}

@test "raw weights give the model's own predictions, with missing cells" {
	data-draw wave -n 60 -d 3 | awk -F '\t' -v OFS='\t' 'NR > 1 { $1 = NR % 7 ? 50 + 9 * $1 : "NA" } 1' >in.tsv
	for scale in z range; do
		feature-code --scale "$scale" in.tsv | svm-dual --kernel linear --regress >model.tsv
		model-show --as weights model.tsv >weights.tsv
		model-apply model.tsv in.tsv | awk -F '\t' '
			NR == FNR { w[$3] = $4; fill[$3] = $5; next }
			FNR > 1 {
				f = w["(intercept)"] + w["x2"] * $2 + w["x3"] * $3
				f += $1 == "NA" ? w["x1"] * fill["x1"] + w["x1 is missing"] : w["x1"] * $1
				good += (f - $NF) ^ 2 < 1e-20
			}
			END { exit good != 60 }' weights.tsv -
	done
}

@test "a tree's importance is its fall in squared error, by raw column" {
	table 'u v y / 0 p 0 / 0 q 1 / 1 p 3 / 1 q 4' | feature-code | tree-grow --regress -k max --min-leaf 1 >model.tsv
	[ "$(model-show --as importance model.tsv | xargs)" = 'column importance u 0.9 v 0.1' ]
}

@test "--fields decodes the value of a key, where a cell can hold it" {
	printf 'Customer ID (%%),y\n1,a\n2,b\n' | erm-stump --each >model.tsv
	[ "$(model-show --fields feature,k model.tsv)" = $'feature\tk\nCustomer ID (%)\t1' ]
	table 'note params / a%20b t=a%09b,u=%20a,v=5%' >in.tsv
	[ "$(model-show --fields note,t,u,v,params in.tsv | sed 1d)" = \
		"$(table 'a%20b a%09b %20a 5% t=a%09b,u=%20a,v=5%')" ]
}

@test "-o with a name in .svg asks for a picture" {
	table 'x y / 1 a / 2 b' | tee in.tsv | erm-stump >model.tsv
	model-show -o out.svg model.tsv
	model-show --as svg model.tsv | cmp - out.svg
	model-show --data in.tsv -o out.svg model.tsv
	model-show --data in.tsv --as boundary model.tsv | cmp - out.svg
}

@test "--fields takes columns and keys, and needs no model" {
	table 'k params evidence / 1 C=2 sv=7 / 2 NA NA' >in.tsv
	[ "$(model-show --fields sv,k,C,auc in.tsv)" = "$(table 'sv k C auc / 7 1 2 NA / NA 2 NA NA')" ]
	refuses 1 "no field 'bond'" model-show --fields bond in.tsv
	refuses 2 'cannot be used together' model-show --fields k --as rules in.tsv
	refuses 1 "no column 'model'" model-show in.tsv
}

@test "a form that does not suit the model is refused with the reason" {
	data-draw gauss -n 40 -d 3 >in.tsv
	svm-dual in.tsv >rbf.tsv
	erm-stump in.tsv >tree.tsv
	for form in rules tree weights importance dot svg awk sql; do
		refuses 1 "--as $form needs*kernel model" model-show --as "$form" rbf.tsv
	done
	refuses 1 'holds no tree' model-show --as libsvm tree.tsv
	refuses 1 'needs an SVM' model-show --as support tree.tsv
	refuses 1 '2 models' model-show --as awk tree.tsv tree.tsv
	refuses 2 'give --data' model-show --as boundary rbf.tsv
	refuses 1 'draws two columns' model-show --as boundary --data in.tsv rbf.tsv
	table 'x y / 1 0.5 / 2 0.5 / 3 1 / 4 1' | svm-dual >half.tsv
	refuses 1 'whole numbers' model-show --as libsvm half.tsv
	table 'w[] y / cat:1 a / dog:1 b' | svm-dual --kernel linear >words.tsv
	refuses 1 'sparse keys' model-show --as libsvm words.tsv
}

@test "boundary: the line and the margins lie where they must" {
	table 'u v y / 0 0 a / 0 10 a / 10 0 b / 10 10 b' >in.tsv
	feature-code in.tsv | svm-dual --kernel linear -C inf --tol 1e-9 >model.tsv
	model-show --as boundary --data in.tsv model.tsv >out.svg
	# The box is 480 wide and spans -0.5 to 10.5. Each outline's least x is its upright edge.
	[ "$(awk -F "'" '/^<svg x=/ { left = $2 } /evenodd/ && /stroke/ {
		least = 1e9
		for (i = split(substr($(NF - 1), 2), at, " ") - 1; i > 0; i -= 2) if (at[i] + 0 < least) least = at[i] + 0
		printf "%d ", (least - left) / 480 * 1100 - 50 + 0.9 }' out.svg)" = '500 0 1000 ' ]
	grep -F 'support vectors' out.svg
	run -0 --separate-stderr model-show --as boundary --data <(head -n 4 in.tsv) model.tsv
	# shellcheck disable=SC2154 # bats sets stderr
	[[ $stderr == *'not the training rows'* && $output != *'support vectors'* ]]
}

@test "boundary: no class is hidden by its twins, or by the period of a long table" {
	table 'u v y / 0 0 a / 5 5 a / 5 5 b / 9 9 b' >in.tsv
	erm-stump in.tsv | model-show --as boundary --data in.tsv >out.svg
	# The centre of the second circle, a, lies left of the first square, b.
	awk -F "'" '/stroke-width=.\.6/ { split($(NF - 1), marks, "M"); n++; x[n] = marks[4 - n] + 0 }
		END { exit x[1] >= x[2] }' out.svg
	seq 6000 | awk 'BEGIN { print "u,v,y" } { print $1 "," $1 % 7 "," $1 % 2 }' >long.csv
	erm-stump long.csv | model-show --as boundary --data long.csv >out.svg
	[ "$(grep -c "stroke-width='.6'" out.svg)" = 2 ]
}

@test "a rectangle is drawn with four sides inside its panel" {
	table 'x y / 0 0' | vc-shatter --class rectangle --labelings --svg >out.svg
	awk -F "'" '/^<svg x=/ && !left { left = $2 } /evenodd/ && !seen++ {
		for (i = split(substr($(NF - 1), 2), at, " ") - 1; i > 0; i -= 2)
			if (at[i] + 0 < left + 5 || at[i] + 0 > left + 155) exit 1 }' out.svg
}

@test "boundary: every kind of model gives well-formed SVG" {
	need xmllint
	five_classes 100 1 >five.tsv
	dated_table >dated.tsv
	cut -f 2,3 five.tsv >line.tsv
	while read -r data fit; do
		eval "<$data $fit" | model-show --as boundary --data "$data" >out.svg
		xmllint --noout out.svg
		[ "$(wc -c <out.svg)" -lt 100000 ]
	done <<-'END'
		five.tsv svm-dual
		five.tsv erm-stump
		five.tsv feature-map --degree 2 | svm-dual --kernel linear
		line.tsv tree-grow --cart -k 4
		line.tsv svm-dual --regress
		dated.tsv tree-grow --regress -k 6
	END
}

@test "vc-shatter draws each labeling, and the two that no line gives" {
	table 'x y / 0 0 / 1 0 / 0 1 / 1 1' >square.tsv
	vc-shatter --class plane --labelings --svg square.tsv >out.svg
	[ "$(grep -c '^<g><title>' out.svg)" = 16 ]
	[ "$(grep -c '>all [-+]<' out.svg)" = 2 ]
	[ "$(grep -o '[-+]* impossible' out.svg | xargs)" = '+--+ impossible -++- impossible' ]
	refuses 2 'goes with --labelings' vc-shatter --class plane --svg square.tsv
	refuses 1 'at most 8 points' vc-shatter --class interval --labelings --svg --no-header <(seq 9)
	need xmllint
	for class in ball rectangle poly:2 tree:2; do
		vc-shatter --class "$class" --labelings --svg square.tsv | xmllint --noout -
	done
	vc-shatter --class sine -d 1 --witness -n 3 | vc-shatter --class sine --labelings --svg | xmllint --noout -
}

@test "a level is escaped once, in rules, in weights and in their table" {
	printf 'a,y\n' >in.csv
	printf '"call\nback",Y\nC:\\temp,N\n%.0s' 1 2 3 4 >>in.csv
	printf 'z,N\n' >>in.csv
	erm-stump in.csv | model-show | grep -F 'a = call\nback'
	feature-code in.csv | ridge-fit --classify --lambda 1 >model.tsv
	model-show model.tsv | grep -F 'a = call\nback'
	model-show model.tsv | grep -F 'a = C:\temp'
	model-show --as weights model.tsv | field term | grep -Fx 'a = call\nback'
	model-show --as weights model.tsv | field term | grep -Fx 'a = C:\\temp'
}

@test "the summary gives the leave-one-out error, and says where it is an estimate" {
	# Left out in turn, the rows are missed by 3, 1.5 and 3.
	table 'x y / 0 0 / 1 0 / 2 3' | ridge-fit --lambda 0 | model-show | grep -x 'leave-one-out   6.75 (mean square)'
	data-draw gauss -n 50 | svm-dual -C 1 | model-show | grep '^leave-one-out   [0-9.]*%, an estimate'
}

@test "quotes, backslashes and markup in names and levels stay text" {
	awkward_table >in.tsv
	feature-code -q in.tsv | svm-dual --kernel linear >model.tsv
	model-show --as weights model.tsv | awk -F '\t' 'NF != 8 { exit 1 }'
	model-show model.tsv >plain.txt
	grep -F 'e\x1B[1m' plain.txt
	tree-grow -q --cart -k max in.tsv >model.tsv
	need xmllint dot
	model-show --as svg model.tsv | xmllint --noout -
	model-show --as dot model.tsv | dot -Tsvg >dot.svg
	grep -F '&lt;&amp;amp;&gt;' dot.svg
	grep -F 'back\slash' dot.svg
	printf 'x\357\277\276\ty\n1\ta\357\277\277\n2\tb\n' | erm-stump | model-show --as dot | dot -Tsvg | xmllint --noout -
}

# add_points CARD DATA: each row's sum of the points of the lines that it meets, one to a column.
add_points() {
	awk -F '\t' 'NR > 1 && $1 != "(base)" { printf "if   %s\nthen y is %s  (0 rows)\n", $2, $3 }' "$1" >rules.txt
	follow_rules rules.txt "$2" | awk -F '\t' -v base="$(sed -n 2p "$1" | cut -f 3)" \
		-v columns="$(sed 1,2d "$1" | cut -f 1 | sort -u | wc -l)" '
		NR == 1 { width = NF - 1; next }
		NF != width + columns { exit 1 }
		{ sum = base; for (j = width + 1; j <= NF; j++) sum += $j; printf "%.17g\n", sum }'
}

@test "followed as printed, a scorecard's points add up to the log odds" {
	data-draw people -n 900 | awk -F '\t' -v OFS='\t' 'NR > 1 && NR % 11 == 0 { $1 = "NA" } 1' >train.tsv
	data-draw people -n 200 --seed 2 | awk -F '\t' -v OFS='\t' 'NR > 1 && NR % 3 == 0 { $(NR / 3 % (NF - 1) + 1) = "NA" }
		NR > 1 && NR % 5 == 0 { $(NR % 2 + 2) = "novel" } 1' >new.tsv
	for coding in cat feature-code 'feature-code --scale log' 'feature-code --scale rank'; do
		$coding train.tsv | tree-boost --additive -k 40 >model.tsv
		model-show --as scorecard model.tsv >card.tsv
		add_points card.tsv new.tsv >sums.txt
		model-apply -q --scores model.tsv new.tsv | sed 1d | paste - sums.txt |
			awk -F '\t' '{ good += (log($(NF - 2) / $(NF - 3)) - $NF) ^ 2 < 1e-18 } END { exit good != 200 }'
	done
	model-show --as scorecard --digits 1 model.tsv >short.tsv
	holds "$(wc -l <short.tsv)" '<' "$(wc -l <card.tsv)"
	add_points short.tsv new.tsv >/dev/null
	model-show model.tsv >plain.txt
	grep -F 'The sum is the log odds' plain.txt
	grep -E '^ +[-+][0-9]\.[0-9]{2}  education not in \{.*\} or missing$' plain.txt
	tree-boost -k 3 train.tsv >model.tsv
	refuses 1 'tree-boost --additive' model-show --as scorecard model.tsv
}

@test "points, weights and boosted rules are the log odds of the positive class" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 80; i++) print i % 2 "\t" (i % 2 != (i % 5 == 0) ? "ja" : "nein") }' >in.tsv
	for case in 'ja >' 'nein <'; do
		read -r class side <<<"$case"
		tree-boost --additive -k 9 --positive "$class" in.tsv >model.tsv
		model-show --as scorecard model.tsv >card.tsv
		[ "$(field for card.tsv | sort -u)" = "$class" ]
		holds "$(grep 'x > ' card.tsv | cut -f 3)" "$side" 0
		holds "$(model-show --as tree model.tsv | sed -n 's/.*x > .*add \([^ ]*\).*/\1/p' | sed -n 1p)" "$side" 0
		logit-fit --positive "$class" in.tsv | model-show --as weights >weights.tsv
		[ "$(field for weights.tsv | sort -u)" = "$class" ]
		holds "$(field weight weights.tsv | sed -n 1p)" "$side" 0
		holds 0 "$side" "$(field weight weights.tsv | sed -n 2p)"
	done
}

@test "the rules of boosted trees add up to the prediction, and other forms take or refuse them" {
	data-draw wave -n 200 -d 2 >in.tsv
	tree-boost --regress -k 4 --leaves 4 in.tsv >model.tsv
	model-show --as rules --digits 17 model.tsv >rules.txt
	sed 's/^then add/then y is/' rules.txt | follow_rules - in.tsv | sed 1d | paste - <(model-apply model.tsv in.tsv | field predicted) |
		awk -F '\t' -v start="$(sed -n 's/^start at //p' rules.txt)" '
			{ good += NF == 8 && (start + $4 + $5 + $6 + $7 - $8) ^ 2 < 1e-20 } END { exit good != 200 }'
	[ "$(model-show --as tree model.tsv | grep -c '^round')" = 4 ]
	[ "$(model-show --as importance model.tsv | field column | head -n 1)" = x1 ]
	model-show model.tsv | grep -F '4 rounds of trees'
	model-show --as boundary --data in.tsv model.tsv | grep -F '</svg>'
	for form in weights support dot svg libsvm; do
		refuses 1 'try --as' model-show --as "$form" model.tsv
	done
}

@test "rules, pictures and the summary follow a cut and a cover" {
	data-draw people -n 4000 | data-hold >held.tsv
	data-draw people -n 200 --seed 2 >new.tsv
	tree-grow --cart -k 8 held.tsv | tee plain.tsv | model-cut -q --recall 0.8 held.tsv >cut.tsv
	model-show --as rules cut.tsv >rules.txt
	follow_rules rules.txt new.tsv | cmp - <(model-apply cut.tsv new.tsv)
	run -1 cmp -s rules.txt <(model-show --as rules plain.tsv)
	run -0 model-show cut.tsv
	[[ $output == *'where its score is at least'*'held recall'*'proven          recall of at least 8'* ]]
	data-draw wave -n 400 | data-hold >held.tsv
	tree-grow --regress -k 2 held.tsv | model-cover -q --coverage 0.7 held.tsv >cover.tsv
	run -0 model-show cover.tsv
	[[ $output == *'give or take'*'its root is'*'holds the truth for at least 7'*'with 95% confidence'*'then y is '*', from '*' to '* ]]
}

@test "the summary words a row's results, and rounds its limits to the safe side" {
	table 'x y / 1 a / 2 b' | erm-stump | awk -F '\t' -v OFS='\t' 'NR > 1 { $10 = 0.2; $12 = "proven"
		$15 = "recall=0.75,precision=0.5,test_auc=0.91234,held_risk=0.1,held_errors=2,held_n=20,recall_floor=0.7999,alarm_ceiling=0.1001" } 1' >model.tsv
	run -0 model-show model.tsv
	[[ $output == *'held error      10%, 2 of 20 rows'*'finds 75% of the rows that are b'*'50% of the rows that it calls b'*'0.9123, where'* ]]
	[[ $output == *'proven          recall of at least 79.9%'*'at most 10.1% of new rows that are not b'* ]]
	model-show <(sed s/proven/heuristic/ model.tsv) | grep -F 'not proven      recall'
	model-show --digits 2 model.tsv | grep -F 'at least 79%'
}

@test "importance by permutation is the rise in error that theory gives, for any model" {
	# Shuffling x raises the squared error of w x by 2 w^2 var(x). The table is sorted, and long.
	awk 'BEGIN { print "a\tb\tc\ty"; for (i = 0; i < 30000; i++) { a = i < 15000 ? -1 : 1; b = i % 2 * 2 - 1; print a "\t" b "\t" i % 5 "\t" 3 * a + b } }' >in.tsv
	feature-code in.tsv | ridge-fit --lambda 0 | model-show --as importance --data in.tsv >out.tsv
	[ "$(field column out.tsv | xargs)" = 'a b c' ]
	near "$(field importance out.tsv | sed -n 1p)" 18 0.03
	near "$(field importance out.tsv | sed -n 2p)" 2 0.03
	holds "$(field importance out.tsv | sed -n 3p)" '<' 1e-9
	awk 'BEGIN { print "t\tw[]\ty"; for (i = 0; i < 100; i++) print "l" i % 5 "\tk" i % 2 ":1\t" i % 2 }' >in.tsv
	feature-code in.tsv | svm-dual -C 10 >model.tsv
	same_with_threads model-show --as importance --data in.tsv model.tsv
	[ "$(field column one-thread.out | xargs)" = 'w[] t' ]
	near "$(field importance one-thread.out | head -n 1)" 0.5 0.1
	holds "$(field auc_drop one-thread.out | head -n 1)" '>' 0.4
}

@test "an effect is the mean prediction with the column set to one value" {
	awk 'BEGIN { print "x\tt\ty"; for (i = 0; i < 90; i++) print (i % 10 ? i % 3 : "NA") "\t" (i % 2 ? "p" : "q") "\t" (i % 3) * (i % 2 + 1) * 5 }' >in.tsv
	feature-code in.tsv | ridge-fit --kernel rbf >model.tsv
	model-show --as effect --data <(cut -f 1,2 in.tsv) model.tsv >out.tsv
	[ "$(cut -f 1,2 out.tsv | xargs)" = 'column value x 0 x 1 x 2 x (missing) t p t q' ]
	while read -r column value mean; do
		near "$mean" "$(awk -F '\t' -v OFS='\t' -v j="$([ "$column" = x ] && echo 1 || echo 2)" -v v="${value/(missing)/NA}" 'NR > 1 { $j = v } 1' in.tsv |
			model-apply model.tsv | awk 'NR > 1 { sum += $NF } END { printf "%.17g", sum / 90 }')" 1e-9
	done < <(sed 1d out.tsv)
	refuses 2 'give --data' model-show --as effect model.tsv
	for form in effect importance; do
		model-show --as "$form" --data in.tsv -o out.svg model.tsv
		model-show --as "$form" --data in.tsv model.tsv | srm-plot --svg | cmp - out.svg
	done
}

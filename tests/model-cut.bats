#!/usr/bin/env bats
load helpers

# A held table, a boosted model of it, and new rows.
people() {
	data-draw people -n 4000 | data-hold >held.tsv
	data-draw people -n 3000 --seed 2 >new.tsv
	tree-boost -k 20 held.tsv >best.tsv
}

# rate NAME MODEL: recall, precision, alarms, flagged or errors of class low on the held rows.
rate() {
	model-apply "$2" held.tsv | awk -F '\t' -v name="$1" '
		$1 == 1 { n++; p = $(NF - 1) == "low"; f = $NF == "low"; pos += p; flag += f; hit += p && f; bad += p != f }
		END {
			of["recall"] = hit / pos; of["precision"] = hit / flag; of["alarms"] = (flag - hit) / (n - pos)
			of["flagged"] = flag / n; of["errors"] = bad
			printf "%.17g\n", of[name]
		}'
}

@test "every form takes a cut, whose figures are those that model-apply gives" {
	people
	feature-code held.tsv >coded.tsv
	tree-grow --cart -k 12 held.tsv >tree.tsv
	logit-fit coded.tsv >logit.tsv
	svm-dual coded.tsv >kernel.tsv
	ridge-fit --classify coded.tsv >ridge.tsv
	for model in best tree logit kernel ridge; do
		model-cut --recall 0.8 held.tsv $model.tsv >cut.tsv
		for name in recall precision alarms; do
			near "$(field held_$name cut.tsv)" "$(rate $name cut.tsv)" 1e-12
		done
		near "$(field flagged cut.tsv)" "$(rate flagged cut.tsv)" 1e-12
		holds "$(field held_errors cut.tsv)" == "$(rate errors cut.tsv)"
		holds "$(field recall_floor cut.tsv)" '>=' 0.8
		[ "$(field status cut.tsv) $(field errors cut.tsv) $(field risk cut.tsv)" = 'proven NA NA' ]
		model-score new.tsv cut.tsv >scored.tsv
		holds "$(field recall scored.tsv)" '>' 0.8
		holds "$(field precision scored.tsv)" '>' "$(field precision_floor cut.tsv)"
		holds "$(field test_alarms scored.tsv)" '<' "$(field alarm_ceiling cut.tsv)"
		bound cut.tsv | cmp - cut.tsv
	done
}

@test "each option meets its own target" {
	people
	holds "$(model-cut --precision 0.8 held.tsv best.tsv | field precision_floor)" '>=' 0.8
	holds "$(model-cut --false-alarms 0.2 held.tsv best.tsv | field alarm_ceiling)" '<=' 0.2
	near "$(model-cut --top 0.3 held.tsv best.tsv | field flagged)" 0.3 0.04
	model-cut --recall 0.8 --on-average held.tsv best.tsv >average.tsv
	near "$(field held_recall average.tsv)" 0.81 0.0124
	holds "$(field recall_floor average.tsv)" '<' 0.8
	holds "$(model-cut --cost 20 held.tsv best.tsv | field held_recall)" '>' \
		"$(model-cut --cost 0.05 held.tsv best.tsv | field held_recall)"
	model-cut --at 0.25 --positive high held.tsv best.tsv | model-apply --scores - new.tsv |
		awk -F '\t' 'NR > 1 { n++; bad += ($8 >= 0.25) != ($NF == "high") } END { exit bad || !n }'
}

@test "the class to flag is named in any case, and a note says when it is the commoner" {
	people
	model-cut --top 0.3 --positive high held.tsv best.tsv >high.tsv
	model-cut --top 0.3 --positive HIGH held.tsv best.tsv 2>errors | cmp - high.tsv
	[ ! -s errors ]
	model-cut --top 0.3 held.tsv best.tsv 2>errors >low.tsv
	grep -q "flags 'low', the commoner class" errors
}

@test "the limits have the closed form where nothing is missed" {
	awk 'BEGIN { srand(1); print "x\ty"; for (i = 0; i < 2000; i++) { y = rand() < 0.3; print y + rand() / 2 "\t" y } }' |
		data-hold >held.tsv
	tree-grow --cart -k 1 held.tsv >best.tsv
	model-cut --cost 1 held.tsv best.tsv >cut.tsv
	# Slot 15, four claims, default reading; a grid, the positive class, and one of 3 thresholds.
	bits=$(awk -v b="$(field held_bits best.tsv)" 'BEGIN { print b + 1.59 + 2 + 0.42 + 2 + 1 + 1.59 }')
	holds "$(field held_bits cut.tsv)" == "$bits"
	near "$(field recall_floor cut.tsv)" "$(awk -v b="$bits" '$1 == 1 && $3 == 1 { n++ }
		END { printf "%.12g", (0.05 / 2 ^ b) ^ (1 / n) }' held.tsv)" 1e-7
}

@test "a cut of a cut is the cut of the first model, and a cover stays" {
	people
	model-cut --top 0.2 held.tsv best.tsv >direct.tsv
	model-cut --at 0.123 held.tsv best.tsv | model-cut --cost 3 held.tsv | model-cut --top 0.2 held.tsv >again.tsv
	for name in cut held_bits code_bits bound recall_floor model; do
		same "$(field $name again.tsv)" "$(field $name direct.tsv)"
	done
	model-cover --coverage 0.95 --delta 0.1 held.tsv best.tsv >covered.tsv
	model-cut --top 0.2 held.tsv covered.tsv >both.tsv
	model-cover --coverage 0.95 --delta 0.1 held.tsv direct.tsv >other.tsv
	for name in coverage_floor width recall_floor bound delta model; do
		same "$(field $name both.tsv)" "$(field $name other.tsv)"
	done
}

@test "the thresholds on offer come from the rows that are not held" {
	people
	awk -F '\t' -v OFS='\t' '$1 == 1 { $2 = 18 + NR % 7 } 1' held.tsv >changed.tsv
	same "$(model-cut --top 0.5 changed.tsv best.tsv | field cut_bits)" "$(model-cut --top 0.5 held.tsv best.tsv | field cut_bits)"
	model-cut --top 0.5 --na none held.tsv best.tsv >dearer.tsv
	holds "$(field held_bits dearer.tsv)" '>' "$(model-cut --top 0.5 held.tsv best.tsv | field held_bits)"
}

@test "a target out of reach names one that is not, and the rows needed" {
	people
	for option in --recall --precision --false-alarms; do
		target=0.999
		[ $option != --false-alarms ] || target=0.001
		refuses 1 'cannot prove*the best that they can is 0.*needs*rows' model-cut $option $target held.tsv best.tsv
		# shellcheck disable=SC2154 # refuses sets it
		best=${stderr#*they can is }
		model-cut -q $option "${best%%,*}" held.tsv best.tsv >cut.tsv
	done
	{ tree-grow --cart -k 0 held.tsv && cat best.tsv; } >two.tsv
	run -0 --separate-stderr model-cut --precision 0.8 held.tsv two.tsv
	[[ $stderr == *'1 of 2 models cannot reach'* ]]
	[ "$(field family <<<"$output")" = boost ]
}

@test "on new rows without a held column, a monotone target alone is proven" {
	people
	model-cut --recall 0.9 new.tsv best.tsv | bound >cut.tsv
	[ "$(field status cut.tsv) $(field bound cut.tsv) $(field precision_floor cut.tsv)" = 'proven NA NA' ]
	near "$(field held_recall cut.tsv)" 0.912 0.008
	model-cut --precision 0.9 new.tsv best.tsv 2>errors | bound -q >cut.tsv
	[ "$(field status cut.tsv)" = heuristic ]
	grep -q 'heuristic.*data-hold' errors
	[ "$(data-draw people -n 900 --seed 3 | model-score - cut.tsv | bound -q --method binomial | field status)" = heuristic ]
	refuses 1 'does not record the held rows' model-cut --recall 0.9 held.tsv cut.tsv
}

@test "groups, time, copies and an edited table give no proof, before or after bound" {
	data-draw people -n 3000 | awk -F '\t' -v OFS='\t' '{ print (NR > 1 ? int(NR / 3) : "who"), $0 }' >in.tsv
	data-hold --group who in.tsv >grouped.tsv
	data-hold --time who in.tsv >timed.tsv
	data-draw rings -n 400 --noise 0.1 >few.tsv
	cat few.tsv few.tsv few.tsv few.tsv few.tsv | data-hold -q >copies.tsv
	cut -f 2- in.tsv | data-hold >held.tsv
	sed '$d' held.tsv >edited.tsv
	for data in grouped timed copies edited; do
		tree-grow -q --cart -k 8 "${data/edited/held}.tsv" >tree.tsv
		model-cut --recall 0.5 $data.tsv tree.tsv 2>errors >cut.tsv
		grep -q heuristic errors
		[ "$(field status cut.tsv) $(bound -q cut.tsv | field status)" = 'heuristic heuristic' ]
		[ "$(model-cover -q --coverage 0.8 $data.tsv tree.tsv | bound -q | field status)" = heuristic ]
	done
}

@test "test rows that are far below a floor take its proof away" {
	people
	awk -F '\t' -v OFS='\t' 'NR > 1 && NR % 2 == 0 { $NF = "low" } 1' new.tsv >shifted.tsv
	model-cut --recall 0.9 held.tsv best.tsv | model-score shifted.tsv 2>errors >out.tsv
	grep -q 'far worse than a limit' errors
	[ "$(field status out.tsv) $(bound -q out.tsv | field status)" = 'heuristic heuristic' ]
}

@test "rows that the model was trained on are refused" {
	people
	cut -f 2- held.tsv >whole.tsv
	refuses 1 'was trained on rows of whole.tsv' model-cut --recall 0.8 whole.tsv best.tsv
	refuses 1 'just the held rows' model-cut --recall 0.8 <(grep -v '^0' held.tsv | cut -f 2-) best.tsv
	refuses 1 'may have been trained on' model-cut --recall 0.8 <(data-hold --seed 2 whole.tsv) best.tsv
	refuses 1 'may have been trained on' model-cut --recall 0.8 held.tsv <(erm-stump whole.tsv)
}

@test "bad command lines, models and tables are refused" {
	people
	refuses 2 'exactly one of' model-cut held.tsv best.tsv
	refuses 2 'exactly one of' model-cut --top 0.1 --cost 2 held.tsv best.tsv
	refuses 2 '--on-average needs' model-cut --top 0.1 --on-average held.tsv best.tsv
	refuses 2 'DATA is missing' model-cut --top 0.1
	refuses 2 '--recall' model-cut --recall 90 held.tsv best.tsv
	refuses 1 "'mid' is not a class*'high', 'low'" model-cut --top 0.1 --positive mid held.tsv best.tsv
	refuses 1 "no row has the positive label 'low'" model-cut --recall 0.5 <(grep -v 'low$' new.tsv) best.tsv
	table 'v y / 1 1 / 2 2 / 3 3' >three.tsv
	refuses 1 'two classes, and this has 3' model-cut --top 0.1 three.tsv <(erm-stump three.tsv)
	refuses 1 'regression; try model-cover' model-cut --top 0.1 three.tsv <(ridge-fit three.tsv)
}

@test "limits are never proven from another column of the held table" {
	data-draw plane -n 400 --noise 0.3 | awk -v OFS='\t' '{ print (NR == 1 ? "z" : $1 > 0 ? 1 : -1), $0 }' | data-hold >held.tsv
	logit-fit -x x1,x2 held.tsv >model.tsv
	refuses 1 "predicts 'y'*leave out -y" model-cut -y z --at 0.5 held.tsv model.tsv
	refuses 1 "predicts 'y'*leave out -y" model-cover -y z --coverage 0.5 held.tsv model.tsv
	same "$(model-cut -y y --at 0.5 held.tsv model.tsv | field status)" proven
}

#!/usr/bin/env bats
# Models that earlier releases stored must open, and predict as they did. The files under formats/
# are never rewritten: a new format gets a new folder.
load helpers

@test "every stored model predicts as recorded" {
	for recorded in "$ROOT"/tests/formats/*/*.predicted; do
		echo "# $recorded"
		data=${recorded%/*}/data.tsv
		width=$(awk -F '\t' '{ print NF; exit }' "$data")
		model-apply -q --scores "${recorded%.*}.tsv" "$data" | cut -f "$((width + 1))-" >now
		# Kernels and logistic curves may differ in their last digits between machines.
		paste "$recorded" now | awk -F '\t' '
			NF % 2 { bad++ }
			{
				for (i = 1; i <= NF / 2; i++) {
					old = $i; new = $(i + NF / 2)
					if (old ~ /^-?[0-9]/ ? new !~ /^-?[0-9]/ || (old - new) ^ 2 > 1e-22 * (1 + old ^ 2) : old != new) bad++
				}
			}
			END { exit bad || NR < 2 }'
	done
}

@test "a stored model takes a cut, and keeps its scores" {
	stored=$ROOT/tests/formats/v1
	sed '$d' "$stored/data.tsv" >rows.tsv
	for model in "$stored"/*.predicted; do
		[ "$(head -n 1 "$model" | tr -cd '\t' | wc -c)" -eq 2 ] || continue
		model-cut -q --top 0.5 rows.tsv "${model%.*}.tsv" >cut.tsv
		model-apply -q --scores "${model%.*}.tsv" rows.tsv | cut -f 1-10 >before
		model-apply -q --scores cut.tsv rows.tsv | cut -f 1-10 | cmp - before
	done
	grep -q ':cut=' cut.tsv
}

@test "the stored models use every form, rule and section" {
	cut -f 16 "$ROOT"/tests/formats/v1/*.tsv >cells
	for part in form={tree,linear,expansion} rule={vote,largest,value} kernel={poly,rbf,sigmoid} \
		{number,date,text,sparse,calibration,+margins,+spread,+gain}=; do
		grep -qF ":$part" cells || { echo "no $part" && false; }
	done
	cut -f 16 "$ROOT"/tests/formats/v2/*.tsv >cells
	for part in form={tree,linear,expansion,ensemble} rule=softmax unseen={keys,numbered} \
		{habits,label,trees,cut,cover,+blanks,+large,+rows,+rough,+places,+means}=; do
		grep -qF ":$part" cells || { echo "no $part" && false; }
	done
}

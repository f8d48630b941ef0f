# shellcheck shell=bash
# Fully grown trees beside rpart and scikit-learn; exact trees beside ConTree; exact planes.

# full_tree TITLE TABLE NUMERIC_TABLE SCIKIT_LEARN_TARGET RPART_TARGET
full_tree() {
	local peer=
	ours tree-grow --cart -k max "$2"
	! python_has sklearn || peer=$("$PYTHON" "$BENCH/peers/fit.py" tree "$3")
	versus tree "$1" "$(field errors)" "$4" less scikit-learn "$peer"
	peer=
	! Rscript -e 'library(rpart)' 2>/dev/null || peer=$(Rscript "$BENCH/peers/tree.R" "$2")
	versus tree "$1" "$(field errors)" "$5" less rpart "$peer"
}

job_tree() {
	local name
	header
	for name in census-train magic letter; do
		full_tree "$(title "$name")" "$(table "$name")" "$(table "$name.numbers")" 2 9
	done
}

job_large() {
	header
	full_tree 1000000x20 "$(table noisy-1000000)" noisy-1000000 15 15
}

# proven_errors: our errors, or a word if they are not proven to be the fewest.
proven_errors() {
	if [ "$(field optimal)" = yes ]; then field errors; else echo "unproven:$(field errors)"; fi
}

job_exact() {
	local name peer
	header
	for name in wdbc spam magic; do
		ours tree-grow --exact --depth 3 -k max "$(table "$name")"
		peer=
		if [ -n "${CONTREE:-}" ]; then
			awk -F '\t' 'NR > 1 { if (!($NF in class)) class[$NF] = classes++; label = class[$NF]; NF--; print label, $0 }' \
				"$name" >"$name.contree"
			peer=$(measure peer.out "$CONTREE" -file "$name.contree" -max-depth 3 -time 3600)
			peer+=$(awk '/^Misclassification score/ { printf " %d", $NF }' peer.out)
		fi
		versus exact-3 "$(title "$name")" "$(proven_errors)" 3 0 ConTree "$peer"
	done
}

# Every known optimum, each within a minute.
job_optimal() {
	local name depth errors
	header
	have_real_data || return 0
	while read -r name depth errors _; do
		RUNS=1 ours tree-grow --exact --depth "$depth" -k max "$(table "$name")"
		within "exact-$depth" "$name" "$(proven_errors)" 60 "$errors"
	done < <(tail -n +2 "$SHARED/reference/optimal-trees.tsv")
}

job_plane() {
	local name
	header
	for name in plane-10000x2 plane-500x3; do
		ours erm-plane "$(table $name)"
		within plane "${name#*-}" "$(proven_errors)" 10 "$(field floor)"
	done
	ours erm-plane "$(table banknote)"
	within plane "$(title banknote)" "$(proven_errors)" 60 "$(field floor)"
}

# hard_tree TITLE COMMAND...: it ends within 15 seconds and 1 GB, with trees or a refusal.
hard_tree() {
	local title=$1 answer=trees
	shift
	# shellcheck disable=SC2016 # for the inner shell
	RUNS=1 ours sh -c '"$@" 2>hard.err || grep -q "would take" hard.err' sh "$@"
	[ -s ours.out ] || answer=refused
	within hard-tree "$title" "$answer" 15 | awk -v OFS='\t' '$4 > 1000 { $NF = "missed" } { print }'
}

job_hard_trees() {
	header
	awk 'BEGIN { srand(1); print "town\tu\tv\ty"; for (i = 0; i < 100000; i++)
		printf "t%d\t%.4f\t%.4f\t%d\n", rand() * 200, rand(), rand(), rand() < 0.5 }' >towns
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 100000; i++) print i / 3 "\t" i % 2 }' >alternating
	awk 'BEGIN { print "u\tv\ty"; for (i = 0; i < 20000; i++) print sin(i) "\t" i % 50 "\tw" i % 8999 }' >words
	hard_tree 200-levels tree-grow --exact --depth 2 towns
	hard_tree 8001-sizes tree-grow --cart -k 0..8000 towns
	hard_tree alternating tree-grow --cart -k 3 alternating
	hard_tree 8999-classes tree-grow --text y words
}

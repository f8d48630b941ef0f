# shellcheck shell=bash
# Kernel machines on landmarks, and many classes on sparse rows.

# rings ROWS [SEED]: make that table unless it is there, and print its name.
rings() {
	[ -f "rings-$1" ] || data-draw rings -d 20 --noise 0.1 -n "$1" --seed "${2:-1}" >"rings-$1"
	echo "rings-$1"
}

# at_most JOB DATA FIGURE LIMIT: our last run, with a figure that must not pass a limit.
at_most() {
	# shellcheck disable=SC2086,SC2154 # two words, from `ours`
	row "$1" "$2" $our_cost "$3" NA NA NA NA NA "$4" | awk -v OFS='\t' '{ print $0, ($5 <= $11 ? "met" : "missed") }'
}

tested_risk() {
	model-score -q "$1" ours.out | field test_risk -
}

# beside_nystroem NAME TABLE TEST: a coded table of 100,000 rows.
beside_nystroem() {
	local exact peer=
	svm-dual -q "$2" >ours.out
	exact=$(tested_risk "$3")
	ours svm-dual -q --landmarks 1000 "$2"
	at_most landmark_error "$1" "$(tested_risk "$3")" "$(awk -v risk="$exact" 'BEGIN { print risk + 0.003 }')"
	! python_has sklearn || peer=$("$PYTHON" "$BENCH/peers/fit.py" landmarks "$2")
	versus landmarks "$1" "$(field errors)" 8 0.05 Nystroem+LinearSVC "$peer"
}

# ten_times_the_rows NAME SHORT LONG
ten_times_the_rows() {
	local name=$1 long=$3 peer short_seconds seconds
	ours svm-dual -q --landmarks 1000 "$2"
	short_seconds=${our_cost% *}
	ours svm-dual -q --landmarks 1000 "$long"
	seconds=${our_cost% *}
	at_most landmark_growth "$name" "$(awk -v a="$seconds" -v b="$short_seconds" 'BEGIN { printf "%.1f", a / b }')" 13
	at_most landmark_memory "$name" "${our_cost#* }" 1500
	# The exact solver is stopped once it has passed five times our time.
	# shellcheck disable=SC2016 # for the inner shell
	peer=$(measure peer.out sh -c 'timeout "$1" svm-dual -q "$2" || [ $? = 124 ]' sh \
		"$(awk -v ours="$seconds" 'BEGIN { print 5.5 * ours }')" "$long")
	versus landmarks "$name-tenfold" 1 5 0 exact-cut-short "$peer 1"
}

job_landmarks() {
	header
	beside_nystroem rings "$(table "$(rings 100000).coded")" "$(rings 50000 2)"
	head -n 100001 "$(table census-train.tenfold.coded)" >census-100000
	beside_nystroem "$(title census-train)" census-100000 "$(table census-test)"
	ten_times_the_rows rings rings-100000.coded "$(table "$(rings 1000000).coded")"
	ten_times_the_rows "$(title census-train)" "$(table census-train.coded)" census-train.tenfold.coded
	ours ridge-fit -q --classify --kernel rbf --landmarks 1000 rings-100000.coded
	within ridge_landmarks rings "$(tested_risk rings-50000)" 10
}

job_classes() {
	local fitter
	header
	[ -f hundred-classes ] ||
		awk '{ $1 = NR % 100 } 1' "$(table words-20000)" | data-convert -q --from libsvm --sparse >hundred-classes
	for fitter in 'svm-dual --kernel linear' 'ridge-fit --classify'; do
		# shellcheck disable=SC2086 # several words
		ours $fitter -q hundred-classes
		at_most "${fitter%%-*}_memory" 100-classes "${our_cost#* }" 1000
		at_most "${fitter%%-*}_model" 100-classes "$(($(wc -c <ours.out) / 1000000))" 49
	done
}

# shellcheck shell=bash
# Reading, starting up, sharing the cores, and growth with the number of rows.

# The answer is the sum of the labels, which a ridge model's predictions add up to as well.
job_read() {
	local peer=
	header
	ours ridge-fit "$(table numbers-1000000)"
	if have datamash; then
		peer=$(measure peer.out sh -c 'exec datamash --header-in sum 1-24 <numbers-1000000')
		peer+=$(awk '{ printf " %.9g", $NF }' peer.out)
	fi
	versus read "$(($(wc -c <numbers-1000000) / 1000000))MB" \
		"$(model-apply ours.out numbers-1000000 | awk 'NR > 1 { sum += $NF } END { printf "%.9g", sum }')" \
		4 0.00001 datamash "$peer"
}

job_small() {
	local command
	header
	data-draw gauss -n 100 -d 2 >small
	tree-grow small | bound >ladder
	srm-select ladder >best
	while read -r -a command; do
		RUNS=101 ours "${command[@]}"
		within small "${command[0]}" NA 0.005
	done <<-END
		data-draw gauss -n 100
		feature-code small
		erm-stump small
		erm-plane small
		tree-grow small
		svm-dual small
		ridge-fit --classify small
		bound ladder
		srm-select ladder
		model-score small ladder
		model-apply best small
	END
}

# With all cores but one kept busy, our default threads beside one thread of our own.
job_busy() {
	local command core hogs=()
	header
	table census-train.coded >/dev/null
	table noisy-100000 >/dev/null
	for ((core = 1; core < $(nproc); core++)); do
		timeout 120 sh -c 'while :; do :; done' >/dev/null &
		hogs+=($!)
	done
	for command in 'svm-dual census-train.coded' 'tree-grow --cart -k max noisy-100000'; do
		read -r -a command <<<"$command"
		ours "${command[@]}"
		versus busy "${command[0]}" "$(field errors)" 0.8 0 -j1 \
			"$(measure peer.out "${command[@]}" -j 1) $(field errors peer.out)"
	done
	[ ${#hogs[@]} -eq 0 ] || kill "${hogs[@]}"
}

# tenfold JOB SMALL LARGE COMMAND...: the same command on a table and on ten times its rows.
tenfold() {
	local job=$1 small large
	small=$(table "$2") large=$(table "$3")
	shift 3
	echo "$job $small $(RUNS=3 measure ours.out "$@" "$small") $(RUNS=1 measure ours.out "$@" "$large")" |
		awk -v OFS='\t' '{ $1 = $1; print $0, sprintf("%.1f", $5 / $3), sprintf("%.1f", $6 / $4) }'
}

# Jobs whose time grows with the square of the rows or faster, and is already long, start from a tenth.
job_scale() {
	local name
	row job data seconds mb tenfold_seconds tenfold_mb time_factor memory_factor
	for name in census-train magic letter spam; do
		tenfold rbf "$name.coded" "$name.tenfold.coded" svm-dual
	done
	tenfold grid magic.tenth.coded magic.coded svm-dual "${GRID[@]}"
	tenfold linear census-train.coded census-train.tenfold.coded svm-dual --kernel linear
	svm-dual census-train.coded >rbf.tsv
	tenfold predict census-test census-test.tenfold model-apply rbf.tsv
	for name in census-train magic letter; do
		tenfold tree "$name" "$name.tenfold" tree-grow --cart -k max
	done
	tenfold tree noisy-1000000 noisy-10000000 tree-grow --cart -k max
	tenfold exact-3 wdbc wdbc.tenfold tree-grow --exact --depth 3 -k max
	for name in spam magic; do
		tenfold exact-3 "$name.tenth" "$name" tree-grow --exact --depth 3 -k max
	done
	tenfold read numbers-1000000 numbers-10000000 ridge-fit
	rm noisy-10000000 numbers-10000000
}

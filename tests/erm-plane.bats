load helpers

# fewest FILE [OPTION]...: errors, optimal and floor, once model-apply has confirmed the errors.
fewest() {
	erm-plane "$@" >fit.tsv && errors_match fit.tsv "$1" &&
		echo "$(field errors fit.tsv) $(field optimal fit.tsv) $(field floor fit.tsv)"
}

@test "exclusive or costs a line one error, and a conic none" {
	table 'u v y / 0 0 a / 1 1 a / 0 1 b / 1 0 b' >xor.tsv
	[ "$(fewest xor.tsv)" = '1 yes 1' ]
	[ "$(cut -f 1,3-6 fit.tsv | tail -n 1)" = "$(table 'plane 4 2 1 3')" ]
	feature-map --degree 2 xor.tsv >conic.tsv
	[ "$(fewest conic.tsv)" = '0 yes 0' ]
	[ "$(cut -f 1,3-6 fit.tsv | tail -n 1)" = "$(table 'plane 4 5 2 6')" ]
	errors_match fit.tsv xor.tsv
}

@test "opposite twins force errors" {
	table 'x y / 1 a / 1 b / 2 a / 2 b' >even.tsv
	[ "$(fewest even.tsv)" = '2 yes 2' ]
	table 'x y / 1 a / 1 a / 1 b / 2 b / 3 a / 3 a' >uneven.tsv
	[ "$(fewest uneven.tsv)" = '2 yes 2' ]
}

@test "decimals on a line are collinear, though their doubles are not" {
	table 'u v y / 0.1 0.3 a / 0.2 0.6 b / 0.3 0.9 a' >line.tsv
	[ "$(fewest line.tsv)" = '1 yes 1' ]
	table 'u v y / 0.1 0.3 a / 0.2 0.600000001 b / 0.3 0.9 a' >bent.tsv
	[ "$(fewest bent.tsv)" = '0 yes 0' ]
}

@test "a bend at the last digit never gives a false floor" {
	table 'u v y / 0.1 0.3 a / 0.2 0.6000000000000001 b / 0.3 0.9 a' >bent.tsv
	[[ $(fewest bent.tsv) =~ ^(0 yes|1 no)\ 0$ ]]
}

@test "a proof that rescaling has spoilt is explained" {
	table 'z(u,0,3) v y / 0.3333333333333333 0 a / 0.6666666666666666 1 b / 1 2 a / 0 1 a / 0 -1 a / 3 0 b' >thirds.tsv
	run -0 --separate-stderr erm-plane thirds.tsv
	[ "$(field optimal <<<"$output") $(field floor <<<"$output")" = 'no 0' ]
	# shellcheck disable=SC2154 # set by run
	[[ $stderr == *'try the raw columns'* ]]
}

@test "adjacent doubles, huge and tiny numbers and outliers are parted" {
	for rows in '0 0 a / 1.0000000000000002 0 a / 1.0000000000000004 0 b / 9 0 b' \
		'-1.7e308 1 a / 1.7e308 1 b / 0 2 b' '5e-324 0 a / 0 0 b / 1e-323 0 a' \
		'0 0 a / 1 0 a / 0 1 a / 0.6 0.6 b / 1e15 1 b / 0 1.1 b / 1.1 0 b'; do
		table "u v y / $rows" >hard.tsv
		[ "$(fewest hard.tsv)" = '0 yes 0' ]
	done
}

@test "copied, summed and constant columns change nothing" {
	data-draw plane -n 300 -d 2 --noise 0.2 | awk -v OFS='\t' 'NR > 1 { $1 = int(20 * $1); $2 = int(20 * $2) } 1' >grid.tsv
	awk -v OFS='\t' '{ print $1, NR == 1 ? "copy" : $1, NR == 1 ? "seven" : 7, $2, NR == 1 ? "sum" : $1 + $2, $3 }' grid.tsv >padded.tsv
	wanted=$(fewest grid.tsv)
	[[ $wanted == *yes* ]]
	[ "$(fewest padded.tsv)" = "$wanted" ]
}

@test "noisy tables of the promised sizes are proven" {
	for size in 10000:2 500:3; do
		data-draw plane -n "${size%:*}" -d "${size#*:}" --noise 0.3 >noisy.tsv
		[[ $(fewest noisy.tsv) == *yes* ]]
	done
}

@test "on one feature it errs as much as the best stump" {
	data-draw checker -n 500 --noise 0.1 | cut -f 1,3 >line.tsv
	stump=$(erm-stump line.tsv | field errors)
	[ "$(fewest line.tsv)" = "$stump yes $stump" ]
}

@test "no errors, or a few, are proven in many dimensions" {
	data-draw plane -n 1000 -d 60 --noise 0 >clean.tsv
	[ "$(fewest clean.tsv)" = '0 yes 0' ]
	data-draw plane -n 20 -d 300 --noise 0.5 >wide.tsv
	[ "$(fewest wide.tsv)" = '0 yes 0' ]
	data-draw plane -n 600 -d 12 --noise 0.01 >few.tsv
	[[ $(fewest few.tsv) == [1-9]*yes* ]]
}

@test "banknote needs seven errors" {
	need_data banknote
	[ "$(fewest banknote.tsv)" = '7 yes 7' ]
}

@test "a search that is cut short says so, and does no worse than the SVM" {
	data-draw gauss -n 1000 -d 20 --noise 0.2 >hard.tsv
	svm=$(svm-dual --kernel linear hard.tsv | field errors)
	for limit in '--steps 1' '--steps 1e8' '--time-limit 0.1'; do
		# shellcheck disable=SC2086 # an option and its value
		read -r errors optimal floor <<<"$(fewest hard.tsv $limit)"
		[ "$optimal" = no ]
		holds "$floor" '<' "$errors"
		holds "$errors" '<=' "$svm"
	done
}

@test "threads and the order of the rows do not change the plane" {
	data-draw plane -n 200 -d 3 --noise 0.4 >noisy.tsv
	same_with_threads erm-plane --folds 3 noisy.tsv
	{ head -n 1 noisy.tsv && tail -n +2 noisy.tsv | sort; } | erm-plane >sorted.tsv
	model-apply --scores one-thread.out noisy.tsv >wanted
	model-apply --scores sorted.tsv noisy.tsv | cmp - wanted
	data-draw plane -n 400 -d 6 --noise 0.4 >hard.tsv
	same_with_threads erm-plane --steps 2e8 hard.tsv
	[ "$(field optimal one-thread.out)" = no ]
}

@test "the evidence pays for the degree and for unused columns" {
	data-draw rings -n 200 >rings.tsv
	erm-plane -x 1 rings.tsv | bound >line.tsv
	[ "$(field vc line.tsv) $(field prior line.tsv) $(field status line.tsv)" = '3 0.03125 proven' ]
	near "$(field log_growth line.tsv)" "$(vc-shatter --class plane -d 2 --growth 1000 | field log_growth)" 1e-7
	feature-code rings.tsv | feature-map --degree 2 | erm-plane | bound >conic.tsv
	[ "$(field k conic.tsv) $(field vc conic.tsv) $(field status conic.tsv)" = '2 6 proven' ]
	near "$(field prior conic.tsv)" 0.0104166667 1e-5
}

@test "columns that the data chose give no proven bound" {
	data-draw rings -n 100 >rings.tsv
	feature-code --bins 3 rings.tsv | erm-plane --steps 1e7 | bound >bins.tsv
	[ "$(field unproven bins.tsv) $(field status bins.tsv)" = 'vc+log_growth heuristic' ]
	[ "$(feature-map --degree 2 rings.tsv | cut -f 1,4,6 | erm-plane | bound | field status)" = heuristic ]
}

@test "three classes, text and missing cells are refused" {
	refuses 1 "column 'y': *two classes*3" erm-plane <<<"$(table 'x y / 1 a / 2 b / 3 c')"
	refuses 1 'feature-code' erm-plane <<<"$(table 'x w y / 1 red a / 2 blue b')"
	refuses 1 'feature-code' erm-plane <<<"$(table 'x y / 1 a / NA b / 3 b')"
	refuses 2 'time-limit' erm-plane --time-limit 0
	refuses 2 'only one of' erm-plane --time-limit 1 --steps 5
}

# shellcheck disable=SC2154 # bats sets stderr
load helpers

# statuses 'TABLE' OPTION...: the status of each row, on one line.
statuses() {
	table "$1" | bound -q "${@:2}" | field status | xargs
}

# bound_of OPTION...: the calculator's one bound.
bound_of() {
	bound "$@" | field bound
}

@test "every reference value is matched" {
	[ -f "$SHARED/reference/bounds.tsv" ] || skip "no reference values; set VCKIT_SHARED"
	local method n errors vc growth bits kept k delta value got options count=0
	while read -r method n errors vc growth bits kept k delta value; do
		if [ "$method" = compression ]; then
			bits=$(awk -v n="$n" -v m="$kept" -v b="$bits" \
				'BEGIN { for (i = 1; i <= m; i++) b += log((n - m + i) / i) / log(2); printf "%.17g", b }')
			method=occam n=$((n - kept))
		fi
		options=(--method "$method" -n "$n" --errors "$errors" --delta "${delta/NA/auto}")
		[ "$vc" = NA ] || options+=(--vc "$vc")
		[ "$growth" = NA ] || options+=(--log-growth "$growth")
		[ "$bits" = NA ] || options+=(--bits "$bits")
		[ "$k" = NA ] || options+=(-k "$k")
		got=$(bound_of "${options[@]}")
		near "$got" "$value" 1e-8
		count=$((count + 1))
	done < <(tail -n +2 "$SHARED/reference/bounds.tsv")
	holds "$count" '>=' 37
}

@test "a bound is rounded up at its tenth digit, and has no exponent" {
	# With no errors the bound is 1 - delta^(1/n): 0.25886555089..., and 2.99573226906...e-9.
	[ "$(bound_of --method binomial -n 10)" = 0.2588655509 ]
	[ "$(bound_of --method binomial -n 1e9)" = 0.00000000299573227 ]
	[ "$(bound_of --method binomial -n 10 --errors 10)" = 1 ]
	near "$(bound_of --method occam -n 1e9 --bits 1e5)" 0.0000693153113 1e-8
	[ "$(bound_of --method occam -n 100 --errors 3 --bits 1e5)" = 1 ]
}

@test "the expectation bounds follow their formulas and are heuristic" {
	near "$(bound_of --method castro-sup -n 1000 --errors 100 --vc 3)" 0.392707 1e-5
	near "$(bound_of --method castro-erm -n 1000 --errors 100 --vc 3)" 0.685413 1e-5
	local method
	for method in castro-sup castro-erm vapnik margin regression; do
		[ "$(bound --method "$method" -n 1000 --vc 3 | field status)" = heuristic ]
	done
}

@test "the calculator writes a row for each combination, each with all of delta" {
	bound --method hypergeometric -n 1000,2000 --errors 100 --vc 3,4 >grid.tsv
	[ "$(head -n 2 grid.tsv)" = "$(table 'n errors vc penalty bound method status / 1000 100 3 0.09075 0.19075 hypergeometric proven')" ]
	[ "$(cut -f 1,3 grid.tsv | xargs)" = 'n vc 1000 3 1000 4 2000 3 2000 4' ]
	[ "$(bound_of -n 1000 --risk 0.1 --vc 3)" = 0.19075 ]
}

@test "the rows needed are the least that reach epsilon" {
	local method n
	for method in best hypergeometric relative castro castro-erm vapnik margin; do
		n=$(bound --method "$method" --vc 10 --epsilon 0.05 | field n)
		holds "$(bound --method "$method" --vc 10 -n "$n" | field penalty)" '<=' 0.05
		holds "$(bound --method "$method" --vc 10 -n $((n - 1)) | field penalty)" '>' 0.05
	done
	[ "$(bound --method binomial --epsilon 0.01 | xargs)" = 'epsilon n 0.01 299' ]
	[ "$(bound --method castro --vc inf --epsilon 0.1 | field n)" = NA ]
}

@test "the default takes the least proven evidence, on the counted rows, at delta times prior" {
	local evidence=counted_n=31543,counted_errors=4898,prior=0.00208333333,bits=45.313263
	table "n errors evidence / 32561 5050 $evidence,log_growth=500" | bound >out.tsv
	near "$(field bound out.tsv)" 0.173497048 1e-8
	[ "$(field method out.tsv) $(field status out.tsv) $(field delta out.tsv)" = 'occam proven 0.05' ]
	near "$(field penalty out.tsv)" 0.01840353 1e-6
	table "n errors evidence / 32561 5050 $evidence,log_growth=500,unproven=bits" | bound >out.tsv
	[ "$(field method out.tsv) $(field status out.tsv)" = 'hypergeometric proven' ]
	table "n errors evidence / 32561 5050 $evidence,log_growth=500,unproven=bits+log_growth" | bound >out.tsv
	[ "$(field method out.tsv) $(field status out.tsv)" = 'occam heuristic' ]
}

@test "PAC-Bayes is proven for two classes and eight rows" {
	local rows='n gibbs kl prior classes / 1000 0.05 6.931471805599453 1 2 / 1000 0.05 1 1 3 / 7 0.05 1 1 2'
	[ "$(statuses "$rows")" = 'proven heuristic heuristic' ]
	near "$(table "$rows" | bound | field bound | sed -n 1p)" 0.190252884 1e-8
}

@test "without a prior the rows share delta, and only a named method is proven" {
	local rows='n errors vc / 1000 100 3 / 1000 90 5'
	[ "$(statuses "$rows")" = 'heuristic heuristic' ]
	[ "$(statuses "$rows" --method hypergeometric)" = 'proven proven' ]
	table "$rows" | bound --method hypergeometric >two.tsv
	holds "$(field bound two.tsv | sed -n 1p)" == "$(bound_of -n 1000 --errors 100 --vc 3 --delta 0.025)"
	srm-select two.tsv >one.tsv
	bound --method hypergeometric one.tsv | cmp - one.tsv
}

@test "delta is never spent twice" {
	[ "$(statuses 'n errors bits prior / 99 1 3 1 / 99 1 3 NA' --method occam)" = 'proven heuristic' ]
	[ "$(statuses 'n errors bits prior / 99 1 3 0.7 / 99 1 3 0.6')" = 'heuristic heuristic' ]
	holds "$(table 'n errors bits vc prior / 99 1 3 3 1' | bound | field bound)" == \
		"$(bound_of --method occam -n 99 --errors 1 --bits 3 --delta 0.025)"
}

@test "a VC dimension proves nothing if it is infinite, doubted, or for many classes" {
	[ "$(statuses 'n errors vc prior classes unproven / 99 1 3 0.01 2 NA / 99 1 3 0.01 3 NA / 99 1 inf 0.01 2 NA / 99 1 3 0.01 2 vc / 99 1 3 0.01 2 new')" = \
		'proven heuristic heuristic heuristic heuristic' ]
	[ "$(statuses 'n errors log_growth prior classes / 99 1 3 0.01 3')" = proven ]
}

@test "the default falls back on the margin and on the regression estimate" {
	table 'n errors risk vc margin_vc dof / 1000 100 0.1 inf 3 NA / 100 NA 2.5 inf NA 5' | bound -q >out.tsv
	[ "$(field method out.tsv | xargs) $(field status out.tsv | xargs)" = 'margin regression heuristic heuristic' ]
	near "$(field bound out.tsv | tail -n 1)" 4.73511889 1e-8
}

@test "castro is proven for one nested ladder on all the rows" {
	local head='family n errors k vc counted_n / tree 99 9 0 1 NA / tree 99 5 1 3 NA'
	[ "$(statuses "$head / tree 99 4 2 5 NA" --method castro)" = 'proven proven proven' ]
	[ "$(statuses "$head / tree 99 4 2 5 90" --method castro)" = 'proven proven heuristic' ]
	[ "$(statuses "$head / plane 99 4 2 6 NA" --method castro)" = 'heuristic heuristic heuristic' ]
	[ "$(statuses "$head / tree 99 4 1 4 NA" --method castro)" = 'heuristic heuristic heuristic' ]
	[ "$(statuses "$head / tree 99 4 2 2 NA" --method castro)" = 'heuristic heuristic heuristic' ]
	[ "$(statuses 'n errors vc / 99 4 3 / 99 4 3' --method castro)" = 'heuristic heuristic' ]
}

@test "castro-tree is proven only where the class is as small as it assumes" {
	local rows='family n errors k d vc log_growth / tree 1000 100 2 2 14 22 / tree 1000 90 3 2 400 300 / plane 1000 90 4 2 3 9'
	[ "$(statuses "$rows" --method castro-tree)" = 'proven heuristic heuristic' ]
	near "$(table "$rows" | bound --method castro-tree --delta auto | field bound | sed -n 1p)" 1.35593886 1e-8
}

@test "the hold-out bound pays for every model that was scored" {
	local scored='test_n=100,test_errors=5,test_models'
	holds "$(table "n errors evidence / 400 0 $scored=10" | bound --method binomial | field bound)" == \
		"$(bound_of --method binomial -n 100 --errors 5 --delta 0.005)"
	holds "$(table "n errors evidence / 400 0 $scored=1 / 400 0 $scored=1" | bound --method binomial | field bound | uniq)" == \
		"$(bound_of --method binomial -n 100 --errors 5 --delta 0.025)"
	refuses 1 'no row has what method best needs' bound <(table "n errors evidence / 400 0 $scored=1")
}

@test "a test table pays for a row by its settings, whatever rows stand beside it" {
	local head='k test_n test_errors test_models code_bits'
	near "$(table "$head / 1 100 5 40 3" | bound --method binomial | field bound)" \
		"$(bound_of --method binomial -n 100 --errors 5 --delta 0.000390625)" 1e-9
	table "$head / 1 100 5 40 3 / 2 100 9 40 4" | bound --method binomial >both
	sed 2q both | bound --method binomial | cmp - <(sed 2q both)
	[ "$(field shares both | uniq)" = NA ]
}

@test "--once shares delta among the models that were scored, whatever their settings" {
	table 'test_n test_errors test_models code_bits / 100 5 10 300' >in.tsv
	holds "$(bound --method binomial --once in.tsv | field bound)" == \
		"$(bound_of --method binomial -n 100 --errors 5 --delta 0.005)"
	bound --method binomial --once in.tsv | bound --method binomial | cmp - <(bound --method binomial in.tsv)
	table 'test_n test_errors held_n held_errors code_bits / 100 5 100 5 9' >held.tsv
	bound --method binomial --once held.tsv | cmp - <(bound --method binomial held.tsv)
	refuses 2 '--method binomial' bound --once in.tsv
}

@test "distinct results of the same settings split their weight, and a tag is no setting" {
	twins() { table "params code_bits code_id test_n test_errors test_table model / $1" | bound --method binomial; }
	twins 'C=1,t=a 3 x 100 5 a m1 / C=1,t=b 3 x 100 5 a m2' >two
	near "$(field bound two | uniq)" "$(bound_of --method binomial -n 100 --errors 5 --delta 0.0001953125)" 1e-9
	sed 2q two | bound --method binomial | cmp - <(sed 2q two)
	[ "$(twins 'C=1 3 x 100 5 a m1 / C=1 3 x 100 5 b m1' | field test_twins | xargs)" = '2 2' ]
	[ "$(twins 'C=1 3 x 100 5 a m1 / C=1 3 x 100 5 a m1 / C=2 3 x 100 5 a m2 / C=1 3 y 100 5 a m3' | field test_twins | uniq)" = NA ]
}

@test "held errors are the default evidence, at delta times 2^-held_bits" {
	local bits wanted
	for bits in '0 0.112' '10 0.128' '20 0.140' '40 0.158'; do
		read -r bits wanted <<<"$bits"
		table "n errors bits prior held_n held_errors held_bits / 6000 0 1 1 2000 200 $bits" | bound >out.tsv
		near "$(field bound out.tsv)" "$wanted" 0.004
		[ "$(field method out.tsv) $(field status out.tsv)" = 'held proven' ]
		holds "$(field bound out.tsv)" == "$(bound_of --method held -n 2000 --errors 200 --bits "$bits")"
	done
	local rows='held_n held_errors held_bits unproven / 99 1 5 bits+vc / 99 1 5 held / 99 1 inf NA / 99 1 5 new'
	[ "$(statuses "$rows")" = 'proven heuristic heuristic heuristic' ]
	[[ $(bound --explain out.tsv) == *'200 wrong in 2000 held rows, with 40 bits'* ]]
	refuses 1 "'held_errors' is more" bound <(table 'held_n held_errors held_bits / 9 10 1')
}

@test "groups are the unit of a held bound" {
	local head='held_n held_errors held_bits unit held_groups held_group_risk' bound
	# With no errors, g ln(1 / (1 - p)) = ln(1 / D).
	near "$(table "$head / 1000 0 2 group 50 0" | bound | field bound)" 0.08390975 1e-5
	bound=$(table "$head / 1000 100 2 group 50 0.2" | bound | field bound)
	near "$(awk -v p="$bound" 'BEGIN { print 50 * (0.2 * log(0.2 / p) + 0.8 * log(0.8 / (1 - p))) }')" 4.382027 1e-5
	[ "$(statuses "$head / 1000 100 2 group 50 0.2 / 1000 100 2 group 50 NA")" = 'proven heuristic' ]
	[[ $(table "$head / 1000 100 2 group 50 0.2" | bound --explain) == *'50 held groups'*'a new group'* ]]
}

@test "a regression is ranked by its held error, as heuristic" {
	table 'n risk dof held_n held_risk held_bits / 75 1 2 25 9.5 5 / 75 4 2 25 6.25 50' | bound -q >out.tsv
	[ "$(cut -f 8-10 out.tsv | sed 1d | xargs)" = '9.5 held heuristic 6.25 held heuristic' ]
	run -0 --separate-stderr srm-select out.tsv
	[[ ${lines[1]} == *6.25* && -z $stderr ]]
}

@test "--delta auto is the same with and without held rows" {
	[ "$(table 'n errors vc prior held_n held_errors held_bits / 99 1 3 0.1 NA NA NA / 75 1 NA NA 24 1 5' |
		bound --delta auto | field delta | xargs)" = '0.1 0.1' ]
}

@test "a cut or cover keeps its limits, and is never claimed at a smaller delta" {
	table 'n bound method status evidence / 99 NA held proven coverage_floor=0.9,held_n=30,held_risk=4,delta=0.05' >cover.tsv
	bound cover.tsv | cmp - cover.tsv
	refuses 1 'only at a delta of 0.05' bound --delta 0.01 cover.tsv
	local rows='cut held_n held_errors held_bits test_n test_errors unproven / 0.3 99 9 20 50 4 NA / 0.3 99 9 20 50 4 held'
	[ "$(statuses "$rows")" = 'proven heuristic' ]
	[ "$(statuses "$rows" --method binomial)" = 'proven heuristic' ]
}

@test "a test error that is clearly above a bound refutes it" {
	table 'n errors bits prior test_n test_errors / 1000 100 1 1 1000 496 / 1000 100 1 1 100 17' >in.tsv
	run -0 --separate-stderr bound in.tsv
	[ "$(field status <<<"$output" | xargs) $(field why <<<"$output" | xargs)" = 'heuristic proven refuted NA' ]
	[[ $stderr == *'clearly above the bound'*data-hold* && $stderr != *$'\n'* ]]
	[ "$(bound -q in.tsv | bound --method binomial | field why | uniq)" = NA ]
}

@test "test rows that were trained on, copied, or of one class prove nothing" {
	local head='n baseline code_bits test_n test_errors test_baseline test_why independent'
	local rows="$head / 900 0.4 3 300 9 0.36 NA NA / 900 0.4 3 300 9 0.4 overlap NA / 900 0.4 3 300 9 0.4 copies NA"
	rows+=' / 900 0.4 3 300 9 0 NA yes / 900 0.4 3 300 9 0.1 NA NA / 900 0.4 3 300 9 0.1 NA yes'
	[ "$(statuses "$rows" --method binomial)" = 'proven heuristic heuristic heuristic heuristic proven' ]
	[ "$(table "$rows" | bound -q --method binomial | field why | xargs)" = 'NA overlap NA mix mix NA' ]
}

@test "test results that the default method leaves unused draw a note" {
	run -0 --separate-stderr bound <(table 'n errors bits prior test_n test_errors / 99 1 3 1 50 1')
	[[ $stderr == *'--method binomial would use them' ]]
	refuses 1 'bound: start the pipeline with data-hold' bound <(table 'family n errors model / boost 99 1 m')
	refuses 1 '--method binomial' bound <(table 'n errors test_n test_errors / 99 1 50 1')
}

@test "a model that was scored on its own rows is found among others" {
	data-draw rings -n 300 --noise 0.2 >in.tsv
	data-draw rings -n 300 --noise 0.2 --seed 2 >held.tsv
	{ tree-grow --cart -k 9 in.tsv; tree-grow --cart -k 9 held.tsv; } | model-score held.tsv >rows
	[ "$(bound --method binomial rows | field status | xargs)" = 'proven heuristic' ]
}

@test "training errors never pass for a hold-out" {
	refuses 1 'model-score' bound --method binomial <(table 'family n errors model / tree 100 5 m')
	[ "$(statuses 'n errors test_n test_errors / 100 5 100 5' --method binomial)" = heuristic ]
	[ "$(statuses 'n errors vc / 100 5 3' --method binomial)" = heuristic ]
	[ "$(statuses 'n errors / 100 5' --method binomial)" = proven ]
}

@test "a second run replaces all that the first wrote" {
	table 'n errors vc bits prior note / 99 1 3 NA 0.01 a / 99 1 NA 3 0.01 b' >in.tsv
	bound in.tsv >once.tsv
	bound -q --method castro --delta 0.2 in.tsv | bound | cmp - once.tsv
	run -0 --separate-stderr bound --method occam once.tsv
	[ "${lines[1]}" = "$(table '99 1 3 NA 0.01 a NA NA NA NA NA')" ]
	[[ $stderr == *'1 of 2 rows get NA'* ]]
}

@test "a heuristic row says why, and what would prove it" {
	table 'family n errors vc evidence / svm 99 1 3 prior=0.01,unproven=vc,why=recipe' >in.tsv
	run -0 --separate-stderr bound in.tsv
	[[ $stderr == *'no bound is proven: the inputs were derived'*--explain ]]
	run -0 bound --explain in.tsv
	[[ $output == 'Row 1, svm: heuristic bound 0.'*'1 wrong in 99 rows'*'because the inputs'*'raw columns'* ]]
}

@test "impossible numbers are refused with their line" {
	refuses 1 ":3: 'errors' is more than 'n'" bound <(table 'n errors vc / 9 1 3 / 9 10 3')
	refuses 1 ":2: 'errors' is 0.1, but must be a whole" bound <(table 'n errors vc / 9 0.1 3')
	refuses 1 "'n' is 0" bound <(table 'n errors vc / 0 0 3')
	refuses 1 "'bits' is -1" bound <(table 'n errors bits / 9 0 -1')
	refuses 1 "'prior' is 2" bound <(table 'n errors bits prior / 9 0 1 2')
	refuses 1 "'counted_n' is more" bound <(table 'n errors bits counted_n / 9 0 1 10')
	refuses 1 'leaves out more errors' bound <(table 'n errors bits counted_n counted_errors / 9 5 1 8 1')
	refuses 1 "'vc'*\"many\" is not a number" bound <(table 'n errors vc / 9 0 many')
}

@test "a bad command line is refused" {
	refuses 2 '--delta' bound --delta 1 -n 9 --vc 1
	refuses 2 'method occam needs' bound --method occam -n 9
	refuses 2 "more than 'n'" bound -n 9 --errors 10 --vc 1
	refuses 2 'either -n' bound --vc 1
	refuses 2 'not both' bound -n 9 --vc 1 table.tsv
	refuses 2 'more than 100000 rows' bound -n 1..1000 --vc 1..1000
}

@test "the list names every method with its source" {
	[ "$(bound --list | field method | xargs)" = \
		'best held occam binomial hypergeometric relative pacbayes castro castro-tree castro-sup castro-erm vapnik margin regression' ]
	bound --list | awk -F '\t' 'NF != 6 || $6 == "" { bad = 1 } END { exit bad }'
}

@test "the calculator names what it lacks, and assumes no Gibbs risk for a divergence" {
	refuses 2 '--vc*--method binomial' bound -n 1000 --errors 100
	refuses 2 '--kl needs --gibbs' bound --method pacbayes -n 100 --risk 0.1 --kl 3
}

@test "the Gibbs risk never stands in for the model's own, nor bits for its divergence" {
	refuses 2 '--gibbs needs --kl' bound --method pacbayes -n 100 --gibbs 0.1 --bits 5
	refuses 2 'needs --errors or --risk' bound -n 100 --gibbs 0.1 --kl 50 --vc 2
	refuses 2 'needs --errors or --risk' bound --method castro-tree -n 100 --gibbs 0.1 --kl 5 -k 1 -d 2
	holds "$(bound_of -n 100 --gibbs 0.1 --kl 50 --vc 2 --errors 20)" == \
		"$(bound_of -n 100 --vc 2 --errors 20 --delta 0.025)"
}

@test "PAC-Bayes proves nothing of a model that errs more than twice its Gibbs risk" {
	[ "$(statuses 'n errors gibbs kl prior / 100 20 0.1 1 1 / 100 21 0.1 1 1')" = 'proven heuristic' ]
	[ "$(bound -n 100 --risk 0.2,0.5 --gibbs 0.1 --kl 1 | field status | xargs)" = 'proven heuristic' ]
}

@test "a rate that contradicts its count is refused, and a rounded one is not" {
	refuses 1 ":2: 'risk' is not" bound <(table 'n errors risk vc / 1000 0 0.4 3')
	refuses 1 ":2: 'test_risk' is not" bound --method binomial <(table 'test_n test_errors test_risk / 500 0 0.3')
	[ "$(statuses 'n errors risk vc prior / 1000 125 0.12 3 1')" = proven ]
}

@test "classes with equal priors each spend theirs, as does each kind of evidence" {
	[ "$(statuses 'n errors vc prior / 99 9 3 1 / 99 8 4 1')" = 'heuristic heuristic' ]
	[ "$(statuses 'n errors vc prior / 99 9 3 0.5 / 99 8 4 0.5 / 99 7 4 0.5')" = 'proven proven proven' ]
	[ "$(statuses 'n errors log_growth prior / 99 9 3 1 / 999 8 4 1')" = 'proven proven' ]
	local rows='n errors vc bits prior / 99 9 3 5 0.5 / 99 8 4 6 0.4'
	[ "$(statuses "$rows")" = 'heuristic heuristic' ]
	[ "$(statuses "$rows" --method occam)" = 'proven proven' ]
}

@test "scores on the training rows stay heuristic beside scores on fresh ones" {
	data-draw coin -n 300 >in.tsv
	data-draw coin -n 200 --seed 2 >held.tsv
	tree-grow --cart -k max in.tsv >tree
	bound --method binomial <(model-score in.tsv tree) <(model-score held.tsv tree) >both
	[ "$(field status both | xargs)" = 'heuristic proven' ]
}

@test "errors beside a test or cross-validated risk are training errors" {
	[ "$(statuses 'n errors test_risk cv_risk / 99 0 0.3 NA / 99 0 NA 0.3' --method binomial)" = 'heuristic heuristic' ]
}

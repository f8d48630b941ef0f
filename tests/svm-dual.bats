load helpers

# blobs ROWS CLASSES: overlapping clusters in the plane, the later classes rarer.
blobs() {
	data-draw gauss -n "$1" --seed "${3:-1}" | awk -v classes="$2" -v OFS='\t' '
		NR == 1 { print; next }
		{ c = int(classes * ((NR * 0.618034) % 1) ^ 1.5); print $1 + 2 * cos(2 * c), $2 + 2 * sin(2 * c), "c" c }'
}

# log_loss: of the scores from model-apply, on a table whose label is its third column.
log_loss() {
	awk 'NR == 1 { for (i = 4; i < NF; i++) at[$i] = i; next }
		{ sum -= log($at["score(" $3 ")"]) } END { print sum / (NR - 1) }'
}

# sparse FILE: the same table with its inputs in one sparse column.
sparse() {
	data-convert -q --to libsvm "$1" | data-convert --from libsvm --sparse
}

# peer_objective FILE OPTION...: svm-train's maximised dual, summed over the pairs of classes.
peer_objective() {
	data-convert -q --to libsvm "$1" >peer.svm
	svm-train -e 1e-5 "${@:2}" peer.svm peer.model |
		awk '$1 == "obj" { sum -= $3 } END { printf "%.10g", sum }'
}

# matches_reference PATTERN: the rows of the reference table whose data set matches.
matches_reference() {
	local name kernel cost objective support errors tests upper ties got rows=0
	need_data iris census-test
	awk -F '\t' -v OFS='\t' 'NR > 1 && $NF !~ /setosa/ { $NF = "other" } 1' iris.tsv >iris-setosa.tsv
	while read -r name kernel cost _ _ _ objective support errors tests _ upper ties; do
		[[ $name =~ $1 ]] || continue
		[ -f "$name.tsv" ] || need_data "$name"
		echo "$name $kernel $cost"
		feature-code -q "$name.tsv" | svm-dual --kernel "$kernel" -C "$cost" >fit.tsv
		[ "$(field converged fit.tsv)" = yes ]
		rows=$((rows + 1))
		[ "$kernel" != sigmoid ] || continue # any stationary point will do
		got=$(field objective fit.tsv)
		near "$got" "$objective" 2e-4
		holds "$got" '<= (1 + 1e-9) *' "$upper"
		near "$(field sv fit.tsv)" "$support" 0.03
		holds "$(field errors fit.tsv)" "<= $ties + 3 +" "$errors"
		holds "$(field errors fit.tsv)" ">= -$ties - 3 +" "$errors"
		[ "$tests" != NA ] || continue
		near "$(model-score -q census-test.tsv fit.tsv | field test_errors)" "$tests" 0.004
	done <"$SHARED/reference/svm.tsv"
	[ "$rows" -gt 0 ]
}

@test "the reference objectives are reached on the small tables" {
	matches_reference '^(iris|wdbc|banknote|spam|dna)'
}

@test "the reference objectives are reached on the large tables" {
	need_plain_build
	matches_reference '^(magic|census|letter)'
}

@test "the hard margin equals a huge C on separable real data" {
	need_data wdbc
	feature-code wdbc.tsv | svm-dual -C inf >fit.tsv
	near "$(field objective fit.tsv)" 405.3664169 2e-4
	svm-dual --kernel linear -C inf,1e10 wdbc.tsv >raw.tsv
	[ "$(field errors raw.tsv | xargs)" = '0 0' ]
	near "$(field objective raw.tsv | head -n 1)" "$(field objective raw.tsv | tail -n 1)" 1e-6
}

@test "two points give the textbook machine" {
	table 'x y / 1 a / 3 b' | svm-dual --kernel linear -C inf >fit.tsv
	[ "$(field params fit.tsv)" = C=inf,kernel=linear ]
	[[ $(field evidence fit.tsv) == objective=0.5,sv=2,norm2=1,margin=1,radius=1,converged=yes,* ]]
	near "$(table 'x / 5' | model-apply --scores fit.tsv | field 'score(b)')" 3 1e-9
}

@test "with no free multiplier the intercept is in the middle of its range" {
	table 'x y / 1 a / 3 b' | svm-dual --kernel linear -C 0.1 >fit.tsv
	near "$(field objective fit.tsv)" 0.18 1e-9
	near "$(table 'x / 3' | model-apply --scores fit.tsv | field 'score(b)')" 0.2 1e-9
}

@test "weighted machines reach svm-train's objective" {
	need svm-train
	blobs 300 3 | sed 's/\tc/\t/' >data.tsv
	near "$(svm-dual -C 2 --class-weight 1=3,2=0.5 data.tsv | field objective)" \
		"$(peer_objective data.tsv -c 2 -w1 3 -w2 0.5)" 2e-4
	near "$(svm-dual --kernel linear --class-weight 0=7 data.tsv | field objective)" \
		"$(peer_objective data.tsv -t 0 -w0 7)" 2e-4
	near "$(svm-dual --kernel poly --degree 2 --coef0 0.5 --class-weight 2=4 data.tsv | field objective)" \
		"$(peer_objective data.tsv -t 1 -d 2 -r 0.5 -w2 4)" 2e-4
}

@test "regression reaches svm-train's objective" {
	need svm-train
	data-draw wave -d 3 -n 300 >data.tsv
	near "$(svm-dual --regress data.tsv | field objective)" "$(peer_objective data.tsv -s 3)" 2e-4
	near "$(svm-dual --regress --gamma 5 -C 10 --epsilon 0 data.tsv | field objective)" \
		"$(peer_objective data.tsv -s 3 -g 5 -c 10 -p 0)" 2e-4
	near "$(svm-dual --regress --kernel linear --epsilon 0.3 data.tsv | field objective)" \
		"$(peer_objective data.tsv -s 3 -t 0 -p 0.3)" 2e-4
}

@test "balanced weights are n over classes times the class's rows" {
	table 'x y / 0 a / 1 a / 2 b / 3 a' >data.tsv
	near "$(svm-dual --class-weight balanced data.tsv | field objective)" \
		"$(svm-dual --class-weight a=0.6666666666666666,b=2 data.tsv | field objective)" 1e-9
}

@test "regression's risk is the mean squared error of the saved model" {
	data-draw wave -n 200 >data.tsv
	for kernel in linear rbf; do
		svm-dual --regress --kernel $kernel data.tsv >fit.tsv
		[ "$(field errors fit.tsv)" = NA ]
		near "$(field risk fit.tsv)" "$(model-apply fit.tsv data.tsv |
			awk 'NR > 1 { sum += ($2 - $3) ^ 2 } END { printf "%.12g", sum / 200 }')" 1e-9
	done
}

# rescaled FACTOR OFFSET: data.tsv with its labels in other units.
rescaled() {
	awk -v OFS='\t' -v factor="$1" -v offset="$2" 'NR > 1 { $NF = sprintf("%.17g", $NF * factor + offset) } 1' data.tsv
}

# shellcheck disable=SC2086 # the options are several words
@test "regression gives the same machine in any unit of the label" {
	data-draw wave -d 3 -n 300 >data.tsv
	for options in '--kernel rbf' '--kernel poly' '--kernel linear' '--landmarks 50'; do
		risk=$(svm-dual --regress $options data.tsv | field risk)
		for case in '-3 0' '-8 0' '-8 1' '-40 0' '15 0'; do
			power=${case% *}
			rescaled "1e$power" "${case#* }" >scaled.tsv
			svm-dual --regress $options -C "1e$power" --epsilon "1e$((power - 1))" scaled.tsv >fit.tsv
			[ "$(field converged fit.tsv)" = yes ]
			near "$(field risk fit.tsv)" "${risk}e$((2 * power))" 2e-3
		done
		near "$(rescaled 1e-8 0 | svm-dual --regress $options | field risk)" "${risk}e-16" 2e-3
		near "$(rescaled 1e6 0 | svm-dual --regress $options -C 1e5 --epsilon 1e4 | field risk)" \
			"$(rescaled 1e6 0 | svm-dual --regress $options | field risk)" 1e-9
	done
}

@test "a tube that holds every label gives a constant model" {
	table 'x y / 1 1.5 / 2 2.5 / 3 1.75' >data.tsv
	for kernel in linear rbf; do
		svm-dual --regress --kernel $kernel --epsilon 5 data.tsv >fit.tsv
		[ "$(field sv fit.tsv)" = 0 ]
		near "$(table 'x / 9' | model-apply fit.tsv | field predicted)" 2 1e-9
	done
}

@test "errors is what model-apply gets, for every kernel and for tied votes" {
	blobs 150 5 >many.tsv
	blobs 150 2 >two.tsv
	for kernel in linear poly rbf sigmoid; do
		for data in many.tsv two.tsv; do
			svm-dual --kernel $kernel -C 0.01,10 $data >fit.tsv
			errors_match fit.tsv $data
		done
	done
}

@test "rows that lie on the boundary itself are counted as model-apply counts them" {
	table 'x y / -1 a / -1 a / 0 a / 0 b / 0 a / 0 b / 1 b / 1 b' >data.tsv
	for kernel in linear poly rbf; do
		svm-dual --kernel $kernel -C 0.3,1,1e10 data.tsv >fit.tsv
		errors_match fit.tsv data.tsv
	done
}

@test "values near 1700000000 are told apart by the saved model" {
	table 'x y / 1700000001 a / 1700000003 b' >data.tsv
	for kernel in linear rbf; do
		svm-dual --kernel $kernel -C 1,inf data.tsv >fit.tsv
		[ "$(field errors fit.tsv | xargs)" = '0 0' ]
		errors_match fit.tsv data.tsv
	done
}

@test "a polynomial kernel on huge values ends, and says whether it converged" {
	table 'u v y / 1 99999 a / 2 99999 b' >data.tsv
	timeout 20 svm-dual --kernel poly data.tsv >fit.tsv 2>err
	[[ $(field converged fit.tsv) == yes && ! -s err || $(field converged fit.tsv) == no && -s err ]]
	errors_match fit.tsv data.tsv
}

@test "a run that cannot converge warns once, names feature-code, and still writes its rows" {
	table 'x y / 1700000001 a / 1700000002 b / 1700000003 a' >data.tsv
	run -0 --separate-stderr svm-dual --kernel poly -C 1,2 data.tsv
	[ "$(field converged <<<"$output" | xargs)" = 'no no' ]
	# shellcheck disable=SC2154 # set by run
	[[ $stderr == 'svm-dual: warning: stopped at the iteration limit'*feature-code && $stderr != *$'\n'* ]]
}

@test "columns too wide for the default gamma draw a note, unless gamma is given" {
	blobs 100 2 >narrow.tsv
	awk -v OFS='\t' 'NR > 1 { $1 *= 100 } 1' narrow.tsv >wide.tsv
	svm-dual wide.tsv 2>err >fit.tsv
	grep -q 'note: .*default gamma.*feature-code' err
	{
		svm-dual narrow.tsv
		svm-dual --gamma 0.5 wide.tsv
		svm-dual --kernel linear wide.tsv
	} 2>err >fit.tsv
	[ ! -s err ]
}

@test "a polynomial that drowns in rounding claims no capacity" {
	table 'x y / 1700000001 a / 1700000002 b / 1700000003 a' | svm-dual -q --kernel poly >fit.tsv
	[ "$(field vc fit.tsv) $(field log_growth fit.tsv)" = 'inf NA' ]
	[ "$(field radius fit.tsv)" = NA ]
	holds "$(bound -q fit.tsv | field bound)" '>=' 1
}

@test "values that overflow the kernel are refused" {
	refuses 1 'overflows*feature-code' svm-dual --kernel linear <(table 'x y / 1e200 a / 1 b')
	refuses 1 'overflows*feature-code' svm-dual --kernel poly --degree 50 <(table 'x y / 1e9 a / 1 b')
}

@test "a label whose square overflows is refused under every kernel" {
	table 'x y / 1 1e200 / 2 -1e200 / 3 0' >data.tsv
	for kernel in linear rbf; do
		refuses 1 'data.tsv: a label is too large' svm-dual --regress --kernel $kernel data.tsv
	done
}

@test "twins with different labels are not separable, and both lines are named" {
	table 'x y / 0 b / 1 a / 1 b / 2 a' >data.tsv
	for kernel in linear rbf; do
		refuses 1 'data.tsv: not separable: lines 3 and 4 ' svm-dual --kernel $kernel -C 1,inf data.tsv
	done
	refuses 1 'lines 2 and 4 ' svm-dual -C inf <(table 'x y / 0 a / 1 b / -0 b')
	refuses 1 'lines 2 and 3 ' svm-dual -C inf <(table 'v[] y / p:1,q:0 a / p:1 b')
	table 'x y / 1 1 / 1 1.5 / 2 3' >numbers.tsv
	refuses 1 'lines 2 and 3 *epsilon' svm-dual --regress -C inf numbers.tsv
	[ "$(svm-dual --regress -C inf --epsilon 0.3 numbers.tsv | field converged)" = yes ]
}

@test "classes that overlap are not separable, and are named" {
	table 'u v y / 0 0 a / 1 1 a / 0 1 b / 1 0 b / 5 5 c' >data.tsv
	refuses 1 "not separable*'a' and 'b'" svm-dual --kernel linear -C inf data.tsv
	[ "$(svm-dual --kernel poly --degree 2 -C inf data.tsv | field errors)" = 0 ]
	data-draw gauss -n 500 >gauss.tsv
	refuses 1 'not separable' svm-dual --kernel poly --degree 2 -C inf gauss.tsv
	[ "$(svm-dual --kernel linear -C 1e10 gauss.tsv | field converged)" = yes ]
}

@test "a hard sigmoid gives the textbook machine, or an error that does not blame the classes" {
	# The dual is 2 a - 2 a^2 tanh(1), whose maximum is 1 / (2 tanh(1)).
	table 'x y / -1 a / 1 b' | svm-dual --kernel sigmoid -C inf >fit.tsv
	near "$(field objective fit.tsv)" 0.656517643 1e-6
	table 'u v y / 1 1 a / -2 1 b / 1 -3 a / 1 3 b / 3 -1 a' >data.tsv
	[ "$(svm-dual --kernel sigmoid data.tsv | field errors)" = 0 ]
	refuses 1 'dual has no maximum*finite -C' svm-dual --kernel sigmoid -C inf data.tsv
	data-draw wave -n 100 >wave.tsv
	refuses 1 'dual has no maximum' svm-dual --regress --kernel sigmoid -C inf wave.tsv
}

@test "reversed rows give the same scores" {
	blobs 80 2 >data.tsv
	awk 'NR == 1; NR > 1 { row[NR] = $0 } END { for (i = NR; i > 1; i--) print row[i] }' data.tsv >reversed.tsv
	for kernel in linear rbf; do
		for data in data reversed; do
			svm-dual --kernel $kernel --tol 1e-8 $data.tsv >fit.tsv
			model-apply --scores fit.tsv data.tsv | field 'score(c1)' >$data.scores
		done
		[ "$(paste data.scores reversed.scores | awk '($1 - $2) ^ 2 < 1e-10' | wc -l)" -eq 80 ]
	done
}

@test "a grid is its settings run one by one, on any threads and cache" {
	blobs 200 3 >data.tsv
	svm-dual -C 1,10 --gamma 0.5,2 --folds 3 --probability data.tsv | tail -n +2 >grid.tsv
	for gamma in 0.5 2; do
		for cost in 1 10; do
			svm-dual -C $cost --gamma $gamma --folds 3 --probability --cache 0.01 data.tsv | tail -n +2
		done
	done | cmp - grid.tsv
	svm-dual --kernel linear -C 1,10 --folds 3 data.tsv | tail -n 1 >grid.tsv
	svm-dual --kernel linear -C 10 --folds 3 data.tsv | tail -n 1 | cmp - grid.tsv
	same_with_threads svm-dual -C 1,10 --folds 3 --probability data.tsv
	data-draw gauss -d 30 -n 5000 >long.tsv
	same_with_threads svm-dual --kernel linear long.tsv
}

@test "a grid that takes several batches loses nothing between them" {
	need_plain_build
	blobs 90 30 >data.tsv
	svm-dual --kernel linear -C 1..30 --folds 2 data.tsv | sed -n '26,28p' >grid.tsv
	svm-dual --kernel linear -C 25..27 --folds 2 data.tsv | tail -n +2 | cmp - grid.tsv
}

@test "folds and calibration leave the machine as it was" {
	blobs 200 3 >data.tsv
	svm-dual data.tsv >plain
	svm-dual --folds 4 data.tsv >folds
	svm-dual --probability data.tsv >calibrated
	svm-dual --probability --folds 4 data.tsv >both
	cmp <(field model plain) <(field model folds)
	cmp <(field model calibrated) <(field model both)
	holds "$(field cv_risk folds)" == "$(field cv_risk both)"
}

@test "held-out votes are those of refits, also where a fold lacks a class" {
	{ blobs 24 3 && table '9 9 lone'; } >data.tsv
	for kernel in linear rbf; do
		wrong=0
		for line in {2..26}; do
			sed "${line}d" data.tsv | svm-dual --kernel $kernel --tol 1e-8 >fit.tsv
			wrong=$((wrong + $(sed -n "1p;${line}p" data.tsv | model-apply -q fit.tsv | awk 'END { print $3 != $4 }')))
		done
		near "$(svm-dual --kernel $kernel --tol 1e-8 --folds 25 data.tsv | field cv_risk)" $((4 * wrong))e-2 1e-9
	done
}

@test "held-out values in regression are those of refits" {
	data-draw wave -n 10 >data.tsv
	for line in {2..11}; do
		sed "${line}d" data.tsv | svm-dual --regress --kernel linear >fit.tsv
		sed -n "1p;${line}p" data.tsv | model-apply fit.tsv | tail -n 1
	done >refits.tsv
	near "$(svm-dual --regress --kernel linear --folds 10 data.tsv | field cv_risk)" \
		"$(awk '{ sum += ($2 - $3) ^ 2 } END { printf "%.12g", sum / NR }' refits.tsv)" 1e-6
}

@test "loo lies between the true leave-one-out error and the share of support vectors" {
	for classes in 2 3; do
		blobs 60 $classes >data.tsv
		for kernel in linear poly rbf; do
			svm-dual --kernel $kernel --tol 1e-6 --folds 60 data.tsv >fit.tsv
			holds "$(field loo fit.tsv)" '>=' "$(field cv_risk fit.tsv)"
			holds "$(field loo fit.tsv)" '* 60 <= 1e-9 +' "$(field sv fit.tsv)"
		done
	done
}

@test "loo is not too low where leaving a row out lets the intercept jump" {
	# Without a row of the larger class, every multiplier is at its limit.
	for rows in 5 9 25; do
		data-draw coin -n $rows | awk -v OFS='\t' 'NR > 1 { $NF = NR % 2 } 1' >data.tsv
		for kernel in linear poly rbf; do
			svm-dual --kernel $kernel -C 0.01 --tol 1e-8 --folds $rows data.tsv >fit.tsv
			holds "$(field loo fit.tsv)" '>=' "$(field cv_risk fit.tsv)"
		done
	done
}

@test "loo stays useful when no multiplier is free and the larger class has rows to spare" {
	{ table 'x y / 0 b' && seq 1 19 | sed 's/$/\ta/'; } >data.tsv
	svm-dual --kernel linear -C 0.01 data.tsv >fit.tsv
	[ "$(field loo fit.tsv)" = 0.15 ] # the two on the support, and the next
}

@test "probabilities sum to 1, favour the prediction and never change it" {
	for classes in 2 4; do
		blobs 200 $classes >data.tsv
		[ $classes = 2 ] || table '9 9 lone' >>data.tsv
		blobs 1000 $classes 2 >test.tsv
		svm-dual data.tsv >plain.tsv
		svm-dual --probability data.tsv >fit.tsv
		model-apply --scores fit.tsv test.tsv >scores.tsv
		model-apply plain.tsv test.tsv | field predicted | cmp - <(field predicted scores.tsv)
		awk 'NR == 1 { for (i = 4; i < NF; i++) at[$i] = i; next }
			{ sum = 0; for (i = 4; i < NF; i++) { sum += $i; if ($i < 0 || $i > $at["score(" $NF ")"]) exit 1 } }
			(sum - 1) ^ 2 > 1e-12 { exit 1 }' scores.tsv
	done
}

@test "confidence matches the accuracy on fresh rows" {
	data-draw gauss -n 2000 | svm-dual --kernel linear --probability >fit.tsv
	data-draw gauss -n 5000 --seed 2 | model-apply --scores fit.tsv >scores.tsv
	near "$(awk 'NR > 1 { sum += $4 > $5 ? $4 : $5 } END { print sum / 5000 }' scores.tsv)" \
		"$(awk 'NR > 1 { right += $3 == $6 } END { print right / 5000 }' scores.tsv)" 0.03
}

@test "an overfitted machine's probabilities are as good as svm-train's" {
	need svm-train
	data-draw gauss -n 500 >data.tsv
	data-draw gauss -n 3000 --seed 2 >test.tsv
	data-convert -q --to libsvm data.tsv >data.svm
	data-convert -q --to libsvm test.tsv >test.svm
	svm-train -q -b 1 -c 100 -g 10 data.svm peer.model
	svm-predict -q -b 1 test.svm peer.model peer.out
	svm-dual -C 100 --gamma 10 --probability data.tsv >fit.tsv
	holds "$(model-apply --scores fit.tsv test.tsv | log_loss)" '< 0.02 +' "$(awk '
		NR == FNR { label[FNR + 1] = $1 + 0; next }
		FNR == 1 { first = $2 + 0; next }
		{ sum -= log(label[FNR] == first ? $2 : $3) }
		END { print sum / 3000 }' test.svm peer.out)"
}

@test "a machine that never predicts the rare class still gives useful odds, in its own order" {
	data-draw gauss -n 2000 | awk '$3 != 1 || NR % 4 == 0' >data.tsv
	data-draw gauss -n 4000 --seed 2 | awk '$3 != 1 || NR % 4 == 0' >test.tsv
	svm-dual -C 0.001 data.tsv >plain.tsv
	svm-dual -C 0.001 --probability data.tsv >fit.tsv
	[ "$(model-score test.tsv fit.tsv | field recall)" = 0 ]
	holds "$(model-apply --scores fit.tsv test.tsv | log_loss)" '<' 0.42 # the shares alone give 0.5
	near "$(model-score test.tsv fit.tsv | field test_auc)" \
		"$(model-score test.tsv plain.tsv | field test_auc)" 1e-6
}

@test "a machine that has learnt noise by heart is not confident" {
	data-draw coin -n 300 >data.tsv
	svm-dual -C 1000 --gamma 1000 --probability data.tsv >fit.tsv
	holds "$(field risk fit.tsv)" '<' 0.02
	model-apply --scores fit.tsv data.tsv >scores.tsv
	holds "$(awk 'NR > 1 { sum += $4 > $5 ? $4 : $5 } END { print sum / 300 }' scores.tsv)" '<' 0.65
}

@test "a sparse column gives the machine of its dense form" {
	data-draw gauss -d 6 -n 200 | awk -v OFS='\t' 'NR > 1 { for (i = 1; i < NF; i++) if ($i ^ 2 < 0.5) $i = 0 } 1' >dense.tsv
	sparse dense.tsv >sparse.tsv
	for kernel in linear poly rbf; do
		svm-dual --kernel $kernel --tol 1e-6 dense.tsv >wanted.tsv
		svm-dual --kernel $kernel --tol 1e-6 sparse.tsv >fit.tsv
		for key in objective radius gibbs errors; do
			near "$(field $key fit.tsv)" "$(field $key wanted.tsv)" 1e-3
		done
		[ "$(field why fit.tsv)" = sparse ]
	done
}

@test "a sparse key with a large offset costs no digits" {
	data-draw gauss -n 60 | awk 'NR == 1; NR > 1 { printf "%.3f\t%s\t%s\n", 1.7e9 + $1, $2, $3 }' >dense.tsv
	sparse dense.tsv >sparse.tsv
	for options in '--kernel rbf' '--kernel linear --regress -C 100' '--kernel linear'; do
		for data in dense sparse; do
			# shellcheck disable=SC2086 # several options
			svm-dual $options --tol 1e-6 $data.tsv >$data.fit
		done
		for key in objective radius risk; do
			near "$(field $key sparse.fit)" "$(field $key dense.fit)" 1e-5
		done
	done
	holds "$(field loo sparse.fit)" == "$(field loo dense.fit)"
	errors_match sparse.fit sparse.tsv
	# Beside a dense column, and one that the solver makes sparse.
	awk -v OFS='\t' '{ print NR == 1 ? "t[]" : "t:" $1, $2, NR == 1 ? "flag" : 0, $3 }' dense.tsv >mixed.tsv
	near "$(svm-dual --kernel linear mixed.tsv | field risk)" "$(field risk dense.fit)" 1e-9
	near "$(model-show --as importance sparse.fit | awk 'END { print $2 }')" \
		"$(model-show --as importance dense.fit | awk 'END { print $2 }')" 1e-5
}

@test "the class's dimension, growth and prior count every column of the table" {
	data-draw gauss -d 3 -n 40 >data.tsv
	svm-dual --kernel linear -x x1 data.tsv >fit.tsv
	[ "$(field vc fit.tsv) $(field prior fit.tsv)" = '4 0.03125' ]
	# Cover's count at 200 points: 2 (1 + 199 + 19701 + 1293699).
	holds "$(field log_growth fit.tsv)" '>= log(2627200) +' 0
	holds "$(field log_growth fit.tsv)" '<= log(2627200) +' 1e-5
	[ "$(svm-dual --kernel poly --degree 2,3 data.tsv | field vc | xargs)" = '10 20' ]
	svm-dual --gamma 0.3333333333333333,0.5 data.tsv >fit.tsv
	[ "$(field vc fit.tsv | xargs) $(field log_growth fit.tsv | xargs)" = 'inf inf NA NA' ]
	[ "$(field prior fit.tsv | head -n 1)" = 0.0078125 ]
	holds "$(field prior fit.tsv | tail -n 1)" '<' 0.0001
}

@test "with three classes there is no dimension or posterior, and growth is tripled" {
	blobs 40 3 | svm-dual --kernel linear >three.tsv
	[ "$(field vc three.tsv) $(field gibbs three.tsv) $(field margin_vc three.tsv)" = 'inf NA NA' ]
	near "$(field log_growth three.tsv)" \
		"$(blobs 40 2 | svm-dual --kernel linear | field log_growth | awk '{ printf "%.9g", 3 * $1 }')" 1e-6
}

@test "evidence is unproven exactly where a condition fails" {
	doubts() {
		svm-dual "$@" >fit.tsv
		echo "$(field unproven fit.tsv) $(field why fit.tsv) $(bound fit.tsv | field status)"
	}
	data-draw gauss -n 2000 >raw.tsv
	feature-code raw.tsv >scaled.tsv
	data-draw people -n 500 | feature-code >coded.tsv
	[ "$(doubts raw.tsv)" = 'NA NA proven' ]
	[ "$(doubts --kernel linear raw.tsv)" = 'NA NA proven' ]
	[ "$(doubts -x x1 raw.tsv)" = 'gibbs subset heuristic' ]
	[ "$(doubts --kernel linear -x x1 raw.tsv)" = 'gibbs subset proven' ]
	[ "$(doubts scaled.tsv)" = 'gibbs recipe heuristic' ]
	[ "$(doubts --kernel poly scaled.tsv)" = 'gibbs recipe proven' ]
	[ "$(doubts --kernel linear coded.tsv)" = 'vc+log_growth+gibbs recipe heuristic' ]
	[[ $(doubts --kernel sigmoid --gamma 0.01 raw.tsv) == 'vc+gibbs indefinite heuristic' ]]
	[[ $(doubts --kernel poly --coef0 -1 raw.tsv) == 'vc+log_growth'*' indefinite heuristic' ]]
}

@test "settings that clash or are out of range are refused before any data is read" {
	refuses 2 'linear kernel has no --gamma' svm-dual --kernel linear --gamma 1 absent.tsv
	refuses 2 'rbf kernel has no --degree' svm-dual --degree 2 absent.tsv
	refuses 2 'rbf kernel has no --coef0' svm-dual --coef0 2 absent.tsv
	refuses 2 'add --regress' svm-dual --epsilon 1 absent.tsv
	refuses 2 '--probability' svm-dual --regress --probability absent.tsv
	refuses 2 '1000000 settings' svm-dual -C 1..1000 --gamma 1..1000 absent.tsv
	for option in '-C 0' '--gamma 0' '--gamma inf' '--tol 0' '--cache 0' '--degree 1.5' '--epsilon -1'; do
		# shellcheck disable=SC2086 # an option and its value
		refuses 2 "${option% *}" svm-dual --kernel poly --regress $option absent.tsv
	done
}

@test "too many classes for one against one are refused at once" {
	awk 'BEGIN { print "x\ty"; for (i = 0; i < 6006; i++) print i "\tc" i % 1001 }' >data.tsv
	refuses 1 '1001 classes*1000' svm-dual -q data.tsv
}

@test "linear: a multiplier that only rounding keeps from its limit is at it" {
	# Rows 3 and 5 are the nearest pair, and w = (0, 1) needs no other.
	table 'u v y / 4 4 1 / 4 4 1 / 2 2 0 / 1 4 1 / 2 3 1 / 4 3 1' >data.tsv
	svm-dual --kernel linear data.tsv >fit.tsv
	[ "$(field sv fit.tsv)" = 2 ]
	[ "$(model-show --as support fit.tsv | field alpha | xargs)" = '1 1' ]
	[ "$(svm-dual --kernel linear -C 100 data.tsv | field sv)" = 2 ]
	# These are tiny because the cost is, or because the column is large.
	[ "$(svm-dual --kernel linear --class-weight 0=1e-9 data.tsv | field sv)" -ge 2 ]
	[ "$(table 'x y / 0 a / 1e9 b' | svm-dual -q --kernel linear | field sv)" = 2 ]
}

@test "columns that are mostly 0 give the linear machine that they give when shifted" {
	data-draw people -n 5000 | feature-code | sed '1s/[(),]/_/g' >zeros.tsv
	awk -F '\t' -v OFS='\t' 'NR > 1 { for (j = 1; j < NF; j++) $j = sprintf("%.17g", $j + 1) } 1' zeros.tsv >ones.tsv
	svm-dual -q --kernel linear zeros.tsv >zeros.fit
	svm-dual -q --kernel linear ones.tsv >ones.fit
	near "$(field objective zeros.fit)" "$(field objective ones.fit)" 1e-8
	holds "$(field errors zeros.fit)" == "$(field errors ones.fit)"
	errors_match zeros.fit zeros.tsv
}

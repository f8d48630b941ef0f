#!/usr/bin/env bats
load helpers

# refits FILE OPTION...: the mean squared error, or error rate, of fitting without each row in turn.
refits() {
	local file=$1 line
	shift
	for line in $(seq 2 "$(wc -l <"$file")"); do
		sed "${line}d" "$file" | ridge-fit "$@" | model-score -q <(sed -n "1p;${line}p" "$file") | field test_risk
	done | awk '{ sum += $1 } END { printf "%.15g", sum / NR }'
}

# agree A B TOLERANCE FIELD...: two tables have the same numbers in those fields.
agree() {
	local one=$1 other=$2 tolerance=$3 name got wanted
	shift 3
	for name; do
		while read -r got wanted; do
			near "$got" "$wanted" "$tolerance" || return
		done < <(paste <(field "$name" "$one") <(field "$name" "$other"))
	done
}

# sparse ROWS KEYS: five keys in each row, and a label that is linear in them but for noise.
sparse() {
	awk -v n="$1" -v keys="$2" 'BEGIN { srand(1); for (i = 0; i < n; i++) {
		line = ""; y = rand()
		for (j = 0; j < 5; j++) { key = int((j + rand()) * keys / 5) + 1; x = int(1 + 9 * rand()); line = line " " key ":" x; y += x * sin(key) }
		printf "%.6f%s\n", y, line } }'
}

@test "three points, worked by hand" {
	table 'x y / 0 1 / 1 2 / 2 6' >data.tsv
	for form in --primal --dual; do
		ridge-fit $form --lambda 3 data.tsv >row.tsv # w = 5 / (2 + 3)
		near "$(field norm2 row.tsv)" 1 1e-12
		near "$(field dof row.tsv)" 1.4 1e-12
		near "$(field risk row.tsv)" 2 1e-12
		near "$(table 'x / 10' | model-apply row.tsv | field predicted)" 12 1e-12
	done
}

@test "both forms match the reference table" {
	need_data diabetes
	feature-code diabetes.tsv >coded.tsv
	sed '1s/train_mse/risk/; 1s/loo_mse/loo/; 1s/w_norm2/norm2/' "$SHARED/reference/ridge.tsv" >wanted.tsv
	for form in --primal --dual; do
		ridge-fit $form --lambda "$(field lambda wanted.tsv | paste -s -d ,)" coded.tsv >rows.tsv
		agree rows.tsv wanted.tsv 1e-6 risk loo norm2
	done
}

@test "loo equals n refits: tall, wide, with kernels and with classes" {
	data-draw wave -n 15 -d 3 >tall.tsv
	data-draw wave -n 12 -d 150 >wide.tsv
	data-draw gauss -n 21 -d 3 | awk -v OFS='\t' 'NR > 1 && $1 > 0.8 { $NF = "far" } 1' >three.tsv
	while read -r -a words; do
		near "$(ridge-fit "${words[@]}" | field loo)" "$(refits "${words[@]}")" 1e-8
	done <<-END
		tall.tsv --lambda 0
		tall.tsv --dual
		wide.tsv --lambda 0.5
		wide.tsv --primal
		tall.tsv --kernel rbf --lambda 0
		tall.tsv --kernel poly --lambda 0.1
		tall.tsv --kernel sigmoid --lambda 2
		three.tsv --classify
		three.tsv --classify --kernel rbf
	END
}

@test "the forms agree when both matrices have several blocks" {
	data-draw wave -n 450 -d 400 >data.tsv
	ridge-fit --primal --lambda 0.01,1,100 data.tsv >primal.tsv
	ridge-fit --dual --lambda 0.01,1,100 data.tsv >dual.tsv
	agree primal.tsv dual.tsv 1e-8 risk loo dof norm2
}

@test "least squares does not depend on the scales or offsets of the columns" {
	data-draw wave -n 400 -d 200 >data.tsv
	awk -v OFS='\t' 'NR > 1 { for (j = 1; j < NF; j++) $j = sprintf("%.17g", ($j + j) * 10 ^ (j % 13 - 6)) } 1' data.tsv >scaled.tsv
	ridge-fit --lambda 0 data.tsv >plain.tsv
	ridge-fit --lambda 0 scaled.tsv >rows.tsv
	agree rows.tsv plain.tsv 1e-7 risk loo
	near "$(field dof rows.tsv)" 201 1e-9
}

@test "a row does not depend on the other lambdas" {
	data-draw wave -n 200 >data.tsv
	ridge-fit --kernel rbf --lambda 37 data.tsv >alone.tsv
	ridge-fit --kernel rbf --lambda 1..40 data.tsv | sed -n '1p;38p' | cmp - alone.tsv
}

@test "a sparse vector gives the model of its dense columns" {
	sparse 200 40 >data.svm
	data-convert --from libsvm data.svm | ridge-fit >dense.tsv
	for form in --primal --dual; do
		data-convert --from libsvm --sparse data.svm | ridge-fit $form >rows.tsv
		agree rows.tsv dense.tsv 1e-8 risk loo norm2
	done
}

@test "a sparse key with a large offset costs no digits" {
	data-draw gauss -n 60 | awk 'NR == 1; NR > 1 { printf "%.3f\t%s\t%s\n", 1.7e9 + $1, $2, $3 }' >dense.tsv
	data-convert --to libsvm dense.tsv | data-convert --from libsvm --sparse >sparse.tsv
	ridge-fit dense.tsv >wanted.tsv
	for form in --primal --dual; do
		ridge-fit $form sparse.tsv >rows.tsv
		agree rows.tsv wanted.tsv 1e-6 risk loo dof norm2
		near "$(model-show --as importance rows.tsv | awk 'END { print $2 }')" \
			"$(model-show --as importance wanted.tsv | awk 'END { print $2 }')" 1e-6
	done
}

@test "iteration on a large sparse table reaches the direct solution" {
	need_plain_build
	for shape in '3300 9000' '9000 1900'; do
		sparse "${shape% *}" "${shape#* }" | data-convert --from libsvm --sparse >data.tsv
		ridge-fit data.tsv >rows.tsv
		[ "$(field converged rows.tsv)" = yes ]
		ridge-fit "$([ "${shape% *}" = 3300 ] && echo --dual || echo --primal)" data.tsv >direct.tsv
		agree rows.tsv direct.tsv 1e-5 risk norm2
	done
}

@test "singular systems and overflow are refused with the cause" {
	table 'a b y / 1 2 1 / 2 4 3 / 3 6 2 / 4 8 5' >twice.tsv
	refuses 1 "column 'a'*singular" ridge-fit --lambda 1,0 twice.tsv
	refuses 1 'dual system is singular*--primal' ridge-fit --lambda 0 --dual twice.tsv
	table 'a b y / 1 2 1 / 2 5 3' >wide.tsv
	refuses 1 '2 rows and 2 features*singular' ridge-fit --lambda 0 wide.tsv
	table 'a y / 1 1 / 1 2 / 2 2' >twins.tsv
	refuses 1 singular ridge-fit --lambda 0 --kernel rbf twins.tsv
	table 'a y / 1e200 1 / -1e200 2 / 2 2' >huge.tsv
	refuses 1 'overflow*feature-code' ridge-fit huge.tsv
	refuses 2 clash ridge-fit --primal --dual
	refuses 2 'linear kernel' ridge-fit --primal --kernel rbf
}

@test "a kernel matrix too large for memory is refused at once" {
	need_plain_build
	data-draw wave -n 20000 >data.tsv
	refuses 1 '20000 x 20000 kernel matrix needs 3.2 GB' bash -c 'ulimit -v 1000000; timeout 60 ridge-fit --kernel rbf data.tsv'
}

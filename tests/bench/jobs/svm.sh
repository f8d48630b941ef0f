# shellcheck shell=bash
# Support vector machines beside LIBSVM, LIBLINEAR and oneDAL.

job_svm() {
	local name data peer target
	header
	for name in census-train magic letter spam; do
		data=$(table "$name.coded") peer='' target=3
		[ "$name" != census-train ] || target=15
		ours svm-dual "$data"
		if have svm-train; then
			peer=$(measure peer.out svm-train "$(table "$data.svm")" "$name.model")
			peer+=$(awk '$1 == "obj" { sum -= $3 } END { printf " %.9g", sum }' peer.out)
		fi
		versus rbf "$(title "$name")" "$(field objective)" $target 0.0002 LIBSVM "$peer"
		peer=
		! python_has sklearnex || peer=$("$PYTHON" "$BENCH/peers/fit.py" svm "$data")
		versus rbf "$(title "$name")" "$(field objective)" 3 0.0002 oneDAL "$peer"
	done
}

GRID=(-C '0.1,1,10' --gamma '0.01,0.1,1' --folds 5)

# The answer is the mean cross-validated risk. The two programs deal different folds.
job_grid() {
	local data peer=
	header
	data=$(table magic.coded)
	ours svm-dual "${GRID[@]}" "$data"
	if have svm-train; then
		printf '%s\n' {10,1,0.1}' -g '{1,0.1,0.01}" $(table "$data.svm")" >settings
		peer=$(measure peer.out xargs -a settings -L 1 -P "$(nproc)" svm-train -q -v 5 -c)
		peer+=$(awk '{ sum += 1 - $NF / 100 } END { printf " %.5f", sum / NR }' peer.out)
	fi
	versus grid "$(title magic)" "$(field cv_risk | awk '{ sum += $1 } END { printf "%.5f", sum / NR }')" \
		10 0.02 LIBSVM "$peer"
}

# LIBLINEAR penalises the intercept and stops early, so its objective only comes near.
beside_liblinear() {
	local peer=
	ours svm-dual --kernel linear "$2"
	if have liblinear-train; then
		peer=$(measure peer.out liblinear-train -s 3 -B 1 "$3" linear.model 2>/dev/null)
		peer+=$(awk '/^Objective value/ { printf " %.9g", -$NF }' peer.out)
	fi
	[ "$(field converged)" = yes ]
	versus linear "$1" "$(field objective)" "$4" 0.005 LIBLINEAR "$peer"
}

job_linear() {
	header
	beside_liblinear "$(title census-train)" "$(table census-train.coded)" "$(table census-train.coded.svm)" 6
	beside_liblinear sparse-100000 "$(table sparse-100000)" "$(table words-100000)" 1
	ours svm-dual --kernel linear "$(table wide-200)"
	within linear 200x100000 "$(field converged)" 5 yes
	ours ridge-fit --classify wide-200
	within ridge 200x100000 "$(field errors)" 5
}

# Both predict with the same model, so the answers, the test errors, must be equal.
job_predict() {
	local peer=
	header
	svm-dual "$(table census-train.coded)" >rbf.tsv
	ours model-apply rbf.tsv "$(table census-test)"
	if have svm-predict; then
		model-show -q --as libsvm --data census-train.coded rbf.tsv >rbf.model
		peer=$(measure peer.out svm-predict "$(table census-test.coded.svm)" rbf.model predicted)
		peer+=$(awk -F '[(/)]' '{ printf " %d", $3 - $2 }' peer.out)
	fi
	versus predict "$(title census-test)" "$(awk -F '\t' 'NR > 1 { n += $NF != $(NF - 1) } END { print n }' ours.out)" \
		10 0 LIBSVM "$peer"
}

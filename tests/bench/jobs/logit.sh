# shellcheck shell=bash
# Logistic regression beside LIBLINEAR, for speed, and scikit-learn, for the optimum.

# LIBLINEAR stops early and penalises the intercept, so the answers, training errors, only come near.
job_logit() {
	local data pair name peer
	header
	data=$(table census-train.coded)
	for pair in 0:0 6:1; do
		ours logit-fit --l1 "${pair#*:}" "$data"
		peer=
		if have liblinear-train; then
			peer=$(measure peer.out liblinear-train -q -s "${pair%:*}" -B 1 "$(table "$data.svm")" logit.model)
			peer+=$(liblinear-predict "$data.svm" logit.model predicted | awk -F '[(/)]' '{ printf " %d", $3 - $2 }')
		fi
		versus "logit-l1=${pair#*:}" "$(title census-train)" "$(field errors)" 2 0.01 LIBLINEAR "$peer"
	done
	for pair in census-train:0 letter:0 iris:1 iris:0.5; do
		name=${pair%:*} peer=
		ours logit-fit --l1 "${pair#*:}" "$(table "$name.coded")"
		! python_has sklearn || peer=$("$PYTHON" "$BENCH/peers/logit.py" "$name.coded" "${pair#*:}")
		versus "logit-l1=${pair#*:}" "$(title "$name")" "$(field objective)" 1 1e-6 scikit-learn "$peer"
	done
}

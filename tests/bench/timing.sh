# shellcheck shell=bash
# Timing our run and the peers' runs, and the row that compares them.

row() {
	local IFS=$'\t'
	echo "$*"
}

header() {
	row job data seconds mb answer peer peer_seconds peer_mb peer_answer ratio target verdict
}

have() {
	command -v "$1" >/dev/null
}

python_has() {
	"$PYTHON" -c "import $1" 2>/dev/null
}

# field NAME [FILE]: that field of each candidate.
field() {
	model-show --fields "$1" "${2:-ours.out}" | tail -n +2
}

# measure OUTPUT COMMAND...: print the median seconds and the peak megabytes.
measure() {
	"$BUILD/bench/measure" "${RUNS:-5}" "$@"
}

# ours COMMAND...: time it, with its output in ours.out.
ours() {
	our_cost=$(measure ours.out "$@")
}

# versus JOB DATA ANSWER TARGET TOLERANCE PEER [SECONDS MB ANSWER]: our last run beside a peer's,
# which is absent without the last three. Answers agree within the relative TOLERANCE; if that is
# `less`, ours must be no greater.
versus() {
	# shellcheck disable=SC2086 # two words
	row "$1" "$2" $our_cost "$3" "$6" ${7:-NA NA NA} | awk -v OFS='\t' -v target="$4" -v tolerance="$5" '
		$7 == "NA" { print $0, "NA", target "x", "absent"; exit }
		{
			agree = tolerance == "less" ? $5 <= $9 : ($5 - $9) ^ 2 <= (tolerance * $9) ^ 2
			verdict = !agree ? "WRONG" : $7 / $3 >= target ? "met" : "missed"
			print $0, sprintf("%.2f", $7 / $3), target "x", verdict
		}'
}

# within JOB DATA ANSWER SECONDS [WANTED_ANSWER]: our last run beside a limit on its time.
within() {
	# shellcheck disable=SC2086 # two words
	row "$1" "$2" $our_cost "$3" NA NA NA "${5:-NA}" NA | awk -v OFS='\t' -v limit="$4" '
		{ print $0, limit "s", ($9 != "NA" && $5 != $9 ? "WRONG" : $3 <= limit ? "met" : "missed") }'
}

# One row for each seed: the excess risks of ERM and SRM, and the bounds on their means.
BEGIN {
	OFS = "\t"
	scale = 1 - 2 * noise
	print "n", "seed", "erm_excess", "erm_bound", "srm_excess", "oracle_bound"
}
$2 == "seed" { next }

$1 == "ladder" {
	if ($4 != "yes") {
		print "excess.awk: a tree is not proven optimal" >"/dev/stderr"
		exit 1
	}
	if ($3 == 3) erm[$2] = scale * $5
	# The best tree of one or two splits gets one stripe wrong.
	allowed = ($3 < 3 ? scale / 4 : 0) + $6 + 1 / sqrt(n + 1)
	if (oracle == "" || allowed < oracle) oracle = allowed
}

$1 == "chosen" { print n, $2, erm[$2], 4 * sqrt((4 * log(n + 1) + log(2)) / n), scale * $3, oracle }

# Put Sauer's bound for VC dimension h, the sum of C(n, i) up to i = h, beside each count.
BEGIN { OFS = "\t"; print "class", "vc", "n", "counted", "sauer", "possible" }
$1 != "class" {
	sauer = term = 1
	for (i = 1; i <= h; i++) sauer += term *= ($2 - i + 1) / i
	print $1, h, $2, $4, int(sauer + 0.5), $5
}

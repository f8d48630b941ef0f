# Tables that the tests of model-show share.

# Two features and five overlapping classes, so that votes are often tied.
five_classes() {
	data-draw gauss -n "$1" --seed "$2" |
		awk -F '\t' -v OFS='\t' 'NR > 1 { $3 = (NR * NR + int($1 + 9) + NR % 3) % 5 * 3 - 4 } { print }'
}

awkward_table() {
	awk 'BEGIN {
		n = split("a\"b|back\\slash|end\\|x\\\\ty|tab\\tbed|<&amp;>|$1 %s|it\047s|{1, 2}|\303\211t\303\251|1|1.0|\"\"\"q|e\033[1m", level, "|")
		print "co\"l\\ <&>\tn%,(u)m\tl\\\"bl"
		for (i = 0; i < 280; i++)
			print (i % n == 12 ? level[13] "\"" : level[i % n + 1]) "\t" (i % 9 ? i % 7 : "NA") "\t" level[(i % n + (i % 7 > 3)) % 8 + 1]
	}'
}

dated_table() {
	awk 'BEGIN {
		print "when\tx\ty"
		for (i = 0; i < 300; i++)
			printf "%04d-%02d-%02d%s\t%d\t%.3f\n", 1896 + i % 131, i % 12 + 1, i % 28 + 1,
				i % 3 ? "" : i % 2 ? " 07:05" : "T23:59:58.25+02:00", i % 5, (i % 131) / 7 + i % 5
		print "NA\t1\t3"
	}'
}

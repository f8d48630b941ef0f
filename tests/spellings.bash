# For tests that spell one table in many ways.

# A table with numbers, text, dates and missing cells, each of which the grown tree needs.
clean() {
	awk 'BEGIN {
		OFS = "\t"; split("Köln Oslo Paris", city, " "); print "age", "pay", "city", "day", "y"
		for (i = 1; i <= 60; i++)
			print (i % 9 ? i * 7 % 50 - 10 : "NA"), i * 37 % 41 * 100 + 0.25, city[i % 3 + 1],
				sprintf("2024-%02d-%02d", i * 5 % 12 + 1, i * 11 % 28 + 1), i * i * i % 7 < 2 ? "no" : "yes"
	}' >clean.tsv
	tree-grow --cart -k max clean.tsv >clean.model
	model-show -q --as tree clean.model >clean.tree
}

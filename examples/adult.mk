# The Adult census data of Barry Becker and Ronny Kohavi, as census.data.tsv and census.test.tsv.
# `make ADULT=DIR` uses DIR/adult.data and DIR/adult.test; plain `make` downloads them.
URL = https://archive.ics.uci.edu/ml/machine-learning-databases/adult
ADULT = $(OUT)
NAMES = age, workclass, fnlwgt, education, education-num, marital-status, occupation, \
	relationship, race, sex, capital-gain, capital-loss, hours-per-week, native-country, income

$(OUT)/adult.data $(OUT)/adult.test: | $(OUT)
	curl -fsSL -o $@ $(URL)/$(@F)

# The files have no header. The test file has a title line, and a dot after each label.
$(OUT)/census.%.tsv: $(ADULT)/adult.% $(OUT)/ADULT.value
	{ echo '$(NAMES)'; sed -e '/^|/d' -e 's/\.$$//' $<; } | data-convert --to tsv -o $@

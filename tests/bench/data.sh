# shellcheck shell=bash
# The benchmark's tables. Each is made once, in the working folder.

have_real_data() {
	[ -d "$SHARED/data" ]
}

# The name to report: without the real data, a drawn table of the same shape stands in.
title() {
	if have_real_data; then echo "$1"; else echo "drawn-$1"; fi
}

# many_classes ROWS FEATURES CLASSES: small whole numbers round one centre for each class.
many_classes() {
	awk -v n="$1" -v d="$2" -v c="$3" 'BEGIN {
		srand(1)
		for (j = 1; j <= d; j++) { printf "x%d\t", j; for (k = 0; k < c; k++) at[k, j] = 6 * rand() }
		print "y"
		for (i = 0; i < n; i++) {
			for (j = 1; j <= d; j++) printf "%d\t", at[i % c, j] + 5 * rand() + 5 * rand()
			print "c" i % c
		}
	}'
}

# sparse_rows ROWS: LIBSVM's format, with 60 of a million features in each row of unit length.
# Low features are the common ones, as words are; a hidden plane and 5% noise give the label.
sparse_rows() {
	awk -v n="$1" 'BEGIN {
		srand(1)
		for (i = 0; i < n; i++) {
			line = ""; sum = 0; key = 0
			for (j = 0; j < 60; j++) {
				next_key = int(1000000 * ((j + rand()) / 60) ^ 3) + 1
				key = next_key > key ? next_key : key + 1
				value = 0.03 + 0.19 * rand()
				sum += value * sin(key * 12.9898)
				line = line sprintf(" %d:%.4f", key, value)
			}
			print ((sum > 0) != (rand() < 0.05) ? "+1" : "-1") line
		}
	}'
}

# enlarge FILE: each row ten times, with numbers moved a little so that the copies are not twins.
# Columns of fewer than 20 values keep them.
enlarge() {
	awk -F '\t' -v OFS='\t' '
		NR == FNR { for (j = 1; j < NF; j++) if (!seen[j, $j]++) values[j]++; next }
		FNR == 1 { print; srand(1); next }
		{
			split($0, cell, "\t")
			for (copy = 0; copy < 10; copy++) {
				for (j = 1; j < NF; j++)
					if (cell[j] ~ /^[-0-9.]+$/)
						$j = values[j] >= 20 ? cell[j] * (0.95 + rand() / 10) : cell[j] + (rand() < 0.1)
				print
			}
		}' "$1" "$1"
}

stand_in() {
	case $1 in
	census-train) data-draw people -n 32561 ;;
	census-test) data-draw people -n 16281 --seed 2 ;;
	magic) data-draw gauss -n 19020 -d 10 ;;
	spam) data-draw gauss -n 4601 -d 57 ;;
	wdbc) data-draw plane -n 569 -d 30 --noise 0.02 ;;
	banknote) data-draw plane -n 1372 -d 4 --noise 0.005 ;;
	letter) many_classes 20000 16 26 ;;
	dna) many_classes 3186 180 3 ;;
	iris) many_classes 150 4 3 ;;
	esac
}

make_table() {
	case $1 in
	*.svm) data-convert -q --to libsvm "$(table "${1%.svm}")" ;;
	census-test.coded) feature-code --like "$(table census-train.coded)" "$(table census-test)" ;;
	*.coded) feature-code "$(table "${1%.coded}")" ;;
	*.numbers) feature-code --scale none "$(table "${1%.numbers}")" ;;
	*.tenfold) enlarge "$(table "${1%.tenfold}")" ;;
	*.tenth) data-split --train 0.1 "$(table "${1%.tenth}")" ;;
	noisy-*) data-draw plane -n "${1#*-}" -d 20 --noise 0.1 ;;
	plane-*x*) data-draw plane -n "$(tr -- -x '  ' <<<"$1" | cut -d ' ' -f 2)" -d "${1##*x}" --noise 0.1 ;;
	numbers-*) data-draw wave -n "${1#*-}" -d 23 ;;
	wide-*) data-draw gauss -n "${1#*-}" -d 100000 ;;
	words-*) sparse_rows "${1#*-}" ;;
	sparse-*) data-convert --from libsvm --sparse "$(table "words-${1#*-}")" ;;
	*)
		if ! have_real_data; then
			stand_in "$1"
		elif [ -f "$SHARED/data/$1.tsv" ]; then
			cat "$SHARED/data/$1.tsv"
		else
			gzip -dc "$SHARED/data/$1.tsv.gz"
		fi
		;;
	esac
}

# table NAME: make the file NAME unless it is there, and print its name.
table() {
	[ -f "$1" ] || { make_table "$1" >"$1.part" && mv "$1.part" "$1"; } || return
	echo "$1"
}

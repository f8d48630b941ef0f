#!/usr/bin/env bats
# Every option of a pipeline is paid for, or is free and changes no model.
load helpers

FREE=' -j --cache --folds --tag --models -q --independent '

# example PROGRAM OPTION: `needs | the option with a value that is not its default`.
# A new option fails here until it has a line.
example() {
	case $2 in
	-y) echo '| -y y' ;;
	-x | --ignore) echo "| $2 x1" ;;
	--text) echo '| --text y' ;;
	--group | --time) echo "| $2 g" ;;
	--weight) echo '| --weight w' ;;
	--na | --models) echo "| $2 other" ;;
	--encoding) echo '| --encoding LATIN1' ;;
	--delimiter) echo '| --delimiter tab' ;;
	--decimal) echo '| --decimal point' ;;
	--dates) echo '| --dates dmy' ;;
	-h | --version | --completion | -o) echo skip ;; # no rows come out
	--skip | --no-header | --like) echo skip ;;    # the held column is lost, or the proof
	--tag) echo '| --tag a=b' ;;
	--positive) [ "$1" = ridge-fit ] && echo '--classify | --positive 1' || echo '| --positive 1' ;;
	--class-weight) echo '| --class-weight 1=2' ;;
	--monotone) echo '| --monotone x1=up' ;;
	--scale) echo '| --scale range' ;;
	--code) echo '--mdl | --code plain' ;;
	--kernel) echo '| --kernel poly' ;;
	--gamma | --coef0) echo "--kernel poly | $2 2" ;;
	--degree) [ "$1" = feature-map ] && echo '| --degree 2' || echo '--kernel poly | --degree 2' ;;
	--epsilon) echo '--regress | --epsilon 0.3' ;;
	--landmarks) echo '--kernel rbf | --landmarks 9' ;;
	--time-limit) [ "$1" = tree-grow ] && echo '--exact -k 1 | --time-limit 99' || echo '| --time-limit 99' ;;
	--exact | --dyadic) echo "-k 1 | $2" ;;
	--share | --rate | --tol | --l1) echo "| $2 0.3" ;;
	--cache | --steps) echo "| $2 5000" ;;
	-j | -k | -C | --folds | --seed | --depth | --min-leaf | --leaves | --l2 | --lambda | --bins | --max-levels) echo "| $2 3" ;;
	-q | --independent | --header | --merge-case | --cart | --mdl | --each | --regress | --classify | --additive | \
		--primal | --dual | --probability) echo "| $2" ;;
	*) return 1 ;;
	esac
}

# rows PROGRAM ARGUMENT...: the candidates of a pipeline that has this stage.
rows() {
	case $1 in
	data-hold) "$@" data.tsv | erm-stump ;;
	feature-*) "$@" held.tsv | tree-grow --cart -k 1 ;;
	*) "$@" held.tsv ;;
	esac 2>/dev/null
}

# The weights of all rows, and their models wherever they are stored.
weights_and_models() {
	paste <(field held_bits "$1") <(field model "$1" | sed 's|.*[^0-9a-f]||')
}

# check_option PROGRAM OPTION
check_option() {
	local words needs given
	words=$(example "$@")
	[ "$words" != skip ] || return 0
	read -r -a needs <<<"${words%|*}"
	read -r -a given <<<"${words#*|}"
	[ "$1" != feature-map ] || needs=(--degree 1 "${needs[@]}")
	rows "$1" "${needs[@]}" >before.tsv
	rows "$1" "${needs[@]}" "${given[@]}" >after.tsv
	if [[ $FREE == *" $2 "* ]]; then
		same "$(weights_and_models after.tsv)" "$(weights_and_models before.tsv)"
	elif [[ $1 == tree-grow && ' -k --cart --mdl --code --exact --dyadic ' == *" $2 "* ]]; then
		# These only choose among rows that each pay for their own search and size.
		tree-grow -q --cart --mdl --exact --dyadic -k 0..3 held.tsv >every.tsv
		weights_and_models every.tsv >every
		rows "$1" "${needs[@]}" "${given[@]}" -k 2 >after.tsv
		[ -s after.tsv ]
		run -1 grep -vxFf every <(weights_and_models after.tsv)
	elif [[ $1 == data-* || $1 == feature-* ]]; then
		holds "$(field held_bits after.tsv)" '>' "$(field held_bits before.tsv)"
	else
		field code_id after.tsv | grep '^c' >after
		run -1 grep -Ff after before.tsv
	fi
}

@test "every option of every stage is paid for, or is declared free and changes no model" {
	data-draw rings -n 60 --noise 0.1 |
		awk -v OFS='\t' '{ print NR == 1 ? "g" : (NR * 7) % 20, NR == 1 ? "w" : 1, $0 }' >data.tsv
	data-hold data.tsv >held.tsv
	for program in data-hold feature-code feature-map erm-stump erm-plane tree-grow tree-boost logit-fit svm-dual ridge-fit; do
		for option in $("$program" --help | awk '/^  -/ { sub(/,/, "", $1); print $1 }'); do
			echo "# $program $option"
			check_option "$program" "$option"
		done
	done
}

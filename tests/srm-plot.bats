load helpers

export LC_ALL=C

ladder() {
	table 'family k risk penalty bound status / t 0 0.4 0.02 0.42 proven / t 1 0.2 0.1 0.3 proven / t 10 0.1 0.15041 0.25041 heuristic / t 100 0 9 9 heuristic / t 1000 0 inf inf heuristic / t 2000 NA NA NA NA'
}

@test "a marker stands at its value on both axes" {
	table 'a b / 0 0 / 5 8 / 10 2' | srm-plot >out.txt
	grep -E '^ *8 \+ .*o' out.txt
	grep -E '^ *0 \+o' out.txt
	awk '/^ *8 \+/ { peak = index($0, "o") } /^ *2 \+/ { end = length($0) } /^ *0 \+/ { start = index($0, "o") }
		END { exit (2 * peak - start - end) ^ 2 > 1 || end - start < 70 }' out.txt
}

@test "the classic picture marks the minimum, keeps 0 on a log axis and crops vacuous bounds" {
	run -0 srm-plot <(ladder)
	[[ $output == *'least bound 0.251 at k = 10, heuristic'* ]]
	[[ $output == *'least proven bound 0.3 at k = 1'* ]]
	[[ $output == *' 0 '*' 1 '*' 1000'*'k (log scale)'* ]]
	[[ $output == *'* bound (heuristic)'*'off the scale'* ]]
	holds "$(awk '$2 ~ /^\+/ { print $1; exit }' <<<"$output")" '<' 1
}

@test "a real ladder fits 80 columns of plain ASCII, with a panel for each family" {
	data-draw people -n 1000 | tree-grow --folds 3 | bound >ladder.tsv
	srm-plot ladder.tsv >out.txt
	awk 'length > 80 || /[^ -~]/ || / $/ { exit 1 }' out.txt
	grep -E '^ +tree +mdl-tree' out.txt
	grep -F cv_risk out.txt
	least=$(srm-select -q ladder.tsv | field k)
	grep "least.* at k = $least" out.txt
	LC_ALL=C.UTF-8 srm-plot ladder.tsv | grep -F '└' >/dev/null
	LC_ALL=C.UTF-8 srm-plot --ascii ladder.tsv | cmp - out.txt
	srm-plot --width 50 ladder.tsv | awk 'length > 50 { exit 1 }'
}

@test "a family without k is drawn by the setting that varies, inf included" {
	data-draw plane -n 40 | svm-dual --kernel linear -C 0.01,1,100,inf --folds 3 >in.tsv
	run -0 srm-plot in.tsv
	[[ $output == *inf*'C (log scale)'*'least cv_risk'* ]]
}

@test "rows with equal x give a mean and a band" {
	table 'n v / 1 0 / 1 1 / 1 8 / 2 4' | srm-plot -x n -y v >out.txt
	grep -E '^ *3 \+o' out.txt
	grep -E '^ *8 \+:' out.txt
	grep -E '^ *0 \+:' out.txt
}

@test "--per gives curves for one field and panels for several" {
	table 'g x u v / p 1 1 2 / p 2 2 3 / q 1 3 4 / q 2 4 5' >in.tsv
	srm-plot -x x -y u --per g in.tsv | grep -E 'o p +# q'
	srm-plot -x x -y u,v --per g in.tsv | grep -E '^ +p +q$'
}

@test "odd tables still give a picture, and well-formed SVG" {
	need xmllint
	while read -r text; do
		table "$text" >in.tsv
		srm-plot in.tsv | awk 'length > 80 { exit 1 }'
		srm-plot --svg --log xy --title '<&"' --xlabel $'\e\xff' --ylabel ']]>' in.tsv >out.svg
		xmllint --noout out.svg
		[ "$(grep -c 'NA\|nan' out.svg)" = 0 ]
	done <<-'END'
		x y / 1 1
		x y / 0 0 / 0 0
		x y / -1e308 1e308 / 1e308 -1e308
		x y / 5e-324 1e-320 / 1e308 1
		x y / 1 1 / 1.0000000000000002 1.0000000000000002
		x y / inf inf / 1 -inf
		x y / <a> 1 / b&c 2 / <a> 3
		x y / 2024-01-01 1 / 2024-03-05 2
		family risk bound / a 0 inf / b 0.1 NA
	END
}

@test "what cannot be drawn is refused" {
	ladder >in.tsv
	refuses 1 "no field 'rsik'" srm-plot -y rsik in.tsv
	refuses 1 'no row has both' srm-plot -y test_risk in.tsv
	refuses 1 "in.tsv:2: *status" srm-plot -y status in.tsv
	refuses 1 '24 panels' srm-plot --per k <(echo k risk && seq 30 | sed 's/$/ 1/')
	refuses 1 '' srm-plot /dev/null
}

@test "curves that are named by numbers are in rising order" {
	table 'x y g / 1 1 10 / 1 2 0.1 / 1 3 2' | srm-plot -x x -y y --per g >out.txt
	[ "$(grep -o 'g = [0-9.]*' out.txt | xargs)" = 'g = 0.1 g = 2 g = 10' ]
}

@test "a grid's second setting is drawn apart, and repeated samples are not" {
	bound -n 100,1000 --vc 3,30 >in.tsv
	srm-plot in.tsv | grep -E '^ +vc = 3 +vc = 30$'
	data-draw checker -n 60 | tree-grow --cart --exact -k 1..2 | srm-plot -y errors | grep -E 'greedy +# exact'
	table 'family n vc risk / t 10 1 0.1 / t 10 2 0.2 / t 20 1 0.3 / t 20 1 0.4' | srm-plot >out.txt
	grep -E '\+:' out.txt
	[ "$(grep -c 'vc = ' out.txt)" = 0 ]
}

@test "a bound is drawn whole against n" {
	run -0 srm-plot <(bound -n 100,1000,1000000 --risk 0.1 --vc 30)
	[[ $output != *'off the scale'* ]]
}

@test "growth functions and rows needed are drawn by the column that varies" {
	vc-shatter --class plane -d 2 --growth 1..9 | srm-plot >out.txt
	grep -E '^ +n$' out.txt
	grep -E '^ +o growth +# log_growth$' out.txt
	bound --epsilon 0.05,0.1 --risk 0.1 --vc 3 | srm-plot >out.txt
	[ "$(head -n 1 out.txt)" = n ]
	grep -E '^ +epsilon$' out.txt
}

@test "-o with a name in .svg implies --svg" {
	table 'k risk / 1 0.3 / 2 0.1' >in.tsv
	srm-plot -o out.SVG in.tsv
	srm-plot --svg in.tsv | cmp - out.SVG
	srm-plot -o out.svg.txt in.tsv
	srm-plot in.tsv | cmp - out.svg.txt
}

@test "importance is drawn as bars from 0, with every name" {
	{ echo column importance se && seq 40 | awk '{ print "column-" $1, 1.2 ^ -$1, 1 }' && echo last -0.2 1; } >in.tsv
	srm-plot in.tsv >out.txt
	[ "$(grep -c '^column-[0-9]* .*|' out.txt)" = 40 ]
	awk '{ n = gsub(/#/, "#") } $1 == "column-1" { first = n } $1 == "column-5" { fifth = n } $1 == "last" { below = n }
		END { exit (first / 1.2 ^ 4 - fifth) ^ 2 > 1 || (first * 0.24 - below) ^ 2 > 1 || first < 30 }' out.txt
	srm-plot --svg in.tsv >out.svg
	[ "$(grep -c '>column-[0-9]*</text>' out.svg)" = 40 ]
	[ "$(grep -c "^<rect fill=" out.svg)" = 41 ]
	run -1 grep 'log scale\|>se<' out.svg
	table 'year n / 2020 1 / 2021 3' | srm-plot --bars | grep -E '^2021 +3 \|#{50}'
}

@test "a scatter plot keeps every row, and limits set the axes" {
	table 'a b / 0 0 / 5 8 / 5 2 / 10 4 / 90 900' >in.tsv
	srm-plot --scatter --xlim 0,10 in.tsv >out.txt
	[ "$(grep -c '[+|].*o' out.txt)" = 4 ]
	grep -E '^ *8 \+ +o$' out.txt
	grep -E '^ *2 \+ +o$' out.txt
	srm-plot --scatter --ylim -1000,1000 in.tsv | grep -E '^-1000 \+'
	[ "$(srm-plot --scatter --svg in.tsv | grep -c "^<path d=")" = 5 ]
	for limits in 1 2,1 a,b 1,2,3; do
		refuses 2 'LOW,HIGH' srm-plot --xlim "$limits" in.tsv
	done
	refuses 2 'together' srm-plot --bars --scatter in.tsv
}

@test "each curve of model-score is drawn with its lines of comparison" {
	need xmllint
	data-draw people -n 600 | tee in.tsv | tree-grow --cart -k 9 >model.tsv
	while read -r curve legend; do
		model-score -q --curve "$curve" in.tsv model.tsv >curve.tsv
		srm-plot curve.tsv | grep -E "$legend"
		srm-plot --svg curve.tsv | xmllint --noout -
	done <<-'END'
		gain o model +\. chance +\+ ideal
		lift o model +\. chance +\+ ideal
		roc o model +\. chance +\+ ideal
		precision o model +\. chance +\+ ideal
		calibration o model +\+ ideal
	END
	# A quarter of the rows are positive, so the ideal gain has its corner there. The box is 420 wide.
	table 'share recall precision / 0 0 NA / 0.5 0.8 0.4 / 1 1 0.25' | srm-plot --svg >out.svg
	awk -F "'" '/dasharray=.2 3/ && split($(NF - 1), at, /[ML ]/) == 7 { good = at[4] - at[2] == 105 && at[3] - at[5] == 420 } END { exit !good }' out.svg
	table 'alarms recall / 0 0 / 0 0.5 / 0 1 / 1 1' | srm-plot >out.txt
	run -1 grep -F ':' out.txt
}

@test "boosted ladders show the held error, and the best of their settings" {
	data-draw people -n 800 | data-hold | tree-boost -k 1,4,16 --rate 0.1,0.5 >ladder.tsv
	run -0 srm-plot ladder.tsv
	[[ $output == *'boost, '*'rate='*'least held_risk'* && $output != *'range about'* ]]
	bound ladder.tsv | srm-plot | grep -E 'held_risk +# bound'
}

@test "effects get a panel for each column, with numbers across and names down" {
	table 'column value predicted / age 20 1 / age 60 5 / age (missing) 2 / job cook 4 / job 7 2' | srm-plot >out.txt
	grep -E '^ +20 .* 60$' out.txt
	grep -E '^cook +4 \|\.+o$' out.txt
}

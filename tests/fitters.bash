# The fitters, for tests of what all do alike.
FITTERS=(erm-stump erm-plane 'tree-grow --cart' 'tree-grow --mdl' 'tree-grow --exact -k 0..2'
	'tree-grow --dyadic -k 0..4' 'svm-dual -C 1,10' 'svm-dual --kernel linear' 'ridge-fit --classify'
	'ridge-fit --classify --kernel rbf' 'tree-boost -k 2,9' 'logit-fit --lambda 0.1,1')

# each CHECK [FITTER]...: call CHECK with each fitter's command as its arguments.
each() {
	local check=$1 fitter words
	shift
	[ $# -gt 0 ] || set -- "${FITTERS[@]}"
	for fitter; do
		echo "# $fitter"
		read -r -a words <<<"$fitter"
		"$check" "${words[@]}"
	done
}

# Reading the manual's pages.

# examples PAGE [N]: the literal blocks under EXAMPLES, or the N-th, as a terminal shows them.
examples() {
	awk -v only="${2:-0}" '
		$1 == ".Sh" { wanted = $2 == "EXAMPLES" }
		$1 == ".Ed" { inside = 0 }
		inside { print }
		wanted && $1 == ".Bd" && /-literal/ { inside = ++block == only || !only }' "$1" |
		sed -e 's/\\&//g' -e "s/\\\\(aq/'/g" -e 's/\\(dq/"/g' -e 's/\\(ha/^/g' -e 's/\\(ti/~/g' \
			-e 's/\\(ga/`/g' -e 's/\\-/-/g' -e 's/\\(rs/\\e/g' -e 's/\\e/\\/g'
}

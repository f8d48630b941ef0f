#!/usr/bin/env bats
# The shape of the sources that vckit-internals(7) promises.
load helpers

@test "a folder of lib includes only those above it" {
	cd "$ROOT"
	grep -r '^#include "' lib | awk -F '[/"]' '
		BEGIN { for (i = split("base numeric theory table feature model select learn show api cli", name, " "); i > 0; i--) rank[name[i]] = i }
		{ split($0, quoted, "\""); split(quoted[2], path, "/") }
		!(path[1] in rank) || rank[path[1]] > rank[$2] { print; bad = 1 }
		END { exit bad || NR == 0 }'
}

@test "the library never prints or exits" {
	need_plain_build
	need nm
	nm -u "$BUILD/lib/libvckit.a" >used
	grep -qw malloc used
	run -1 grep -wE 'stdout|stderr|printf|puts|perror|exit|abort' used
}

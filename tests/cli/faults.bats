#!/usr/bin/env bats
# A quick pass of the fault harness in tests/faults. `scripts/bench faults` is the long one.

load helpers

harness() {
	run python3 -B "$ROOT/tests/faults/harness.py" --seed 1 --kills 15 --shape "$1"
}

survives_kills() {
	harness "$1"
	assert_status 0
	assert_equal "$(jq '.kills >= 15 and .rounds > .jobs' <<<"$output")" true
	assert_no_survivor
}

# Puts a partrun on the PATH that runs the script $1 and then the real one.
sabotage() {
	mkdir bin
	printf '#!/bin/sh\n%s\nexec "%s" "$@"\n' "$1" "$BUILD/partrun" >bin/partrun
	chmod +x bin/partrun
	PATH=$PWD/bin:$PATH
}

@test "shares survive random kills" { survives_kills run; }
@test "elements survive random kills" { survives_kills each; }
@test "persistent workers survive random kills" { survives_kills persistent; }
@test "output files survive random kills" { survives_kills files; }

@test "the harness notices output that is lost" {
	sabotage 'exec >/dev/null'
	harness each
	assert_status 1
	assert_contains "$output" "its output never came"
}

@test "the harness notices a draft that is left behind" {
	sabotage 'mkdir -p out; : >out/.draft'
	harness files
	assert_status 1
	assert_contains "$output" "left behind"
}

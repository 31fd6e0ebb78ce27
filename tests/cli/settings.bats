#!/usr/bin/env bats
# Settings files as a run sees them. The format's details are in tests/unit/settings.

load helpers

# ini FILE LINE...
ini() {
	mkdir -p "$(dirname "$1")"
	printf '%s\n' "${@:2}" >"$1"
}

children() {
	partrun run "$@" -e a --shell 'echo $((PARTRUN_THREAD_COUNT - 1))'
}

@test "each layer overrides the ones below it" {
	ini "$XDG_CONFIG_HOME/partrun/partrun.ini" '[defaults]' 'children = 11' '[run nightly]' 'children = 12'
	ini variable.ini '[defaults]' 'children = 13'
	ini option.ini '[defaults]' 'children = 14'
	prints 11 children
	export PARTRUN_SETTINGS=variable.ini
	prints 13 children
	prints 14 children --settings option.ini
	prints 12 children --settings option.ini --name Nightly
	prints 15 children --settings option.ini --name nightly --threads 16
}

@test "/etc/partrun.ini is the weakest file" {
	need_namespaces
	ini etc/partrun.ini '[defaults]' 'children = 11' 'grace = 9s'
	ini "$XDG_CONFIG_HOME/partrun/partrun.ini" '[defaults]' 'children = 12'
	unshare -rm sh -c 'mount --bind etc /etc && partrun settings --json' >got
	prints '12 9s /etc/partrun.ini:3' jq -r '"\(.children.value) \(.grace.value) \(.grace.origin)"' got
}

@test "a timeout's message gives the setting with its file and line" {
	ini jobs.ini '[defaults]' 'execution-timeout = 50ms'
	run partrun run --settings jobs.ini -e a -- sleep 99
	assert_status 124
	assert_contains "$output" 'execution_timeout = 50ms' jobs.ini:2
}

@test "off clears a file's limit, and --no-X its switch" {
	ini jobs.ini '[defaults]' 'execution_timeout = 1ms' 'tag = yes'
	prints a partrun run --settings jobs.ini --timeout off --no-tag -e a --shell 'sleep 0.1; cat'
}

@test "an unknown key or a bad value exits 2 with the file, the key and the cause, before anything starts" {
	local work=(run --settings jobs.ini -e a -- touch canary)
	refuses jobs.ini "${work[@]}"
	ini jobs.ini '[defaults]' 'childen = 4'
	refuses jobs.ini:2 "${work[@]}"
	assert_contains "$stderr" childen children
	ini jobs.ini '[defaults]' '[run other]' 'execution_timeout = 1 hr'
	refuses 'jobs.ini:3: execution_timeout: "1 hr" is not a duration' "${work[@]}"
	ini jobs.ini '[defaults]' 'shell = true'
	refuses 'jobs.ini:2: shell' "${work[@]}"
	assert_no_file canary
	assert_no_file "$PARTRUN_STATE"
}

@test "settings shows each value with its origin" {
	ini jobs.ini '[run nightly]' 'grace = 1m'
	run partrun settings --settings jobs.ini --name nightly -j 7
	assert_matches "$output" $'\ngrace +1m +jobs.ini:2\n'
	assert_matches "$output" $'\nchildren +7 +command line\n'
	assert_matches "$output" $'\npoll_interval +250ms +default\n'
}

@test "the sample file changes nothing, as it is or with every key switched on" {
	local values='map_values(.value)' sample=$ROOT/settings/partrun.ini
	partrun settings --json | jq "$values" >defaults
	sed -E 's/^#([a-z_]+ = |\[)/\1/' "$sample" >uncommented.ini
	partrun settings --json --settings "$sample" | jq "$values" | diff defaults -
	partrun settings --json --settings uncommented.ini | jq "$values" | diff defaults -
	prints a partrun run --settings uncommented.ini -e a -- cat
}

@test "the state is in --state, PARTRUN_STATE, XDG_STATE_HOME or the home folder" {
	local where=(run -e a --shell 'test -s "$PARTRUN_STATE/state.db"; realpath "$PARTRUN_STATE"')
	export XDG_STATE_HOME=$PWD/xdg
	prints "$(pwd -P)/option" partrun "${where[@]}" --state option
	prints "$(realpath "$PARTRUN_STATE")" partrun "${where[@]}"
	unset PARTRUN_STATE
	prints "$(pwd -P)/xdg/partrun" partrun "${where[@]}"
	unset XDG_STATE_HOME
	prints "$(realpath "$HOME")/.local/state/partrun" partrun "${where[@]}"
}

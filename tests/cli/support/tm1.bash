# shellcheck shell=bash
# A stand-in for TM1 servers (tests/tm1). After `load helpers`, `load support/tm1`, and in a test:
#
#   start_tm1 '{processes: {Load: {parameters: {pRegion: "String"}}}}' finance reporting
#
# The model is a jq expression. All of its members are optional:
#
#   processes    {NAME: PROCESS}; the name "*" stands for any other
#   chores       {NAME: PROCESS}, likewise
#   dimensions   {NAME: {leaves: [...], subsets: {NAME: [...]}, hierarchies: {NAME: {leaves, subsets}}}}
#   mdx          {TEXT: [MEMBER, ...]}; "*" stands for any other text, and a member that is a list for a tuple
#   instances    {NAME: MODEL}: members that differ on one instance
#   shape        how a result comes: "message" (the default), "chunked", "header", or "direct" with no polling
#   user, password, namespace, or authorization (the whole header); cookie (its name)
#   faults       [{on: REQUEST, do: FAULT, after: 0, times: 1}]
#
#   PROCESS      parameters {NAME: "String" or "Numeric"}
#                parameters_from [FILE, ...]: declares each word such as pYear in those files, as a String
#                seconds, status, log, log_repeats; shell, a script that has the parameters as variables
#                when {WORD: PROCESS}: members that differ if WORD is the process's name or a parameter's value
#   REQUEST      login, logout, describe, list, execute, poll, cancel, log
#   FAULT        "hang", "drop", "page" (a log-in page with status 200), "expire" (every session), or an HTTP
#                status; "hang-after", "drop-after" and "502-after" carry the request out first
#
# In the folder where it was started, a file hold-WORD keeps such an execution running, and fail-WORD aborts it.
# Any task file runs on '{processes: {"*": {parameters_from: ["FILE"]}}, chores: {"*": {}}, mdx: {"*": ["1", "2"]}}'.
#
# $TM1_RECORD gets a JSON line {at, instance, event, ...} for each REQUEST, and for these events: start, end and
# cancelled, with {id, process or chore, parameters} and at the end {status}; closed; unauthorized; violation.

# start_tm1 MODEL [INSTANCE...]: the instances, by default `finance`, are described in the user's settings and in
# TM1py's form in $TM1_CONFIG. Each is at $TM1_URL/INSTANCE. With $TM1_CERTIFICATE, a PEM file, it speaks TLS.
start_tm1() {
	local folder=$BATS_TEST_TMPDIR/tm1 instances=("${@:2}") instance keys
	TM1_MODEL=$folder/model.json TM1_RECORD=$folder/record.jsonl TM1_CONFIG=$folder/config.ini
	mkdir -p "$folder" "$XDG_CONFIG_HOME/partrun"
	jq -n "$1" >"$TM1_MODEL" || return
	: >"$TM1_RECORD"
	as_helper setpriv --pdeathsig KILL python3 -B "$ROOT/tests/tm1/server.py" "$TM1_MODEL" "$TM1_RECORD" \
		"$folder/address" ${TM1_CERTIFICATE:+"$TM1_CERTIFICATE"} >"$folder/server.log" 2>&1 4>&- &
	wait_until test -e "$folder/address" || return
	TM1_URL=$(<"$folder/address")
	export no_proxy=127.0.0.1
	for instance in "${instances[@]:-finance}"; do
		keys="base_url = $TM1_URL/$instance"$'\nuser = admin\npassword = apple'
		printf '[%s]\n%s\n' "$instance" "$keys" >>"$TM1_CONFIG"
		printf '[instance %s]\n%s\n' "$instance" "$keys" >>"$XDG_CONFIG_HOME/partrun/partrun.ini"
	done
}

# change_tm1 JQ_FILTER: changes the model, as in `change_tm1 '.shape = "header"'`.
change_tm1() {
	jq "$1" "$TM1_MODEL" >"$TM1_MODEL.new" && mv "$TM1_MODEL.new" "$TM1_MODEL"
}

# tm1_events EVENT [JQ_FILTER]: a line for each such event so far; compact, keys sorted, strings bare.
tm1_events() {
	jq --raw-output --compact-output --sort-keys "select(.event == \"$1\") | ${2:-.}" "$TM1_RECORD"
}

# assert_tm1_count EVENT N
assert_tm1_count() {
	assert_equal "$1: $(tm1_events "$1" | wc -l)" "$1: $2"
}

forget_tm1_events() {
	: >"$TM1_RECORD"
}

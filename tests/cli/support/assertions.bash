# shellcheck shell=bash
# Assertions that show what they expected and what they got. $status, $output and $stderr come from bats' `run`.

# fail LINE...: prints the lines and fails.
fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
	[[ $1 == "$2" ]] || fail "expected:" "$2" "got:" "$1"
}

# assert_contains TEXT PART...: each PART occurs in TEXT.
assert_contains() {
	local part
	for part in "${@:2}"; do
		[[ $1 == *"$part"* ]] || fail "expected to find:" "$part" "in:" "$1" || return
	done
}

# assert_lacks TEXT PART: PART does not occur in TEXT.
assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "expected not to find:" "$2" "in:" "$1"
}

# assert_matches TEXT REGEX: an extended regular expression matches somewhere in TEXT.
assert_matches() {
	[[ $1 =~ $2 ]] || fail "expected a match for:" "$2" "in:" "$1"
}

# assert_status N: the last `run` or `wait_for_exit` ended with status N.
assert_status() {
	[[ $status == "$1" ]] || fail "expected exit status $1, got $status" "${output-}" "${stderr-}"
}

# assert_output LINE...: $output is exactly these lines; with none, it is empty.
assert_output() {
	assert_equal "$output" "$(printf '%s\n' "$@")"
}

# assert_file PATH LINE...: the file exists and holds exactly these lines.
assert_file() {
	[[ -f $1 ]] || fail "expected a file $1" || return
	assert_equal "$(<"$1")" "$(printf '%s\n' "${@:2}")"
}

# assert_no_file PATH
assert_no_file() {
	[[ ! -e $1 && ! -L $1 ]] || fail "expected no file $1"
}

# prints TEXT CMD...: CMD succeeds and prints exactly TEXT.
prints() {
	local printed
	printed=$("${@:2}") || fail "exit status $? from: ${*:2}" || return
	assert_equal "$printed" "$1"
}

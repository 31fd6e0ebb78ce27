#!/usr/bin/env bats
# An element reaches its task unchanged and as one value, whatever is in it.

load helpers

write_awkward_list() {
	printf '%s\n' "O'Hara" 'x; touch canary' '$(touch canary)' '`touch canary`' '*' -n ../x 'a  b' '"' \
		'back\slash' '{}' '{thread}' '{env:HOME}' '%s' '~' '#' Zürich $'tab\there' >list
}

# arrives_unchanged WORK...: the work prints each element of the awkward list on a line.
arrives_unchanged() {
	partrun each -k "$@" <list >seen
	diff list seen
	assert_no_file canary
}

# bats test_tags=launchers
@test "no element becomes code, however it is handed over" {
	write_awkward_list
	arrives_unchanged -- printf '%s\n'
	arrives_unchanged -- printf '%s\n' '{}'
	arrives_unchanged -n 5 -- printf '%s\n' '{elements}'
	arrives_unchanged -n 5 --shell 'printf "%s\n" "$@"'
	arrives_unchanged -- sh -c 'printf "%s\n" "$1"'
	arrives_unchanged -p 'value={}' --shell '[ "$PARTRUN_ELEMENT" = "$1" ]; printenv PARTRUN_PARAM_VALUE'
	arrives_unchanged --persistent --shell 'while IFS= read -r e; do printf "%s\n" "$e"; echo done >&3; done'
}

@test "the status table holds each element as it was given" {
	write_awkward_list
	partrun each -f list -- true
	diff list <(sql 'SELECT element FROM status WHERE task > 0 ORDER BY task')
}

@test "a dry run's lines, given to a shell, do what the run would" {
	write_awkward_list
	partrun each --dry-run -f list -- printf '%s\n' | bash >seen
	diff list seen
	assert_no_file canary
}

@test "a placeholder in a script is refused, with the variable to use" {
	run partrun each -e 'x; touch canary' --shell 'echo {}'
	assert_status 2
	assert_contains "$output" '"$1"'
	run partrun each -e 'x; touch canary' -- sh -c 'echo {}'
	assert_status 2
	assert_no_file canary
}

# bats test_tags=launchers
@test "-0 keeps every byte of an element" {
	printf '%b\0' ' padded ' 'two\nlines' 'cr\r' '\xff\xfe' '\xef\xbb\xbfmarked' '\n' >list
	arrives_unchanged -0 -- printf '%s\0'
	arrives_unchanged -0 --shell 'printenv -0 PARTRUN_ELEMENT'
}

@test "NUL-separated input without -0 starts nothing, and suggests -0" {
	touch a b
	run partrun each -- rm < <(find . -type f -print0)
	assert_status 2
	assert_contains "$output" 'standard input:1' ' -0 '
	assert_equal "$(ls)" $'a\nb'
}

@test "a list saved on Windows is the clean list, as a file and as a stream" {
	printf '%s\r\n' North '' ' Zürich ' >crlf
	printf '\xef\xbb\xbf' | cat - crlf >marked-8
	iconv -f UTF-8 -t UTF-16LE marked-8 >marked-16le
	iconv -f UTF-8 -t UTF-16BE marked-8 >marked-16be
	local list
	for list in crlf marked-*; do
		prints $'<North>\n<Zürich>' partrun each -k -f "$list" -- echo '<{}>'
		prints $'<North>\n<Zürich>' partrun each -k -- echo '<{}>' < <(cat "$list")
	done
}

@test "a stream that turns bad fails the run" {
	run partrun each -- true < <(printf 'a\nb\nZ\xfcrich\n')
	assert_status 2
	assert_contains "$output" 'standard input:3' --encoding
	assert_equal "$(response .outcome)" failure
}

# bats test_tags=launchers
@test "the path placeholders take an element apart" {
	run partrun each -k -e 'logs/a.tar.gz,v1.2/README,.profile,/top,a b.txt' -- echo '{.}|{/}|{//}|{/.}'
	assert_status 0
	assert_output 'logs/a.tar|a.tar.gz|logs|a.tar' 'v1.2/README|README|v1.2|README' \
		'.profile|.profile|.|.profile' '/top|top|/|top' 'a b|a b.txt|.|a b'
}

# bats test_tags=launchers
@test "a table's columns are placeholders and variables" {
	printf '%s\n' 'Region,Cost Centre' 'North,"$(touch canary), {Region}"' South, >regions.csv
	run partrun each -k -d Region -f regions.csv -- \
		sh -c 'echo "$1|$2|$PARTRUN_FIELD_REGION|$PARTRUN_FIELD_COST_CENTRE"' _ '{region}' '{Cost Centre}'
	assert_output 'North|$(touch canary), {Region}|North|$(touch canary), {Region}' 'South||South|'
	assert_no_file canary
}

@test "other braces are left alone, and --no-placeholders leaves all" {
	prints '{print $1} a' partrun each -e a -- echo '{print $1}'
	prints '{} a' partrun each -e a --no-placeholders -- echo '{}'
}

@test "--join refuses an element that holds the separator" {
	run partrun each -n 2 -e 'a,b+c' --join + -- touch '{elements}'
	assert_status 2
	assert_contains "$output" 'b+c'
	assert_equal "$(ls)" ''
}

@test "more elements than exec takes are refused, with a pointer to {share}" {
	run partrun run -j 1 --range 1..1000000 -- touch canary '{elements}'
	assert_status 2
	assert_contains "$output" '{share}'
	assert_no_file canary
}

@test "an argument over 128 KiB is refused with the cause, and one just under arrives" {
	printf '%0131000d\n' 0 >list
	arrives_unchanged -- echo
	printf '%0131072d\n' 0 >list
	run partrun each -f list -- touch canary
	assert_status 2
	assert_contains "$output" '128 KiB'
	((${#output} < 1000)) || fail "the error is ${#output} characters long"
	assert_no_file canary
}

@test "an element's control characters never reach the terminal in a label or the response" {
	run --separate-stderr partrun each -e $'a\e[2Jb' --shell 'echo trouble >&2; false'
	assert_status 1
	assert_contains "$stderr" trouble
	assert_lacks "$stderr" $'\e'
}

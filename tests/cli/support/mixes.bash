# shellcheck shell=bash disable=SC2034,SC2154
# One job in the guise of every verb and every kind of work: $verb and $work say which. Its elements are 1 and 2, or
# under submit only 2. A task adds its elements to the file `ran` as one word, and prints that word.

load support/http
load support/tm1

make_programs() {
	cat >job <<-'END'
		#!/bin/sh
		[ $# -gt 0 ] || set -- "$(tr '\0' ' ')"
		word=$(printf %s $*)
		echo "$word"
		echo "$word" >>ran
		[ ! -e hold-Load ] || exec sleep 600
		[ ! -e flaky ] || [ "$(grep -cx "$word" ran)" -gt "$word" ]
	END
	cat >worker <<-'END'
		#!/bin/bash
		while read -r -d "${SEPARATOR-$'\n'}" element; do
			./job "$element" && echo done >&3 || echo failed >&3
		done
	END
	chmod +x job worker
}

prepare_work() {
	case $work in
	URL) start_server ;;
	process) start_tm1 '{processes: {Load: {parameters: {p: "String"}, shell: "./job $p"}}}' ;;
	function) gcc -shared -fPIC -I "$ROOT/lib" -o delegate.so "$ROOT/tests/cli/support/delegate.c" ;;
	esac
}

# Starts afresh, but for the state. A check may then change $list, $input and $element.
begin_cell() {
	rm -f ran hold-Load flaky out-*
	: >ran
	[[ $work != URL ]] || : >"$BATS_TEST_TMPDIR/server.log"
	list=() input='1\n2\n' element='{}' width=(-j 2) words='1 2' query=cell=$((++cell))
	case $verb in
	run) element='{elements}' ;;
	pipe) list=(--by 1) ;;
	submit) element=2 words=2 width=() ;;
	esac
}

# From now on no task ends by itself.
hang() {
	touch hold-Load
	query+='&fault=hang'
}

# From now on element N fails its first N attempts.
flake() {
	touch flaky
	query+='&status=503&first={}'
}

write_task_file() {
	local id
	for id in 1 2; do
		case $work in
		command) echo "id=$id command='./job $id'" ;;
		script) echo "id=$id shell='./job \$PARTRUN_ELEMENT'" ;;
		process) echo "id=$id instance=finance process=Load p=$id" ;;
		esac
	done >tasks
}

# spell_work: sets $spelt to the last words of the command line.
spell_work() {
	local own=()
	[[ $verb != submit ]] || own=("$element")
	case $verb/$work in
	flow/command | flow/script | flow/process) write_task_file && spelt=(tasks) ;;
	*/command) spelt=(-- ./job "${own[@]}") ;;
	*/script) spelt=(--shell "./job ${own[*]} \"\$@\"") ;;
	*/worker) spelt=(--persistent -- ./worker) ;;
	*/function) spelt=(-p "own=${own[*]}" --call ./delegate.so:delegate) ;;
	*/process) spelt=(--instance finance --process Load -p "p=$element") ;;
	*/URL) spelt=(--url "${server-http://127.0.0.1:1}/$element?$query") ;;
	esac
	[[ $work != process || $element != '{elements}' ]] || spelt+=(--join ' ')
}

# launch CMD OPTION...: gives CMD, such as `start`, the whole command line and the input.
launch() {
	local spelt
	spell_work
	printf '%b' "$input" >input
	"$1" partrun "$verb" "${width[@]}" "${list[@]}" "${@:2}" "${spelt[@]}" <input
}

# capture CMD...: a cheaper `run --separate-stderr`.
capture() {
	status=0
	"$@" >printed 2>said 3>&- || status=$?
	read -rd '' output <printed || true
	read -rd '' stderr <said || true
}

# For a run that has printed its id: takes its status and output.
collect() {
	local id=$output
	assert_status 0 && capture partrun wait "$id" && output=$(partrun logs --output "$id")
}

# go STATUS OPTION...: the run ends with that status, in the foreground or not.
go() {
	launch capture "${@:2}"
	[[ $verb != submit && $2 != --detach || $status != 0 ]] || collect
	assert_status "$1"
}

# assert_ran WORD...: since the cell began, tasks have started on exactly these, given in sorted order.
assert_ran() {
	[[ $work != URL ]] || arrivals 4 | sed 's/^.\([^?]*\).*/\1/' >ran
	assert_equal "$(sort ran)" "$(printf '%s\n' "$@")"
}

# assert_printed LINE...: in any order, given sorted. A process prints nothing.
assert_printed() {
	[[ $work != process ]] || set --
	assert_equal "$(sort <<<"$output")" "$(printf '%s\n' "$@")"
}

# assert_did WORD...
assert_did() {
	assert_ran "$@" && assert_printed "$@"
}

#!/usr/bin/env bats
# --call: a function in a shared library as the WORK.

load helpers
load support/installed

setup_file() {
	gcc -shared -fPIC -fvisibility=default -I "$ROOT/lib" -o "$BATS_FILE_TMPDIR/called.so" "$ROOT/tests/cli/support/called.c"
}

setup() {
	common_setup
	cp "$BATS_FILE_TMPDIR/called.so" .
	ulimit -c 0
}

@test "the function gets its task under run, each and submit" {
	run -0 partrun run -j 2 -k -d Region -e 'a,b c,d' -p year=2026 --call ./called.so:describe
	assert_output 'run 1 task 1 attempt 1 thread 1/3 share 0/2 Region {"year":"2026"} [a] [d] 2' \
		'run 1 task 2 attempt 1 thread 2/3 share 1/2 Region {"year":"2026"} [b c] 1'
	run -0 partrun each -j 1 -n 2 -0 --call ./called.so:describe < <(printf 'a\nb\0\xff\0c\0')
	assert_output $'run 2 task 1 attempt 1 thread 1/2 share 0/1 element {} [a\nb] [\xff] 2' \
		'run 2 task 2 attempt 1 thread 1/2 share 0/1 element {} [c] 1'
	partrun wait "$(partrun submit --params '{"years": [1, 2]}' --call ./called.so:describe)"
	prints 'run 3 task 1 attempt 1 thread 1/2 share 0/1 element {"years":[1,2]} 0' partrun logs --output
}

@test "a share can be larger than any command line" {
	run -0 partrun run -j 1 --range 1..300000 --call ./called.so:describe
	assert_equal "${output: -16}" ' [300000] 300000'
}

@test "parameters and attributes are each task's own, and standard input is empty" {
	printf '%s\n' 'Region,Sales Rep' North,Ann South,Bo >regions.csv
	run -0 partrun each -j 1 -d Region -f regions.csv -p 'year={}-26' --call ./called.so:look_up
	assert_output 'North-26 Ann - -1' 'South-26 Bo - -1'
}

@test "the function reports ready, messages and counters, and its text stays text" {
	partrun each -j 1 -e a,b --initiation-timeout 1m --call ./called.so:report
	prints '{"rows":5}' response .counters
	prints '[["warning","late",2],["info","100%s done 0",2]]' response '[.messages[] | [.severity, .text, .count]]'
	prints '1 1' task_column 'ready_at IS NOT NULL'
}

@test "the library is loaded once for a thread, and a failure, crash or exit fails that task only" {
	run -1 --separate-stderr partrun each -j 1 -e a,3,256,error,b,crash,c,exit,d --call ./called.so:obey
	assert_output 'a 1' 'b 5' 'c 1' 'd 1'
	assert_states completed failed failed failed completed failed completed failed completed
	assert_contains "$stderr" 'the function returned 256' 'no such region' 'did not return' Aborted
	partrun each -e 3 --ok-exit 3 --call ./called.so:obey
}

hang_fails_alone() {
	run -124 partrun each -j 1 -e a,hang,b --timeout "$limit" --call "$BATS_FILE_TMPDIR/called.so:obey" &&
		assert_states completed execution_timeout completed && assert_no_survivor
}

@test "a function that hangs fails that task only" {
	with_short_limit hang_fails_alone
}

@test "a library that hangs as it loads is left to the task's timeout" {
	HANG_AT_LOAD=1 run -124 partrun each -e a --initiation-timeout 100ms --call ./called.so:obey
	assert_states initiation_timeout
	assert_no_survivor
}

@test "a missing library or function is refused, and no run is stored" {
	partrun each -e a -- true
	refuses 'No such file' submit --call ./missing.so:obey
	refuses 'put ./ before its name' run -e a --call called.so:obey
	refuses 'is not LIBRARY:FUNCTION' submit --call ./called.so
	for name in missing load a_variable sync; do
		refuses "./called.so has no function $name" each -e a --call "./called.so:$name"
	done
	echo 'int absent(void); int work(void) { return absent(); }' | gcc -shared -fPIC -x c -o needy.so -
	refuses 'undefined symbol: absent' submit --queue q --call ./needy.so:work
	prints 1 sql 'SELECT count(*) FROM run'
}

@test "the installed header and pkg-config file serve strict C99 and C++" {
	install_privately
	read -ra flags < <(pkg-config --cflags --libs partrun)
	printf '#include <partrun.h>\nPARTRUN_FUNCTION(work) { partrun_count(task, "calls", 1); return 0; }\n' >work.c
	for compiler in 'gcc -std=c99 -Wmissing-prototypes' 'g++ -x c++ -std=c++11' 'g++ -x c++ -std=c++20'; do
		$compiler -pedantic -Wall -Wextra -Wconversion -Werror -fvisibility=hidden -shared -fPIC -o work.so work.c "${flags[@]}"
		"$(find "$PKG_CONFIG_SYSROOT_DIR" -type f -name partrun)" each -e a,b --call ./work.so:work
		prints 2 response .counters.calls
	done
}

@test "what a function has written to any stream is out before its task counts as done" {
	cat >streams.cc <<-'END'
		#include <partrun.h>
		#include <cstdio>
		PARTRUN_FUNCTION(write_both)
		{
			std::ios::sync_with_stdio(false);
			static FILE *log = std::fopen("log", "w");
			std::cout << task->elements[0] << '\n';
			std::fputs(task->elements[0], log);
			if (*task->elements[0] == 'c')
				__builtin_trap();
			return 0;
		}
	END
	g++ -shared -fPIC -I "$ROOT/lib/call" -o streams.so streams.cc
	run -1 partrun each -j 1 -e a,b,c --output-file 'out/{}' --call ./streams.so:write_both
	assert_file out/a a
	assert_file out/b b
	assert_file log ab
}

#!/usr/bin/env bats
# The live display and `status --watch`, on a real terminal.

load helpers
load support/terminal

BAR='[█░]'
N=$'\n'

setup() {
	common_setup
	# ./work ELEMENT runs ELEMENT.sh if there is one, and ends once there is a file ELEMENT.go or all.go.
	cat >work <<-'END'
		#!/bin/sh
		[ ! -e "$1.sh" ] || . "./$1.sh"
		until [ -e "$1.go" ] || [ -e all.go ]; do sleep 0.05; done
		[ ! -e "$1.out" ] || cat "$1.out"
	END
	chmod +x work
}

assert_no_trace() {
	assert_lacks "$screen" ░ && assert_lacks "$screen" ' running'
}

# A run that lasts until a second one, which began later, has drawn its display. So it would have drawn too.
outlast_a_display() {
	wait_until test -e started
	terminal new-session -d -s other partrun each --state other -e clock -- ./work
	wait_until eval 'screen -t other | grep -q "after [1-9]"'
}

@test "a terminal shows the counts, the pace and each thread's task, and keeps only the output" {
	echo 'exit 3' >b.sh
	echo 'echo progress 3 8 >&3; echo careful >&2' >c.sh
	echo first >a.out
	echo last >d.out
	touch a.go
	open_terminal
	enter 'partrun each --name load -j 2 -e a,b,c,d,e -- ./work'
	wait_until shows "${N}first$N" "$N\[c\] careful$N" "$N$BAR+  47%  2/5  [0-9.]+/(s|min)  [0-9ms]+ left$N" \
		"${N}run 1 \(load\) after [0-9ms]+: 1 failed, 1 completed, 2 running$N" \
		"$N  [12] +[0-9ms]+  c  ███░░░░░░░  3/8" "$N  [12] +[0-9ms]+  d($N|\$)"
	assert_contains "$(screen -e)" $'\e[31m1 failed'
	touch all.go
	wait_for_prompt
	assert_no_trace
	assert_matches "$screen" "(first|careful)${N}last${N}partrun: run 1 \(load\): failure"
}

@test "output with no line end is neither erased nor broken, even where it fills a row" {
	printf 'abc' >a.out
	printf '%037d' 0 >b.out
	printf 'def\n' >c.out
	touch a.go
	open_terminal 40
	enter 'partrun each -j 1 -e a,b,c -- ./work'
	wait_until shows "${N}abc${N}33%  1/3"
	touch b.go
	wait_until shows "${N}abc0{37}\$"
	touch c.go
	wait_for_prompt
	assert_matches "$screen" "work${N}abc0{37}${N}def${N}partrun: run 1: success"
}

@test "the display fits a window that is resized, and leaves nothing in it" {
	printf '%s\n' 東京都{1..12}東京都東京都東京都東京都東京都東京都東京都東京都 >list
	open_terminal 100 30
	enter 'seq 30; partrun each -j 12 -f list -- ./work'
	wait_until shows "$N  12 +[0-9ms]+  東京都12(東京都){8}\$"
	terminal resize-window -x 40 -y 30
	wait_until shows "${N}30$N${N}0%  0/12$N" "$N  12 +[0-9ms]+  東京都12(東京都){2}東京…\$"
	terminal resize-window -x 40 -y 10
	wait_until shows "12 running$N  1 [^$N]*$N  2 [^$N]*$N  and 10 more\$"
	terminal resize-window -x 100 -y 30
	wait_until shows "$BAR  0%" '東京都12'
	touch all.go
	wait_for_prompt
	assert_matches "$screen" "${N}30${N}partrun: run 1: success"
}

@test "Ctrl-Z, the background and Ctrl-C leave the terminal clean" {
	open_terminal
	enter 'partrun each -j 1 -e a,b -- ./work'
	wait_until shows '1 running'
	terminal send-keys C-z
	wait_until shows Stopped
	assert_no_trace
	enter bg
	echo 'echo next >&2' >b.sh
	touch a.go
	wait_until shows '\[b\] next'
	assert_no_trace
	enter fg
	wait_until shows '1 completed, 1 running'
	terminal send-keys C-c
	wait_until shows 'run 1: cancelled'
	assert_no_trace
}

@test "the display gives way to a pipeline that writes to the terminal, and stays for one that does not" {
	echo data >a.out
	open_terminal
	enter 'partrun each -j 1 -e a,b -- ./work | cat | head'
	wait_until shows '1 running'
	touch a.go
	wait_until shows "head${N}data\$"
	touch b.go
	wait_for_prompt
	assert_no_trace

	rm b.go
	enter 'partrun each -j 1 -e a,b -- ./work | cat | gzip >out.gz'
	wait_until shows '1 completed, 1 running'
	touch b.go
	wait_for_prompt
	assert_no_trace
	prints data zcat out.gz
}

@test "there is no display with -q, --no-display, a dumb terminal, a pager or a file" {
	local run='partrun each -e a'
	echo 'echo >>starts; [ "$(wc -l <starts)" -lt 5 ] || touch started' >a.sh
	cat >all <<-END
		$run -q -- ./work &
		$run --no-display -- ./work &
		TERM=dumb $run -- ./work &
		$run -- ./work 2>errors &
		stty -icanon
		$run -- ./work | cat
		wait
	END
	open_terminal
	terminal pipe-pane 'cat >raw'
	enter 'sh all'
	outlast_a_display
	touch all.go
	wait_until eval '[[ $(grep -c success raw) == 3 ]]'
	assert_lacks "$(<raw)" running
	assert_file errors
}

@test "NO_COLOR takes the colours away, and a task's escape codes stay text" {
	printf 'a\033[2Jb\n' >list
	open_terminal
	enter 'NO_COLOR=1 LC_ALL=C partrun each -f list -- ./work'
	wait_until shows "$N-+  0%" 'a\\x1b\[2Jb'
	assert_lacks "$(screen -e)" $'\e'
}

@test "a terminal that takes nothing holds up neither the tasks nor their files" {
	open_terminal
	enter "partrun each -j 1 -e a,b --output-file 'out-{}' -- ./work"
	wait_until shows '1 running'
	terminal send-keys C-s
	touch started
	outlast_a_display
	touch all.go
	wait_until prints success response .outcome
	terminal send-keys -t 0: C-q
	wait_until eval 'screen -t 0: | grep -q "run 1: success"'
}

@test "a stream has no bar until it ends, and a resume counts what was done before" {
	mkfifo list
	echo 'exit 1' >c.sh
	touch a.go b.go
	open_terminal
	enter 'partrun each -j 1 -- ./work <list'
	exec 7>list
	printf '%s\n' a b c d >&7
	wait_until shows "${N}3 of 4 so far"
	exec 7>&-
	wait_until shows "$BAR  75%  3/4"
	touch d.go
	wait_for_prompt
	rm c.sh
	enter 'partrun resume 1'
	wait_until shows "$BAR  75%  3/4${N}run 1 after [0-9ms]+: 3 completed, 1 running"
	start partrun status --watch
	wait_until grep -q '75%, 3/4; 3 completed, 1 running' "$stdout_file"
}

@test "status --watch shows another shell's run, and then its response" {
	echo 'echo progress 1 4 >&3' >1.sh
	start partrun run -j 2 -e North,South --prolog './work prolog' -- ./work '{thread}'
	wait_until partrun status
	open_terminal
	enter 'partrun status --watch'
	wait_until shows 'main is in prolog'
	touch prolog.go
	wait_until shows "$BAR  12%  0/2" "$N  1 +[0-9ms]+  North  ██░{8}  1/4$N  2 +[0-9ms]+  South\$"
	terminal send-keys C-c
	wait_for_prompt
	assert_no_trace
	enter 'partrun status --watch'
	wait_until shows '2 running'
	touch all.go
	wait_for_prompt
	assert_matches "$screen" "watch${N}run 1: success after [^$N]*$N\\\$\$"
}

@test "status --watch into a pipe prints plain lines, and ends when the run's main dies" {
	touch {1..40}.go
	rm 7.go 30.go
	start partrun each -j 3 --range 1..40 -- ./work
	local main=$pid
	wait_until partrun status
	start partrun status --watch
	wait_until grep -q '95%, 38/40.*; 38 completed, 2 running$' "$stdout_file"
	touch 7.go
	wait_until grep -q '97%, 39/40.*; 39 completed, 1 running$' "$stdout_file"
	kill -KILL "$main"
	wait_for_exit
	assert_status 0
	assert_contains "$output" 'run 1: interrupted'
	assert_lacks "$output" $'\e'
	assert_matches "$(partrun status --watch)" '^run 1: interrupted'
}

@test "status --watch follows a job from its queue to its end" {
	partrun submit --queue q -- ./work a
	partrun submit --queue q -- ./work b
	start partrun status --watch
	wait_until grep -q '^run 2 .*; waiting to start$' "$stdout_file"
	touch a.go
	wait_until grep -q '; 1 running$' "$stdout_file"
	touch b.go
	wait_for_exit
	assert_contains "$output" 'run 2: success'
	partrun wait --queue q
}

@test "pipe shows its threads while the rows are coming" {
	open_terminal
	enter '(seq 200000; ./work rows) | partrun pipe -j 2 -- wc -l'
	wait_until shows "${N}reading the input${N}run 1 after [0-9ms]+: 2 running"
	touch rows.go
	wait_for_prompt
	assert_no_trace
}

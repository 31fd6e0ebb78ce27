#!/usr/bin/env bats
# What partrun is started with: cron's bare world, a terminal, inherited settings, limits and clocks.

load helpers

teardown() {
	common_teardown
	[[ -z ${public-} ]] || rm -rf "$public"
}

@test "under cron's bare environment a run works in silence" {
	run --separate-stderr bare_env HOME="$HOME" "$BUILD/partrun" run -k -j 2 -e Köln,b --shell 'cat' </dev/null
	assert_status 0
	assert_output Köln b
	assert_equal "$stderr" ''
	run bare_env "$BUILD/partrun" run --state state -e a -- cat
	assert_output a
}

@test "a program that is not found shows the PATH that was searched" {
	run bare_env HOME="$HOME" PATH=/nowhere:/bin "$BUILD/partrun" run -e a -- load-sales
	assert_status 1
	assert_contains "$output" 'load-sales: not found in PATH=/nowhere:/bin'
	run bare_env HOME="$HOME" "$BUILD/partrun" run -e a -- load-sales
	assert_contains "$output" "not found in PATH=$(getconf PATH)"
}

# bats test_tags=launchers
@test "a child has the caller's folder and environment" {
	prints "$(pwd -P) two"$'\n'lines env NOTE=$'two\nlines' partrun run -e a --shell 'echo "$(pwd -P) $NOTE"'
}

@test "a child has no signal ignored or blocked, whatever main was started with" {
	run env --ignore-signal --block-signal partrun run -e a -- grep -E '^Sig(Blk|Ign)' /proc/self/status
	assert_status 0
	assert_output $'SigBlk:\t0000000000000000' $'SigIgn:\t0000000000000000'
}

@test "a child has descriptors 0 to 3, and none of the caller's or of main's" {
	run partrun run --name locked -e a -- sh -c 'ls /proc/$$/fd' 5>five 9>nine 200>high
	assert_output 0 1 2 3
}

@test "the caller's lock is free once the run is over, although a task left a daemon" {
	flock lock partrun run -e a --shell 'setsid sleep 99 >/dev/null 2>&1 &'
	flock --nonblock lock true
}

@test "a child has no terminal, so one that asks for a password fails and does not hang" {
	cat >ask <<-'END'
		[ -t 0 ] || [ -t 1 ] || [ -t 2 ] || echo no terminal >&2
		read -r password </dev/tty
	END
	run script -qec 'partrun run -e a -- sh ask' /dev/null </dev/null
	assert_status 1
	assert_contains "$output" 'no terminal' /dev/tty
}

@test "without -j there is a child for each CPU that affinity allows" {
	local cpu
	cpu=$(awk '$1 == "Cpus_allowed_list:" { print $2 + 0 }' /proc/self/status)
	prints 2 taskset -c "$cpu" partrun run -e a,b -- echo '{threads}'
}

@test "a low soft limit on descriptors holds back no thread, and tasks get it back" {
	exec {gate}>gate
	flock "$gate"
	start prlimit --nofile=50:1000 partrun run -j 60 --range 1..60 --shell 'ulimit -Sn; exec flock --shared gate true'
	wait_until prints '{"running":60}' response .tasks
	flock --unlock "$gate"
	wait_for_exit
	assert_status 0
	prints 50 sort -u "$stdout_file"
	assert_equal "$stderr" ''
}

assert_all_ran_in_turns() {
	assert_status 0
	assert_equal "$(sort -n <<<"$output")" "$(seq 60)"
	assert_contains "$stderr" 'at once'
}

@test "under a low hard limit on descriptors fewer threads run at once, and the run says so" {
	run --separate-stderr prlimit --nofile=60 partrun run -j 60 --range 1..60 -- cat
	assert_all_ran_in_turns
}

@test "under a low limit on processes fewer threads run at once, and the run says so" {
	((EUID == 0)) || skip "only root can give the run a user of its own to count processes for"
	public=$(mktemp -d /tmp/partrun-test-XXXXXX)
	cp "$BUILD/partrun" "$BUILD/partrun-keeper" "$public"
	local user=$((1000000 + $$))
	chown "$user" "$public" 2>/dev/null || skip "there is no other user here"
	cd "$public"
	run --separate-stderr bare_env HOME="$public" setpriv --reuid "$user" --regid "$user" --clear-groups \
		prlimit --nproc=30 ./partrun run -j 60 --range 1..60 --shell 'cat | cat'
	assert_all_ran_in_turns
}

@test "where /proc is that of another pid namespace nothing starts, and the error says so" {
	unshare --pid --fork true || skip "there are no pid namespaces here"
	run -125 unshare --pid --fork partrun run -e a -- touch ran
	assert_contains "$output" '/proc is not that of this pid namespace'
	assert_no_file ran
}

@test "a wall clock that steps an hour either way neither brings a timeout nor puts one off" {
	gcc -shared -fPIC -o clock.so "$BATS_TEST_DIRNAME/support/clock_step.c"
	local stepped=(env LD_PRELOAD="$PWD/clock.so" partrun run -e a --poll-interval 10ms)
	"${stepped[@]}" --timeout 30m --stall-timeout 30m --deadline 30m --shell 'touch ahead; sleep 0.1'
	prints true response '.seconds > 3000'
	run "${stepped[@]}" --timeout 300ms --shell 'mv ahead behind; sleep 99'
	assert_status 124
}

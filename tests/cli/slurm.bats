#!/usr/bin/env bats
# What only the Slurm launcher does. The tests tagged `launchers` hold it to all that the local one does.

# bats file_tags=launchers

load helpers
load support/cluster

setup() {
	common_setup
	use_cluster
}

HELD=--slurm-option=--begin=now+1hour
# The cluster has one of these.
ONE_AT_A_TIME=--slurm-option=--licenses=seat

# wrap_srun WORDS: srun runs these in place of its last seven, which are the keeper and its arguments.
wrap_srun() {
	printf '#!/bin/bash\nexec %q "${@:1:$#-7}" %s\n' "$(command -v srun)" "$1" >srun
	chmod +x srun
	PATH=$PWD:$PATH
}

hide_from_nodes() {
	wrap_srun "unshare -m sh -c 'mount -t tmpfs none \"\$0\" && exec \"\$@\"' ${1@Q} \"\${@: -7}\""
}

@test "each thread is one job, whatever the number of elements, and status shows its node" {
	partrun each -j 2 --name load --range 1..60 --shell '
		touch "up$PARTRUN_THREAD_ID"; await up1 up2
		echo "$PARTRUN_TASK|$SLURMD_NODENAME $SLURM_JOB_NAME $SLURM_JOB_ID"' >seen
	assert_equal "$(cut -d ' ' -f 2,3 seen | sort -u | cut -d ' ' -f 1)" $'load-1\nload-2'
	prints "$(cut -d ' ' -f 1 seen | sort -n)" sql 'SELECT task, node FROM status WHERE task > 0 ORDER BY task'
	assert_matches "$(partrun status)" ' n[12]'
	assert_nothing_left
}

@test "options reach srun from the command line and from the settings, and main's steps stay here" {
	echo 'slurm_option = --nodelist=n2' >>"$XDG_CONFIG_HOME/partrun/partrun.ini"
	prints n2 partrun run -e a --prolog 'echo "${SLURMD_NODENAME-here}" >prolog' -- printenv SLURMD_NODENAME
	assert_file prolog here
	prints 3 partrun run -e a --slurm-option --cpus-per-task=3 -- printenv SLURM_CPUS_PER_TASK
}

@test "a node needs none of main's state, and the share's copy has no name that could be left" {
	hide_from_nodes "$PARTRUN_STATE"
	run -0 partrun run -k -j 2 --range 1..100000 -- sh -c '
		test ! -e "$PARTRUN_STATE/state.db" && cmp - "$1" && wc -l <"$PARTRUN_SHARE_FILE" &&
		partrun notify count shares 1 && stat -L -c %h "$1"' - '{share}'
	assert_output 50000 0 50000 0
	prints '{"shares":2}' response .counters
}

@test "a task starts with no signal blocked or ignored, and with descriptors 0 to 3" {
	run env --ignore-signal --block-signal partrun run -e a -- \
		sh -c 'exec grep -E "^Sig(Blk|Ign)" /proc/self/status'
	assert_output $'SigBlk:\t0000000000000000' $'SigIgn:\t0000000000000000'
	prints $'0\n1\n2\n3' partrun run -e a -- sh -c 'ls /proc/$$/fd' 9>nine
	SLURM_EXPORT_ENV=NONE NOTE=kept prints kept partrun run -e a -- printenv NOTE
}

@test "a queued thread is scheduled, and only the deadline counts its wait" {
	start partrun run -j 2 -e a,b "$HELD" --initiation-timeout 1ms --timeout 1ms -- true
	wait_until prints 'PENDING PENDING' job_states
	assert_states scheduled scheduled
	kill -TERM "$pid"
	wait_for_exit
	assert_states cancelled cancelled
	assert_nothing_left
	run -124 partrun each -j 2 -e a,b,c "$HELD" --deadline 300ms -- touch ran
	assert_no_file ran
	assert_nothing_left
}

@test "under run a thread gives up its place when its share is done, even if its output must wait" {
	# The first thread comes last.
	printf '#!/bin/bash\n[[ $1 != *-1 ]] || await b\nexec %q "$@"\n' "$(command -v srun)" >srun
	chmod +x srun
	PATH=$PWD:$PATH prints $'a\nb' partrun run -k -j 2 -e a,b "$ONE_AT_A_TIME" --shell 'cat; touch b'
}

@test "under each the threads that Slurm grants do all the work, and the others leave the queue" {
	partrun each -k -j 3 --range 1..20 "$ONE_AT_A_TIME" -- echo >seen
	cmp seen <(seq 20)
	prints '1|1' sql 'SELECT count(DISTINCT thread_id), max(attempt) FROM status WHERE task > 0'
	assert_nothing_left
}

@test "KILL to main takes queued jobs out of the queue" {
	start partrun each -j 2 -e a,b --stop-signal KILL --grace 0 "$HELD" -- true
	wait_until prints 'PENDING PENDING' job_states
	kill -KILL "$pid"
	wait_for_exit
	wait_until assert_nothing_left
}

@test "after KILL to main a task has its grace, and its run's name is taken until it is gone" {
	start partrun run --name nightly -e a --grace 1h --shell '
		trap "touch asked; await go; seq 100000; touch tidied; exit" TERM; sleep 99 & touch up; wait'
	wait_until test -e up
	kill -KILL "$pid"
	wait_for_exit
	wait_until test -e asked
	run -75 partrun run --name nightly -e a -- true
	touch go
	partrun run --name nightly --if-running wait -e a -- test -e tidied
	wait_until assert_nothing_left
}

@test "a refusal is an error in Slurm's own words" {
	local verb
	for verb in run each; do
		run -125 partrun "$verb" -j 2 -e a,b,c --slurm-option=--partition=absent -- touch ran
		assert_contains "$output" 'Invalid partition name specified'
		run ! grep "still waiting" <<<"$output"
	done
	run -125 partrun each -e a --slurm-option=--no-such-option -- touch ran
	assert_contains "$output" "unrecognized option '--no-such-option'"
	assert_no_file ran
	partrun resume 2 --slurm-option=--partition=batch
	assert_file ran
}

@test "no srun on PATH is an error that says so" {
	run -125 env PATH=/nowhere "$BUILD/partrun" each -e a,b -- /bin/true
	assert_contains "$output" 'cannot start srun: not found in PATH=/nowhere'
}

@test "an option that would cut a keeper off from main is refused" {
	refuses '-j says how many' each -e a --slurm-option=--ntasks=2 -- touch ran
	refuses 'as in --partition=batch' run -e a --slurm-option batch -- touch ran
	refuses "partrun's channel" each -e a --slurm-option=--out=o.txt --prolog 'touch ran' -- true
	refuses "partrun's channel" each -e a --slurm-option=--label --dry-run -- true
	assert_no_file ran
	assert_nothing_left
}

@test "variables that would redirect srun's streams do not reach it" {
	SLURM_STDINMODE=none SLURM_STDOUTMODE=out SLURM_STDERRMODE=errors SLURM_LABELIO=1 \
		prints a partrun each -e a -- echo
	prints '' ls
}

@test "keepers that leave without starting anything are a refusal, and are not sent for without end" {
	local verb
	wrap_srun "sh -c 'echo job >>jobs; exec \"\$@\" </dev/null' - \"\${@: -7}\""
	for verb in run each; do
		run -125 partrun "$verb" -j 1 -e a -- touch ran
		assert_contains "$output" 'left before they had started anything'
		assert_file jobs job job job
		rm jobs
	done
	assert_no_file ran
	assert_nothing_left
}

@test "a node whose /proc is that of another pid namespace is an error" {
	wrap_srun 'unshare --pid --fork "${@: -7}"'
	run -125 partrun each -e a -- touch ran
	assert_contains "$output" 'partrun-keeper on n' '/proc is not that of this pid namespace'
	assert_no_file ran
}

@test "a keeper of another version is refused" {
	wrap_srun '"${@: -7:1}" 0.0.1 "${@: -5}"'
	run -125 partrun each -e a -- touch ran
	assert_contains "$output" 'partrun-keeper is of version' 'cannot work for partrun 0.0.1'
	assert_no_file ran
}

@test "a node that lacks the run's folder is an error, where Slurm would carry on in /tmp" {
	hide_from_nodes "$BATS_TEST_TMPDIR"
	run -125 partrun each -e a -- true
	assert_contains "$output" "cannot enter the run's folder $PWD"
}

@test "what a site's task prolog prints is not taken for the keeper's" {
	printf '#!/bin/sh\necho "print Welcome to the cluster"\n' >greet
	chmod +x greet
	prints a partrun run -e a --slurm-option="--task-prolog=$PWD/greet" -- cat
}

@test "a finished task's daemon outlives the stop of later tasks, in the same job" {
	start partrun each -j 1 -e one,two,fails,checks --grace 50ms --shell '
		echo "$SLURM_JOB_ID" >>jobs
		case $1 in
		fails) sleep 99 & echo $! >doomed; exit 1 ;;
		checks) kill -0 "$(<one)" "$(<two)"; [[ ! -e /proc/$(<doomed) ]]; partrun notify count checked 1 ;;
		*) setsid sleep 99 >/dev/null 2>&1 & echo $! >"$1" ;;
		esac'
	wait_for_exit
	assert_states completed completed failed completed
	prints 1 eval 'sort -u jobs | wc -l'
	prints '' job_states
}

@test "every byte value passes both ways, in output and in a worker's elements" {
	python3 -c 'import random, sys; sys.stdout.buffer.write(random.Random(9).randbytes(1000000))' >bytes
	partrun run -e a -- cat bytes | cmp - bytes
	{ tr -d '\0' <bytes && printf '\0'; } >element
	partrun each -0 --persistent --shell 'head -c $(wc -c <element); echo done >&3; cat' <element >seen
	cmp seen element
}

@test "what a worker writes between two elements waits for the next" {
	mkfifo list
	exec {writer}<>list
	start partrun each --persistent -k -j 1 --shell '
		read -r e; echo done >&3; await go; touch writing; seq 200000; read -r e; echo done >&3; cat' \
		<list {writer}>&-
	echo a >&"$writer"
	wait_until assert_states completed
	touch go
	wait_until test -e writing
	echo b >&"$writer"
	exec {writer}>&-
	wait_for_exit
	assert_status 0
	cmp "$stdout_file" <(seq 200000)
}

@test "a function is called on the node" {
	gcc -shared -fPIC -I "$ROOT/lib" -o called.so "$ROOT/tests/cli/support/called.c"
	run -0 partrun run -j 1 --range 1..100000 --call ./called.so:describe
	assert_equal "${output: -16}" ' [100000] 100000'
	assert_matches "$(task_column node)" '^n[12]$'
}

@test "pipe feeds its rows to the nodes, and a child that leaves some unread has failed" {
	seq 300000 | partrun pipe -j 2 -- cat | sort -n | cmp - <(seq 300000)
	assert_matches "$(task_column node)" '^n[12]( n[12])?$'
	run -1 partrun pipe -j 1 --shell 'read -r first' < <(seq 3)
	assert_contains "$output" unread
	assert_nothing_left
}

@test "the tasks of a flow run on the nodes, each after its predecessors" {
	echo 'echo "$SLURMD_NODENAME" >"$1"' >where
	printf '%s\n' 'id=last predecessors=a,b command="cat a b"' 'id=a command="sh where a"' \
		'id=b command="sh where b"' >tasks
	run -0 --separate-stderr partrun flow -j 2 tasks
	assert_matches "$output" $'^n[12]\nn[12]$'
	assert_matches "$(task_column node)" '^n[12] n[12] n[12]$'
	assert_nothing_left
}

@test "pipe ends although Slurm grants its threads one at a time" {
	seq 1000000 | partrun pipe -j 2 "$ONE_AT_A_TIME" -- cat | sort -n | cmp - <(seq 1000000)
}

@test "inside an allocation more threads than CPUs run at once, spread over its nodes" {
	run -0 salloc --quiet --account "$TEST_MARKER" --nodes 2 --ntasks 2 \
		partrun run -j 4 -e a,b,c,d --shell 'touch "$(cat)"; await a b c d; echo "$SLURM_JOB_ID"'
	assert_equal "$(uniq -c <<<"$output" | awk '{ print $1 }')" 4
	prints $'n1|2\nn2|2' sql 'SELECT node, count(*) FROM status WHERE task > 0 GROUP BY node'
}

@test "a batch job can be main" {
	sbatch --quiet --account "$TEST_MARKER" --ntasks 1 --output seen <<-'END'
		#!/bin/bash
		partrun each -k -j 3 -e a,b,c --shell 'touch "$1"; await a b c; echo "$1"'
		echo $? >status
	END
	wait_until test -s status
	assert_file seen a b c
	assert_file status 0
}

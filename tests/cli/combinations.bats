#!/usr/bin/env bats
# Every cell of the tables in docs/combinations.md. The row of --an-option is tried by check_an_option.
# shellcheck disable=SC2034,SC2086,SC2154

load helpers
load support/cluster
load support/mixes

PAGE=$ROOT/docs/combinations.md
# For tasks that would otherwise never end.
BRIEF=20ms

setup() {
	common_setup
	make_programs
}

# verdicts TABLE COLUMN...: a line for each row of that table: its first word, and yes if all those columns say so.
verdicts() {
	awk -F ' *[|] *' -v table="$1" -v wanted=" ${*:2} " '
		$3 == "run" { inside = $2 == table; split($0, names); next }
		inside && $3 ~ /^(yes|no)$/ {
			verdict = "yes"
			for (i = 3; i < NF; i++) if (index(wanted, " " names[i] " ") && $i == "no") verdict = "no"
			gsub(/`/, "", $2); split($2, row, " "); print row[1], verdict
		}' "$PAGE"
}

# check ROW
check() {
	local name=${1#-}
	name=${name#-}
	begin_cell
	echo "trying $verb, $work, $1"
	"check_${name//-/_}"
}

# mix VERB WORK
mix() {
	local row verdict rows
	verb=$1 work=$2
	prepare_work
	# In a flow, the work has no say.
	mapfile -t rows < <(verdicts option "$verb" "$([[ $verb == flow ]] || echo "$work")")
	((${#rows[@]} > 20))
	for row in "${rows[@]}"; do
		verdict=${row#* } row=${row% *}
		if [[ $verdict == no ]]; then
			check_refusal "$row"
		elif [[ $row != --launcher ]]; then
			check "$row"
		fi
	done
	assert_no_survivor
}

check_refusal() {
	local -A typed=([--retries]=1 [--halt-after]=1 [--once]='key --name once' [--output-file]=out [--threads]=1 [-n]=2
		[-d]='A -d B -f job' [--order]=input [--launcher]=slurm)
	local -A named=([-k]=--keep-order [-n]=--batch [-0]=--null)
	begin_cell
	echo "trying $verb, $work, $1"
	if [[ $1 == resume ]]; then
		flake && go 1 --name stream && : >ran
		capture partrun resume stream
	else
		launch capture "$1" ${typed[$1]-}
	fi
	assert_status 2
	assert_matches "$stderr" "$1|${named[$1]-$1}"
	assert_did
}

# times_out STATE OPTION
times_out() {
	hang
	go 124 "$2" "$BRIEF"
	assert_contains "$stderr" "_timeout = $BRIEF"
	assert_states ${words//[12]/$1}
}

# A server makes its tasks ready at once.
check_initiation_timeout() {
	if [[ $work == URL || $work == process ]]; then
		go 0 --initiation-timeout 1m
		assert_lacks "$(task_column 'ready_at IS NOT NULL')" 0
	else
		times_out initiation_timeout --initiation-timeout
	fi
}

check_timeout() {
	times_out execution_timeout --execution-timeout
}

check_stall_timeout() {
	times_out stalled --stall-timeout
}

check_deadline() {
	hang
	go 124 --deadline "$BRIEF"
	assert_contains "$stderr" deadline
}

check_retries() {
	flake
	go 0 --retries 2 --retry-delay 1ms
	assert_ran ${words/1/1 1} 2 2
	assert_printed $words
}

# Under run every share has started before one fails.
check_halt_after() {
	flake
	[[ $verb == run ]] || width=(-j 1)
	go 1 --halt-after 1
	[[ $verb == run ]] || { assert_ran 1 && assert_states failed skipped; }
}

check_once() {
	go 0 --name once --once key
	go 0 --name once --once key
	assert_did $words
}

check_resume() {
	flake
	go 1 --name again
	assert_records failure failed
	capture partrun resume again
	assert_status 1
	# A job's output is passed on as it comes, that of a failure too.
	[[ $verb == submit ]] || assert_printed 1
	capture partrun resume --detach again
	collect
	assert_status 0
	[[ $verb != submit ]] || output=${output#2$'\n'}
	assert_printed 2
	assert_ran ${words/1/1 1} 2 2
}

# assert_records OUTCOME STATE: each verb that reads the latest run tells of it.
assert_records() {
	assert_contains "$(partrun response)" "$1"
	assert_contains "$(partrun report)" "$1</title>"
	assert_contains "$(partrun status)" "$2"
	capture partrun logs
	assert_status 0
}

check_cancel() {
	hang
	launch start --name doomed
	wait_until prints "${words//[12]/running}" task_column state
	partrun cancel doomed
	wait_for_exit
	[[ $verb != submit ]] || collect
	assert_status 1
	assert_states ${words//[12]/cancelled}
	assert_records cancelled cancelled
}

check_detach() {
	go 0 --detach
	assert_did $words
}

check_prolog() {
	go 0 --prolog 'echo prolog $(<ran) >out-steps' --on-success 'echo success >>out-steps' \
		--on-failure 'echo failure >>out-steps' --epilog 'grep -o "completed" >>out-steps; exit 0'
	assert_matches "$(<out-steps)" $'^prolog\nsuccess\ncompleted'
	assert_did $words
	assert_records success completed
	go 1 --prolog false --on-failure 'echo failure >out-steps'
	assert_file out-steps failure
	assert_ran $words
}

check_k() {
	go 0 -k
	assert_ran $words
	[[ $work == process ]] || assert_equal "$output" $'1\n2'
}

# Only under --live is a failed task's output printed. That of a request is its answer.
check_live() {
	flake
	go 1 --live
	assert_did $words
}

check_tag() {
	go 0 --tag
	assert_printed $'1\t1' $'2\t2'
}

check_one_header() {
	go 0 --one-header -k
	assert_printed 1
}

check_output_file() {
	local name='out-{}' word
	[[ $verb != run && $verb != pipe ]] || name='out-{thread}'
	[[ $verb != submit ]] || name=out-2
	go 0 --output-file "$name"
	assert_printed
	for word in $words; do
		output=$(<"out-$word")
		assert_printed "$word"
	done
}

check_q() {
	go 0 -q --prolog 'echo warning late >&3; echo noise >&2'
	[[ $verb == submit ]] || assert_equal "$stderr" ''
	assert_did $words
}

check_main_works() {
	width=(-j 1)
	go 0 --main-works
	assert_did $words
	assert_contains "$(task_column thread_id)" 0
}

check_threads() {
	width=()
	[[ $verb != run && $verb != pipe ]] || words=12
	go 0 --threads 1
	assert_did $words
	assert_matches "$(task_column thread_id)" '^[0 ]+$'
}

check_n() {
	element='{elements}' input='1\n2\n3\n'
	go 0 -n 2
	assert_did 12 3
}

check_d() {
	list=(-d A -d B -e z)
	[[ $verb == run ]] || element='{A}{B}'
	go 0
	assert_did 1z 2z
}

check_0() {
	input='1\00002\0'
	SEPARATOR='' go 0 -0
	assert_did $words
}

# A flow has no weights, but puts first what another task waits for.
check_order() {
	width=(-j 1) input='element,size\n1,5\n2,9\n'
	if [[ $verb == flow ]]; then
		write_task_file
		echo 'id=3 predecessors=2 command=true' >>tasks
		partrun flow -j 1 --order longest-first tasks
	else
		go 0 --format csv --order longest-first --weight size
	fi
	assert_ran 1 2
	assert_equal "$(head -n 1 ran)" 2 || assert_matches "$(arrivals 4)" ^/2
}

check_dry_run() {
	local PARTRUN_STATE=$PWD/unused
	launch capture --dry-run
	assert_status 0
	assert_matches "$output" 'job|worker|delegate|Load|curl'
	launch capture --dry-run --json
	assert_status 0
	assert_equal "$(jq '.tasks | length' <<<"$output")" "$(wc -w <<<"$words")"
	assert_ran
	assert_no_file unused
}

check_launcher() {
	sed -i '2i [ "$SLURM_JOB_ID" ] || exit' job
	flake
	go 1 --launcher slurm --name "far$cell"
	assert_ran $words
	[[ $verb != pipe ]] || return 0
	capture partrun resume --retries 1 --retry-delay 1ms "far$cell"
	assert_status 0
	assert_printed $words
}

@test "run with a command does what the table says" { mix run command; }
@test "run with a script does what the table says" { mix run script; }
@test "run with a function does what the table says" { mix run function; }
@test "run with a process does what the table says" { mix run process; }
@test "each with a command does what the table says" { mix each command; }
@test "each with a script does what the table says" { mix each script; }
@test "each with a worker does what the table says" { mix each worker; }
@test "each with a function does what the table says" { mix each function; }
@test "each with a process does what the table says" { mix each process; }
@test "pipe with a command does what the table says" { mix pipe command; }
@test "pipe with a script does what the table says" { mix pipe script; }
@test "http with a URL does what the table says" { mix http URL; }
@test "flow with a command does what the table says" { mix flow command; }
@test "flow with a script does what the table says" { mix flow script; }
@test "flow with a process does what the table says" { mix flow process; }
@test "submit with a command does what the table says" { mix submit command; }
@test "submit with a script does what the table says" { mix submit script; }
@test "submit with a function does what the table says" { mix submit function; }
@test "submit with a process does what the table says" { mix submit process; }

@test "a verb refuses the work that the table denies it, and all other work has a test" {
	local verdict
	for verb in run each pipe http flow submit; do
		while read -r work verdict <&5; do
			echo "trying $verb, $work"
			if [[ $verdict == yes ]]; then
				grep -q "{ mix $verb $work; }" "$BATS_TEST_FILENAME"
			else
				begin_cell
				launch capture
				assert_status 2
				assert_contains "$stderr" "$verb"
			fi
		done 5< <(verdicts work "$verb")
	done
}

@test "a resume cannot take a TM1 process to Slurm" {
	verb=each work=process
	prepare_work && begin_cell && flake
	go 1
	refuses '--launcher cannot go with process' resume --launcher slurm 1
}

@test "a process that would not be told its element or its share is refused" {
	local load=(--instance finance --process Load)
	start_tm1 '{processes: {Load: {parameters: {p: "String", q: "String"}}}}'
	refuses 'would not be told its element' each "${load[@]}" -e a,b -p 'p={thread}'
	refuses 'give it {elements}' run "${load[@]}" -j 1 -e a,b
	refuses 'give it {share_index}' run "${load[@]}" -j 2 --allocate self
	assert_tm1_count start 0
	partrun run "${load[@]}" -j 2 --allocate self -p 'p={share_index}'
	assert_tm1_count start 2
	partrun each "${load[@]}" -e a,b -p p=1 -p q=2
	assert_tm1_count start 4
}

@test "under run, names that TM1 takes for one count once for a process, and not for a command" {
	local list=(-j 4 -e 'North East,South,northeast,SOUTH')
	start_tm1 '{processes: {Load: {parameters: {p: "String"}}}}'
	partrun run "${list[@]}" --instance finance --process Load -p 'p={elements}' --join +
	assert_equal "$(tm1_events start .parameters.p | sort)" $'North East\nSouth'
	prints $'North East\nSouth\nnortheast\nSOUTH' partrun run -k "${list[@]}" -- cat
}

@test "a run that has begun can be stopped while TM1 leaves a question unanswered" {
	local late=(each --name late --instance finance --process Load -p 'p={}' --from-command 'echo a')
	start_tm1 '{faults: [{on: "login", do: "hang"}, {on: "describe", do: "hang", times: 2}]}'
	start partrun "${late[@]}"
	wait_until assert_tm1_count login 1
	partrun cancel late
	wait_for_exit
	assert_status 1
	start partrun "${late[@]}"
	wait_until assert_tm1_count describe 1
	kill -TERM "$pid"
	wait_for_exit
	assert_status 143
	run -124 partrun "${late[@]}" --deadline 200ms
}

@test "a parameter that is not UTF-8 is judged by where it goes" {
	start_server
	start_tm1 '{processes: {Load: {parameters: {p: "String"}}}}'
	echo 'instance=finance process=Load p={p}' >tasks
	refuses 'its parameter p takes text in UTF-8' submit --instance finance --process Load -p $'p=\xff'
	refuses 'its parameter p takes text in UTF-8' flow -p $'p=\xff' tasks
	refuses PARTRUN_PARAMS submit -p $'p=\xff' -- true
	prints %FF partrun http -e a -p $'p=\xff' "$server/{p}"
}

@test "codes that the work can never end with are refused" {
	refuses '--retry-on names no exit status' each -e a --retries 1 --retry-on 5xx -- true
	refuses '--ok-status names no HTTP status' http --dry-run -e a --ok-status HasMinorErrors http://127.0.0.1:1/
	refuses '--retry-on names no HTTP status' http --dry-run -e a --retries 1 --retry-on 7 http://127.0.0.1:1/
	refuses '--ok-status names no status of a TM1 process' submit --instance finance --process Load --ok-status 404
	partrun each -e a --retries 1 --retry-on 3,503 -- true
}

@test "--one-header is refused where it would take rows that end in NUL for one line" {
	refuses '--one-header cannot go with -0' pipe -0 --header-row --one-header -- cat </dev/null
}

@test "a dry run gives no weight to a task with no elements" {
	prints null jq '.tasks[0].weight' <(partrun submit --dry-run --json -- true)
}

@test "a dry run names the files of a worker's tasks" {
	run -0 partrun each --dry-run --persistent -e a,b --output-file 'out-{}' -- ./worker
	assert_output '# task 1: 1 element: a > out-a' ./worker '# task 2: 1 element: b > out-b'
}

# bats test_tags=launchers
@test "all local work fails, is resumed and is retried on Slurm's nodes" {
	use_cluster
	work=function
	prepare_work
	for verb in run each pipe flow submit; do
		for work in $(verdicts work "$verb" | sed -n '/^process/d; s/ yes//p'); do
			check --launcher
		done
	done
	wait_until assert_nothing_left
}

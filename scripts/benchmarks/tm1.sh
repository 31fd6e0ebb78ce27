# shellcheck shell=bash disable=SC2034,SC2154
# TM1 processes on the tests' stand-in: what polling costs short tasks, and how often it asks after a long one.

peers=(python3)

# start_stand_in SECONDS: the instance `bench`, whose process Wait takes so long. It ends with the case.
start_stand_in() {
	echo "{\"processes\": {\"Wait\": {\"seconds\": $1, \"parameters\": {\"p\": \"String\"}}}}" >model.json
	setpriv --pdeathsig KILL python3 -B "$root/tests/tm1/server.py" model.json record.jsonl address &
	until [[ -e address ]]; do
		kill -0 $!
		sleep 0.02
	done
	printf '[bench]\nbase_url = %s\nuser = admin\npassword = apple\n' "$(<address)" >config.ini
	export no_proxy=127.0.0.1
}

case_chain() {
	local count task
	count=$(size 50)
	start_stand_in 0.02
	for ((task = 1; task <= count; task++)); do
		echo "id=$task predecessors=$((task - 1)) instance=bench process=Wait"
	done >chain.txt
	race 1 partrun 'partrun flow --tm1-config config.ini chain.txt'
	expect_recorded "$runs_made" "$count"
	expect "executions" "$(grep -c '"event": "end"' record.jsonl)" $((runs_made * count))
	seconds[sum]=$(calculate "$count * 0.02")
	compare_time "$count tasks of 20 ms" partrun sum '<= 1.5'
}

case_polling() {
	start_stand_in $((2 + $(size 10)))
	partrun each --tm1-config config.ini --instance bench --process Wait -e long -p 'p={}'
	expect_recorded 1 1
	jq -s '(.[] | select(.event == "start").at) as $start | map(select(.event == "poll").at - $start)' record.jsonl >polls
	report "in the first second" polls "$(jq 'map(select(. < 1)) | length' polls)" -
	report "after it" polls/s "$(jq 'map(select(. >= 1)) | (length - 1) / (last - first)' polls)" '<= 1'
}

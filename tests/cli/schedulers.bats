#!/usr/bin/env bats
# The examples for cron and systemd in settings/, run as those would run them.

load helpers
load support/jobs

setup() {
	common_setup
	mkdir "$HOME/extract"
	cd "$HOME/extract" || return
	make_job
	mv job extract
	printf '%s\n' north south >regions.txt
	mkdir -p "$HOME/.config/partrun"
	printf '%s\n' '[defaults]' 'retry_delay = 1ms' >"$HOME/.config/partrun/partrun.ini"
}

# Runs the shell line $1 three times in a bare environment, with south failing in the first.
check_one_night() {
	# A zone in which it is about noon, so that the day cannot change meanwhile.
	local zone today
	zone=AAA$(($(date -u +%-H) - 12))
	today=$(TZ=$zone date +%F)
	local line=(bare_env TZ="$zone" HOME="$HOME" PATH="$BUILD:/usr/bin:/bin" env -C / sh -c "$1")
	touch fail-south
	run -1 "${line[@]}"
	assert_contains "$output" 'on south' 'partrun resume 1'
	assert_ran north south south south
	assert_no_file "out/$today/south.csv"
	rm fail-south
	for _ in 1 2; do
		run -0 "${line[@]}"
		assert_output
	done
	assert_ran south
	assert_file "out/$today/north.csv" 'did north'
	assert_file "out/$today/south.csv" 'did south'
}

@test "the crontab line finishes a night's work in later starts, and is silent unless it fails" {
	local command
	command=$(sed -nE 's/^([0-9*,-]+ ){5}//p' "$ROOT/settings/extract.cron")
	assert_lacks "$command" %
	check_one_night "$command"
}

@test "the service finishes a night's work in later starts" {
	check_one_night "$(sed -nE "s|%h|$HOME|; s|^WorkingDirectory=|cd |p; s|^ExecStart=/usr/local/bin/||p; /^\t/p" \
		"$ROOT/settings/extract.service")"
}

@test "systemd accepts the service and its timer" {
	cp "$ROOT"/settings/extract.{service,timer} .
	sed -i "s|/usr/local/bin|$BUILD|" extract.service
	XDG_RUNTIME_DIR=$TMPDIR run -0 systemd-analyze --user --man=no verify ./extract.service ./extract.timer
	assert_lacks "$output" extract
}

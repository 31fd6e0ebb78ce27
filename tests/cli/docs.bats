#!/usr/bin/env bats
# The manual's examples are tests: support/transcript.py describes their form. They start in a copy of
# docs/examples. For docs/NAME.md, pages/NAME.bash may define page_setup and page_teardown.

load helpers

teardown() {
	local result=0
	if declare -F page_teardown >/dev/null; then
		page_teardown || result=$?
	fi
	common_teardown && return "$result"
}

transcript() {
	python3 "$BATS_TEST_DIRNAME/support/transcript.py" "$1"
}

check_page() {
	local name=${1#docs/}
	local fixture=$BATS_TEST_DIRNAME/pages/${name%.md}.bash
	cp -R "$ROOT/docs/examples/." .
	if [[ -f $fixture ]]; then
		# shellcheck source=/dev/null
		source "$fixture"
		page_setup
	fi
	transcript "$ROOT/$1"
}

# Runs a page that is one block, in language $1, of the other arguments.
run_block() {
	printf '%s\n' '```'"$1" "${@:2}" '```' >page.md
	run transcript page.md
}

@test "an example's commands share a shell, and ... stands for any text or lines" {
	run_block console '$ last=5' '$ seq 3 |' '> sed "s/$/ of $last/" >&2' '1 ... 5' '...' '$ false' '$ echo $?' 1
	assert_status 0
}

@test "an example that prints other, more or fewer lines than it shows is refused" {
	local count
	for count in '2 3' 3 1; do
		run_block console "\$ seq $count" 1 2
		assert_status 1
		assert_contains "$output" "page.md:2: the page shows"
	done
}

@test "an example that fails without showing its status is refused" {
	run_block console '$ false' '$ true'
	assert_status 1
	assert_contains "$output" "page.md:2: exit status 1"
}

@test "commands outside a console block are refused" {
	run_block sh 'partrun status'
	assert_status 1
	run_block text '$ partrun status'
	assert_status 1
	assert_contains "$output" "page.md:1: commands belong in a console block"
}

@test "every page has a test" {
	local page missing=()
	cd "$ROOT"
	shopt -s globstar
	for page in README.md docs/**/*.md; do
		[[ ! -f $page ]] || grep -q "^@test .*{ check_page $page; }" "$BATS_TEST_FILENAME" ||
			missing+=("@test \"the examples in $page hold\" { check_page $page; }")
	done
	((${#missing[@]} == 0)) || fail "add to tests/cli/docs.bats:" "${missing[@]}"
}

@test "the examples in README.md hold" { check_page README.md; }
@test "the examples in docs/dimensions.md hold" { check_page docs/dimensions.md; }
@test "the examples in docs/each.md hold" { check_page docs/each.md; }
@test "the examples in docs/from-xargs.md hold" { check_page docs/from-xargs.md; }
@test "the examples in docs/output.md hold" { check_page docs/output.md; }
@test "the examples in docs/placeholders.md hold" { check_page docs/placeholders.md; }
@test "the examples in docs/run.md hold" { check_page docs/run.md; }
@test "the examples in docs/settings.md hold" { check_page docs/settings.md; }
@test "the examples in docs/cron.md hold" { check_page docs/cron.md; }
@test "the examples in docs/postgres.md hold" { check_page docs/postgres.md; }
@test "the examples in docs/state.md hold" { check_page docs/state.md; }
@test "the examples in docs/http.md hold" { check_page docs/http.md; }
@test "the examples in docs/pipe.md hold" { check_page docs/pipe.md; }
@test "the examples in docs/tm1.md hold" { check_page docs/tm1.md; }
@test "the examples in docs/flow.md hold" { check_page docs/flow.md; }
@test "the examples in docs/slurm.md hold" { check_page docs/slurm.md; }
@test "the examples in docs/progress.md hold" { check_page docs/progress.md; }
@test "the examples in docs/report.md hold" { check_page docs/report.md; }
@test "the examples in docs/jobs.md hold" { check_page docs/jobs.md; }
@test "the examples in docs/call.md hold" { check_page docs/call.md; }
@test "the examples in docs/reference.md hold" { check_page docs/reference.md; }

@test "docs/reference.md is what the settings table makes" {
	partrun-reference markdown | diff "$ROOT/docs/reference.md" -
}
@test "the examples in docs/tutorial.md hold" { check_page docs/tutorial.md; }
@test "the examples in docs/architecture.md hold" { check_page docs/architecture.md; }
@test "the examples in docs/limits.md hold" { check_page docs/limits.md; }
@test "the examples in docs/performance.md hold" { check_page docs/performance.md; }
@test "the examples in docs/combinations.md hold" { check_page docs/combinations.md; }

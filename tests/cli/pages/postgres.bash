# shellcheck shell=bash

# shellcheck source=../support/postgres.bash
source "$ROOT/tests/cli/support/postgres.bash"

page_setup() {
	start_postgres
	cd postgres || return
}

page_teardown() {
	stop_postgres
}

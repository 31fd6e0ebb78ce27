#!/usr/bin/env bats
# The load in docs/examples/postgres, against a real server.

load helpers
load support/postgres

teardown() {
	stop_postgres
	common_teardown
}

query() {
	psql -XqAt -v ON_ERROR_STOP=1 -c "$1"
}

@test "of a load in which one entity hangs and one fails, resume runs those two and then on-success" {
	start_postgres
	cp "$ROOT"/docs/examples/postgres/* .
	psql -Xq -v ON_ERROR_STOP=1 -f sample.sql
	local blocked="SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'"
	local loads="SELECT string_agg(name || ':' || loads, ' ' ORDER BY name) FROM entities"

	# The execution timeout starts only for the entity that the test declares ready, once it hangs.
	start partrun each --name ledger -j 3 --initiation-timeout 1h --timeout 100ms \
		--from-command 'psql -XAtc "SELECT name FROM entities ORDER BY name"' \
		--on-success 'psql -Xqc "REFRESH MATERIALIZED VIEW totals"' -- ./load-entity
	wait_until prints 1 query "$blocked"
	sql "UPDATE status SET state = 'running' WHERE element = 'Oslo'"
	wait_for_exit
	assert_status 124
	assert_no_survivor
	assert_contains "$stderr" 'invalid input syntax for type numeric: "2,50"'
	prints $'Cork|failed\nOslo|execution_timeout' \
		sql "SELECT element, state FROM status WHERE task > 0 AND state != 'completed' ORDER BY task"
	assert_equal "$(response .counters.rows) $(query 'SELECT count(*) FROM ledger')" '900 900'
	prints 0 query 'SELECT rows FROM totals'
	wait_until prints 0 query "$blocked"

	query "ROLLBACK PREPARED 'forgotten'"
	query "UPDATE staging SET amount = '2.50' WHERE entity = 'Cork'"
	partrun resume ledger
	prints "Berlin:1 Cork:1 L'Aquila:1 Oslo:1 São Paulo:1" query "$loads"
	assert_equal "$(response '[.outcome, .counters.rows]')" '["success",1500]'
	prints '1500|3750.00' query 'SELECT * FROM totals'
}

# shellcheck shell=bash
# A PostgreSQL server of the test's own, which listens only on a socket in a private folder.

# Afterwards psql reaches that server, whatever the caller's environment said.
start_postgres() {
	local versions=(/usr/lib/postgresql/*/bin) owner=(setpriv --pdeathsig QUIT)
	unset "${!PG@}"
	# Not in the test's folder: a socket's path must be short, and the server's user must reach it.
	PGHOST=$(mktemp -d /tmp/partrun-postgres-XXXXXX)
	export PGHOST PGUSER=loader PGDATABASE=postgres PATH=${versions[-1]}:$PATH
	# The server refuses to run as root.
	if ((EUID == 0)); then
		chown nobody "$PGHOST"
		owner+=(--reuid nobody --regid nogroup --clear-groups)
	fi
	env -C "$PGHOST" "${owner[@]}" initdb --no-sync --auth trust --username "$PGUSER" --locale C.UTF-8 data >/dev/null
	env -C "$PGHOST" -u TEST_MARKER "${owner[@]}" postgres -D data -k "$PGHOST" -c listen_addresses= -c fsync=off \
		-c max_prepared_transactions=1 >"$BATS_TEST_TMPDIR/postgres.log" 2>&1 3>&- 4>&- &
	postgres_pid=$!
	wait_until pg_isready
}

stop_postgres() {
	if [[ ${postgres_pid-} ]]; then
		! jobs -pr | grep -qx "$postgres_pid" || kill -QUIT "$postgres_pid"
		wait "$postgres_pid" || true
	fi
	[[ ${PGHOST-} != /tmp/partrun-postgres-* ]] || rm -r "$PGHOST"
}

# shellcheck shell=bash
# For tests of the Slurm launcher. They only ever reach a cluster that scripts/lib/cluster.sh has started.

# After common_setup. The test's jobs are known by their account.
use_cluster() {
	[[ ${TEST_CLUSTER-} ]] || skip "there is no test cluster: scripts/test starts one, as root"
	use_launcher slurm
	export SLURM_ACCOUNT=$TEST_MARKER
}

need_own_cluster() {
	"$ROOT/scripts/lib/cluster.sh" --check || skip "a Slurm cluster needs root and namespaces"
}

# with_own_cluster CMD...
with_own_cluster() {
	"$ROOT/scripts/lib/cluster.sh" "$@"
}

# job_states: those of the test's jobs that are pending or running, sorted, with spaces between.
job_states() {
	squeue --noheader --account "$TEST_MARKER" --states pending,running --format %T | sort | paste -sd ' '
}

assert_nothing_left() {
	assert_no_survivor && prints '' job_states
}

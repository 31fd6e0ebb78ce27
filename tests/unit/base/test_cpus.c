#include "base/cgroup.h"
#include "base/cpus.h"

#include "sandbox.h"

#include <sched.h>

static void the_tightest_v2_quota_counts_and_is_rounded_up(void **state G_GNUC_UNUSED)
{
	sandbox_write("member", "0::/a/b/c\n");
	sandbox_write("fs/a/b/c/cpu.max", "max 100000\n");
	assert_int_equal(cgroup_cpus("member", "fs"), INT64_MAX);
	sandbox_write("fs/a/b/cpu.max", "800000 100000\n");
	sandbox_write("fs/a/cpu.max", "250000 100000\n");
	assert_int_equal(cgroup_cpus("member", "fs"), 3);
}

static void v1_reads_only_the_cpu_controller(void **state G_GNUC_UNUSED)
{
	sandbox_write("member", "5:cpuset:/other\n4:cpu,cpuacct:/job\n0::/\n");
	sandbox_write("fs/cpu/other/cpu.cfs_quota_us", "1000\n");
	sandbox_write("fs/cpu/other/cpu.cfs_period_us", "100000\n");
	sandbox_write("fs/cpu/cpu.cfs_quota_us", "-1\n");
	sandbox_write("fs/cpu/cpu.cfs_period_us", "100000\n");
	sandbox_write("fs/cpu/job/cpu.cfs_quota_us", "200000\n");
	sandbox_write("fs/cpu/job/cpu.cfs_period_us", "100000\n");
	assert_int_equal(cgroup_cpus("member", "fs"), 2);
}

static void a_container_finds_its_quota_at_the_root(void **state G_GNUC_UNUSED)
{
	sandbox_write("member", "0::/not/mounted/here\n");
	sandbox_write("fs/cpu.max", "50000 100000\n");
	assert_int_equal(cgroup_cpus("member", "fs"), 1);
	assert_int_equal(cgroup_cpus("missing", "fs"), INT64_MAX);
}

static void affinity_limits_the_count(void **state G_GNUC_UNUSED)
{
	cpu_set_t one;
	CPU_ZERO(&one);
	CPU_SET(sched_getcpu(), &one);
	assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
	assert_int_equal(cpus_available(), 1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		sandbox_test(the_tightest_v2_quota_counts_and_is_rounded_up),
		sandbox_test(v1_reads_only_the_cpu_controller),
		sandbox_test(a_container_finds_its_quota_at_the_root),
		cmocka_unit_test(affinity_limits_the_count),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}

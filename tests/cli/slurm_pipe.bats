#!/usr/bin/env bats
# partrun pipe when Slurm grants its threads one at a time.

# bats file_tags=launchers

load helpers
load support/cluster

setup() {
	common_setup
	use_cluster
}

@test "blocks of long rows pass a thread that is queued" {
	printf '%200000s\n' {1..60} >rows
	partrun pipe -j 2 --slurm-option=--licenses=seat:1 -- cat < <(cat rows) | sort | cmp - <(sort rows)
}

@test "by key, a thread that is queued gets its rows later, in their order" {
	seq 1500000 | partrun pipe -j 2 --by 1 --slurm-option=--licenses=seat:1 --output-file 'part-{thread}' -- cat
	sort -n -c part-1
	sort -n -c part-2
	sort -n -m part-1 part-2 | cmp - <(seq 1500000)
}

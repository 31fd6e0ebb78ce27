# shellcheck shell=bash disable=SC2034
# The Slurm launcher on a private cluster of two nodes, which share this machine's CPUs with main.

peers=(iproute2 slurm-client slurmctld slurmd util-linux)

# race, with its timer inside a cluster.
race_on_cluster() {
	"$root/scripts/lib/cluster.sh" --check || die "a Slurm cluster needs root and namespaces"
	# shellcheck disable=SC2317
	hyperfine() { "$root/scripts/lib/cluster.sh" hyperfine "$@"; }
	race "$@"
}

case_elements() {
	local count few
	count=$(size 2000) few=$(size 100)
	seq "$count" >list
	seq "$few" >short-list
	race_on_cluster 1 slurm 'partrun each --launcher slurm -j 2 -f list -- /bin/true' \
		local 'partrun each -j 2 -f list -- /bin/true' srun 'xargs -P 2 -n 1 -a short-list srun /bin/true'
	expect_recorded $((runs_made * 2)) "$count"
	expect "tasks on a node" "$(query 'SELECT count(node) FROM status')" $((runs_made * count))
	compare_time "$count no-op elements" slurm local '<= 2'
	compare "no-op elements" /s "$(calculate "$count / ${seconds[slurm]}")" \
		'an srun each' "$(calculate "$few / ${seconds[srun]}")" '>= 20'
}

case_persistent() {
	local count worker="--shell 'while read -r e; do echo done >&3; done'"
	count=$(size 20000)
	seq "$count" >list
	race_on_cluster 1 slurm "partrun each --launcher slurm --persistent -j 2 -f list $worker" \
		local "partrun each --persistent -j 2 -f list $worker"
	expect_recorded $((runs_made * 2)) "$count"
	compare_time "$count elements for workers" slurm local -
}

case_output() {
	local megabytes
	megabytes=$(size 100)
	race_on_cluster 1 slurm "partrun run --launcher slurm -e a -- head -c ${megabytes}MB /dev/zero"
	expect_recorded "$runs_made" 1
	report "one task's output" MB/s "$(calculate "$megabytes / ${seconds[slurm]}")" -
}

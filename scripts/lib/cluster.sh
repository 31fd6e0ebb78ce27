#!/usr/bin/env bash
# A Slurm cluster of two nodes, n1 and n2, for as long as one command runs.
#
#   scripts/lib/cluster.sh COMMAND [ARGUMENT...]
#   scripts/lib/cluster.sh --check     succeeds where that can be done
#
# Cluster and command share a network and process ids of their own, so nothing else
# can reach the daemons, and they end with the command. $TEST_CLUSTER is a folder with their logs, and with
# NODE.pid for each node's slurmd.

set -euo pipefail

isolate=(unshare --net --pid --mount-proc --kill-child)

write_configuration() {
	cat <<-END
		ClusterName=partrun
		SlurmctldHost=localhost(127.0.0.1)
		CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
		AuthType=auth/none
		CredType=cred/none
		SlurmUser=root
		MailProg=/bin/true
		ProctrackType=proctrack/linuxproc
		TaskPlugin=task/none
		SelectType=select/cons_tres
		SelectTypeParameters=CR_CPU
		SchedulerParameters=sched_interval=1,batch_sched_delay=0
		SlurmdParameters=config_overrides
		MessageTimeout=30
		ReturnToService=2
		Licenses=seat:1
		StateSaveLocation=$1/state
		SlurmctldPidFile=$1/controller.pid
		SlurmdSpoolDir=$1/%n
		SlurmdPidFile=$1/%n.pid
		NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6821 CPUs=64
		NodeName=n2 NodeHostname=localhost NodeAddr=127.0.0.1 Port=6822 CPUs=64
		PartitionName=batch Nodes=n1,n2 Default=YES LLN=YES
	END
}

wait_until() {
	until "${@:2}"; do
		if ((SECONDS > 60)); then
			tail "$1"/*.log >&2
			echo "${0##*/}: Slurm did not come up" >&2
			exit 1
		fi
		sleep 0.05
	done
}

controller_listens() {
	[[ $(ss -Hltn 'sport = 6817') ]]
}

nodes_are_idle() {
	[[ $(sinfo --noheader --format '%D %t') == '2 idle' ]]
}

start_cluster() {
	local node
	ip link set lo up
	# With no second address, Slurm's lookups find not even 127.0.0.1.
	ip address add 127.0.0.2/8 dev lo
	unset "${!SLURM_@}"
	export TEST_CLUSTER=$1 SLURM_CONF=$1/slurm.conf
	write_configuration "$1" >"$SLURM_CONF"
	mkdir "$1"/{state,n1,n2}
	env -i SLURM_CONF="$SLURM_CONF" setsid -f /usr/sbin/slurmctld -D -c &>"$1/controller.log"
	wait_until "$1" controller_listens
	for node in n1 n2; do
		env -i SLURM_CONF="$SLURM_CONF" setsid -f /usr/sbin/slurmd -D -N "$node" &>"$1/$node.log"
	done
	wait_until "$1" nodes_are_idle
} </dev/null 3>&- 4>&-

if [[ $1 == --check ]]; then
	((EUID == 0)) && [[ -x /usr/sbin/slurmd ]] && "${isolate[@]}" ip link set lo up 2>/dev/null
elif [[ $1 == --inside && $$ == 1 ]]; then
	start_cluster "$2"
	# This shell stays, to reap orphans.
	"${@:3}"
	exit
else
	# A short path, since it holds sockets.
	folder=$(mktemp -d /tmp/partrun-slurm.XXXXXX)
	trap 'rm -rf "$folder"' EXIT
	"${isolate[@]}" "$BASH" "$0" --inside "$folder" "$@"
fi

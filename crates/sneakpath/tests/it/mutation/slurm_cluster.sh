#!/bin/sh
# Runs a Slurm of one node from the current folder, until standard input closes. As the first
# process of its namespace, it takes the daemons and their jobs with it.
set -eu
PATH=$PATH:/usr/sbin

hostname localhost
ip link set lo up
# With 127.0.0.1 alone, getaddrinfo takes the machine for one without IPv4.
ip address add 127.0.0.2/8 dev lo

cat >slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=8 RealMemory=1000
PartitionName=usual Nodes=localhost Default=YES
PartitionName=long Nodes=localhost
END
export SLURM_CONF="$PWD/slurm.conf"

mungekey --create --keyfile=munge.key
munged --foreground --force --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munge.pid" --seed-file="$PWD/munge.seed" &
for _ in $(seq 600); do
    [ -S munge.socket ] || sleep 0.1
done
slurmctld -D &
slurmd -D &
for _ in $(seq 100); do
    if [ "$(sinfo --noheader --partition=usual --format=%t)" = idle ]; then
        echo ready
        exec cat
    fi
    sleep 0.2
done
exit 1

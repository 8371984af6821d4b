#!/bin/sh
# One task of a job array. The arguments are the folder for its log, the working folder, and the
# command. They are never part of this text, so nothing in them needs quoting.
exec >>"$1/shard-$SLURM_ARRAY_TASK_ID.log" 2>&1
echo "job ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID starts on $SLURMD_NODENAME"
# Slurm would go on in /tmp.
cd "$2" || exit
shift 2
"$@"
status=$?
echo "job ${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID ends with status $status"
exit "$status"

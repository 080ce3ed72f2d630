#!/usr/bin/env bash
# Starts a Slurm of one node and tries examples/slurm on it. Needs root, and Debian's slurm-wlm, munge and iproute2.
# Usage: npm run check:slurm
set -euo pipefail

# In namespaces of its own, it meets no other Slurm, listens on loopback alone, and no daemon outlives it.
if [[ $$ != 1 ]]; then exec unshare --net --pid --fork --kill-child --mount-proc bash "$0"; fi
ip link set lo up
# Slurm resolves no name on a host whose only address is 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

root=$(realpath "$(dirname "$0")/..")
dir=$(mktemp -d)
trap 'status=$?; ((status == 0)) || tail -n 20 "$dir"/*.log; rm -rf "$dir"' EXIT
chmod 755 "$dir"
mkdir "$dir"/{bin,state,spool}
printf '#!/usr/bin/env bash\nexec node %q "$@"\n' "$root/dist/unsaid.js" >"$dir/bin/unsaid"
chmod +x "$dir/bin/unsaid"
export PATH="$dir/bin:$PATH" SLURM_CONF="$dir/slurm.conf"

cat >"$SLURM_CONF" <<EOF
ClusterName=check
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
# A requeued job waits for its old credential to expire, by default for two minutes.
AuthInfo=socket=$dir/munge.socket,cred_expire=10
KillWait=5
StateSaveLocation=$dir/state
SlurmdSpoolDir=$dir/spool
SlurmctldPidFile=$dir/slurmctld.pid
SlurmdPidFile=$dir/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SchedulerParameters=sched_interval=2,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=4 RealMemory=4096
PartitionName=all Nodes=node Default=YES State=UP
EOF

mungekey --create --keyfile "$dir/munge.key"
munged --key-file "$dir/munge.key" --socket "$dir/munge.socket" --pid-file "$dir/munge.pid" \
  --seed-file "$dir/munge.seed" --log-file "$dir/munge.log"
slurmctld -D >"$dir/slurmctld.log" 2>&1 &
slurmd -D -N node >"$dir/slurmd.log" 2>&1 &

sinfo --version
"$root/node_modules/.bin/tsx" "$root/scripts/check-slurm.ts"

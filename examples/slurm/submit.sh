#!/usr/bin/env bash
# Spreads `unsaid run` over a Slurm job array, and prints the ids of the array and of the job that writes the folder.
# Start it in the study's folder, on a disk that all nodes share. Submitting again resumes.
set -euo pipefail

if [[ ! ${1-} =~ ^[1-9][0-9]*$ ]]; then
  echo "Usage: $0 SHARDS [options of unsaid run]" >&2
  exit 2
fi
shards=$1
shift
here=$(dirname "$0")

array=$(sbatch --parsable --array="1-$shards" "$here/shard.sbatch" "$shards" "$@")
array=${array%%;*}
echo "$array"
# Not afterany: the last job would then ask, and pay for, all that a cancelled array left.
sbatch --parsable --dependency="afterok:$array" --kill-on-invalid-dep=yes "$here/collect.sbatch" "$@"

#!/usr/bin/env bash
#SBATCH --job-name=unsaid-shard
#SBATCH --output=unsaid-%A_%a.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=12:00:00

# Fills the journal with one shard's replies. A requeued task replays what it had and asks the rest.
exec unsaid run "${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$1"

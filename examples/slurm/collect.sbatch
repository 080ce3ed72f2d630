#!/usr/bin/env bash
#SBATCH --job-name=unsaid-collect
#SBATCH --output=unsaid-%j.log
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=2:00:00

# Writes the run's folder from the journal.
exec unsaid run "$@"

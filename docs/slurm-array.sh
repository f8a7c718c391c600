#!/bin/bash
#SBATCH --job-name=entlab
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=1G
#SBATCH --time=01:00:00
#
# One shard of an entlab run: sbatch --array=1-N slurm-array.sh SETTINGS N FOLDER
# N is given twice so that a few failed shards can be submitted again by themselves.
set -euo pipefail

settings=$1 shards=$2 folder=$3
memory=$((SLURM_CPUS_PER_TASK * ${SLURM_MEM_PER_CPU:-1024} * 9 / 10))MB
entlab run "$settings" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "$SLURM_CPUS_PER_TASK" --memory "$memory" \
  --out "$folder" >/dev/null

#!/bin/bash
# Surveys every node and GPU of a job, then the network between the first two nodes:
#   sbatch --nodes=16 --partition=PARTITION survey.slurm
#SBATCH --job-name=breakeven-survey
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=00:20:00
set -euo pipefail

# Open MPI needs --mpi=pmix; `srun --mpi=list` shows what the cluster offers.
# One rank on a node has all its cores, and takes its cards one after another.
srun --mpi=pmix --kill-on-bad-exit --cpu-bind=none \
  breakeven survey --precision fp32,fp64 --output "survey-$SLURM_JOB_ID.jsonl"

srun --mpi=pmix --kill-on-bad-exit --nodes=2 --ntasks=8 --ntasks-per-node=4 --cpus-per-task=4 \
  breakeven comm --threads 4 --pair 0,-1 --output "comm-$SLURM_JOB_ID.jsonl"

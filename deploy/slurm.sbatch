#!/usr/bin/env bash
#SBATCH --job-name=halocline
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --time=00:10:00
#
# sbatch deploy/slurm.sbatch [FLAGS OF halocline run]
# One rank for each GPU. For CPUs, replace --gpus-per-node with --cpus-per-task.
# Put Open MPI's mpirun on PATH first, for instance with "module load openmpi": the ranks load its library.
set -euo pipefail

# The launcher of a checkout, or a bundle's bin/halocline, at a path that every node has.
halocline=${HALOCLINE:-./halocline}

# A checkout builds here, once, rather than under the ranks.
"$halocline" --version

# Since Slurm 22.05, srun does not inherit this from sbatch.
export SRUN_CPUS_PER_TASK=${SLURM_CPUS_PER_TASK:-1}

# Tests the path between these nodes. Until it has, a job on several hosts stages its halos.
srun --mpi=pmix "$halocline" doctor --json "doctor-$SLURM_JOB_ID.json"
srun --mpi=pmix "$halocline" run --report "run-$SLURM_JOB_ID.json" "$@"

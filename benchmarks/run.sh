#!/usr/bin/env bash
# Times foldwise and its peers in one run, on one thread, and prints the ratios.
#   benchmarks/run.sh [REGEX of task/input [SEED [SIZE_FACTOR]]]
# PRESET=benchmark-portable builds without -march. PEERS=FOLDER uses an existing conda environment.
set -euo pipefail
cd "$(dirname "$0")/.."
source cmake/packages.sh
only=${1:-.}
preset=${PRESET:-benchmark}
peers=${PEERS:-build/peers}
work=build/workloads

install_missing "${library_packages[@]}" libbenchmark-dev
if [ ! -x "$peers/bin/Rscript" ]; then
  command -v micromamba >/dev/null || { echo "Install micromamba, which fetches the peers from conda-forge." >&2; exit 1; }
  micromamba create -y -q -p "$(realpath -m "$peers")" -c conda-forge r-glmnet r-survival r-mass python=3.12 scikit-survival pandas >&2
fi
cmake --preset "$preset" --log-level=WARNING >&2
cmake --build --preset "$preset" >&2

# The peers get the best BLAS kernels that this processor has.
unset OPENBLAS_CORETYPE OPENBLAS_L2_SIZE
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
"$peers/bin/python" benchmarks/peers/make_workloads.py "$work" "${2:-1}" "${3:-1}"
{
  "$peers/bin/Rscript" benchmarks/peers/time_peers.R "$work" "$only"
  "$peers/bin/python" benchmarks/peers/time_peers.py "$work" "$only"
} | tee "$work/peers.tsv" >&2
"build/$preset/foldwise_benchmarks" "$work" --benchmark_filter="$only" --benchmark_repetitions=3 --benchmark_min_time=0.2 \
  --benchmark_display_aggregates_only --benchmark_out="$work/ours.json" >&2
"$peers/bin/python" benchmarks/report.py "$work/ours.json" "$work/peers.tsv"

#!/usr/bin/env bash
# Two local ranks: mpi_test.sh MPIRUN TWO_RANKS CLUSTER_EXAMPLE, from the source folder.
set -euo pipefail
launch=(timeout 120 "$1" --oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo)
[ "$(id -u)" -ne 0 ] || launch+=(--allow-run-as-root)
cohort=examples/data/sepsis_sim_train.csv

"${launch[@]}" -n 2 "$2"

one=$("${launch[@]}" -n 1 "$3" $cohort 19 1)
grep -q 'On 19 permutations' <<<"$one"
[ "$("${launch[@]}" -n 2 "$3" $cohort 19 2)" = "$one" ]

# Rank 1 fails before it ever meets rank 0, which is waiting for it. A status of 124 would be a hang.
status=0
output=$("${launch[@]}" -n 1 "$3" $cohort 19 1 : -n 1 "$3" absent.csv 19 1 2>&1) || status=$?
[ $status -eq 1 ]
grep -q 'cannot open absent.csv' <<<"$output"

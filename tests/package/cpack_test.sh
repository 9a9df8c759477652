#!/usr/bin/env bash
# Packs the build, and runs the main job from the unpacked archive, outside the checkout: cpack_test.sh CPACK BUILD COHORT
set -euo pipefail
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
"$1" --config "$2/CPackConfig.cmake" -B packed
tar -xf packed/foldwise-*.tar.gz --strip-components 1
cp "$3" cohort.csv
bin/foldwise survival cohort.csv --time time --event event --horizon 365 --drop-incomplete --ignore inst --repeats 1 --out results
[ "$(bin/foldwise predict results/model.json cohort.csv | wc -l)" -eq "$(wc -l <cohort.csv)" ]
ls results/report.html include/foldwise/foldwise.hpp share/cmake/foldwise/foldwise-config.cmake share/doc/foldwise/LICENSE

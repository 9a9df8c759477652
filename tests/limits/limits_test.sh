#!/usr/bin/env bash
# Input past each stated limit is refused, under caps on memory and processor time: limits_test.sh FOLDWISE
set -euo pipefail
foldwise=$1
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"

refuses() {
  local message=$1 status=0
  shift
  (ulimit -v 4000000 -t 30 && "$foldwise" "$@") >out 2>err || status=$?
  if [ $status -ne 1 ] || ! grep -qF -- "$message" err; then
    echo "FAILED with status $status: expected the message: $message"
    head -c 1000 err
    exit 1
  fi
}
repeated() { head -c "$1" /dev/zero | tr '\0' "$2"; }
table=(regression t.csv --response y --threads 1)

truncate -s 2000000001 t.csv
refuses 'larger than 2 GB' "${table[@]}"
{ printf 'y,x\n1' && repeated 50000000 , && echo; } >t.csv
refuses 'line 2 has over 1000000 cells' "${table[@]}"
{ echo y && { yes 1 || true; } | head -50000001; } >t.csv
refuses 'past the limit of 50000000 rows' "${table[@]}"
{ repeated 999999 , && echo 1; } >row.csv
for _ in {1..501}; do cat row.csv; done >t.csv
refuses 'past the limit of 500000000 cells' "${table[@]}"
printf 'y,x\n1,2\n2,1e101\n' >t.csv
refuses 'over 1e100' "${table[@]}"
{ printf 'y,x\n1,' && repeated 1000001 a && echo; } >t.csv
refuses 'line 2 has a cell of over 1000000 bytes' "${table[@]}"
awk 'BEGIN { print "y,x"; for (i = 0; i < 5005; ++i) print i % 7 ",a" i % 1001 }' >t.csv
refuses '1000' "${table[@]}" --categorical x
awk 'BEGIN { print "y,x"; for (i = 0; i < 200000; ++i) print i % 7 "," i % 11 }' >t.csv
refuses 'GB, over the limit of 16' "${table[@]}" --repeats 10000

{ printf '{"a":' && repeated 100000000 '['; } >model.json
refuses 'nested over 32 levels' predict model.json t.csv
truncate -s 200000001 model.json
refuses 'over 200 MB' predict model.json t.csv

awk 'BEGIN { print "Well,Sample,Target,Cq"; for (i = 0; i < 20000; ++i) print "A1,s" i ",g" i ",20" }' >wells.csv
sed -i '1s/Well,//; s/^A1,//' wells.csv
refuses '20000 samples and 20000 targets' qpcr wells.csv --out tidy.csv

#!/usr/bin/env bash
# What --out may replace, and what signals and limits leave behind: files_test.sh FOLDWISE, from the repository's root.
set -euo pipefail
foldwise=$(realpath "$1")
root=$PWD
work=$(mktemp -d)
started=
trap '[ -z "$started" ] || kill -KILL $started; rm -r "$work"' EXIT
mkdir "$work/here"
cd "$work/here"

fail() {
  echo "FAILED: $1"
  cat "$work/err"
  exit 1
}
run() { "$foldwise" "$@" >"$work/out" 2>"$work/err"; }
works() { run "$@" || fail "expected success: $*"; }
contents() { find . -type f -exec cksum {} + | sort; }
# refuses TEXT ARGUMENT...: with that text in its message, and no file changed, added or removed.
refuses() {
  local text=$1 status=0 before
  shift
  before=$(contents)
  run "$@" || status=$?
  [ $status -eq 1 ] && grep -qF -- "$text" "$work/err" || fail "expected a refusal with $text, not status $status: $*"
  [ "$(contents)" = "$before" ] || fail "a refused run changed files: $*"
}
start() {
  "$foldwise" "$@" >"$work/started" 2>&1 &
  started=$!
}
stops_on() {
  local status=0
  kill -"$1" $started
  wait $started || status=$?
  started=
  [ $status -eq 130 ] && grep -q 'no file was changed' "$work/started" || fail "status $status on SIG$1"
}

awk 'BEGIN { print "y,x,plate"; for (i = 0; i < 40; ++i) print i * 7 % 11 + i / 4 "," i / 8 ",p" i % 4 }' >cohort.csv
printf 'Sample,Target,Cq\ns1,g,20\ns2,g,21\n' >wells.csv
options=(--response y --keep x --repeats 1 --folds 2)
quick=(regression cohort.csv "${options[@]}" --ignore plate)
# The analysis refuses this option, so any other refusal came before it.
early=(--choose nothing)

mkdir tables
cp cohort.csv tables/test.csv
echo mine >tables/batches.csv
for _ in 1 2; do works "${quick[@]}" --out .; done
cmp -s cohort.csv tables/test.csv && [ "$(<tables/batches.csv)" = mine ] || fail "a user's table was touched"
refuses 'tables/batches.csv is in the way' regression cohort.csv "${options[@]}" --batch plate --out . "${early[@]}"
refuses 'tables/test.csv is one of the input files' "${quick[@]}" --test tables/test.csv --out . "${early[@]}"
echo '<p>A note</p>' >>report.html
refuses 'report.html is in the way' "${quick[@]}" --out . "${early[@]}"
grep -qF -- '(--out)' "$work/err" || fail "expected the flag"
rm report.html
works "${quick[@]}" --out .

cp -r "$root/tests/io/results-0.1.0" earlier
works "${quick[@]}" --out earlier
diff <(ls earlier/tables) <(ls tables | grep -vx -e test.csv -e batches.csv) || fail "a table of 0.1.0 remains"

for _ in 1 2; do works qpcr wells.csv --out tidy.csv; done
works qpcr wells.csv --limit 20.5 --out tidy.csv
refuses 'cohort.csv is in the way' qpcr wells.csv --out cohort.csv
ln -s wells.csv link.csv
refuses 'one of the input files' qpcr wells.csv --out link.csv

(
  ulimit -f 2
  refuses 'ulimit -f' "${quick[@]}" --out .
  awk 'BEGIN { print "Sample,Target,Cq"; for (i = 0; i < 500; ++i) print "s" i ",g,20" }' |
    refuses 'ulimit -f' qpcr /dev/stdin --out tidy.csv
  awk 'BEGIN { print "x"; for (i = 0; i < 2000; ++i) print i % 39 / 8 }' |
    refuses 'standard output' predict model.json /dev/stdin
)

# A second run is refused while the first works, and not after the first was stopped or killed.
before=$(contents)
start "${quick[@]}" --permutations 1000000 --threads 1 --out .
until [ -e .foldwise-lock ]; do kill -0 $started && sleep 0.05; done
refuses 'another run' "${quick[@]}" --out .
stops_on TERM
[ "$(contents)" = "$before" ] || fail "a stopped run changed files"
start "${quick[@]}" --permutations 1000000 --threads 1 --out .
until [ -e .foldwise-lock ]; do kill -0 $started && sleep 0.05; done
{ kill -KILL $started && wait $started; } 2>/dev/null || started=
works "${quick[@]}" --out .

# Opening the pipe's other end returns once the program has opened it, and the program then waits for text.
mkfifo "$work/pipe"
before=$(contents)
while read -ra command; do
  for signal in INT TERM; do
    start "${command[@]/PIPE/$work/pipe}"
    exec 3>"$work/pipe"
    stops_on $signal
    exec 3>&-
  done
done <<'COMMANDS'
survival PIPE --time t --event e --horizon 1 --out .
regression PIPE --response y
regression cohort.csv --response y --ignore plate --test PIPE --out .
predict PIPE cohort.csv
predict model.json PIPE
qpcr PIPE --out tidy.csv
qpcr wells.csv --clinical PIPE --out tidy.csv
plan plates PIPE --id id --response y --plate-size 4
plan audit PIPE --response y --batch plate
COMMANDS
[ "$(contents)" = "$before" ] || fail "a stopped run changed files"

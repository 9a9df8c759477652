#!/usr/bin/env bash
# Kills a write, and makes it fail, at each of its calls to the file system: faults_test.sh WRITE_FILES [thorough]
# The quick form takes the calls that change or sync something, and the thorough one those that only look as well.
set -euo pipefail
shopt -s nullglob dotglob
write=$(realpath "$1")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
cd "$work"
# The leak checker cannot run in a process that is traced.
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0

calls='^(rename|link|symlink|unlink|mkdir|rmdir|write$|fsync|flock)'
if [ "${2:-}" = thorough ]; then calls+='|^(open|close|read|getdents|f?chmod|f?access)|stat'; fi
no_links=(-e 'inject=/^(link|symlink):error=EPERM')

fail() {
  echo "FAILED: $1, in: $trial"
  cat err
  find out -ls
  exit 1
}

# Sets `seen` to the text of every file that a user can read by its name.
look() {
  local name text
  seen=
  for name in a b t/a t/gone t/added t/mine mine; do
    if [ -e "out/$name" ]; then
      read -r text <"out/$name" || text=cut
      seen+="$name=$text "
    fi
  done
}

require_tidy() {
  local path
  for path in out/* out/t/*; do
    [ ! -L "$path" ] || fail "$path is still a link"
    [[ $path != out/.* || $path == out/.foldwise-files || $path == out/.a.foldwise ]] || fail "$path is left over"
  done
}

restore() {
  rm -rf out
  cp -a start out
}

# each_fault CHECK COMMAND...: runs the command on a copy of `start`, once for each fault. CHECK gets the exit status.
# The options in `always` go to every strace.
each_fault() {
  local check=$1 call fault status began=
  local -A count=()
  shift
  restore
  strace -o trace "${always[@]}" "$@"
  while read -r line; do
    call=${line%%(*}
    [[ $call =~ $calls ]] || continue
    count[$call]=$((${count[$call]:-0} + 1))
    [[ $line != *'"out'* ]] || began=yes
    [[ $began && $line != *INJECTED* ]] || continue
    # A disk that goes on failing also stops the undoing.
    for fault in "signal=KILL:when=${count[$call]}" "error=EIO:when=${count[$call]}"{,+}; do
      [[ $fault != *+ || $call =~ ^(rename|unlink|fsync) ]] || continue
      trial="${*:2}, ${always[*]} $call:$fault" status=0
      restore
      { strace -o /dev/null "${always[@]}" -e "inject=$call:$fault" "$@"; } 2>err || status=$?
      [[ $status == [01] || $fault == signal* ]] || fail "exit status $status"
      look
      "$check" $status
      trials=$((trials + 1))
    done
  done <trace
}

# Sets `expected` to the files that the exit status and the message promise. A kill promises only `old` or `new`.
promised() {
  local code=
  read -r code _ <err || true
  case $1:$code in
    0:* | 1:write_unfinished) expected=$new ;;
    1:cannot_write) expected=$old ;;
    1:*) fail "an unexpected refusal" ;;
    *) expected= ;;
  esac
}

require_whole() {
  [[ $seen == "$old" || $seen == "$new" ]] || fail "not one whole run: $seen"
  [[ -z $expected || $seen == "$expected" ]] || fail "the message is untrue: $seen"
}

check_folder() {
  promised "$1"
  if [[ ${#always[@]} -eq 0 || $1 -eq 0 || $(<err) == *unchanged* ]]; then
    require_whole
    expected=$seen
  fi
  [[ $seen != *=old*=new* && $seen != *=new*=old* ]] || fail "two runs are mixed: $seen"
  "$write" open out 2>err || fail "the next run was refused"
  look
  require_whole
  require_tidy
  "$write" folder out last a t/a 2>err || fail "the files are no longer proved"
  look
  [ "$seen" = 'a=last t/a=last t/mine=mine mine=mine ' ] || fail "after the next run: $seen"
}

check_file() {
  promised "$1"
  require_whole
  "$write" file out/a last 2>err || fail "the file is no longer proved"
  require_tidy
}

check_replaced() {
  promised "$1"
  require_whole
  local drafts=(out/*.part)
  [[ $1 -gt 1 || ${#drafts[@]} -eq 0 ]] || fail "a draft is left over"
}

start_with_users_files() {
  rm -rf start
  mkdir -p start/t
  echo mine | tee start/mine >start/t/mine
}

trials=0 always=() mine='t/mine=mine mine=mine '
new_run=("$write" folder out new a t/a t/added) new="a=new t/a=new t/added=new $mine"

start_with_users_files
old=$mine
if [ "${2:-}" = thorough ]; then each_fault check_folder "${new_run[@]}"; fi

"$write" folder start old a b t/a t/gone
old="a=old b=old t/a=old t/gone=old $mine"
each_fault check_folder "${new_run[@]}"
always=("${no_links[@]}")
each_fault check_folder "${new_run[@]}"
always=()

# The tidying up is interrupted in its turn, after a kill on either side of the commit.
if [ "${2:-}" = thorough ]; then
  cp -a start whole
  for when in 4 8; do
    rm -r start && cp -a whole start
    { strace -o /dev/null -e "inject=/^rename:signal=KILL:when=$when" "$write" folder start new a t/a t/added; } 2>err || true
    restore
    look
    old=$seen new=$seen each_fault check_folder "$write" open out
  done
fi

start_with_users_files
"$write" file start/a old
old="a=old $mine" new="a=new $mine"
each_fault check_file "$write" file out/a new
each_fault check_replaced "$write" replace out/a new

# Every file is synced before the first rename, and a folder after the last.
trial='the order of syncs'
restore
rm out/a
strace -y -o trace -e 'trace=/^(rename|fsync)' "${new_run[@]}"
for name in a t/a t/added .foldwise-files; do
  sed '/^rename/q' trace | grep -F "/new/$name>" >/dev/null || fail "$name is not synced"
done
for folder in out out/t; do
  tac trace | sed -n '0,/^rename/p' | grep -F "/$folder>" >/dev/null || fail "$folder is not synced"
done

trial='many runs at once'
for run in {1..12}; do
  for _ in {1..10}; do "$write" folder out "$run" a t/a 2>>"refusals" || true; done &
done
wait
look
[[ $seen =~ ^a=([0-9]+)\ t/a=([0-9]+)\ $mine$ && ${BASH_REMATCH[1]} == "${BASH_REMATCH[2]}" ]] || fail "mixed: $seen"
if grep -v '^output_busy ' refusals; then fail "an unexpected refusal"; fi
require_tidy

trial='a limit on the size of a file'
old=$seen
long=$(printf '%2000s' '')
for command in "folder out" "file out/b" "replace out/a"; do
  status=0
  (ulimit -f 1 && exec "$write" $command "$long" a) 2>err || status=$?
  look
  drafts=(out/*.part)
  [[ $status -eq 1 && $(<err) == cannot_write*ulimit* && $seen == "$old" && ${#drafts[@]} -eq 0 ]] || fail "$command"
  require_tidy
done
echo "$trials faults"

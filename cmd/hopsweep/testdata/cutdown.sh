#!/usr/bin/env bash
# Comes before the commands of a page of the docs, and cuts down those that are long or never end.
set -euo pipefail

rm -f welcome.txt worker.log # an earlier page's would end the waits below too soon
daemons=()
trap '[ ${#daemons[@]} = 0 ] || { kill "${daemons[@]}"; wait; }' EXIT

hopsweep() {
  case $1 in
  run | capacity | tolerance) command hopsweep "$@" --max-time 3s ;;
  coordinator) # on loopback, and with its worker token copied as the page says
    "$(type -P hopsweep)" "$@" --listen 127.0.0.1:0 >welcome.txt &
    daemons+=($!)
    until [ -s welcome.txt ]; do kill -0 $! && sleep 0.1 || return; done
    cp lab/worker.token .
    ;;
  slurm) command hopsweep slurm --dry-run "${@:2}" ;;
  worker)
    "$(type -P hopsweep)" "$@" --nice 0 2>worker.log &
    daemons+=($!)
    until grep -qs msg=connected worker.log; do kill -0 $! && sleep 0.1 || return; done
    ;;
  *) command hopsweep "$@" ;;
  esac
}

# Tests and benchmarks are built, and their pattern must name one.
go() {
  if [ "$1" != test ]; then
    GOBIN=$PWD/bin command go "$@"
    return
  fi
  local pattern=. before=
  for word; do
    case $before in -run | -bench) pattern=$word ;; esac
    before=$word
  done
  command go test -vet=off -list "$pattern" "${@:2}" | grep -E '^(Test|Benchmark)' >/dev/null
}

# A benchmark script passes if it is still going after a while.
python() { timeout 10 python "$@" || [ $? = 124 ]; }

scripts/findings() { bash scripts/findings "$@" --max-time 1s; }

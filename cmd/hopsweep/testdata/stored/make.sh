#!/usr/bin/env bash
# Writes what a user of the hopsweep on the PATH would have stored, into a new directory beside this script.
# Run it for each release that changes a format. What it has written is never changed: later versions must open it.
set -euo pipefail
cd "$(dirname "$0")"
mkdir "${1:?usage: make.sh VERSION}" && cd "$1"
work=$(mktemp -d)
daemons=()
trap 'kill "${daemons[@]}"; wait; mv "$work/lab/hopsweep.db" .; rm -r "$work"' EXIT

hopsweep coordinator --data "$work/lab" --listen 127.0.0.1:0 >"$work/welcome" &
daemons+=($!)
until [ -s "$work/welcome" ]; do kill -0 $! && sleep 0.1 || exit; done
hopsweep worker --data "$work/lab" --host one &
daemons+=($!)

keep() {
  hopsweep submit --data "$work/lab" --name "$1" --wait --out "$1.csv" "${@:2}"
  hopsweep results --data "$work/lab" "$1" --out "$1.json"
  mkdir -p "shards/$1"
  for i in 1 2; do hopsweep run --shard $i/2 --out "shards/$1/$i.json" "${@:2}"; done
}
hopsweep patterns --n 40 --m 6 >"$work/letters.csv"
keep grid --family random,gold --n 63 --load 0.1,0.3 --rule hebb,margin --noise 0.1 --trials 25
keep stopped --family sparse --activity 0.1 --rule covariance --n 100 --m 10,20 --temperature 0.05 --max-steps 10 --trials 50 --min-failures 30
keep letters --patterns "$work/letters.csv" --flips 0,8 --trials 15
keep search --search capacity --n 32,64 --trials 20

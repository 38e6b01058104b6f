"""Times sweeps as one run, as shards, and their merge, and prints a Markdown table of CPU seconds on one thread."""

import sys
import tempfile

from timing import children_cpu_s, new_parser, output, print_row

SWEEPS = [
    (8, "--n 2000 --load 0.1:0.16:0.02 --noise 0,0.1 --trials 400"),
    (1000, "--n 200 --m 10:34 --flips 0:30:10 --trials 1000"),
    (8, "--n 64:163 --m 1:20 --flips 0:49 --probes 1 --trials 16"),
]


def timed(*command: object) -> tuple[float, str]:
    before = children_cpu_s()
    text = output(*command)
    return children_cpu_s() - before, text


def main() -> None:
    binary = new_parser(__doc__, repeat=False).parse_args().hopsweep
    print_row("flags", "points", "shards", "one run", "all shards", "merge")
    print_row("---", *["---:"] * 5)
    for count, flags in SWEEPS:
        run = [binary, "run", "--threads", 1, *flags.split()]
        whole_s, whole = timed(*run, "--format", "csv")
        with tempfile.TemporaryDirectory() as files:
            shards_s = sum(
                timed(*run, "--shard", f"{i}/{count}", "--out", f"{files}/{i}")[0] for i in range(1, count + 1)
            )
            merge_s, merged = timed(binary, "merge", files, "--format", "csv")
        if merged != whole:
            sys.exit(f"the merge of {flags} differs from one run")
        points = len(whole.splitlines()) - 1
        print_row(f"`{flags}`", f"{points:,}", f"{count:,}", *(f"{s:.2f}" for s in (whole_s, shards_s, merge_s)))


if __name__ == "__main__":
    main()

"""Times pairs of jobs that should cost in a known proportion, and prints a Markdown table.

Each job runs on one thread, and counts by its least CPU time in K runs. Needs gcc.
"""

import json
import tempfile
from pathlib import Path

from race import compile_plain
from timing import new_parser, output, print_row, time_run

TWO_STEPS = "--m 573 --noise 0.1 --max-steps 2 --probes 128 --trials 100"
TINY = "--n 100 --m 5"
MANY = "--n 51:150 --m 1:10 --flips 0:9"

# What is compared, the job, and the job that it is divided by.
PAIRS = [
    ("n = 4,099 over 4,096, sync", f"--n 4099 {TWO_STEPS} --update sync", f"--n 4096 {TWO_STEPS} --update sync"),
    ("the same, async", f"--n 4099 {TWO_STEPS}", f"--n 4096 {TWO_STEPS}"),
    ("ten times the trials", f"{TINY} --trials 5e5", f"{TINY} --trials 5e4"),
    ("ten times the probes", "--n 1000 --m 100 --trials 1 --probes 1e6", "--n 1000 --m 100 --trials 1 --probes 1e5"),
    ("ten times the points", f"{MANY} --max-steps 11:20 --trials 1", f"{MANY} --trials 1"),
    ("ten times the pattern file", "--patterns {large} --trials 1", "--patterns {small} --trials 1"),
    (
        "100,000 points over one, 10 trials each",
        f"{MANY} --max-steps 11:20 --trials 10",
        f"{TINY} --flips 5 --trials 1e6",
    ),
    ("the same, one trial each", f"{MANY} --max-steps 11:20 --trials 1", f"{TINY} --flips 5 --trials 1e5"),
]

STEPPING = ["--update shuffled", "--temperature 0.1", "--temperature 0.3", "--temperature 0.1 --update shuffled"]


def run(binary: str, repeat: int, flags: str) -> tuple[float, dict[str, str]]:
    """Returns the least CPU seconds, and the first row."""
    return min((time_run(binary, *flags.split()) for _ in range(repeat)), key=lambda timed: timed[0])


def compare(binary: str, repeat: int, directory: Path) -> None:
    files = {"small": directory / "small.csv", "large": directory / "large.csv"}
    for file, m in zip(files.values(), (1000, 10_000), strict=True):
        file.write_text(output(binary, "patterns", "--n", 4000, "--m", m))
    print_row("CPU time", "ratio")
    print_row("---", "---:")
    for name, job, base in PAIRS:
        ours, theirs = (run(binary, repeat, flags.format(**files))[0] for flags in (job, base))
        print_row(name, f"{ours / theirs:.2f}")

    plain = compile_plain(directory, avx2=False)
    for flags in STEPPING:
        timings = [json.loads(output(plain, "overlap", "async", 4096, 573, 0.1, 128, 4, 20)) for _ in range(repeat)]
        theirs = min(timing["cpu_s"] / timing["steps"] for timing in timings) / 4
        seconds, row = run(
            binary, repeat, f"--n 4096 --m 573 --noise 0.1 --probes 128 --trials 16 --max-steps 20 {flags}"
        )
        print_row(
            f"an async step in C over one with `{flags}`", f"{theirs / (seconds / 16 / float(row['mean_steps'])):.2f}"
        )


def main() -> None:
    args = new_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as directory:
        compare(args.hopsweep, args.repeat, Path(directory))


if __name__ == "__main__":
    main()

"""Times every family, rule, update order and command at four sizes, and prints two Markdown tables.

A network has M = n/20 patterns, up to 1,000, and probes have 10% noise and up to 10 steps. A family with few
lengths takes its nearest. A cell of the first table is the wall milliseconds of a trial under 'run', and then
the time of the same sweep under 'submit --wait' as a multiple of that. Each side has one thread.
"""

import itertools
import math
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from timing import new_parser, output, print_row, wall_s

Sizes = tuple[int | None, int | None, int | None, int | None]

ANY: Sizes = (64, 1000, 16383, 262144)
SEQUENCE: Sizes = (63, 1023, 16383, 262143)
MATRIX: Sizes = (64, 1000, 16383, None)
PROBES = (1, 2000)
LEAST_SECONDS = 0.3

CASES: dict[str, Sizes] = {
    "--update async": ANY,
    "--update sync": ANY,
    "--update shuffled": ANY,
    "--temperature 0.2": ANY,
    "--patterns FILE": ANY,
    "--family gold": SEQUENCE,
    "--family gold --update sync": SEQUENCE,
    "--family gold --rule signed": (31, 511, 8191, 131071),
    "--family mseq": SEQUENCE,
    "--family hadamard": (64, 1024, 16384, 262144),
    "--family gold-phases": SEQUENCE,
    "--family gold-shifts": SEQUENCE,
    "--family kasami": SEQUENCE,
    "--family kasami-large": SEQUENCE,
    "--family gps": (None, 1023, None, None),
    "--code hamming": SEQUENCE,
    "--code bch:4": (63, 1023, 16383, None),
    "--code reed-muller:2": (64, 1024, 16384, 262144),
    "--code random:40": ANY,
    "--rule projection": MATRIX,
    "--rule storkey": MATRIX,
    "--rule margin": MATRIX,
    "--rule robust": MATRIX,
    "--rule covariance --activity 0.1": MATRIX,
    "--rule willshaw --activity 0.1": MATRIX,
}

COMMANDS = {
    "patterns": "patterns --n {n} --m {m}",
    "recall": "recall {file} {file} --max-steps 10 --threads 1",
    "inspect": "inspect --n {n} --m {m} --threads 1",
    "replay": "replay --n {n} --m {m} --noise 0.1 --threads 1",
    "capacity": "capacity --n {n} --noise 0.1 --threads 1",
    "tolerance": "tolerance --n {n} --m {m} --probes 8 --threads 1",
}


def patterns_for(flags: str, n: int) -> int:
    members = {"--family gps": 32, "--family kasami": math.isqrt(n + 1)}
    return min(n // 20, 1000, members.get(flags, n))


@contextmanager
def cluster(binary: str, lab: Path) -> Iterator[None]:
    """Runs a coordinator and one worker, on loopback."""
    with ExitStack() as processes:
        for line, ready in (
            ("coordinator --listen 127.0.0.1:0 --http off", (lab / "worker.token").exists),
            ("worker --threads 1 --nice 0", lambda: "idle" in output(binary, "workers", "--data", lab)),
        ):
            command = [binary, *line.split(), "--data", str(lab), "--log-level", "error"]
            process = processes.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            processes.callback(process.terminate)
            while process.poll() is None and not ready():
                time.sleep(0.1)
        yield


def time_trials(binary: str, lab: Path, name: int, flags: str) -> str:
    trials = 1
    while (local := wall_s(binary, f"run --threads 1 --trials {trials} {flags}")) < LEAST_SECONDS:
        trials = max(2 * trials, round(trials * 1.5 * LEAST_SECONDS / local))
    remote = wall_s(binary, f"submit --wait --data {lab} --name s{name} --trials {trials} {flags}")
    return f"{float(f'{1000 * local / trials:.2g}'):,g} ({remote / local:.1f})"


def survey(binary: str, directory: Path, most_n: int) -> None:
    files = {n: directory / f"{n}.csv" for n in ANY if n and n <= most_n}
    for n, file in files.items():
        file.write_text(output(binary, "patterns", "--n", n, "--m", patterns_for("", n)))

    print_row("flags", *(f"n ≈ {n:,}, {probes:,}" for n in files for probes in PROBES))
    print_row("---", *["---:"] * (len(files) * len(PROBES)))
    lab, names = directory / "lab", itertools.count()
    with cluster(binary, lab):
        for case, sizes in CASES.items():
            cells = []
            for (size, file), probes in itertools.product(zip(sizes, files.values(), strict=False), PROBES):
                model = f"{case.replace('FILE', str(file))} --noise 0.1 --max-steps 10 --probes {probes}"
                flags = f"{model} --n {size} --m {patterns_for(case, size or 0)}"
                cells.append(time_trials(binary, lab, next(names), flags) if size else "")
            print_row(f"`{case}`", *cells)

    print()
    print_row("command, in seconds", *(f"n = {n:,}" for n in files))
    print_row("---", *["---:"] * len(files))
    for command, line in COMMANDS.items():
        sized = {n: line.format(n=n, m=patterns_for("", n), file=file) for n, file in files.items()}
        too_long = {262144} if command in ("capacity", "tolerance") else set()
        print_row(f"`{command}`", *("" if n in too_long else f"{wall_s(binary, sized[n]):.2f}" for n in sized))


def main() -> None:
    parser = new_parser(__doc__, repeat=False)
    parser.add_argument("--most-n", metavar="N", type=int, default=262144, help="leave out larger sizes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        survey(args.hopsweep, Path(directory), args.most_n)


if __name__ == "__main__":
    main()

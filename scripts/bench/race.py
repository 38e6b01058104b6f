"""Times hopsweep beside two yardsticks, NumPy on BLAS and plain C, on one core, and prints a Markdown table.

A WORKLOAD is N,M,NOISE,PROBES,TRIALS,MAX_STEPS or a name; the default is every name. Each side counts by
the median CPU time of K runs. A vector kernel runs 8 times the trials, so that it runs long enough to time,
and its seconds are divided by 8. Needs gcc, and NumPy in the Python that runs this script.
"""

import argparse
import importlib.util
import json
import platform
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from timing import flags_of, new_parser, output, print_row, time_run


class Workload(NamedTuple):
    """One point. The fields are hopsweep's flags, in the order of the yardsticks' arguments."""

    n: int
    m: int
    noise: float
    probes: int
    trials: int
    max_steps: int


class Timing(NamedTuple):
    cpu_s: float
    ber: float


WORKLOADS = {
    "stability": Workload(4096, 565, 0, 565, 20, 1),
    "near-capacity": Workload(4096, 573, 0.1, 128, 8, 100),
    "large": Workload(16384, 2294, 0.1, 64, 1, 20),
    "small": Workload(512, 70, 0.1, 70, 1000, 100),
    "one-probe": Workload(4096, 410, 0.1, 1, 1000, 100),
}
MORE_TRIALS = 8
C_LIMIT = 32768  # plain_recall.c keeps overlaps and weights in 16 bits
HERE = Path(__file__).resolve().parent


def workload(word: str) -> tuple[str, Workload]:
    if word in WORKLOADS:
        return word, WORKLOADS[word]
    try:
        n, m, noise, probes, trials, max_steps = word.split(",")
        work = Workload(int(n), int(m), float(noise), int(probes), int(trials), int(max_steps))
    except ValueError:
        raise argparse.ArgumentTypeError(
            f"{word} is not N,M,NOISE,PROBES,TRIALS,MAX_STEPS or one of {', '.join(WORKLOADS)}"
        ) from None
    if min(work._replace(noise=1)) < 1 or max(work.n, work.m) >= C_LIMIT or not 0 <= work.noise <= 1:
        raise argparse.ArgumentTypeError(f"{word} needs counts from 1, N and M below {C_LIMIT}, and NOISE from 0 to 1")
    return word, work


def compile_plain(directory: Path, avx2: bool) -> Path:
    flags = ["-mcpu=native"]
    if platform.machine() == "x86_64":
        flags = ["-march=haswell" if avx2 else "-march=native", "-mprefer-vector-width=512"]
    output("gcc", "-O3", *flags, HERE / "plain_recall.c", "-o", directory / "plain_recall")
    return directory / "plain_recall"


def blas_environment(avx2: bool) -> dict[str, str]:
    """Holds BLAS to one thread and names its kernel, because OpenBLAS takes a slow one on a CPU newer than itself."""
    env = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")
    cpuinfo = Path("/proc/cpuinfo")
    features = cpuinfo.read_text().split() if cpuinfo.exists() else []
    if avx2:
        env |= {"OPENBLAS_CORETYPE": "Haswell", "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR"}
    elif "avx512bw" in features:
        env["OPENBLAS_CORETYPE"] = "SkylakeX"
    elif "avx2" in features:
        env["OPENBLAS_CORETYPE"] = "Haswell"
    return env


def time_yardstick(*command: object, env: dict[str, str] | None = None) -> Timing:
    result = json.loads(output(*command, env=env))
    return Timing(result["cpu_s"], result["ber"])


def time_hopsweep(binary: str, kernel: str, update: str, work: Workload) -> Timing:
    """Times the whole process, where a yardstick times only its trials."""
    more = 1 if kernel == "go" else MORE_TRIALS
    values = work._asdict() | {"trials": work.trials * more, "update": update, "kernel": kernel}
    seconds, row = time_run(binary, *flags_of(values))
    return Timing(seconds / more, float(row["ber"]))


def yardsticks(plain: Path, avx2: bool, update: str, work: Workload) -> dict[str, Callable[[], Timing]]:
    """Returns the yardsticks that could win: forming W pays only over many probes and steps."""
    methods = ["overlap", "weights"] if work.probes > 1 and work.max_steps > 1 else ["overlap"]
    runs: dict[str, Callable[[], Timing]] = {
        f"C {method}": partial(time_yardstick, plain, method, update, *work) for method in methods
    }
    if update == "sync":
        script = HERE / "blas_recall.py"
        runs["BLAS"] = partial(time_yardstick, sys.executable, script, *work, env=blas_environment(avx2))
    return runs


def median(run: Callable[[], Timing], repeat: int) -> Timing:
    return sorted(run() for _ in range(repeat))[repeat // 2]


def race(binary: str, kernel: str, plain: Path, avx2: bool, repeat: int, workloads: list[tuple[str, Workload]]) -> None:
    print_row("workload", "update", "best yardstick", "its CPU s", "hopsweep CPU s", "speed-up", "BER: its, hopsweep's")
    print_row("---", "---", "---", "---:", "---:", "---:", "---")
    ratios = []
    for name, work in workloads:
        for update in ("sync", "async"):
            timings = {label: median(run, repeat) for label, run in yardsticks(plain, avx2, update, work).items()}
            label, best = min(timings.items(), key=lambda item: item[1])
            ours = median(partial(time_hopsweep, binary, kernel, update, work), repeat)
            ratios.append(best.cpu_s / ours.cpu_s)
            rates = f"{best.ber:.5f}, {ours.ber:.5f}"
            print_row(name, update, label, f"{best.cpu_s:.3f}", f"{ours.cpu_s:.3f}", f"{ratios[-1]:.2f}x", rates)
            if not best.ber / 1.5 <= ours.ber <= best.ber * 1.5:
                sys.exit("the bit error rates disagree: this is not the same job, or it has too few trials to tell")
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}x, worst {min(ratios):.2f}x.")


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("--avx2", action="store_true", help="hold every side to AVX2")
    parser.add_argument("--kernel", metavar="NAME", help="hopsweep's kernel (default avx2 with --avx2, else auto)")
    parser.add_argument("workloads", metavar="WORKLOAD", nargs="*", type=workload, help=", ".join(WORKLOADS))
    args = parser.parse_intermixed_args()
    if importlib.util.find_spec("numpy") is None:
        parser.error(f"{sys.executable} has no NumPy: run this script with a Python that has")
    if shutil.which("gcc") is None:
        parser.error("gcc is not installed")
    kernel = args.kernel or ("avx2" if args.avx2 else "auto")
    with tempfile.TemporaryDirectory() as directory:
        plain = compile_plain(Path(directory), args.avx2)
        race(args.hopsweep, kernel, plain, args.avx2, args.repeat, args.workloads or list(WORKLOADS.items()))


if __name__ == "__main__":
    main()

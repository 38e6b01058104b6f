"""What the benchmark scripts share."""

import argparse
import csv
import os
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping
from pathlib import Path


def program(word: str) -> str:
    found = shutil.which(Path(word).resolve()) or shutil.which(word)
    if found is None:
        raise argparse.ArgumentTypeError(f"{word} is not a program: build it with go build ./cmd/hopsweep")
    return str(found)


def runs(word: str) -> int:
    if int(word) < 1:
        raise argparse.ArgumentTypeError("it must be at least 1")
    return int(word)


def new_parser(description: str | None, repeat: bool = True) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("hopsweep", metavar="HOPSWEEP", type=program, help="the built binary")
    if repeat:
        parser.add_argument("--repeat", metavar="K", type=runs, default=3, help="runs of each side (default 3)")
    return parser


def output(*command: object, env: dict[str, str] | None = None) -> str:
    words = [str(word) for word in command]
    done = subprocess.run(words, env=os.environ | (env or {}), check=False, text=True, capture_output=True)
    if done.returncode:
        sys.exit(f"{' '.join(words)} failed with status {done.returncode}:\n{done.stderr}")
    return done.stdout


def children_cpu_s() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_run(binary: str, *flags: object) -> tuple[float, dict[str, str]]:
    """Returns the CPU seconds of the whole process of 'hopsweep run' on one thread, and its first row."""
    before = children_cpu_s()
    text = output(binary, "run", "--threads", 1, "--format", "csv", *flags)
    return children_cpu_s() - before, next(csv.DictReader(text.splitlines()))


def flags_of(values: Mapping[str, object]) -> list[object]:
    return [word for name, value in values.items() for word in ("--" + name.replace("_", "-"), value)]


def wall_s(binary: str, line: str) -> float:
    start = time.perf_counter()
    output(binary, *line.split())
    return time.perf_counter() - start


def print_row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)

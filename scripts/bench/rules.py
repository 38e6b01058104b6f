"""Times the learned rules beside a NumPy/BLAS version, on one core, and prints a Markdown table.

Both sides do the same job at n = 1,024: random patterns, a zero diagonal, 5% noise and sync recall.
For covariance and willshaw the patterns are sparse, and the noise swaps a tenth of the firing neurons.
A whole trial has 64 probes. Recall alone is the time that more probes add. Each side counts by its
least CPU time in K runs; hopsweep's includes the start of its process.

The NumPy side has hopsweep's algorithms for storkey, margin and robust, and takes what short cuts it
can: its projection needs independent patterns, and it checks the margins of a solution but does not count
the flips that they correct.
"""

import argparse
import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from race import blas_environment
from timing import flags_of, new_parser, output, print_row, time_run

Matrix = NDArray[np.float32]

N = 1024
NOISE = 0.05
TRAIN_NOISE = 0.05
PROBES = 64
MANY_PROBES = 8192
MAX_STEPS = 1000
ACTIVE, SWAPS = 51, 5
SPARSE_THETAS = {"covariance": 0.45, "willshaw": 0.87}


def projection(x: Matrix) -> Matrix:
    return x.T @ (np.linalg.inv(x @ x.T).astype(np.float32, copy=False) @ x)


def storkey(x: Matrix) -> Matrix:
    """Adds 64 patterns at a time. A step is W ← gW + xuᵀ + uxᵀ off the diagonal, with u = (x/2 - Wx)/n."""
    n = x.shape[1]
    growth = 1 + 2 / n
    weights = np.zeros((n, n), np.float32)
    for first in range(0, len(x), 64):
        xs = x[first : first + 64]
        us, overlaps, excess = xs @ weights, xs @ xs.T, np.zeros(n, np.float32)
        for t, pattern in enumerate(xs):
            field = us[t] + (us[:t] @ pattern) @ xs[:t] + overlaps[t, :t] @ us[:t] - excess * pattern
            us[t] = (pattern / (2 * growth**t) - field) / (n * growth)
            excess += 2 * pattern * us[t]
        weights += np.vstack([xs, us]).T @ np.vstack([us, xs])
        weights *= growth ** len(xs)
        np.fill_diagonal(weights, 0)
    return weights


def dots(a: Matrix, b: Matrix) -> Matrix:
    """Returns the inner product of each pair of rows, as a column."""
    products: Matrix = np.vecdot(a, b)[:, None]
    return products


def solve(x: Matrix, penalty: float) -> Matrix:
    """Runs ADMM in the dual for all neurons at once, and drops each when it is done. See core/learn/solver.go."""
    m, n = x.shape
    load = m / n
    sigma = n * (1 + 2 * penalty / n) / ((1 + load) * (1 + load**2))
    top, pull = 1 + penalty / n, sigma / (sigma + penalty)
    gram = x @ x.T
    inverse = np.linalg.inv(gram + sigma * np.eye(m, dtype=np.float32))
    signs = np.ascontiguousarray(x.T)
    own = signs @ inverse
    own /= np.sqrt(1 - dots(own, signs))

    def allowed(t: Matrix) -> Matrix:
        if not penalty:
            return np.maximum(t, np.float32(1))
        z = t * np.float32(1 - pull)
        z += pull * top
        np.maximum(z, t, out=z)
        np.maximum(z, np.float32(0.25), out=z)
        return z

    neurons, states, solutions = np.arange(n), np.full((n, m), 0.5, np.float32), np.empty((n, m), np.float32)
    for _ in range(256):
        for step in range(4):
            z = allowed(states)
            multipliers = z - states
            targets = z + multipliers
            targets *= signs
            a = targets @ inverse
            a += dots(own, targets) * own
            errors = a * signs
            errors *= -sigma
            errors += multipliers  # the aligned fields, less z
            if step == 3:
                fields, residual = errors + z, np.abs(errors).max(axis=1, keepdims=True)
            errors *= 1.8
            states += errors
        length = np.sqrt(dots(a * signs, fields))
        least = fields.min(axis=1, keepdims=True) / length
        multipliers *= signs
        total = dots(multipliers, signs)
        mixture = np.sqrt(dots(multipliers @ gram - total * signs, multipliers))
        if penalty:
            done = np.maximum(residual, np.abs(mixture / sigma / length - 1)) < 0.01
        else:
            done = mixture < total * (least + 0.001 * np.maximum(least, 1))
        solutions[neurons] = a / np.sqrt(dots(fields, fields) / m)
        left = ~(done & (least > 0))[:, 0]
        if not left.any():
            break
        if not left.all():
            neurons, states, signs, own = neurons[left], states[left], signs[left], own[left]
    weights = (solutions @ x).T
    np.fill_diagonal(weights, 0)
    if not ((x * (x @ weights)).min(axis=0) / np.sqrt(dots(weights.T, weights.T))[:, 0]).min() > 0:
        sys.exit("NumPy's weights leave a pattern unstable")
    return weights


def covariance(x: Matrix) -> Matrix:
    f = ACTIVE / N
    centred = (x - np.float32(f)) / np.float32((N * f * (1 - f)) ** 0.5)
    return centred.T @ centred


def willshaw(x: Matrix) -> Matrix:
    scaled = x / np.float32(ACTIVE**0.5)
    weights: Matrix = scaled.T @ scaled
    np.minimum(weights, np.float32(1 / ACTIVE), out=weights)
    return weights


RULES: dict[str, Callable[[Matrix], Matrix]] = {
    "projection": projection,
    "storkey": storkey,
    "covariance": covariance,
    "willshaw": willshaw,
    "margin": lambda x: solve(x, 0),
    "robust": lambda x: solve(x, len(x) * 4 * TRAIN_NOISE * (1 - TRAIN_NOISE) / (1 - 2 * TRAIN_NOISE) ** 2),
}


def failures(weights: Matrix, x: Matrix, probes: int, theta: float, rng: np.random.Generator) -> int:
    """Recalls in batches that fit the cache, and drops each probe at a fixed point or a 2-cycle.

    With a threshold, states are sparse, and are 0 and 1.
    """
    failed = 0
    for first in range(0, probes, 512):
        want = x[np.arange(first, min(first + 512, probes)) % len(x)]
        state = want.copy()
        for row in state:
            if theta:
                firing, silent = np.flatnonzero(row), np.flatnonzero(row == 0)
                row[firing[rng.choice(ACTIVE, SWAPS, replace=False, shuffle=False)]] = 0
                row[silent[rng.choice(N - ACTIVE, SWAPS, replace=False, shuffle=False)]] = 1
            else:
                row[rng.choice(N, round(NOISE * N), replace=False, shuffle=False)] *= -1
        before, left = state, np.arange(len(state))
        for _ in range(MAX_STEPS):
            after = (state @ weights > theta).astype(np.float32)
            if not theta:
                after *= 2
                after -= 1
            fixed, cycled = (after == state).all(axis=1), (after == before).all(axis=1)
            failed += int((cycled & ~fixed).sum() + (after[fixed] != want[left[fixed]]).any(axis=1).sum())
            moving = ~(fixed | cycled)
            before, state, left = state[moving], after[moving], left[moving]
            if not len(left):
                break
        failed += len(left)
    return failed


class Job(NamedTuple):
    rule: str
    load: float
    probes: int
    trials: int


class Timing(NamedTuple):
    cpu_s: float  # of one trial
    per: float


def run_numpy(job: Job) -> Timing:
    rng = np.random.default_rng(1)
    start, failed = time.process_time(), 0
    for _ in range(job.trials):
        m, theta = round(job.load * N), SPARSE_THETAS.get(job.rule, 0)
        if theta:
            x = np.zeros((m, N), np.float32)
            for row in x:
                row[rng.choice(N, ACTIVE, replace=False, shuffle=False)] = 1
        else:
            x = rng.integers(0, 2, (m, N), np.int8).astype(np.float32) * np.float32(2) - np.float32(1)
        weights = RULES[job.rule](x)
        np.fill_diagonal(weights, 0)
        failed += failures(weights, x, job.probes, theta, rng)
    return Timing((time.process_time() - start) / job.trials, failed / (job.trials * job.probes))


def time_numpy(job: Job) -> Timing:
    """Uses a new process, because BLAS reads its environment only once."""
    code = f"import json, rules; print(json.dumps(rules.run_numpy(rules.{job!r})))"
    # These keep glibc from handing each large temporary back to the system.
    env = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}
    env |= blas_environment(avx2=False) | {"PYTHONPATH": str(Path(__file__).resolve().parent)}
    return Timing(*json.loads(output(sys.executable, "-B", "-c", code, env=env)))


def time_hopsweep(binary: str, job: Job) -> Timing:
    values = job._asdict() | {"n": N, "noise": NOISE, "update": "sync"}
    if job.rule in SPARSE_THETAS:
        values |= {"activity": ACTIVE / N, "noise": 2 * SWAPS / N, "theta": SPARSE_THETAS[job.rule]}
    seconds, row = time_run(binary, *flags_of(values))
    return Timing(seconds / job.trials, float(row["per"]))


def race(binary: str, repeat: int, jobs: list[Job]) -> None:
    print_row("rule", "load", "trial, ms: NumPy", "hopsweep", "speed-up", "probe, µs: NumPy", "hopsweep", "speed-up")
    print_row("---", *["---:"] * 7)
    for job in jobs:
        both = job, job._replace(probes=MANY_PROBES, trials=max(1, job.trials // 12))
        runs = [[side for j in both for side in (time_numpy(j), time_hopsweep(binary, j))] for _ in range(repeat)]
        theirs, ours, their_many, our_many = (min(timings) for timings in zip(*runs, strict=True))
        if abs(their_many.per - our_many.per) > 0.05:
            sys.exit(f"{job.rule}: the pattern error rates {their_many.per} and {our_many.per} disagree")
        trial = 1e3 * theirs.cpu_s, 1e3 * ours.cpu_s
        per_probe = 1e6 / (MANY_PROBES - PROBES)
        probe = per_probe * (their_many.cpu_s - theirs.cpu_s), per_probe * (our_many.cpu_s - ours.cpu_s)
        cells = [cell for a, b in (trial, probe) for cell in (f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}x")]
        print_row(job.rule, str(job.load), *cells)


def job(word: str) -> Job:
    rule, load, trials = word.split(",")
    if rule not in RULES or not 0.01 <= float(load) < (1 if rule == "projection" else 1.7) or int(trials) < 1:
        raise argparse.ArgumentTypeError(f"{word} needs one of {', '.join(RULES)}, a load that it stores, and trials")
    return Job(rule, float(load), PROBES, int(trials))


JOBS = "projection,0.14,80 projection,0.4,40 storkey,0.14,60 storkey,0.25,40 margin,0.14,48 margin,0.5,12"
JOBS += " robust,0.14,48 robust,0.5,12 covariance,0.25,80 willshaw,0.15,80"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("jobs", metavar="RULE,LOAD,TRIALS", nargs="*", type=job, help=f"default: {JOBS}")
    args = parser.parse_intermixed_args()
    race(args.hopsweep, args.repeat, args.jobs or [job(word) for word in JOBS.split()])


if __name__ == "__main__":
    main()

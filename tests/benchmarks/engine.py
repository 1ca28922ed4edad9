"""The engine's speed and memory. Run alone, from the project's root:

python -m tests.benchmarks.engine [sweep greedy worst live scaling policies memory pauses]
"""

import subprocess
import sys
import time

import numpy as np

import bandits as b
from bandits.engine import lockstep
from bandits.engine.lanes import Lanes
from bandits.engine.luck import Luck
from bandits.experiments.regret import RegretSpec, measure
from bandits.problem import Problem

EASY, HARD = b.PRESETS["easy"], b.PRESETS["hard"]
T, RUNS = 100_000, 200
SWEEP = [(b.ucb1(c), m) for c in (0.05, 0.1, 0.25, 0.5, 1, 2, 4) for m in (EASY, HARD)]


def cpu(work, *args, repeats=3):
    """The least CPU time of a few tries, since other load can only add to it."""
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work(*args)
        times.append(time.process_time() - began)
    return min(times)


def plain_ucb1(means=EASY, c=2.0):
    means, rng, run = np.array(means), np.random.default_rng(0), np.arange(RUNS)
    counts, sums = np.zeros((RUNS, len(means))), np.zeros((RUNS, len(means)))
    for t in range(1, T + 1):
        if t <= len(means):
            arm = np.full(RUNS, t - 1)
        else:
            arm = (sums / counts + np.sqrt(c * np.log(t) / counts)).argmax(axis=1)
        counts[run, arm] += 1
        sums[run, arm] += rng.random(RUNS) < means[arm]


def plain_single_run(horizon):
    """One run, one pull a turn of the loop, as a lecture script would write it."""
    means, rng = np.array(EASY), np.random.default_rng(4)
    counts, sums = np.zeros(5), np.zeros(5)
    for t in range(1, horizon + 1):
        arm = t - 1 if t <= 5 else int(np.argmax(sums / counts + np.sqrt(2 * np.log(t) / counts)))
        counts[arm] += 1
        sums[arm] += float(rng.random() < means[arm])


def own_lockstep(policy, means, horizon):
    lanes = Lanes.start([(policy, Problem(means))], RUNS)
    luck = Luck(4, range(RUNS), policy.draws(len(means)))
    for done in range(0, horizon, 1000):
        lockstep.advance(lanes, done, 1000, luck)


def simulate(policy, means=EASY, horizon=T, runs=RUNS):
    b.simulate(policy, means, horizon, runs, 4)


def batch(cases, horizon=T, runs=RUNS):
    """The longest wait between two yields."""
    longest, last = 0.0, time.perf_counter()
    for _ in measure([RegretSpec(p, Problem(m), horizon, runs, 4) for p, m in cases]):
        longest, last = max(longest, time.perf_counter() - last), time.perf_counter()
    return longest


def show(name, figure, target):
    print(f"{name:<52}{figure:>12}   {target}", flush=True)


def sweep(base):
    show("c-sweep as one batch", f"{14 * base / cpu(batch, SWEEP):.1f}× faster", "15× or more")
    total = sum(cpu(simulate, *case) for case in SWEEP)
    show("c-sweep as 14 calls", f"{14 * base / total:.1f}× faster", "5× or more")


def greedy(base):
    three = b.epsilon_greedy(0.01), b.decaying_epsilon_greedy(1, 0.3), b.optimistic_greedy(1, 10)
    total = sum(cpu(simulate, policy, means) for policy in three for means in (EASY, HARD))
    show("three greedy policies, both problems", f"{6 * base / total:.1f}× faster", "5× or more")


def worst(base):
    for name, *case in (
        ("equal means", b.ucb1(), [0.5] * 5, T),
        ("ε = 0.5", b.epsilon_greedy(0.5), EASY, T),
        ("100 arms, T = 20,000", b.ucb1(), np.linspace(0.1, 0.9, 100), 20_000),
        ("T = 1,000", b.ucb1(), EASY, 1000),
    ):
        ratio = cpu(simulate, *case) / cpu(own_lockstep, *case)
        show(f"{name}, against lockstep", f"{ratio:.2f}× time", "1.5× or less")


def live(base):
    ratio = cpu(plain_single_run, 10**6) / cpu(lambda: b.Run(b.ucb1(), EASY).seek(10**6))
    show("one run to t = 1,000,000", f"{ratio:.1f}× faster", "20× or more")


def scaling(base):
    once = cpu(simulate, b.ucb1())
    for name, sizes in ("horizon", (10 * T, RUNS)), ("runs", (T, 10 * RUNS)):
        ratio = cpu(simulate, b.ucb1(), EASY, *sizes) / once
        show(f"ten times the {name}", f"{ratio:.1f}× time", "11× or less")


def policies(base):
    for name in "kl_ucb", "thompson", "ucb1_tuned", "ucb_v", "moss", "explore_then_commit":
        policy = getattr(b, name)()
        slower = max(cpu(simulate, policy, means, repeats=1) for means in (EASY, HARD))
        show(f"{name}, the slower problem", f"{slower / base:.2f}× time", "5× or less")


def memory(base):
    for name, call in (
        ("the sweep", "batch(SWEEP)"),
        ("10,000 runs", "simulate(b.ucb1(), runs=10_000)"),
        ("a horizon of 10⁷", "simulate(b.ucb1(), horizon=10**7)"),
        ("Thompson, 10,000 runs, T = 3,000", "simulate(b.thompson(), EASY, 3000, 10_000)"),
    ):
        code = f"from tests.benchmarks.engine import *; {call}"
        code += "; print(open('/proc/self/status').read())"
        status = subprocess.check_output([sys.executable, "-c", code], text=True)
        peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
        show(f"peak memory, {name}", f"{peak:.0f} MB", "under 300 MB")


def pauses(base):
    for name, *case in (
        ("the sweep", SWEEP),
        ("100,000 runs", [(b.ucb1(), EASY)], 1000, 100_000),
        ("KL-UCB, 200 arms", [(b.kl_ucb(), np.linspace(0, 1, 200))], 1000),
        ("Thompson", [(b.thompson(), EASY)], 10_000),
    ):
        show(f"longest pause, {name}", f"{1000 * batch(*case):.0f} ms", "about 50 ms")


if __name__ == "__main__":
    parts = sweep, greedy, worst, live, scaling, policies, memory, pauses
    baseline = cpu(plain_ucb1)
    show("baseline: plain UCB1, 200 runs × 100,000 pulls", f"{baseline:.2f} s", "")
    for part in parts:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part(baseline)

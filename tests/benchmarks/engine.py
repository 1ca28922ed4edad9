"""The engine's speed and memory. Run alone, from the project's root:

python -m tests.benchmarks.engine [sweep greedy worst live scaling policies memory pauses]
"""

import subprocess
import sys
import time
from functools import partial

import numpy as np

import bandits as b
from bandits.engine import lockstep
from bandits.engine.lanes import Lanes
from bandits.engine.luck import Luck
from bandits.experiments.regret import RegretSpec, measure
from bandits.problems.problem import Problem

EASY, HARD = b.PRESETS["easy"], b.PRESETS["hard"]
WIDE = np.linspace(0, 1, 200)
T, RUNS = 100_000, 200
SWEEP = [(b.ucb1(c), m) for c in (0.05, 0.1, 0.25, 0.5, 1, 2, 4) for m in (EASY, HARD)]


def cpu(work):
    began = time.process_time()
    work()
    return time.process_time() - began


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


def time_ratio(work, other, repeats=3):
    """`work`'s least CPU time over `other`'s, tried in turn so that both meet the same load."""
    tries = [(cpu(work), cpu(other)) for _ in range(repeats)]
    return min(first for first, _ in tries) / min(second for _, second in tries)


def show(name, figure, target):
    print(f"{name:<52}{figure:>12}   {target}", flush=True)


def speed_up(cases, work):
    return len(cases) / time_ratio(partial(work, cases), plain_ucb1, repeats=5)


def one_by_one(cases):
    for case in cases:
        simulate(*case)


def sweep():
    show("c-sweep as one batch", f"{speed_up(SWEEP, batch):.1f}× faster", "15× or more")
    show("c-sweep as 14 calls", f"{speed_up(SWEEP, one_by_one):.1f}× faster", "5× or more")


def greedy():
    three = b.epsilon_greedy(0.01), b.decaying_epsilon_greedy(1, 0.3), b.optimistic_greedy(1, 10)
    ratio = speed_up([(policy, means) for policy in three for means in (EASY, HARD)], one_by_one)
    show("three greedy policies, both problems", f"{ratio:.1f}× faster", "5× or more")


def worst():
    for name, *case in (
        ("equal means", b.ucb1(), [0.5] * 5, T),
        ("ε = 0.5", b.epsilon_greedy(0.5), EASY, T),
        ("100 arms", b.ucb1(), np.linspace(0.1, 0.9, 100), T),
        ("T = 1,000", b.ucb1(), EASY, 1000),
    ):
        ratio = time_ratio(partial(simulate, *case), partial(own_lockstep, *case))
        show(f"{name}, against lockstep", f"{ratio:.2f}× time", "1.5× or less")


def live():
    ratio = time_ratio(partial(plain_single_run, 10**6), lambda: b.Run(b.ucb1(), EASY).seek(10**6))
    show("one run to t = 1,000,000", f"{ratio:.1f}× faster", "20× or more")


def scaling():
    for name, sizes in ("horizon", (10 * T, RUNS)), ("runs", (T, 10 * RUNS)):
        ratio = time_ratio(partial(simulate, b.ucb1(), EASY, *sizes), partial(simulate, b.ucb1()))
        show(f"ten times the {name}", f"{ratio:.1f}× time", "11× or less")


def policies():
    for name in "kl_ucb", "thompson", "ucb1_tuned", "ucb_v", "moss", "explore_then_commit":
        works = (partial(simulate, getattr(b, name)(), means) for means in (EASY, HARD))
        ratio = max(time_ratio(work, plain_ucb1, repeats=2) for work in works)
        show(f"{name}, the slower problem", f"{ratio:.2f}× time", "5× or less")


def memory():
    for name, call in (
        ("the sweep", "batch(SWEEP)"),
        ("10,000 runs", "simulate(b.ucb1(), runs=10_000)"),
        ("the sweep, 10,000 runs, T = 10,000", "batch(SWEEP, 10_000, 10_000)"),
        ("a horizon of 10⁷", "simulate(b.ucb1(), horizon=10**7)"),
        ("Thompson, 10,000 runs, T = 3,000", "simulate(b.thompson(), EASY, 3000, 10_000)"),
    ):
        code = f"from tests.benchmarks.engine import *; {call}"
        code += "; print(open('/proc/self/status').read())"
        status = subprocess.check_output([sys.executable, "-c", code], text=True)
        peak = int(status.partition("VmHWM:")[2].split()[0]) / 1000
        show(f"peak memory, {name}", f"{peak:.0f} MB", "under 300 MB")


def pauses():
    for name, *case in (
        ("the sweep", SWEEP),
        ("100,000 runs", [(b.ucb1(), EASY)], 1000, 100_000),
        ("the sweep, 100,000 runs", SWEEP, 100, 100_000),
        ("ε-greedy, 100,000 runs", [(b.epsilon_greedy(0.1), EASY)], 100, 100_000),
        ("200 arms, 100,000 runs", [(b.ucb1(), WIDE)], 210, 100_000),
        ("KL-UCB, 200 arms", [(b.kl_ucb(), WIDE)], 1000, 1000),
        ("Thompson, 200 arms", [(b.thompson(), WIDE)], 1000, 1000),
        ("a horizon of 10⁸", [(b.ucb1(), EASY)], 10**8, 10),
    ):
        show(f"longest pause, {name}", f"{1000 * batch(*case):.0f} ms", "about 50 ms")


if __name__ == "__main__":
    parts = sweep, greedy, worst, live, scaling, policies, memory, pauses
    baseline = min(cpu(plain_ucb1) for _ in range(3))
    show("baseline: plain UCB1, 200 runs × 100,000 pulls", f"{baseline:.2f} s", "")
    for part in parts:
        if part.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            part()

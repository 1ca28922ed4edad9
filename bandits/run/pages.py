"""One run's luck and true means, a page of pulls at a time."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bandits import streams
from bandits.arrays import Floats
from bandits.problems import truth
from bandits.problems.laws import Dice, Law
from bandits.problems.problem import Problem

PAGE = 4096
_PAGES_KEPT = 3


@dataclass
class Page:
    law: Law
    luck: NDArray[Any]
    """(PAGE,)"""
    means: Floats
    """(PAGE, arms)"""
    _rewards: dict[int, NDArray[Any]] = field(default_factory=dict)

    def rewards(self, arm: int) -> NDArray[Any]:
        """(PAGE,): what the arm would pay at each pull."""
        if arm not in self._rewards:
            self._rewards[arm] = self.law.pay(self.luck, np.full(PAGE, arm), self.means[:, arm])
        return self._rewards[arm]


class Pages:
    """Makes any page again from a bookmark: where the streams and the means stood at its start."""

    def __init__(self, problem: Problem, seed: int, run: int, draws: int) -> None:
        self._problem, self._seed, self._run, self._draws = problem, seed, run, draws
        self._luck, self._moves = streams.rewards(seed, run), streams.means(seed, run)
        offsets = truth.first_offsets(problem, 1, [self._moves])
        self.first_means: Floats = truth.first_means(problem, offsets)[0]
        self._bookmarks = [self._bookmark(offsets)]
        self._kept: dict[int, Page] = {}
        self._noise_page = -1
        self._noise: Floats = np.empty(0)

    def page(self, number: int) -> Page:
        """A page that has been made before, or the one after the last of those."""
        page = self._kept.pop(number, None) or self._make(number)
        self._kept[number] = page
        if len(self._kept) > _PAGES_KEPT:
            del self._kept[next(iter(self._kept))]
        return page

    def means(self, start: int, stop: int) -> Floats:
        """(stop − start, arms): the true means at pulls start + 1 … stop."""
        if not self._problem.moving:
            return np.broadcast_to(self.first_means, (stop - start, self._problem.arms))
        firsts = range(start - start % PAGE, stop, PAGE)
        return np.concatenate(
            [self.page(t // PAGE).means[max(0, start - t) : stop - t] for t in firsts]
        )

    def noise(self, number: int) -> Floats:
        """(PAGE, draws): the policy's uniforms for a page."""
        if number != self._noise_page:
            self._noise_page, self._noise = number, self._draw_noise(number * PAGE, PAGE)
        return self._noise

    def noise_after(self, done: int) -> Floats:
        """(1, draws): the policy's uniforms for the pull after the first `done`."""
        if done // PAGE == self._noise_page:
            return self._noise[done % PAGE, None]
        return self._draw_noise(done, 1)

    def _draw_noise(self, done: int, steps: int) -> Floats:
        if not self._draws:
            return np.empty((steps, 0))
        generator = streams.noise(self._seed, self._run)
        assert isinstance(generator.bit_generator, np.random.PCG64)
        generator.bit_generator.advance(done * self._draws)  # A uniform takes one word.
        return generator.random((steps, self._draws))

    def _make(self, number: int) -> Page:
        problem, done = self._problem, number * PAGE
        luck_state, moves_state, offsets = self._bookmarks[number]
        self._luck.bit_generator.state, self._moves.bit_generator.state = luck_state, moves_state
        dice = Dice(self._seed, range(self._run, self._run + 1), done, [self._luck])
        luck = problem.law.luck(dice, PAGE)[0]
        if problem.moving:
            moved, offsets = truth.moving_means(problem, offsets, [self._moves], done, PAGE)
            means = moved[:, 0]
        else:
            means = self.means(0, PAGE)
        if number + 1 == len(self._bookmarks):
            self._bookmarks.append(self._bookmark(offsets))
        return Page(problem.law, luck, means)

    def _bookmark(self, offsets: Floats) -> tuple[Any, Any, Floats]:
        return self._luck.bit_generator.state, self._moves.bit_generator.state, offsets

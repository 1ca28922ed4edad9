"""Draws that are pure functions of given uniforms, so that any pull can be replayed alone."""

import numpy as np

from bandits.arrays import Floats
from bandits.streams import scramble


def sample_normal(first: Floats, second: Floats) -> Floats:
    """A standard normal from each pair of uniforms, by the Box–Muller transform."""
    angle = (2 * np.pi * second).astype(np.float32)  # Single-precision cosines are far faster.
    return np.asarray(np.sqrt(-2 * np.log(1.0 - first)) * np.cos(angle))


def sample_beta(shapes: Floats, uniforms: Floats) -> Floats:
    """(2, n) shapes and (3, n) uniforms -> n draws from those Beta distributions."""
    if shapes.min() >= 1:
        return _from_gammas(shapes, uniforms)
    # Gamma(a) is Gamma(a + 1)·U^(1/a), and the draw's odds are the ratio of its two gammas.
    small = shapes < 1
    draws = _from_gammas(shapes + small, uniforms)
    logs = np.log(1.0 - scramble(uniforms[:2], salt=1)) / np.maximum(shapes, 1e-300)
    shrink = np.where(small, logs, 0.0)
    with np.errstate(divide="ignore", over="ignore"):
        log_odds = np.log(draws / (1 - draws)) + shrink[0] - shrink[1]
        return np.where(small.any(axis=0), 1 / (1 + np.exp(-log_odds)), draws)


def _from_gammas(shapes: Floats, uniforms: Floats) -> Floats:
    """`sample_beta` for shapes of 1 or more.

    A draw is X / (X + Y) for two gamma variates, made as by Marsaglia and Tsang (2000). The two
    are accepted or rejected together, and a rejected pair tries again with scrambled uniforms.
    """
    log_u = np.log(1.0 - uniforms[:2])
    # Box–Muller gives two independent normals. Single-precision sines are many times faster.
    angle = (2 * np.pi * uniforms[2]).astype(np.float32)
    normal = np.array([np.cos(angle), np.sin(angle)], float)
    normal *= np.sqrt(log_u[0] * (-2 / 9))
    d = shapes - 1 / 3
    root = np.maximum(1.0 + normal / np.sqrt(d), 1e-100)  # The floor is as good as rejected.
    cube = root * root * root
    gamma = d * cube
    log_accept = d - gamma + d * np.log(cube)  # Without ½·normal², which adds up to −ln u.
    sample = gamma[0] / (gamma[0] + gamma[1])
    (again,) = (log_u[0] + log_u[1] > log_accept[0] + log_accept[1]).nonzero()
    if again.size:
        sample[again] = _from_gammas(shapes.take(again, 1), scramble(uniforms.take(again, 1)))
    return np.asarray(sample)

"""Which of Thompson's Beta draws cannot win, told from their uniforms alone.

`sampling.sample_beta` makes two normals, whose *radius* r = sqrt(n₀² + n₁²) depends only on the
first uniform. With d = shape − ⅓, it proposes a draw whose odds have the cube root

    cbrt(d₀ / d₁) · (1 + e₀·n₀) / (1 + e₁·n₁),  where e = 1 / (3√d).

The second uniform accepts that, or the sampler tries again with scrambled uniforms. So a draw of
a small radius stays near its *centre*, cbrt(d₀ / d₁).
"""

import numpy as np

from bandits.arrays import Bools, Floats, Ints
from bandits.streams import scramble

_RADIUS_ROUNDING, _ACCEPTANCE_ROUNDING = 1e-3, 1e-4
_LARGEST_SHAPE = 1e9
"""Beyond this, the sampler's own rounding could exceed those allowances."""


def spread(shapes: Floats) -> Floats:
    """e. A shape below 1 counts as 1, which is the least that the sieve ever rules on."""
    return np.asarray(1 / (3 * np.sqrt(_d(shapes))))


def proposal(first: Floats, second: Floats, e: Floats) -> tuple[Floats, Bools]:
    """At least the radius of the proposal with these uniforms, and whether it may be rejected.

    By the series for ln(1 + x), it is accepted if u·(1 − e·r) > e²·r⁴ / 12, where u is the second
    uniform and e that of the smaller shape. That stays true as the shapes grow.
    """
    # Single precision is several times as fast. The logarithm's argument is rounded down.
    first, second = (u.astype(np.float32, order="C") for u in (first, second))
    radius = np.sqrt(-2 * np.log(np.maximum(0.9999998 - first, 1e-30))) + _RADIUS_ROUNDING
    stray = e * radius
    needed = np.square(stray * radius) * (1 / 12) + _ACCEPTANCE_ROUNDING
    return radius, second * (1 - stray) <= needed


def later_proposals(uniforms: Floats, e: Floats) -> Floats:
    """(2, n) uniforms of proposals that may be rejected -> the largest radius that may follow."""
    uniforms = scramble(uniforms)
    radius, unsure = proposal(uniforms[0], uniforms[1], e)
    (again,) = unsure.nonzero()
    if again.size:
        later = later_proposals(uniforms.take(again, axis=1), e[again])
        radius[again] = np.maximum(radius[again], later)
    return radius


def might_win(radii: Floats, shapes: Floats, grown: Floats, leader: Ints) -> Bools:
    """(arms, lanes, pulls), like `radii`: False where an arm's draw is surely below the leader's.

    The two shapes, (2, arms, lanes), may be anything from `shapes` to `grown` at those pulls.
    Let k be the leader's centre over a rival's, and R its radius. By Cauchy–Schwarz it wins if

        r·sqrt(e₀² + k²·e₁²) + R·k·sqrt(E₀² + E₁²) < k − 1.
    """
    d, most, lead = _d(shapes), _d(grown), (leader, np.arange(len(leader)))
    k = np.cbrt((d[0] / most[1])[lead] * (d[1] / most[0]))
    e_squared = 1 / (9 * d)
    own = np.sqrt(e_squared[0] + k * k * e_squared[1])
    weight = k * np.sqrt(e_squared.sum(axis=0)[lead]) / own
    covered = (shapes.min(axis=0) >= 1) & (grown.max(axis=0) <= _LARGEST_SHAPE)
    distance = np.where(covered & covered[lead], (k - 1) / own, 0.0)
    reach = radii[lead] * weight.astype(np.float32)[..., None]
    reach += radii
    doubt: Bools = reach >= distance.astype(np.float32)[..., None]
    doubt[lead] = False
    return doubt


def _d(shapes: Floats) -> Floats:
    return np.maximum(shapes, 1.0) - 1 / 3

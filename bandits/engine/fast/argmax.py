"""`choosing.highest`, for many lanes that are stored arm by arm."""

import numpy as np

from bandits.arrays import Floats, Ints
from bandits.policies.choosing import highest
from bandits.policies.contract import Time


def best_arms(scores: Floats, t: Time = 0, tie_keys: Ints | None = None) -> Ints:
    """(..., lanes, arms) -> (..., lanes). `t` is one number, or has the shape of the result."""
    if tie_keys is None and scores.size < 2000:
        return np.asarray(scores.argmax(axis=-1))
    # argmax pays for each row. Whole-array passes are faster once there are many rows.
    arms = scores.shape[-1]
    is_top = scores == scores.max(axis=-1, keepdims=True)
    countdown = is_top.view(np.uint8) * np.arange(arms, 0, -1, dtype=np.uint8)
    best = np.asarray(np.subtract(arms, countdown.max(axis=-1), dtype=np.int64))
    if tie_keys is not None and np.count_nonzero(is_top) > best.size:
        tied = np.nonzero(is_top.sum(axis=-1, dtype=np.uint8) > 1)
        best[tied] = highest(scores[tied], np.broadcast_to(t, best.shape)[tied], tie_keys[tied[-1]])
    return best

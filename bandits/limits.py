"""The sizes that the package accepts, and the checks that hold values to them."""

import numbers

MAX_ARMS = 200
MAX_STEPS = 10**7
MAX_HORIZON = 10**8
MAX_RUNS = 10**5
MAX_PULLS = 10**11
MAX_SAMPLE = 10**6
MAX_TRIALS = 10**8
MAX_PARAMETER = 10**12
MIN_POSITIVE = 1e-12
MAX_SEED = 2**32 - 1  # Above this, two (seed, run) pairs could share one stream.


class OutOfRange(ValueError):
    """A value outside its range. The parts are kept so that a caller can word it afresh."""

    def __init__(self, name: str, value: object, low: float, high: float, whole: bool) -> None:
        super().__init__(name, value, low, high, whole)
        self.name, self.value, self.low, self.high, self.whole = name, value, low, high, whole

    def __str__(self) -> str:
        kind = "a whole number" if self.whole else "a number"
        return f"{self.name} must be {kind} from {self.low:,} to {self.high:,}, not {self.value}"


def real(name: str, value: object, low: float, high: float) -> float:
    """Return `value` as a float from `low` to `high`. NaN is in no range."""
    if not isinstance(value, numbers.Real) or value < low or not value <= high:
        raise OutOfRange(name, value, low, high, whole=False)
    return float(value) + 0.0  # -0.0 becomes 0.0


def whole(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int from `low` to `high`. 1e5 counts as whole."""
    if not isinstance(value, numbers.Real) or value < low or not value <= high or value % 1:
        raise OutOfRange(name, value, low, high, whole=True)
    return int(float(value))

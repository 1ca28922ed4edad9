"""How much may be painted, and when."""

import os
import time


class Link:
    """Keeps painting below what a slow link can carry.

    SSH queues output without limit, so a program that paints faster than the link drains shows
    a Pause many seconds late. This tracks the backlog that a 32 kB/s link would have.
    """

    KEY_RATE, FRAME_RATE, KEY_BURST = 24_000, 13_000, 3_500  # Bytes a second; bytes.

    def __init__(self) -> None:
        self.scale = 1.0
        self._clear_for_keys = self._clear_for_frames = 0.0

    def fit(self, cells: int) -> None:
        """A large local window may paint more. Over SSH the link is the limit at any size."""
        self.scale = 1.0 if "SSH_CONNECTION" in os.environ else max(1.0, (cells / 1920) ** 2)

    def sent(self, size: int) -> None:
        now, size = time.perf_counter(), round(size / self.scale)
        self._clear_for_keys = max(now, self._clear_for_keys) + size / self.KEY_RATE
        self._clear_for_frames = max(now, self._clear_for_frames) + size / self.FRAME_RATE
        # Bursts of keys may outrun the frame rate, but must not hold play up afterwards.
        self._clear_for_frames = min(self._clear_for_frames, self._clear_for_keys + 1)

    def free_at(self, urgent: bool) -> float:
        """The time from which the next paint may start. Only the frames of play are not urgent."""
        if urgent:
            return self._clear_for_keys - self.KEY_BURST / self.KEY_RATE
        return self._clear_for_frames

"""How long a table of a million rows and ten arms takes to open, and in how much memory.

Run it as `python -m tests.benchmarks.data`. Each file is opened by a process of its own.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

ROWS, ARMS, BLOCK = 1_000_000, 10, 10_000
OPEN = "import sys, tui.cli; sys.exit(tui.cli.main(['report', 'trace', '--data', sys.argv[1]]))"
FORMS = {
    "0 and 1": (",", "utf-8", lambda x: "01"[x < 0.1]),
    "TRUE and FALSE, GBK": (",", "gbk", lambda x: "TRUE" if x < 0.1 else "FALSE"),
    "0 and 1, UTF-16": ("\t", "utf-16", lambda x: "01"[x < 0.1]),
    "six decimals": (",", "utf-8", lambda x: f"{x:.6f}"),
    "decimal commas": (";", "utf-8", lambda x: f"{x:.4f}".replace(".", ",")),
    "percentages": (",", "utf-8", lambda x: f"{x:.1%}"),
}


def write(path, delimiter, encoding, spelled):
    rewards = np.random.default_rng(0).random((BLOCK, ARMS)).tolist()
    block = "".join(delimiter.join(map(spelled, row)) + "\n" for row in rewards)
    with path.open("w", encoding=encoding) as file:
        file.write(delimiter.join(f"广告{arm}" for arm in range(ARMS)) + "\n")
        for _ in range(ROWS // BLOCK):
            file.write(block)


def cost(path):
    """The CPU seconds and the peak megabytes of opening the file."""
    process = subprocess.Popen([sys.executable, "-c", OPEN, path], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for name, form in FORMS.items():
            write(path, *form)
            seconds, peak = cost(path)
            size = path.stat().st_size / 1e6
            print(f"{name:22}{size:4.0f} MB on disk {seconds:5.1f} s {peak:5.0f} MB at the peak")


if __name__ == "__main__":
    main()

"""The app at 80×24 through a real sshd on loopback. Needs Linux and OpenSSH; run it alone:

python -m tests.benchmarks.link
"""

import contextlib
import os
import shlex
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.benchmarks.engine import show
from tests.pty_terminal import APP, DOWN, RIGHT, ROOT, Terminal

SLOW, FAST = 32_000, 10**8
EMPTY_APP = """
import numpy
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("paused")
Empty().run()
"""


@contextlib.contextmanager
def sshd(folder):
    """A throwaway server that only this user, with a throwaway key, can reach."""
    for key in "host", "user":
        subprocess.run(
            ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True
        )
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    (folder / "config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nPidFile none\nStrictModes no\n"
        f"AuthorizedKeysFile {folder}/user.pub\nPasswordAuthentication no\nUsePAM yes\n"
        "KbdInteractiveAuthentication no\nLogLevel ERROR\n"
    )
    program = shutil.which("sshd", path=f"{os.defpath}:/usr/sbin")
    with subprocess.Popen([program, "-D", "-e", "-f", folder / "config"]) as server:
        try:
            time.sleep(0.5)
            yield port
        finally:
            server.terminate()


@contextlib.contextmanager
def connected(folder, port, rate, *flags):
    throttle = f"{sys.executable} {Path(__file__).with_name('throttle.py')} {port} {rate}"
    remote = f"cd {ROOT}; echo $$ > {folder}/pid; XDG_STATE_HOME={folder} LANG=C.UTF-8 "
    options = f"ProxyCommand={throttle}", "StrictHostKeyChecking=no", "UserKnownHostsFile=/dev/null"
    argv = ["ssh", "-F", "none", "-t", "-i", folder / "user", *(f"-o{o}" for o in options)]
    with Terminal([*argv, "127.0.0.1", remote + "exec " + shlex.join([*APP, *flags])]) as terminal:
        terminal.wait_for("q quit")
        yield terminal


def cpu_seconds(folder):
    stat = Path(f"/proc/{int((folder / 'pid').read_text())}/stat").read_text()
    return sum(map(int, stat.rpartition(")")[2].split()[11:13])) / os.sysconf("SC_CLK_TCK")


def volume(folder, port):
    with connected(folder, port, FAST) as terminal:
        terminal.pump(10)
        before, idle = cpu_seconds(folder), terminal.pump(5)
        show("idle: output", f"{idle} bytes", "0")
        show("idle: CPU", f"{(cpu_seconds(folder) - before) / 5:.1%}", "under 2%")
        for start in 0, 1000:
            terminal.send(f"g{start}\r")
            terminal.pump(1)
            sizes = [terminal.send(RIGHT) or terminal.pump(0.15) for _ in range(60)]
            show(
                f"one step, from t = {start}",
                f"{statistics.mean(sizes):.0f} bytes",
                "1,500 or less",
            )
        rates = []
        terminal.send("--")
        for _ in range(11):
            terminal.send("g0\r")
            terminal.pump(0.7)
            terminal.send(" ")
            rates.append(terminal.pump(4) / 4)
            terminal.send(" +")
        show("play, at the costliest speed", f"{max(rates) / 1000:.1f} kB/s", "16 or less")


def lag(folder, port):
    with connected(folder, port, SLOW) as terminal:
        terminal.send("++++++ ")
        terminal.pump(10)
        terminal.send(" ")
        show(
            "Pause after 10 s of play, 32 kB/s",
            f"{terminal.wait_for('paused'):.2f} s",
            "0.3 or less",
        )
        terminal.send("g0\r")
        terminal.pump(1)
        for _ in range(90):
            terminal.pump(1 / 30)
            terminal.text()
            terminal.send(RIGHT)
        show(
            "the end of 3 s of a held key, 32 kB/s",
            f"{terminal.wait_for('t = 90 '):.2f} s",
            "0.3 or less",
        )


def keys_while_computing(folder, port):
    for tab, key, mark in ("live", RIGHT, "t = "), ("sweep", DOWN, "Regret by"):
        with connected(folder, port, FAST, "--horizon", "1e8", "--tab", tab) as terminal:
            terminal.wait_for(mark)
            waits = []
            for press in range(1, 101):
                terminal.pump(0.15)
                terminal.text()
                terminal.send(key)
                row = (0.05, 0.1, 0.25, 0.5, 1, 2, 4)[press % 7]
                waits.append(terminal.wait_for(f"t = {press} " if tab == "live" else f"> {row:>4}"))
            p95 = statistics.quantiles(waits, n=20)[-1]
            show(f"key to paint while computing, {tab}, p95", f"{1000 * p95:.0f} ms", "50 or less")


def start_and_stop(folder):
    def first_frame(argv):
        with Terminal(argv, env={"XDG_STATE_HOME": str(folder)}) as terminal:
            return terminal.wait_for_bytes("paused")

    pairs = [(first_frame(APP), first_frame([sys.executable, "-c", EMPTY_APP])) for _ in range(11)]
    ours, empty = map(statistics.median, zip(*pairs, strict=True))
    show(f"first frame, {ours:.2f} s against {empty:.2f} s", f"{ours / empty:.2f}×", "1.5× or less")
    with Terminal(
        [*APP, "--tab", "sweep", "--horizon", "1e8"], env={"XDG_STATE_HOME": str(folder)}
    ) as terminal:
        terminal.wait_for_bytes("c-sweep")
        show(
            "first figures after the first frame",
            f"{terminal.wait_for('p99'):.2f} s",
            "0.5 or less",
        )
        terminal.pump(1)
        terminal.send("\x03")
        show(
            "quitting in mid-computation",
            f"{terminal.wait(lambda: terminal.process.poll() is not None):.2f} s",
            "under 1",
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name, sshd(Path(name)) as server_port:
        start_and_stop(Path(name))
        for part in keys_while_computing, lag, volume:
            part(Path(name), server_port)

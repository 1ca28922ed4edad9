"""The command line. It imports late, so `--help` needs no numpy or Textual."""

import argparse
import gc
import importlib.util
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tui import __version__
from tui.language import i18n, plain
from tui.language.i18n import InputError, tr


def main(argv: Sequence[str] | None = None) -> int:
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):  # Under a Latin-1 or GBK locale too.
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        status = _run(list(sys.argv[1:] if argv is None else argv))
        sys.stdout.flush()
    except InputError as error:
        print(f"bandits-tui: {plain.displayed(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # For the flush at exit.
        return 0
    except KeyboardInterrupt:
        return 130
    return status


def _run(argv: list[str]) -> int:
    _choose_language(argv)
    if "--help" in argv or "-h" in argv:
        print("\n".join(map(plain.displayed, _help().splitlines())))
        return 0
    if "--version" in argv:
        print(f"bandits-tui {__version__}")
        return 0
    _check_not_shadowed()
    gc.disable()  # Imports make many objects and no garbage; collecting delays the first frame.
    try:
        from tui import launch

        return launch.launch(*parse(argv))
    finally:
        gc.enable()


def parse(argv: list[str]) -> tuple[str | None, dict[str, Any]]:
    """The report that is asked for, if any, and the flags that were given. Sets the language."""
    from tui.session import arguments

    _choose_language(argv)
    return arguments.parse(argv)


def _choose_language(argv: list[str]) -> None:
    """Before anything is parsed, so that an error in the other flags is worded in it."""
    typed = re.findall(r"--lang[ =](en|zh)", " ".join(argv).lower())
    i18n.use(typed[-1] if typed else i18n.from_locale())
    plain.use_ascii("--ascii" in argv)


def _help() -> str:
    """From the catalogue alone: a table `flags_<group>` has an entry such as `"seed N"` a flag."""
    parser = argparse.ArgumentParser(
        prog="bandits-tui", usage=tr("cli.usage"), description=tr("cli.about"), add_help=False
    )
    for name, title in i18n.table("flag_groups").items():
        group = parser.add_argument_group(title)
        for entry, text in i18n.table(f"flags_{name}").items():
            flag, _, value = entry.partition(" ")
            names = ["-h", "--help"] if flag == "help" else [f"--{flag}"]
            if value:
                group.add_argument(*names, metavar=value, help=text.replace("%", "%%"))
            else:
                group.add_argument(*names, action="store_true", help=text.replace("%", "%%"))
    return parser.format_help()


def _check_not_shadowed() -> None:
    """`python -m` looks in the current folder first, where a course may have its own bandits.py."""
    spec = importlib.util.find_spec("bandits")
    if spec and spec.origin and not (Path(spec.origin).parent / "engine" / "lockstep.py").exists():
        raise InputError("shadowed", file=spec.origin)

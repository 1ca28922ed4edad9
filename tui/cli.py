"""The command line. It parses first and imports later, so `--help` needs no numpy or Textual."""

import argparse
import gc
import importlib.util
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from tui import __version__
from tui.language import i18n, plain
from tui.language.i18n import InputError, tr, unknown
from tui.settings.numbers import half_width, keyword

TABS = ("live", "hoeffding", "policies", "pulls", "sweep")
REPORTS = ("trace", *TABS[1:], "all", "lesson")
THEMES = ("dark", "light")

_CHOICES = {
    "tab": TABS,
    "lang": i18n.LANGUAGES,
    "theme": THEMES,
    "format": ("text", "md", "csv", "json"),
}
# Each flag with the name of its value; a switch has none.
_GROUPS = {
    "shared": {"means": "LIST", "seed": "N", "shuffle": "", "policy": "NAME", "c": "C"},
    "live": {"at": "T", "run": "R", "by-hand": "LIST", "compare-by-hand": "LIST", "predict": ""},
    "study": {"horizon": "T", "runs": "N", "param": "NAME", "values": "LIST"},
    "hoeffding": {"mu": "LIST", "n": "LIST", "u": "LIST", "trials": "N", "delta": "P"},
    "show": {
        "tab": "TAB", "lesson": "FILE", "resume": "", "hide-truth": "", "lang": "LANG",
        "theme": "THEME", "ascii": "", "help": "", "version": "",
    },
    "report": {"format": "FORMAT", "output": "FILE", "force": "", "jobs": "N", "no-answers": ""},
}  # fmt: skip
_FLAGS = {f"--{name}": value for group in _GROUPS.values() for name, value in group.items()}
_NUMERIC = re.compile(r"[\d.,;\[\]%]|-[\d.]")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError("usage", what=message)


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
    report, flags = parse(argv)
    if "help" in flags:
        print("\n".join(map(plain.displayed, _parser().format_help().splitlines())))
        return 0
    if "version" in flags:
        print(f"bandits-tui {__version__}")
        return 0
    _check_not_shadowed()
    gc.disable()  # Imports make many objects and no garbage; collecting delays the first frame.
    try:
        from tui import launch

        return launch.launch(report, flags)
    finally:
        gc.enable()


def parse(argv: list[str]) -> tuple[str | None, dict[str, Any]]:
    """The report that is asked for, if any, and the flags that were given. Sets the language."""
    typed = re.findall(r"--lang[ =](en|zh)", " ".join(argv).lower())
    i18n.use(typed[-1] if typed else i18n.from_locale())
    plain.use_ascii("--ascii" in argv)
    known, words = _parser().parse_known_args(_attach_values(argv))
    flags = vars(known)
    for key in _CHOICES.keys() & flags.keys():
        flags[key] = keyword(key, flags[key], _CHOICES[key])
    if words and "help" not in flags:
        keyword("command", words[0], ["report"])
        if len(words) != 2:
            raise InputError("which_report", valid=", ".join(REPORTS))
        return keyword("report", words[1], REPORTS), flags
    if "help" not in flags and (
        stray := [n for n in _GROUPS["report"] if n.replace("-", "_") in flags]
    ):
        raise InputError("report_only", flag=f"--{stray[0]}")
    return None, flags


def _attach_values(argv: list[str]) -> list[str]:
    """Join each flag to its value, which may start with a minus or be a list typed with spaces."""
    joined, rest = [], argv[::-1]
    while rest:
        word = rest.pop()
        flag, equals, value = word.partition("=")
        if word.startswith("-") and flag not in (*_FLAGS, "-h"):
            raise unknown("flag", flag, _FLAGS)
        if not _FLAGS.get(flag):
            joined.append(word)
            continue
        if not equals and (not rest or rest[-1].startswith("--")):
            raise InputError("needs_value", flag=flag)
        parts = [value if equals else rest.pop()]
        while rest and _NUMERIC.match(half_width(rest[-1])):
            parts.append(rest.pop())
        joined.append(f"{flag}={' '.join(parts)}")
    return joined


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="bandits-tui",
        usage=f"%(prog)s [report {'|'.join(REPORTS)}] [...]",
        description=tr("cli.about"),
        add_help=False,
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    for title, flags in _GROUPS.items():
        group = parser.add_argument_group(tr(f"cli.group_{title}"))
        for name, value in flags.items():
            names = ["-h", "--help"] if name == "help" else [f"--{name}"]
            text = tr(f"cli.{name}").replace("%", "%%")
            if value:
                action = "append" if name == "policy" else "store"
                group.add_argument(*names, action=action, metavar=value, help=text)
            else:
                group.add_argument(*names, action="store_true", help=text)
    return parser


def _check_not_shadowed() -> None:
    """`python -m` looks in the current folder first, where a course may have its own bandits.py."""
    spec = importlib.util.find_spec("bandits")
    if spec and spec.origin and not (Path(spec.origin).parent / "engine" / "lockstep.py").exists():
        raise InputError("shadowed", file=spec.origin)

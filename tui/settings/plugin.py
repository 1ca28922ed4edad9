"""`--policy FILE.py:CLASS`: the only place where the app runs someone else's code."""

import contextlib
import inspect
import re
import runpy
import sys
import traceback
from typing import Any

from bandits import Policy, PolicyError
from bandits.policies.catalogue import BUILT_IN
from bandits.policies.faults import NO_PROMPTS, Prompted
from bandits.policies.plain import adapt, is_plain
from tui.language.errors import describe
from tui.language.i18n import InputError, unknown
from tui.settings.paths import typed_path
from tui.settings.policies import LOADED, text_of

_FILE_AND_CLASS = re.compile(r"(?P<file>.+\.py)(?::(?P<name>\w*)(?P<values>.*))?", re.DOTALL)


def load(flag: str) -> str:
    """Load the class that a flag names, if it names a file. Return the flag without the file."""
    if not (parts := _FILE_AND_CLASS.fullmatch(flag.strip())):
        return flag
    file, name, values = parts["file"], parts["name"] or "", parts["values"] or ""
    origin = f"{file}:{name}"
    if name not in LOADED or LOADED[name][1] != origin:
        if name in LOADED or name in BUILT_IN:
            raise InputError("name_taken", name=name)
        LOADED[name] = _policy_class(file, name), origin
    return name + values


def _policy_class(file: str, name: str) -> type[Policy]:
    names = _run(file)
    classes = [n for n, v in names.items() if inspect.isclass(v) and v.__module__ == "own_policy"]
    if name not in classes:
        raise InputError("in_file", file=file, what=unknown("class", name, classes))
    kind: type = names[name]
    if is_plain(kind):
        return adapt(kind)
    if not issubclass(kind, Policy) or inspect.isabstract(kind):
        raise InputError("not_a_policy", file=file, name=name)
    # Results are kept by policy, and a field of the author's may be a list or an array.
    own: Any = kind
    own.__hash__ = lambda self: hash(type(self))
    own.__eq__ = lambda self, other: type(other) is type(self) and text_of(other) == text_of(self)
    return kind


def _run(file: str) -> dict[str, type]:
    path = typed_path(file)
    try:
        path.read_bytes()
    except OSError as error:
        raise InputError("cannot_read", file=file, why=describe(error)) from error
    # Last, so that it can import its neighbours but hide nothing.
    sys.path.append(str(path.parent.absolute()))
    try:
        # If the file changes the folder, the other flags' paths must not change their meaning.
        with contextlib.redirect_stdout(sys.stderr), contextlib.chdir("."), NO_PROMPTS:
            return runpy.run_path(str(path), run_name="own_policy")
    except (Exception, SystemExit, Prompted) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        line = (frames[-1].lineno if frames else getattr(error, "lineno", None)) or 1
        if isinstance(error, Prompted):
            raise PolicyError("asked", file, line, str(error)) from error
        raise PolicyError("raised", file, line, f"{type(error).__name__}: {error}") from error

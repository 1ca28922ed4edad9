"""Opening a data file."""

import hashlib
import stat
from pathlib import Path

from tui.language.errors import describe
from tui.language.i18n import InputError
from tui.settings.data import shapes
from tui.settings.data.sheet import Sheet

MOST_MEGABYTES = 250


def read(path: Path, shape: str = "", arm: str = "", reward: str = "") -> tuple[shapes.Arms, str]:
    """The file's arms, and a digest by which to tell later whether it has changed."""
    try:
        _check(path)
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        return shapes.read(Sheet(path, shape), shape, arm, reward), digest
    except OSError as error:
        raise InputError("cannot_read", file=path, why=describe(error)) from error
    except ValueError as error:
        raise InputError("in_file", file=path.name, what=describe(error)) from error


def _check(path: Path) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):  # A pipe could not be reopened, and might never end.
        raise InputError("data_not_a_file")
    if status.st_size > MOST_MEGABYTES * 10**6:
        raise InputError("data_too_large", most=MOST_MEGABYTES)

"""Numbers and keywords as people type them. Text with two readings is refused, not guessed."""

import re
from collections.abc import Collection
from decimal import Decimal

from tui.language.i18n import InputError, unknown

_LONGEST_TEXT, _LONGEST_LIST = 20_000, 10_000

# Not NFKC, which would also turn 10⁵ into 105.
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {
    ord(wide): ord(narrow) for wide, narrow in zip("\u3000、。−【】×", " ,.-[]x", strict=True)
}
_NUMBER = re.compile(r"[+-]?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d{1,4})?%?|[+-]?(nan|inf)", re.ASCII)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_DECIMAL_COMMA = re.compile(r"[+-]?\d+,\d+%?,?")


def half_width(text: str) -> str:
    """Full-width letters, digits and punctuation as their ASCII twins, without outer spaces."""
    if len(text) > _LONGEST_TEXT:
        raise InputError("too_long", most=f"{_LONGEST_TEXT:,}")
    return text.translate(_HALF_WIDTH).strip()


def keyword(kind: str, text: str, valid: Collection[str]) -> str:
    """One of the valid words, in any case or width."""
    if (word := half_width(text).lower()) not in valid:
        raise unknown(kind, text, valid)
    return word


def number(text: str) -> float:
    """One number: 0.2, .2, 20%, 1e5, 100_000 or 100,000."""
    word = half_width(text).lower().replace(" %", "%")
    if _THOUSANDS.fullmatch(word):
        word = word.replace(",", "")
    if not _NUMBER.fullmatch(word):
        key = "ambiguous" if _DECIMAL_COMMA.fullmatch(word) else "not_a_number"
        raise InputError(key if word else "empty", text=text[:40])
    return float(Decimal(word[:-1]) / 100) if word.endswith("%") else float(word)


def count(text: str) -> float:
    """One number that ought to be whole, so that 100.000 may have been meant as 100,000."""
    if _DOTTED_THOUSANDS.fullmatch(half_width(text)):
        raise InputError("ambiguous", text=text[:40])
    return number(text)


def items(text: str) -> list[str]:
    """The entries of a list, parted by commas, semicolons or spaces. `0.6x9` is nine entries."""
    body = re.sub(r"^[\[({]|[\])}]$", "", half_width(text)).replace(" %", "%").strip()
    body = re.sub(r" ?[x*] ?(?=\d)", "x", body)
    if _THOUSANDS.fullmatch(body) and ",0" in body:
        return [body]
    chunks = re.split(r"[\s;]+", body)
    mixed = len(chunks) > 1 and any(map(_DECIMAL_COMMA.fullmatch, chunks))
    if mixed or re.search(r",0\d", body):
        raise InputError("ambiguous", text=text[:40])
    entries: list[str] = []
    for word in re.split(r"\s*[,;]\s*|\s+", re.sub(r"[,;]$", "", body).strip()):
        repeated = re.fullmatch(r"(.+)x([1-9]\d{0,3})", word)
        entries += [repeated[1]] * int(repeated[2]) if repeated else [word]
        if len(entries) > _LONGEST_LIST:
            raise InputError("too_many", most=f"{_LONGEST_LIST:,}")
    return entries


def numbers(text: str) -> list[float]:
    return [number(item) for item in items(text)]


def written(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(value).removesuffix(".0")

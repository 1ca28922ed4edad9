"""Numbers and lists, as people type and paste them."""

import pytest

from tui.settings import numbers
from tui.settings.paths import typed_path


@pytest.mark.parametrize(
    "text",
    [
        *("0.1\n0.5\n0.25\n", "0.1,\r\n0.5,\r\n0.25", "[0.1  0.5\n 0.25]", "\ufeff0.1, 0.5, 0.25"),
        *("array([0.1 , 0.5 ,\n       0.25], dtype=float32)", "np.array([[.1, .5, .25]])"),
        "[np.float64(0.1), np.float64(0.5), np.float64(0.25)]",
        *("c(0.1, 0.5, 0.25)", "[1] 0.10 0.50 0.25", " [1] 0.10 0.50\n [3] 0.25"),
        *("0 0.1\n1 0.5\n2 0.25", "0    0.10\n1    0.50\n2    0.25\nName: p, dtype: float64"),
        *("     p\n1 0.10\n2 0.50\n3 0.25", "0,0.1\n1,0.5\n2,0.25", "1/10, 1 / 2, 250/1000"),
    ],
)
def test_lists_as_other_programs_print_them(text):
    assert numbers.numbers(text) == [0.1, 0.5, 0.25]
    assert numbers.numbers(numbers.one_line(text)) == [0.1, 0.5, 0.25]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *((text, "ambiguous") for text in ("2,500", "12,500", "1,234,567", "0,1\n0,2")),
        ("3 0.17\n1 0.13", "two columns"),
        ("1/0", "'1/0' is not a number"),
        ("1/2/3", "'1/2/3' is not a number"),
    ],
)
def test_lists_with_two_readings_or_none(text, cause):
    with pytest.raises(ValueError, match=cause):
        numbers.numbers(text)


@pytest.mark.parametrize("values", [[10, 100, 1000], [2, 500], [100, 200, 400], [0.5, 0.25], [7]])
def test_a_list_that_is_written_reads_back(values):
    assert numbers.numbers(numbers.packed(map(str, values))) == values


def test_a_tilde_that_is_nobodys_home_is_a_plain_name(monkeypatch):
    monkeypatch.setenv("HOME", "/home/me")
    assert str(typed_path("~/a.md")) == "/home/me/a.md"
    assert str(typed_path("~no-such-user/a.md")) == "~no-such-user/a.md"

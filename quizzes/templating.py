"""Jinja for everything that learners read. Templates format and never compute."""

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from numbers import Integral, Real
from typing import Any, cast

from jinja2 import Environment, StrictUndefined, Template, Undefined
from markupsafe import Markup

from quizzes.floor import current_floor

LANGUAGES = ("en", "zh")

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_{}\[\]<>()#+\-!|~$&=]|(?<=^\d)\.|(?<=^\d\d)\.")
# Streamlit finds links, emoji and arrows after escapes are undone, so a word joiner breaks them up.
_MARKDOWN_MAGIC = re.compile(r"(?<=[:@])(?=\S)|(?<=www)(?=\.)|(?<=[-<>])(?=\\?[-=>])", re.IGNORECASE)


def escape_markdown(text: str) -> str:
    """Text that Markdown shows as it is, on one line."""
    return _MARKDOWN_MAGIC.sub("\u2060", _MARKDOWN_SIGNS.sub(r"\\\g<0>", re.sub(r"\s+", " ", text)))


def num(value: float, figures: int | None = None) -> Markup:
    """A number to `figures` significant figures. By default a short one is exact, and a long one has 4."""
    if isinstance(value, Integral):
        return Markup(str(value).replace("-", "−"))
    if not math.isfinite(value):
        return Markup("—" if math.isnan(value) else "∞" if value > 0 else "−∞")
    if abs(value) <= current_floor():
        return Markup("0")
    exact = figures is None and float(f"{value:.6g}") == float(f"{value:.12g}")
    digits = 6 if exact else figures or 4
    exponent = int(f"{value:.{digits - 1}e}".partition("e")[2])
    if -7 < exponent < 15:
        text = f"{value:.{max(digits - 1 - exponent, 0)}f}"
        text = text.rstrip("0").rstrip(".") if exact and "." in text else text
    else:
        mantissa = f"{value:.{digits - 1}e}".partition("e")[0].rstrip("0").rstrip(".")
        # LaTeX and plain text both show these superscripts, while LaTeX would make "e−07" a subtraction.
        text = f"{mantissa}×10{str(exponent).translate(_RAISED)}"
    return Markup(text.replace("-", "−"))


def fixed(value: float, places: int = 3) -> Markup:
    """A number to `places` decimal places."""
    return Markup(f"{value:z.{places}f}".replace("-", "−")) if math.isfinite(value) else num(value)


def amount(value: float) -> Markup:
    """A number in the data's unit, which may be small: 3 decimal places, or 3 figures below 0.01."""
    return fixed(value) if abs(value) >= 0.01 else num(value, 3)


def paren(value: float | Markup) -> Markup:
    """A number inside arithmetic: in brackets when it is negative or has a power of ten."""
    text = value if isinstance(value, Markup) else num(value)
    return Markup(f"({text})") if text.startswith("−") or "×" in text else text


def pct(share: float, places: int = 1) -> Markup:
    """A share as a percentage, for use outside LaTeX."""
    return fixed(100 * share, places) + "%"


class Templates:
    """Templates for one kind of output. Any text put into them goes through `escape`."""

    def __init__(self, escape: Callable[[str], str]) -> None:
        self._escape = escape
        # The delimiters leave LaTeX's braces alone.
        self.environment = Environment(
            "<%", "%>", "<<", ">>", "<#", "#>",
            trim_blocks=True, undefined=StrictUndefined, autoescape=True, finalize=self.show,
        )  # fmt: skip
        self.environment.filters.update(
            num=num, fixed=fixed, amount=amount, paren=paren, pct=pct, join=self.join
        )
        self.environment.filters["point"] = lambda values: Markup(f"({self.join(values, ', ')})")
        self.environment.globals["zip"] = zip
        self._compile: Callable[[str], Template] = lru_cache(4096)(self.environment.from_string)

    def show(self, value: Any) -> Any:
        if isinstance(value, Markup | Undefined):
            return value
        return Markup(self._escape(str(value))) if not isinstance(value, Real) else num(cast(float, value))

    def join(self, values: Iterable[Any], separator: str = ", ") -> Markup:
        return Markup(str(separator).join(str(self.show(value)) for value in values))

    def render(self, source: str, /, **values: Any) -> Markup:
        is_template = "<<" in source or "<%" in source
        return Markup(self._compile(source).render(values) if is_template else source)


MARKDOWN = Templates(escape_markdown)


def _table(header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> Markup:
    titles = list(header)
    lines = [f"| {MARKDOWN.join(row, ' | ')} |" for row in (titles, [Markup(":-:")] * len(titles), *rows)]
    return Markup("\n".join(lines))


def _matrix(rows: Iterable[Iterable[float]]) -> Markup:
    body = r" \\ ".join(MARKDOWN.join(row, " & ") for row in rows)
    return Markup(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")


MARKDOWN.environment.globals["table"] = _table
MARKDOWN.environment.filters["matrix"] = _matrix

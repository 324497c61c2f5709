"""Read a number, or the arithmetic for one, as people type it."""

import ast
import math
import operator
import re
import unicodedata
from typing import NamedTuple

from simpleeval import SimpleEval

from quizzes.rounding import settled

LONGEST_ANSWER = 200

_CAUSES = {
    "empty": "The answer is empty.",
    "comma": "The comma could be a thousands separator or a decimal comma: leave it out or use a point.",
    "base": "Say which base the logarithm has: log2, ln or log10.",
    "zero_division": "This is a division by zero.",
    "incomplete": "The expression is incomplete.",
    "too_large": "The number is too large.",
    "too_long": f"The answer is too long: the limit is {LONGEST_ANSWER} characters.",
    "not_a_number": "This is not a number.",
    "two_numbers": "This could be a mixed number or two numbers: write 3/2 or 1+1/2.",
    "undefined": "This logarithm, root or power is undefined.",
    "brackets": "This can be read two ways: add brackets.",
    "raised_dot": "The raised dot could be a decimal point or a product: write 1.5 or 1*5.",
    "exponent": "Write a power of ten as 1.5e-3 or 1.5*10^-3.",
}

_SUPERSCRIPTS = re.compile("[⁺⁻]?[⁰¹²³⁴⁵⁶⁷⁸⁹]+")
_VULGAR_FRACTION = re.compile("[¼-¾⅐-⅞]")
_SYMBOLS = str.maketrans("。−–—‐×·⋅∙∗÷⁄∕[]{}【】、", ".----*****///()()(),") | {
    ord("π"): " pi ",
    ord("√"): " sqrt ",
}
_UNIT = re.compile(r"\(?(?<![a-z])(bits?|nats?|比特|奈特|位|个|次|轮|条|列|行|维)\)?\.?$")
_TOKEN = re.compile(
    r"\s*(?:(?P<number>(?:\d[\d.,]*|\.\d+)(?:e[-+]?\d+)?)"
    r"|(?P<function>sqrt|exp|abs|ln|log_?\d*|lg)|(?P<constant>pi|e)|(?P<sign>\*\*|[-+*/^()%x]))"
)
# Valid arithmetic that people often mean otherwise. Asking costs no attempt, and guessing might.
_TWO_READINGS = {
    # 0.75 (3/4), 0.75 (75%), and the recurring 0.(3)
    "two_numbers": r"^-?[\d.,]+ *\( *-?[\d.,]+ *(/ *\d+|%) *\)$|\d\.\(",
    # log₂ 3/4, ln 2², 2^1/2 and 100/3%
    "brackets": r"(ln|log_?(2|10) ) *[\d.,]+ *(/ *[\d.(]|\^|\*\*)"
    r"|(\^|\*\*) *-?1 */ *\d|^-?[\d.,]+ */ *[\d.,]+ *%$",
    # 1.5×10-3, as a PDF gives it, and 1.5 e-3
    "exponent": r"^-?[\d.,]+( *[*x] *10-| +e[-+])\d+$",
}
_FUNCTIONS = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "abs": abs,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
}
_OPERATORS = {
    ast.Add: lambda a, b: _add(a, b),
    ast.Sub: lambda a, b: _add(a, -b),
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


class Unreadable(ValueError):
    """The text is no number. `cause` is a key of `_CAUSES`, which the pages translate."""

    def __init__(self, cause: str) -> None:
        super().__init__(_CAUSES[cause])
        self.cause = cause


class Reading(NamedTuple):
    value: float
    has_percent_sign: bool


def read_number(text: str) -> float:
    """The value of `text`, such as `0,75`, `3/8`, `30%` or `log2(3)`. Raises `ValueError`."""
    return read(text).value


def read(text: str) -> Reading:
    if len(text) > LONGEST_ANSWER:
        raise Unreadable("too_long")
    plain = _normalize(text)
    for cause, pattern in _TWO_READINGS.items():
        if re.search(pattern, plain):
            raise Unreadable(cause)
    return Reading(_evaluate(_to_python(_tokenize(plain))), "%" in plain)


def is_two_figures(text: str) -> bool:
    """Whether readable `text` is a plain number written to two figures or fewer: 0.81, but not 0.810."""
    return bool(re.fullmatch(r"[-+]?[0.,]*(\d[.,]?){1,2}(e[-+]?\d+)? *%?", _normalize(text)))


def _normalize(text: str) -> str:
    # Powers and fractions go first, because NFKC would turn 2² into 22 and 1½ into 11⁄2.
    if re.search(rf"\d\s*{_VULGAR_FRACTION.pattern}", text):
        raise Unreadable("two_numbers")
    # A raised dot between two whole numbers is a decimal point to some and a product to others.
    if re.search(r"(^|[=≈])\W*(?<![.,])\d+[·⋅∙]\d+[^\d()*/+-]*$", text):
        raise Unreadable("raised_dot")
    text = _VULGAR_FRACTION.sub(r"(\g<0>)", _SUPERSCRIPTS.sub(r"^(\g<0>)", text))
    text = re.sub("(?<=[₀-₉])(?=[0-9.])", " ", text)
    text = unicodedata.normalize("NFKC", text).translate(_SYMBOLS).lower()
    text = "".join(char for char in text if unicodedata.category(char) != "Cf").strip()
    if not text:
        raise Unreadable("empty")
    # In "H = 1 - 0.52 = 0.48", the answer is the last part.
    text = re.split("(?<![<>!])=|≈", text)[-1].lstrip("~约 ")
    text = re.sub(r"per ?cent$", "%", re.sub(r"^百分之(.+)", r"(\1)%", text))
    number = re.sub(r"(?<=[\d)%])\.$", "", _UNIT.sub("", text).strip())
    if text and not number:
        raise Unreadable("not_a_number")
    return number


def _tokenize(text: str) -> list[tuple[str, str]]:
    tokens, position = [], 0
    while position < len(text):
        match = _TOKEN.match(text, position)
        if match is None:
            raise Unreadable("not_a_number")
        kind = str(match.lastgroup)
        tokens.append((kind, match[kind]))
        position = match.end()
    return tokens


def _decimal(digits: str) -> float:
    mantissa, e, exponent = digits.partition("e")
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", mantissa):
        raise Unreadable("comma")
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d*)?", mantissa):
        mantissa = mantissa.replace(",", "")
    elif re.fullmatch(r"(\d+|[1-9]\d{0,2}(\.\d{3})+),\d+", mantissa):
        mantissa = mantissa.replace(".", "").replace(",", ".")
    try:
        value = float(mantissa + e + exponent)
    except ValueError:
        raise Unreadable("two_numbers" if "," in mantissa else "not_a_number") from None
    if math.isinf(value):
        raise Unreadable("too_large")
    return value


def _to_python(tokens: list[tuple[str, str]]) -> str:
    """Spell out what handwriting leaves implied: the × in 2√2 and the brackets in ln 2."""
    parts: list[str] = []
    last_kind = last = ""
    # For each open bracket, whether the latest operator inside it was a division.
    dividing = [False]
    for kind, token in tokens:
        after_value = last_kind in ("number", "constant") or last in (")", "%")
        if kind == "number" and last_kind == "number":
            raise Unreadable("two_numbers")
        if after_value and (kind != "sign" or token == "("):
            if dividing[-1]:
                raise Unreadable("brackets")
            parts.append("*")
        elif last_kind == "function" and kind not in ("number", "constant") and token != "(":
            raise Unreadable("incomplete")

        if kind in ("number", "constant"):
            value = repr(_decimal(token)) if kind == "number" else token
            parts.append(f"{parts.pop()}({value})" if last_kind == "function" else value)
        elif kind == "function":
            if token.replace("_", "") not in _FUNCTIONS:
                raise Unreadable("base")
            parts.append(token.replace("_", ""))
        elif token == "%":
            parts.append(f"({parts.pop()}/100)" if last_kind == "number" else "/100")
        else:
            parts.append({"^": "**", "x": "*"}.get(token, token))
            if token == "(":
                dividing.append(False)
            elif token == ")":
                dividing = dividing[:-1] or [False]
            elif after_value and token not in ("^", "**"):
                dividing[-1] = token == "/"
        last_kind, last = kind, token
    if last_kind == "function":
        raise Unreadable("incomplete")
    if tokens and not any(kind in ("number", "constant") for kind, _ in tokens):
        raise Unreadable("not_a_number")
    return " ".join(parts)


def _add(a: float, b: float) -> float:
    """So that 0.1 + 0.2 − 0.3 is 0, as on paper."""
    return float(settled(a + b, abs(a)))


def _evaluate(expression: str) -> float:
    try:
        tree = ast.parse(expression, mode="eval").body
    except SyntaxError:
        raise Unreadable("incomplete") from None
    # "()" parses as a tuple, "sqrt()" as a call with nothing in it, and "(*2)" as unpacking.
    if any(
        isinstance(node, ast.Tuple | ast.Starred) or (isinstance(node, ast.Call) and not node.args)
        for node in ast.walk(tree)
    ):
        raise Unreadable("incomplete")
    evaluator = SimpleEval(_OPERATORS, _FUNCTIONS, {"pi": math.pi, "e": math.e})
    try:
        value = float(evaluator.eval(expression, tree))
    except ZeroDivisionError:
        raise Unreadable("zero_division") from None
    except OverflowError:
        raise Unreadable("too_large") from None
    except ValueError:
        raise Unreadable("undefined") from None
    if not math.isfinite(value):
        raise Unreadable("too_large")
    return value

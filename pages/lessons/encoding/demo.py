import re
from dataclasses import dataclass

import numpy as np

from engine import InputError
from engine.arrays import Matrix
from engine.data.dataset import Dataset, Needs
from engine.encoding import (
    binary,
    bits_needed,
    code_distances,
    dense_bytes,
    hashed,
    one_hot,
    ordinal,
    sparse_bytes,
)
from pages.kit.html import button, chip, table
from pages.kit.palette import BLUE, GREEN, RED
from pages.kit.scene import Frame, Html, Scene, Sweep, current_frame
from pages.kit.settings import pick, swept, text, toggle
from pages.kit.words import Words
from quizzes.templating import num

SOURCES = [ordinal, one_hot, bits_needed, binary, hashed, sparse_bytes]
NEEDS = Needs(None, "categories", max_features=1)

MOST_SHOWN, LONGEST_NAME = 8, 10
# Typed categories come with no rows, so memory is given for this many.
ROWS = 1_000_000
BUCKETS, USUAL_BUCKETS = range(2, 11), 4


@dataclass(frozen=True)
class Settings:
    categories: str | None = text(longest=600, builtin=True)
    scheme: str = pick("ordinal", "one_hot", "binary", "hashing")
    from_zero: bool = toggle(when=lambda s: s.scheme == "binary")
    buckets: int | None = swept()


def codes_of(s: Settings, shown: list[str], names: list[str], buckets: int) -> Matrix:
    match s.scheme:
        case "ordinal":
            return ordinal(shown, names)[1][:, None].astype(float)
        case "one_hot":
            # The columns of categories that are not shown hold only zeros here.
            return one_hot(shown, shown).toarray()
        case "binary":
            return binary(shown, names, int(not s.from_zero))
    return hashed(shown, buckets).toarray()


def draw(s: Settings, t: Words, own: Dataset | None) -> Scene:
    typed = t.plain("categories.example") if s.categories is None else s.categories
    values = own.columns[0].tolist() if own else [word.strip() for word in re.split("[,，、;；\n]", typed)]
    names = [name for name in dict.fromkeys(values) if name]
    if len(names) < 2:
        raise InputError("encoding.too_few")
    rows = len(own) if own else ROWS
    hashing = Sweep(
        "buckets", BUCKETS, lambda i: encoded(s, t, names, rows, BUCKETS[i]), BUCKETS.index(USUAL_BUCKETS)
    )
    return hashing if s.scheme == "hashing" else current_frame(hashing, s)


def encoded(s: Settings, t: Words, names: list[str], rows: int, buckets: int) -> Frame:
    shown, m = names[:MOST_SHOWN], len(names)
    labels = [name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 1] + "…" for name in shown]
    codes = codes_of(s, shown, names, buckets)
    distances = code_distances(codes)

    width = codes.shape[1]
    header = {
        "ordinal": [t("id")],
        "binary": [2**power for power in reversed(range(width))],
    }.get(s.scheme, list(range(1, width + 1)))
    matrix = [
        [label, *(chip(int(cell), GREEN, 0.35) if cell else 0 for cell in code)]
        for label, code in zip(labels, codes, strict=True)
    ]

    def cell(i: int, j: int) -> str:
        d = distances[i, j]
        strength = 0.05 + 0.4 * d / distances.max() if d else 0.6
        return "·" if i == j else chip(num(round(d, 2)), BLUE if d else RED, strength)

    apart = [[label, *(cell(i, j) for j in range(len(shown)))] for i, label in enumerate(labels)]
    panels = [
        Html(table(["", *header], matrix), t("codes"), width=0.9),
        Html(table(["", *labels], apart), t("distances"), width=1.35),
    ]

    widths = {
        "ordinal": 1,
        "one_hot": m,
        "binary": bits_needed(m, int(not s.from_zero)),
        "hashing": buckets,
    }
    costs = [
        [
            button(t(f"scheme.{scheme}"), {"scheme": scheme}, scheme == s.scheme),
            columns,
            size(dense_bytes(rows, columns)),
        ]
        for scheme, columns in widths.items()
    ]
    readout = t("memory", rows=f"{rows:,}", m=m, costs=costs, sparse=size(sparse_bytes(rows, rows)))

    first, second = np.triu_indices(len(shown), 1)
    near, far = (end(distances[first, second]) for end in (np.argmin, np.argmax))
    pairs = {
        key: (shown[first[i]], shown[second[i]], distances[first[i], second[i]])
        for key, i in (("near", near), ("far", far))
    }
    caption = t(f"meaning.{s.scheme}", **pairs) + (
        t("first_few", shown=len(shown), m=m) if m > len(shown) else ""
    )
    return Frame(panels, readout, caption)


def size(n_bytes: int) -> str:
    rounded = float(f"{n_bytes:.3g}")
    unit, scale = next((u, 10**p) for u, p in (("GB", 9), ("MB", 6), ("kB", 3), ("B", 0)) if rounded >= 10**p)
    return f"{rounded / scale:g} {unit}"

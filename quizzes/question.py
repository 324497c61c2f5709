"""A question type, and one question of that type with its numbers."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from markupsafe import Markup

from quizzes.floor import FLOOR, floor_at
from quizzes.steps import Solution, Step, look_up
from quizzes.templating import LANGUAGES
from quizzes.texts import SHARED, Item, TypeText, parse_items, type_texts

if TYPE_CHECKING:
    from quizzes.own_numbers import OwnNumbers

Givens = dict[str, Any]


def plain(data: Any) -> Any:
    """`data` as JSON would hand it back, with NumPy's values as Python's."""
    return msgspec.json.decode(msgspec.json.encode(data, enc_hook=lambda value: value.tolist()))


def _least_size(data: Any) -> float:
    """The smallest size of any number in plain data, zeros aside, and at most 1."""
    if isinstance(data, dict | list):
        return min(map(_least_size, data.values() if isinstance(data, dict) else data), default=1.0)
    return min(abs(data), 1.0) if isinstance(data, float) and data else 1.0


@dataclass(frozen=True)
class QuestionType:
    name: str
    # Friendly givens, or None to be asked again. A type without it takes own numbers only.
    draw: Callable[[np.random.Generator], Givens | None] | None
    # Takes the givens as keyword arguments.
    solve: Callable[..., Solution]
    # Takes the givens too, and gives the settings under which the lesson's demo shows them.
    demo: Callable[..., dict[str, Any]] | None = None
    own: "OwnNumbers | None" = None
    # Raise it whenever the same givens would get other steps or keys.
    version: int = 1


@dataclass(frozen=True, eq=False)
class Question:
    lesson: str
    type: QuestionType
    givens: Givens
    # None when the givens are the learner's own.
    seed: int | None = None
    _items: dict[tuple[str, str], dict[str, Item]] = field(default_factory=dict, init=False, repr=False)

    @property
    def id(self) -> str:
        return f"{self.lesson}/{self.type.name}"

    @cached_property
    def worked(self) -> Solution:
        with floor_at(self._floor):
            solution = self.type.solve(**self.givens)
        if not self._floor:
            # In tiny units, a wrong answer is tiny too, and more so when it is a square.
            shrinkage = _least_size(self.givens) ** 2
            for step in solution.steps:
                step.zero_unit *= shrinkage
        return solution

    @property
    def _floor(self) -> float:
        return 0.0 if self.seed is None and self.type.own else FLOOR

    @property
    def steps(self) -> list[Step]:
        return self.worked.steps

    @property
    def is_concept(self) -> bool:
        return self._text("en").is_concept

    @property
    def section(self) -> str:
        """The section of the lesson's notes that teaches this."""
        return self._text("en").header["section"]

    def demo_settings(self) -> dict[str, Any] | None:
        return plain(self.type.demo(**self.givens)) if self.type.demo else None

    def title(self, lang: str) -> str:
        return self._text(lang).title

    def prompt(self, lang: str) -> str:
        return self._render(self._text(lang), "prompt", lang)

    def hint(self, lang: str) -> str:
        return self._render(self._text(lang), "hint", lang)

    def solution(self, lang: str) -> str:
        if not self.is_concept:
            return self._render(self._text(lang), "solution", lang)
        options = [self.items("options", lang)[key] for key in self.steps[0].options]
        return "\n\n".join(f"{'✓' if o.is_right else '✗'} {o.label}\n> {o.explanation}" for o in options)

    def step_label(self, step: Step, lang: str) -> str:
        return "" if self.is_concept else self.items("steps", lang)[step.name].label

    def option_label(self, key: str, lang: str) -> str:
        return self.items("options", lang)[key].label

    def mistake(self, name: str, lang: str) -> Item:
        """A mistake's short name and explanation. In a concept question, it is the option chosen."""
        return self.items("options" if self.is_concept else "mistakes", lang)[name]

    def items(self, block: str, lang: str) -> dict[str, Item]:
        """The entries of one of the type's lists, on top of those that its lesson shares."""
        if (block, lang) not in self._items:
            shared = type_texts(self.lesson, lang).get(SHARED)
            lists = [self._render(text, block, lang) for text in (shared, self._text(lang)) if text]
            self._items[block, lang] = parse_items("\n".join(lists))
        return self._items[block, lang]

    def _render(self, text: TypeText, block: str, lang: str) -> str:
        with floor_at(self._floor):
            return text.render(block, self._values(lang))

    def _text(self, lang: str) -> TypeText:
        if lang not in LANGUAGES:
            raise ValueError(f"The language must be one of {', '.join(LANGUAGES)}, not {lang}.")
        return type_texts(self.lesson, lang)[self.type.name]

    def _values(self, lang: str) -> dict[str, Any]:
        keys = self.worked.keys
        vectors = {name.rpartition("_")[0] for name in keys if name.rpartition("_")[2].isdigit()}
        shared = type_texts(self.lesson, lang).get(SHARED)
        # The learner's own categories are shown as typed, even where they look like our keys.
        words = parse_items(shared.blocks.get("words", "")) if shared and self.seed is not None else {}
        return dict(
            own=self.seed is None,
            word=lambda key: Markup(words[key].label) if key in words else key,
            **self.givens,
            **self.worked.shown,
            **{name: look_up(name, keys) for name in keys.keys() | vectors},
        )

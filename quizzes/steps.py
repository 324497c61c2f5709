"""The steps of a solution. Each has a rule, and wrong rules that carry the name of a mistake.

A rule's parameters name earlier steps. A parameter `w` where there are steps `w_1`, `w_2`, …
receives them as one array. Parameters with defaults are left alone, so `lambda i=i:` works.
"""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np

from quizzes.floor import current_floor, floor_at

Answer = int | float | str
Values = Mapping[str, Answer]
Function = Callable[..., Any]
Key = TypeVar("Key")


def components(name: str, names: Iterable[str]) -> list[str]:
    """The steps that a rule's parameter stands for."""
    return [other for other in names if re.fullmatch(rf"{name}(_\d+)?", other)]


def look_up(name: str, values: Values) -> Any:
    return values[name] if name in values else np.array([values[part] for part in components(name, values)])


@dataclass(frozen=True)
class Rule:
    function: Function
    # Which entry of the function's result this step is, for a vector.
    component: int | None = None

    @cached_property
    def parameters(self) -> list[str]:
        return [p.name for p in inspect.signature(self.function).parameters.values() if p.default is p.empty]

    @cached_property
    def _constant(self) -> Any:
        return self.function()

    def __call__(self, values: Values) -> Any:
        arguments = [look_up(name, values) for name in self.parameters]
        result = self.function(*arguments) if arguments else self._constant
        return result if self.component is None else result[self.component]


@dataclass
class Step:
    name: str
    kind: Literal["number", "percent", "count", "choice"]
    rule: Rule
    mistakes: dict[str, Rule] = field(default_factory=dict)
    options: tuple[str, ...] = ()
    figures: int = 3
    # Steps with the same `either_sign` pass with all their signs flipped together.
    either_sign: str | None = None
    # The key, which `Solution` fills in.
    answer: Answer = math.nan
    floor: float = field(default_factory=current_floor)
    # A key of 0 has no figures, so this stands in for one unit in the last of them.
    zero_unit: float = 1e-9

    @property
    def wants_three_figures(self) -> bool:
        return self.kind in ("number", "percent") and self.figures == 3

    def results(self, values: Values, mistake: str | None = None) -> list[Answer]:
        """What the rule gives on earlier `values`: one answer, or each option of a tied choice."""
        with np.errstate(all="ignore"), floor_at(self.floor):
            result = self.mistakes.get(mistake or "", self.rule)(values)
        if self.kind == "choice":
            return [str(key) for key in (result if isinstance(result, list) else [result])]
        number = float(result)
        if not math.isfinite(number):
            raise ArithmeticError(f"step {self.name} is {number}")
        if self.kind == "count" and abs(number - round(number)) < 1e-9:
            return [round(number)]
        return [0.0 if abs(number) <= self.floor else number]

    def possible(self, values: Values, mistake: str | None = None) -> list[Answer]:
        """`results`, or nothing where wrong earlier answers leave the rule undefined."""
        try:
            return self.results(values, mistake)
        except (ArithmeticError, LookupError, TypeError, ValueError):
            return []


def _rules(mistakes: Mapping[str, Function], component: int | None = None) -> dict[str, Rule]:
    return {name: Rule(function, component) for name, function in mistakes.items()}


def number(name: str, rule: Function, /, **mistakes: Function) -> Step:
    """A real number, to three significant figures."""
    return Step(name, "number", Rule(rule), _rules(mistakes))


def percent(name: str, rule: Function, /, **mistakes: Function) -> Step:
    """A percentage: the rule gives 30 for 30%, and both `30` and `30%` pass."""
    return Step(name, "percent", Rule(rule), _rules(mistakes))


def count(name: str, rule: Function, /, **mistakes: Function) -> Step:
    """A whole number, which must be exact."""
    return Step(name, "count", Rule(rule), _rules(mistakes))


def choice(name: str, rule: Function, options: Iterable[object], /, **mistakes: Function) -> Step:
    """One of `options`. The rule may give a list of tied options, as `largest` does: all pass."""
    return Step(name, "choice", Rule(rule), _rules(mistakes), tuple(map(str, options)))


def vector(name: str, rule: Function, size: int, /, **mistakes: Function) -> list[Step]:
    """One box per component, named `name_1`, `name_2`, …."""
    return [Step(f"{name}_{i + 1}", "number", Rule(rule, i), _rules(mistakes, i)) for i in range(size)]


def loose(step: Step) -> Step:
    """Two figures are enough for this step, whose arithmetic cancels. The card says so."""
    return replace(step, figures=2)


def either_sign(*steps: Step) -> list[Step]:
    """A direction, and what rests on its sign: these also pass with all their signs flipped."""
    return [replace(step, either_sign=steps[0].name) for step in steps]


def largest(scores: Mapping[Key, float] | Sequence[float] | np.ndarray) -> list[Any]:
    """Every key (or index) whose score is the largest, up to rounding error, first one first."""
    by_key = dict(scores) if isinstance(scores, Mapping) else dict(enumerate(scores))
    best = max(by_key.values())
    return [key for key, score in by_key.items() if math.isclose(score, best, abs_tol=current_floor())]


def smallest(scores: Mapping[Key, float] | Sequence[float] | np.ndarray) -> list[Any]:
    return largest({k: -v for k, v in scores.items()} if isinstance(scores, Mapping) else -np.asarray(scores))


class Solution:
    """Steps with their keys worked out, and whatever else the templates show.

    `tie=True` says that a tie decided something outside a choice step.
    """

    def __init__(self, *steps: Step | Iterable[Step], tie: bool = False, **shown: Any) -> None:
        self.steps = [step for group in steps for step in ([group] if isinstance(group, Step) else group)]
        self.shown = shown
        self.tie = tie
        self.keys: dict[str, Answer] = {}
        # For each step, every earlier step that its rule rests on, directly or not.
        self.rests_on: dict[str, set[str]] = {}
        for step in self.steps:
            direct = [components(name, self.keys) for name in step.rule.parameters]
            if step.name in self.keys or not all(direct):
                raise NameError(f"step {step.name} is repeated, or its rule names no earlier step")
            self.rests_on[step.name] = {n for names in direct for d in names for n in (d, *self.rests_on[d])}
            step.answer, *tied = step.results(self.keys)
            self.keys[step.name] = step.answer
            self.tie |= bool(tied)

    @cached_property
    def carried(self) -> dict[str, dict[str, Answer]]:
        """For each mistake, the answers of someone who makes it throughout, as far as they get."""
        worlds: dict[str, dict[str, Answer]] = {name: {} for step in self.steps for name in step.mistakes}
        for mistake, world in worlds.items():
            for step in self.steps:
                if self.rests_on[step.name] <= world.keys() and (found := step.possible(world, mistake)):
                    world[step.name] = found[0]
        return worlds

"""A lesson's demo, loaded from its folder. Nothing here needs a running page."""

import importlib
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any

from pages.catalog import LESSONS
from pages.kit.html import HTML
from pages.kit.scene import Scene, Sweep
from pages.kit.settings import changed
from pages.kit.words import LABELS, Words, read_texts
from quizzes.floor import floor_at, floor_for

if TYPE_CHECKING:
    from engine.data.dataset import Dataset, Needs


@dataclass(frozen=True)
class Demo:
    lesson: str
    settings_type: type
    draw: Callable[..., Scene]
    # The functions that do the maths, formula first.
    sources: list[Any]
    # The kind of table that it takes, if any, which may depend on the settings.
    takes: "Needs | Callable[[Any], Needs] | None"
    # The settings under which it shows an uploaded picture, if it takes one.
    picture_settings: dict[str, Any] | None
    texts: dict[str, dict[str, str]]
    # The settings of each "Try this" button.
    tries: dict[str, dict[str, Any]]

    def settings(self, **changes: Any) -> Any:
        return changed(self.settings_type(), changes)

    def needs_at(self, settings: Any) -> "Needs | None":
        return self.takes(settings) if callable(self.takes) else self.takes

    @property
    def needs(self) -> "Needs | None":
        return self.needs_at(self.settings_type())

    def scene(
        self, settings: Any, lang: str = "en", table: "Dataset | None" = None, picture: bytes | None = None
    ) -> Scene:
        tables = [table] if self.takes else []
        pictures = {"picture": picture} if self.picture_settings else {}
        in_its_unit = floor_at(floor_for(table.spreads if table else []))
        scene = in_its_unit(self.draw)(settings, Words(self.texts, lang, HTML), *tables, **pictures)
        return replace(scene, frame=in_its_unit(scene.frame)) if isinstance(scene, Sweep) else scene


@cache
def load_demo(lesson: str) -> Demo:
    module = importlib.import_module(f"pages.lessons.{lesson}.demo")
    path = LESSONS / lesson / "demo.toml"
    tries = {name: entry["settings"] for name, entry in tomllib.loads(path.read_text("utf-8"))["try"].items()}
    texts = read_texts(LABELS / "common.toml", path)
    takes = getattr(module, "NEEDS", None), getattr(module, "PICTURE_SETTINGS", None)
    return Demo(lesson, module.Settings, module.draw, module.SOURCES, *takes, texts, tries)

"""Every demo draws, in both languages, at every corner of its controls and on the learner's table."""

import html
import json
import re
import zlib
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest

from engine import InputError
from pages import catalog
from pages.kit.demo import load_demo
from pages.kit.packing import pack
from pages.kit.scene import Plot, Sweep, current_frame, flatten
from pages.kit.settings import changed, controls, from_query, to_query
from quizzes import bank, draw
from tests.lessons.frames import all_frames, as_sent, plain_text
from tools.demo_cases import corners, sample_table

each_lesson = pytest.mark.parametrize("lesson", catalog.lessons())
pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
MARKUP = "<img src=x>"
LARGEST_SWEEP_BYTES = 600_000


def check_frames(frames):
    for frame in frames:
        assert frame.panels and plain_text(frame.readout) and plain_text(frame.caption)
        assert not re.search(
            r"\bnan\b|&amp;(lt|gt|amp|#)|&lt;/?(b|p|span|sub)\b", frame.readout + frame.caption
        )
        for plot in (panel for panel in frame.panels if isinstance(panel, Plot)):
            for axis in (plot.x, plot.y):
                assert axis.title or axis.hidden or axis.ticks is not None, "an axis needs a title"
                assert axis.range is None or np.isfinite(axis.range).all()


def some_frames(demo, settings, lang="en", table=None):
    scene = demo.scene(settings, lang, table)
    frames = [current_frame(scene, settings)]
    if isinstance(scene, Sweep):
        assert controls(demo.settings_type)[scene.setting].kind == "swept"
        assert len(scene.values) <= 200 and np.isfinite(scene.values).all()
        assert scene.labels is None or len(scene.labels) == len(scene.values)
        frames += [scene.frame(0), scene.frame(len(scene.values) - 1)]
    check_frames(frames)
    return frames


def showcase(demo):
    return [demo.settings(**changes) for changes in ({}, *demo.tries.values())]


@each_lesson
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_opening_and_tries(lesson, lang):
    demo = load_demo(lesson)
    for settings in showcase(demo):
        query = {name: value for name, value in to_query(settings).items() if value is not None}
        assert from_query(demo.settings_type, query) == (settings, [])
        try:
            frames = all_frames(demo.scene(settings, lang))
        except InputError:
            assert settings != demo.settings(), "only a Try this may show a failure"
            continue
        check_frames(frames)
        assert len(zlib.compress(pack(frames, {}), 1)) < LARGEST_SWEEP_BYTES
        assert bool(re.search("[\u4e00-\u9fff]", frames[0].caption)) or lang == "en"


@each_lesson
def test_corners(lesson):
    demo = load_demo(lesson)
    for index, changes in enumerate(corners(demo)):
        with suppress(InputError):
            pack(some_frames(demo, demo.settings(**changes), ("en", "zh")[index % 2]), {})


def offered_changes(frame):
    """A few of the changes of settings that each part of a frame lets the learner make."""
    sent = as_sent([frame])
    for part in [*sent["parts"], {"html": sent["frames"][0]["readout"]}]:
        buttons = [json.loads(html.unescape(m)) for m in re.findall('data-set="(.*?)"', part.get("html", ""))]
        for changes in (buttons, part.get("meta", {}).get("clicks", [])):
            yield from changes[:: len(changes) // 3 + 1]
    for plot in (panel for panel in frame.panels if isinstance(panel, Plot)):
        corner = [float(axis.range[0]) if axis.range is not None else 0.0 for axis in (plot.x, plot.y)]
        if plot.click:
            yield {
                plot.click: [*np.reshape([] if plot.adds is None else plot.adds, (-1, 2)).tolist(), corner]
            }
        for mark in flatten(plot.marks):
            if "drag" in mark.get("meta", {}):
                assert plot.x.range is not None and plot.y.range is not None, "dragging needs fixed axes"
                yield {mark["meta"]["drag"]: np.column_stack([mark["x"], mark["y"]]).tolist()}
                yield {mark["meta"]["drag"]: [corner] * len(mark["x"])}


@each_lesson
def test_clicks_and_drags(lesson):
    demo = load_demo(lesson)
    for settings in showcase(demo):
        with suppress(InputError):
            for changes in offered_changes(current_frame(demo.scene(settings), settings)):
                after = changed(settings, changes)
                with suppress(InputError):
                    some_frames(demo, after)


@each_lesson
def test_open_in_demo(lesson):
    demo = load_demo(lesson)
    for name, kind in bank.computed_types(lesson).items():
        for seed in range(8 if kind.demo and kind.draw else 0):
            some_frames(demo, demo.settings(**draw(f"{lesson}/{name}", seed).demo_settings()))


@each_lesson
def test_own_tables(lesson):
    demo = load_demo(lesson)
    if demo.needs is None:
        return
    menus = [changes for changes in corners(demo) if len(changes) == 1 and isinstance(*changes.values(), str)]
    ordinary = sample_table(demo.needs, tag=MARKUP)
    assert MARKUP not in json.dumps(as_sent(some_frames(demo, demo.settings(), "zh", ordinary)))

    def with_columns(change):
        return replace(
            ordinary, columns=tuple(change(c) if c.dtype.kind == "f" else c for c in ordinary.columns)
        )

    awkward = [
        sample_table(demo.needs, rows=0, features=0),
        sample_table(demo.needs, rows=700, features=5),
        with_columns(lambda column: np.full_like(column, 3)),
        with_columns(lambda column: np.round(column / 3)),
        with_columns(lambda column: 1e9 + column),
        with_columns(lambda column: -1e-6 * column),
    ]
    by_menu = [(sample_table(demo.needs_at(demo.settings(**c)), tag=MARKUP), c) for c in menus]
    for table, changes in [*by_menu, *((table, {}) for table in awkward)]:
        with suppress(InputError):
            assert MARKUP not in json.dumps(as_sent(some_frames(demo, demo.settings(**changes), "en", table)))


@each_lesson
@pytest.mark.parametrize("unit", [1e-4, 1e-8])
def test_a_small_unit_turns_no_number_into_zero(lesson, unit):
    demo = load_demo(lesson)
    if demo.needs is None:
        return

    def zeros(table):
        readout = current_frame(demo.scene(demo.settings(), "en", table), demo.settings()).readout
        return len(re.findall(r"(?<![\d.])0(\.0+)?(?![\d.%])", plain_text(readout)))

    def scaled(column):
        return column * unit if column is not None and column.dtype.kind == "f" else column

    plain = sample_table(demo.needs, features=2)
    small = replace(plain, columns=tuple(map(scaled, plain.columns)), target=scaled(plain.target))
    assert zeros(small) <= zeros(plain)

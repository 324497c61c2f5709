"""The chart's quick ways of drawing give the picture that a full redraw by Plotly does."""

import io

import numpy as np
import pytest
from PIL import Image, ImageFilter
from playwright.sync_api import expect

from pages import catalog
from pages.kit.palette import SYMBOLS
from tools.live_app import LAPTOP, drag, wait_for_demo

THREE_FRAMES = "async () => { for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); }"
DRAWN = """() => [...document.querySelectorAll(".cartesianlayer .trace :is(path, text)")].map((mark) => [
    mark.getAttribute("d"), mark.getAttribute("transform"), mark.getAttribute("x"), mark.textContent,
    ...["fill", "fill-opacity", "stroke", "stroke-width", "stroke-dasharray", "opacity"].map(
        (name) => getComputedStyle(mark).getPropertyValue(name)),
].join(" ").replace(/-?[\\d.]+e-\\d+/g, "0")).concat(
    [...document.querySelectorAll(".backdrop canvas:not([hidden])")].map((canvas) => canvas.toDataURL()))"""


def redraw_everything(page):
    for width in (LAPTOP["width"] - 40, LAPTOP["width"]):
        page.set_viewport_size(LAPTOP | {"width": width})
        page.evaluate(THREE_FRAMES)


@pytest.mark.parametrize("chapter", catalog.chapters(), ids=lambda chapter: chapter.id)
def test_moving_marks_draws_what_a_full_redraw_does(page, server, chapter):
    page.goto(f"{server.url}/{chapter.lessons[0].id}")
    for lesson in chapter.lessons:
        page.wait_for_selector(f".st-key-chart_{lesson.id} .etude-chart[data-scene]")
        if page.locator(".player:visible").count():
            expect(page.locator(".etude-chart")).not_to_have_attribute("data-frames", "1")
            # Widths then come from the same measurement before and after, to the pixel.
            redraw_everything(page)
            for key in ("Home", "ArrowRight", "End", "PageDown", "PageDown", "ArrowLeft"):
                page.locator(".player input").press(key)
                page.evaluate(THREE_FRAMES)
            moved = page.evaluate(DRAWN)
            redraw_everything(page)
            assert moved == page.evaluate(DRAWN), lesson.id
        page.locator(".st-key-neighbors a").last.click()


HAND_TO_PLOTLY = """async (stage) => {
    const canvas = stage.querySelector(".crowd");
    // Plotly would skip corners, and so shift the dashes.
    for (const {line} of canvas.traces) if (line) line.simplify = false;
    await Plotly.addTraces(stage.querySelector(".plot"), canvas.traces, [...canvas.traces.keys()]);
}"""


def softened(stage):
    """A photo of what is inside the axes, blurred a little: the two renderers smooth edges differently."""
    photo = Image.open(io.BytesIO(stage.query_selector(".backdrop > div").screenshot())).convert("RGB")
    return np.asarray(photo.filter(ImageFilter.GaussianBlur(1)), int)


def assert_painted_as_plotly_would(page):
    stage = page.locator(".stage:has(.crowd:not([hidden]))").first.element_handle()
    stage.scroll_into_view_if_needed()
    page.evaluate(THREE_FRAMES)
    painted = softened(stage)
    stage.evaluate("(stage) => (stage.querySelector('.crowd').hidden = true)")
    assert np.abs(painted - softened(stage)).max() > 100
    stage.evaluate(HAND_TO_PLOTLY)
    assert np.abs(painted - softened(stage)).max() < 30


@pytest.mark.parametrize("lesson", ["manifolds", "bagging", "spectral_clustering", "cart", "adaboost"])
def test_a_painted_crowd_looks_as_plotly_draws_it(page, server, lesson):
    page.goto(f"{server.url}/{lesson}")
    wait_for_demo(page)
    assert_painted_as_plotly_would(page)


def test_a_painted_crowd_follows_a_zoom(page, server):
    page.goto(f"{server.url}/cart")
    wait_for_demo(page)
    drag(page, (-1, -1), (1, 1))
    page.wait_for_function("() => document.querySelector('.plot')._fullLayout.xaxis.range[1] < 2")
    page.mouse.move(0, 0)
    assert_painted_as_plotly_would(page)


PAINT_SAMPLES = """async (symbols) => {
    const script = performance.getEntriesByType("resource").find(({name}) => name.endsWith("/crowd.js"));
    const {paintCrowd} = await import(script.name), canvas = document.querySelector(".crowd");
    const layout = document.querySelector(".plot")._fullLayout, {xaxis, yaxis} = layout;
    const at = (axis, shares) => shares.map((share) => axis.p2c(share * axis._length));
    canvas.traces = symbols.flatMap((symbol, i) => [symbol, `${symbol}-open`].map((symbol, row) => ({
        type: "scatter", mode: "markers", x: at(xaxis, [(i + 1) / 10]), y: at(yaxis, [0.2 + 0.2 * row]),
        marker: {symbol, size: 18, color: "navy", line: {width: 2, color: "orange"}},
    }))).concat(["solid", "dot", "dash"].map((dash, row) => ({
        type: "scatter", mode: "lines", line: {dash, width: 2, color: "navy"},
        x: at(xaxis, [0.1, 0.9]), y: at(yaxis, [0.6 + row / 10, 0.7 + row / 10]),
    })));
    paintCrowd(canvas, canvas.traces, layout);
}"""


def test_every_symbol_and_dash_is_painted_as_plotly_draws_it(page, server):
    page.goto(f"{server.url}/cart")
    wait_for_demo(page)
    page.evaluate(PAINT_SAMPLES, list(SYMBOLS))
    assert_painted_as_plotly_would(page)

"""Every lesson in Chromium, and the chart's own gestures."""

import math
import re

import pytest
from playwright.sync_api import expect

from pages import catalog
from quizzes import draw
from tools.live_app import PHONE, drag, wait_for_demo
from tools.screenshot import rendering_faults


@pytest.mark.parametrize("chapter", catalog.chapters(), ids=lambda chapter: chapter.id)
@pytest.mark.parametrize("lang", ["en", "zh"])
def test_lessons_render(page, server, chapter, lang):
    if lang == "zh":
        page.set_viewport_size(PHONE)
    page.goto(f"{server.url}/{chapter.lessons[0].id}?lang={lang}")
    for lesson in chapter.lessons:
        expect(page.get_by_role("heading", level=1)).to_have_text(lesson.title[lang])
        page.wait_for_selector(f".st-key-chart_{lesson.id} .etude-chart[data-scene]")
        wait_for_demo(page)
        assert not rendering_faults(page), lesson.id
        page.locator(".st-key-neighbors a").last.click()


def test_the_weather_table_and_an_answer_in_nats(page, server):
    page.goto(f"{server.url}/information_gain?question=information_gain/gain&seed=1")
    wait_for_demo(page)
    expect(page.locator(".caption")).to_contain_text(re.compile("outlook.*largest gain, 0.247"))
    card = page.locator(".st-key-quiz")
    gain = draw("information_gain/gain", 1).steps[-1].answer
    card.get_by_role("textbox").last.fill(f"{gain * math.log(2):.3g}")
    card.get_by_role("button", name="Check").click()
    expect(card).to_contain_text("in nats")


def handles(page):
    return page.evaluate(
        """() => { const held = document.querySelector(".plot").data.find((trace) => trace.meta?.drag);
                   return Array.from(held.x, (x, i) => [x, held.y[i]]); }"""
    )


@pytest.mark.parametrize(("lesson", "setting"), [("knn", "query"), ("kmeans", "centers")])
def test_a_dragged_point_reaches_the_engine_and_the_link(page, server, lesson, setting):
    page.goto(f"{server.url}/{lesson}")
    wait_for_demo(page)
    page.locator(".player input").press("Home")
    expect(page).to_have_url(re.compile(r"[?&](k|step)="))
    before = page.locator(".readout").inner_text()
    drag(page, handles(page)[0], (-1.5, 1))
    expect(page).to_have_url(re.compile(f"{setting}="))
    expect(page.locator(".readout")).not_to_have_text(before, use_inner_text=True)
    page.reload()
    wait_for_demo(page)
    assert handles(page)[0] == pytest.approx([-1.5, 1], abs=0.05)


def test_a_zoom_outlasts_a_step_of_the_sweep(page, server):
    page.goto(f"{server.url}/cart")
    wait_for_demo(page)
    drag(page, (-1, -1), (1, 1))
    x_range = "() => document.querySelector('.plot')._fullLayout.xaxis.range"
    page.wait_for_function(f"() => ({x_range})()[1] < 2")
    zoomed, caption = page.evaluate(x_range), page.locator(".caption").inner_text()
    page.locator(".player .back").click()
    expect(page.locator(".caption")).not_to_have_text(caption, use_inner_text=True)
    assert page.evaluate(x_range) == pytest.approx(zoomed)

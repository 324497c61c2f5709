"""What a learner does on a lesson's page, each timed in Chromium."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from playwright.sync_api import FilePayload, Page

from benchmarks import launch
from benchmarks.stopwatch import OUR_PLOT, median_of, milliseconds
from engine.data.dataset import Needs
from tools.demo_cases import sample_table
from tools.live_app import Server, plot_position, settle, wait_for_demo

TRIES = '.st-key-tries [class*="st-key-try_"] button'
TABLE_FEATURES = 20


def open_lesson(page: Page, server: Server, lesson: str) -> None:
    page.goto(f"{server.url}/{lesson}")
    wait_for_demo(page)
    page.locator(".st-key-demo").scroll_into_view_if_needed()


def control_to_plot(page: Page, watched: str, repeats: int) -> float:
    """A key press on the first slider that needs the server, or else a change of the first other control."""
    slider = page.locator('[data-testid="stSlider"] input').first
    if slider.count():
        slider.focus()
        keys = ["ArrowRight", "ArrowLeft"]
        if slider.input_value() == slider.get_attribute("max"):
            keys.reverse()
        return median_of(
            page,
            repeats,
            lambda turn: milliseconds(page, "keydown", partial(page.keyboard.press, keys[turn % 2]), watched),
        )
    buttons = page.locator(f"{TRIES}, .st-key-reset button")
    return median_of(
        page, repeats, lambda turn: milliseconds(page, "click", buttons.nth(turn % 2 - 1).click, watched)
    )


def drag_to_plot(page: Page) -> float:
    """From moving a held point to the picture that the server computed for it."""
    x, y = page.evaluate(
        """() => { const held = document.querySelector(".plot").data.find((trace) => trace.meta?.drag);
                   return [held.x[0], held.y[0]]; }"""
    )
    left, top = plot_position(page, x, y)
    page.mouse.move(left, top)
    page.mouse.down()
    found = median_of(
        page,
        9,
        lambda turn: milliseconds(
            page, "pointermove", partial(page.mouse.move, left + 4 * turn + 4, top), OUR_PLOT
        ),
    )
    page.mouse.up()
    return found


def check_to_feedback(page: Page) -> float:
    card = page.locator(".st-key-quiz")
    feedback = """document.querySelector('.st-key-quiz [data-testid="stAlert"]')?.textContent"""

    def answer(_: int) -> float:
        card.locator(".st-key-fresh button").click()
        settle(page)
        card.get_by_role("textbox").first.fill("12345")
        return milliseconds(page, "pointerdown", card.get_by_role("button", name="Check").click, feedback)

    return median_of(page, 9, answer)


def next_lesson(page: Page, watched: str) -> float:
    def turn_page(_: int) -> float:
        elapsed = milliseconds(page, "click", page.locator(".st-key-neighbors a").last.click, watched)
        wait_for_demo(page)
        return elapsed

    return median_of(page, 7, turn_page)


def table_file(rows: int, seed: int) -> FilePayload:
    table = sample_table(Needs("binary"), rows, TABLE_FEATURES, seed=seed)
    frame = pd.DataFrame(table.X, columns=table.feature_names).assign(target=table.target)
    return {"name": f"{seed}.csv", "mimeType": "text/csv", "buffer": frame.to_csv(index=False).encode()}


def upload_to_plot(page: Page, rows: int, repeats: int = 3) -> float:
    """From choosing a file to the picture of the model fitted on it. Each file is a new one."""
    demo = page.locator(".st-key-demo")
    demo.get_by_text("My own table").click()
    demo.get_by_text("Upload", exact=True).click()
    settle(page)

    def upload(turn: int) -> float:
        choose = partial(demo.locator("input[type=file]").set_input_files, table_file(rows, turn))
        return milliseconds(page, "change", choose, OUR_PLOT)

    return median_of(page, repeats, upload)


def control_on_table(page: Page, rows: int) -> float:
    upload_to_plot(page, rows, 1)
    return control_to_plot(page, OUR_PLOT, 5)


def interactions(page: Page, server: Server) -> None:
    print("\n| Action | ms |\n|---|--:|")
    title = f"document.querySelector('{launch.TEXT}')?.textContent"
    actions: list[tuple[str, str, Callable[[Page], float]]] = [
        ("Drag to plot, `knn`", "knn", drag_to_plot),
        ("Drag to plot, `kmeans`", "kmeans", drag_to_plot),
        *(
            (f"{name}, `cart`, {rows:,}×{TABLE_FEATURES}", "cart", partial(measure, rows=rows))
            for name, measure in (("Upload to plot", upload_to_plot), ("Control to plot", control_on_table))
            for rows in (100, 100_000)
        ),
        ("Check to feedback", "information_gain", check_to_feedback),
        ("Next lesson, to its text", "entropy", partial(next_lesson, watched=title)),
        ("Next lesson, to its plot", "entropy", partial(next_lesson, watched=OUR_PLOT)),
    ]
    for name, lesson, measure in actions:
        open_lesson(page, server, lesson)
        print(f"| {name} | {measure(page):.0f} |", flush=True)

"""What the learner feels, in Chromium beside a baseline page: `python -m benchmarks.pages [ids]`."""

import statistics
import sys

from playwright.sync_api import Browser, Page

from benchmarks import launch, memory
from benchmarks.actions import TRIES, control_to_plot, interactions, open_lesson
from benchmarks.stopwatch import BASELINE_PLOT, OUR_PLOT, redraws_per_second
from engine.warming import warm_up_all
from pages import catalog
from tools.live_app import (
    Server,
    chromium,
    new_page,
    serve,
    settle,
    wait_for_demo,
    wait_until_idle,
)

COMPARED = ("cart", "knn", "gbdt", "random_forest")
TURNS = 3
LESSONS_PER_BASELINE = 16


def baseline_milliseconds(browser: Browser, baseline: Server, model: str) -> float:
    with new_page(browser) as page:
        page.goto(f"{baseline.url}/?model={model}")
        page.wait_for_selector(launch.PLOT)
        settle(page)
        return control_to_plot(page, BASELINE_PLOT, 9)


def slowest_sweep(page: Page) -> float:
    """Redraws a second, as the demo opens and after each "Try this". It is 0 where nothing is swept."""
    rates = [redraws_per_second(page)]
    for button in page.locator(TRIES).all():
        button.click()
        wait_for_demo(page)
        rates.append(redraws_per_second(page))
    return min(filter(None, rates), default=0)


def lesson_figures(browser: Browser, server: Server, lesson: str) -> tuple[float, float]:
    with new_page(browser) as page:
        open_lesson(page, server, lesson)
        return control_to_plot(page, OUR_PLOT, 9 if lesson in COMPARED else 3), slowest_sweep(page)


def demos(browser: Browser, server: Server, baseline: Server, lessons: list[str]) -> None:
    """Each page gets a new tab. A machine's speed drifts, so a lesson and its baseline take turns."""
    print("\n| Lesson | Control to plot, ms | Baseline, ms | Speed-up | Sweep, redraws/s |")
    print("|---|--:|--:|--:|--:|")
    for place, lesson in enumerate(lessons):
        # A lesson with no baseline model of its own is held to the quickest one.
        if place % LESSONS_PER_BASELINE == 0:
            quickest = baseline_milliseconds(browser, baseline, "cart")
        if lesson in COMPARED:
            turns = [
                (baseline_milliseconds(browser, baseline, lesson), *lesson_figures(browser, server, lesson))
                for _ in range(TURNS)
            ]
        else:
            turns = [(quickest, *lesson_figures(browser, server, lesson))]
        theirs, ours, rate = map(statistics.median, zip(*turns, strict=True))
        cells = f"{ours:.0f} | {theirs:.0f} | {theirs / ours:.1f}× | {f'{rate:.0f}' if rate else ''}"
        print(f"| {lesson} | {cells} |", flush=True)


def main() -> None:
    chosen = sys.argv[1:]
    warm_up_all()
    with chromium() as browser:
        if not chosen:
            launch.report(browser)
        with serve() as server, launch.plain_app(launch.BASELINE) as baseline:
            with new_page(browser) as page:
                open_lesson(page, server, "entropy")
            wait_until_idle(server)
            demos(browser, server, baseline, chosen or list(catalog.lessons()))
            for measure in () if chosen else (memory.over_reruns, interactions):
                with new_page(browser) as page:
                    measure(page, server)
        if not chosen:
            memory.over_uploads(browser)


if __name__ == "__main__":
    main()

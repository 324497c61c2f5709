"""From starting the server to the first text and the first plot in Chromium."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from playwright.sync_api import Browser

from tools.live_app import STREAMLIT_RUN, Server, new_page, serve

BASELINE = (Path(__file__).parent / "baseline_page.py").read_text("utf-8")
ONE_LINE = 'import streamlit as st; st.title("Hello")'
TEXT, PLOT = '[data-testid="stMain"] h1', ".js-plotly-plot .scatterlayer .point"
SLIDER, CHART = '[data-testid="stSlider"]', ".etude-chart[data-scene]"
REPEATS = 5


@contextmanager
def plain_app(source: str) -> Iterator[Server]:
    """An app far from our configuration, so on Streamlit's defaults, but private and silent."""
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "app.py").write_text(source, "utf-8")
        flags = ("--server.address=127.0.0.1", "--browser.gatherUsageStats=false")
        with serve((*STREAMLIT_RUN, "app.py", *flags), cwd=Path(folder)) as server:
            yield server


@contextmanager
def never_compiled() -> Iterator[Server]:
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as cache,
        serve(env={"XDG_CACHE_HOME": cache}) as server,
    ):
        yield server


def _seconds(
    browser: Browser, app: AbstractContextManager[Server], path: str, selectors: list[str]
) -> list[float]:
    page, times = new_page(browser), []
    start = time.perf_counter()
    with app as server:
        page.goto(server.url + path, wait_until="commit")
        for selector in selectors:
            page.wait_for_function("selector => document.querySelector(selector)", arg=selector, polling=10)
            times.append(time.perf_counter() - start)
    page.context.close()
    return times


def report(browser: Browser) -> None:
    """The apps take turns, because a machine's speed drifts."""
    apps = [
        ("A one-line Streamlit app", lambda: plain_app(ONE_LINE), "/", [TEXT]),
        ("The baseline page", lambda: plain_app(BASELINE), "/?model=cart", [SLIDER, PLOT]),
        ("`cart`, empty kernel cache", never_compiled, "/cart", [TEXT, CHART]),
        ("`cart`, warm kernel cache", serve, "/cart", [TEXT, CHART]),
    ]
    rounds = [[_seconds(browser, app(), path, ends) for _, app, path, ends in apps] for _ in range(REPEATS)]
    print("| Launch to, s | First text | First plot |\n|---|--:|--:|")
    for (name, *_), runs in zip(apps, zip(*rounds, strict=True), strict=True):
        medians = [f"{statistics.median(times):.2f}" for times in zip(*runs, strict=True)]
        print(f"| {name} | {' | '.join([*medians, ''][:2])} |", flush=True)

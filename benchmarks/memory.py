"""The server's resident memory, as lessons are visited and tables come and go."""

import time
from functools import partial

import psutil
from playwright.sync_api import Browser, Page

from benchmarks.actions import open_lesson, upload_to_plot
from benchmarks.stopwatch import OUR_PLOT, milliseconds
from pages.kit.tidying import PAUSE_SECONDS
from tools.live_app import STREAMLIT_RUN, Server, new_page, serve, wait_until_idle

FURTHER_RERUNS = 1000
UPLOADERS, ROWS = 4, 100_000


def megabytes(server: Server) -> str:
    return f"{psutil.Process(server.process.pid).memory_info().rss / 2**20:.0f}"


def over_reruns(page: Page, server: Server) -> None:
    first, later = megabytes(server), []
    open_lesson(page, server, "cart")
    page.locator('[data-testid="stSlider"] input').first.focus()
    for turn in range(1, FURTHER_RERUNS + 1):
        milliseconds(
            page, "keydown", partial(page.keyboard.press, ("ArrowRight", "ArrowLeft")[turn % 2]), OUR_PLOT
        )
        if turn % (FURTHER_RERUNS // 4) == 0:
            later.append(megabytes(server))
    print(
        f"\nMemory after every lesson: {first} MB. "
        f"Over {FURTHER_RERUNS:,} further reruns: {', '.join(later)} MB."
    )


def at_rest(browser: Browser, server: Server) -> str:
    # Streamlit drops expired sessions when another one ends.
    with new_page(browser) as page:
        open_lesson(page, server, "cart")
        wait_until_idle(server)
        time.sleep(2)
    time.sleep(PAUSE_SECONDS + 1)
    return megabytes(server)


def over_uploads(browser: Browser) -> None:
    """Streamlit keeps a closed tab's session for two minutes, which are cut short here."""
    with serve((*STREAMLIT_RUN, "streamlit_app.py", "--server.disconnectedSessionTTL=1")) as server:
        before, pages = at_rest(browser, server), [new_page(browser) for _ in range(UPLOADERS)]
        for page in pages:
            open_lesson(page, server, "cart")
            upload_to_plot(page, ROWS)
        during = at_rest(browser, server)
        for page in pages:
            page.close()
        print(
            f"\nMemory at rest: {before} MB. With {UPLOADERS} large tables in use: {during} MB. "
            f"After they close: {at_rest(browser, server)} MB."
        )

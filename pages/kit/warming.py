"""Compile kernels in the background: the open lesson's first, with its progress shown, and then all."""

import gc
import os
import sys
import threading
import time
from contextlib import suppress
from functools import cache

import streamlit as st

from engine import InputError
from pages import catalog
from pages.kit.language import words
from pages.kit.tidying import keep_tidy

POLL_SECONDS = 0.25
HEAD_START_SECONDS = 1.5


def _draw_once(lesson: str) -> None:
    from pages.kit.demo import load_demo

    demo = load_demo(lesson)
    with suppress(InputError):
        demo.scene(demo.settings())


@cache
def _first_drawing(lesson: str) -> threading.Thread:
    thread = threading.Thread(target=_draw_once, args=(lesson,), daemon=True)
    thread.start()
    return thread


def wait_for_kernels(lesson: str) -> None:
    """Return once the lesson's demo can be drawn without compiling, and show progress until then."""
    slot = st.empty()
    if _all_warm.is_set():
        return
    thread = _first_drawing(lesson)
    thread.join(2 * POLL_SECONDS)
    while thread.is_alive():
        # Numba itself may still be loading in the other thread, so it is not imported here.
        kernels = getattr(sys.modules.get("engine.compiling"), "KERNELS", [])
        done = sum(bool(kernel.signatures) for kernel in kernels)
        slot.progress(done / max(len(kernels), 1), words("demo")("compiling", done=done))
        thread.join(POLL_SECONDS)
    slot.empty()


_all_warm = threading.Event()


def _warm_all() -> None:
    # The browser may be on this computer, and is drawing its first plot.
    time.sleep(HEAD_START_SECONDS)
    from engine.warming import warm_up_all
    from quizzes.bank import computed_types

    warm_up_all()
    for lesson in catalog.lessons():
        _draw_once(lesson)
        computed_types(lesson)
    # What is loaded now stays for good, so later collections need not walk it.
    gc.collect()
    gc.freeze()
    _all_warm.set()
    keep_tidy()


@cache
def warm_up_the_rest() -> None:
    if os.environ.get("ML_ETUDES_WARM_UP") != "0":
        threading.Thread(target=_warm_all, name="warm-up", daemon=True).start()

"""Give back the memory of visits that have ended."""

import ctypes
import gc
import platform
import time

PAUSE_SECONDS = 30


def keep_tidy() -> None:
    while True:
        time.sleep(PAUSE_SECONDS)
        # An ended session is a reference cycle, and Python's own schedule is blind to a table's size.
        gc.collect()
        # glibc keeps freed memory in each thread's own arena, and every rerun has a new thread.
        if platform.libc_ver()[0] == "glibc":
            ctypes.CDLL(None).malloc_trim(0)

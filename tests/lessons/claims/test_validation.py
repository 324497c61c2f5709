"""What the notes and the "Try this" buttons say is so."""

import re
from math import comb, e
from statistics import mean, pstdev, stdev

import numpy as np

from pages.kit.scene import flatten
from tests.lessons.frames import frame_of, notes_quote, shown


def fits_and_sd(method, *tried, **changes):
    fits, sd = re.search(rf"{method} (\d+) [\d.]+ ([\d.]+)", shown("validation", *tried, **changes)).groups()
    return int(fits), float(sd)


def held_out(*tried, **changes):
    return int(re.search(r"held out \d+ (\d+)", shown("validation", *tried, **changes))[1])


def test_numbers_in_the_notes():
    scores = [0.8, 0.85, 0.75, 0.9, 0.7]
    notes_quote(
        "validation", f"{stdev(scores):.3f}", f"{pstdev(scores):.3f}", f"{1 / e:.3f}", f"{1 - 1 / e:.1%}"
    )
    assert re.search(r"\( \d 5 \+ \d 5 \+ \d 5 \+ \d 4 \+ \d 4 \)", shown("validation", n=23))


def test_the_chance_of_a_fold_without_positives():
    assert round(comb(480, 50) / comb(500, 50), 2) == 0.12


def test_one_split_scatters_most():
    assert held_out("lottery") == 8
    assert fits_and_sd("Hold-out", "lottery")[1] > 2 * fits_and_sd("5-fold", "lottery")[1]


def test_leave_one_out_is_steady_only_on_one_table():
    assert fits_and_sd("Leave-one-out")[1] == 0
    (fits, sd), (fold_fits, fold_sd) = fits_and_sd("Leave-one-out", "steady"), fits_and_sd("5-fold", "steady")
    assert fits == 8 * fold_fits and 0.8 < sd / fold_sd < 1.25


def test_about_37_rows_are_out_of_the_bag():
    assert 35.5 < mean(held_out("bootstrap", repeat=repeat) for repeat in range(1, 31)) < 38


def roles_drawn(marks, fits, n):
    roles = np.full((fits, n), -1)
    for code, mark in enumerate(marks[:3]):
        for x, y in zip(np.reshape(mark["x"], (-1, 5)), np.reshape(mark["y"], (-1, 5)), strict=True):
            roles[round(y[:4].mean()) - 1, int(x[0]) : int(x[1])] = code
    assert roles.min() == 0
    return roles


def test_the_held_out_block_walks_across_the_strips():
    for method in ("k_fold", "stratified"):
        *marks, tallies = flatten(frame_of("validation", method=method).panels[0].marks)
        roles = roles_drawn(marks, 5, 40)
        assert np.array_equal(roles > 0, np.eye(5).repeat(8, axis=1))
        assert tallies["text"] == [f" {wrong}/8" for wrong in (roles == 2).sum(axis=1)]


def test_narrow_cells_that_run_together_still_cover_every_row():
    marks = list(flatten(frame_of("validation", n=100).panels[0].marks))
    assert np.array_equal(roles_drawn(marks, 5, 100) > 0, np.eye(5).repeat(20, axis=1))


def test_the_bootstrap_bars_hold_every_draw_and_every_missed_row():
    drawn, right, wrong, *_ = flatten(frame_of("validation", "bootstrap").panels[0].marks)
    assert drawn["y"].sum() == 100
    assert len(right["y"]) + len(wrong["y"]) == held_out("bootstrap") == 100 - len(drawn["y"])

"""What the notes and the "Try this" buttons say is so."""

import numpy as np
import pytest
from sklearn.preprocessing import OrdinalEncoder

from engine import InputError
from engine.encoding import bits_needed, dense_bytes, sparse_bytes
from pages.kit.demo import load_demo
from pages.kit.scene import current_frame
from pages.lessons.encoding.demo import size
from tests.lessons.frames import frame_of, notes_quote, plain_text, shown


def test_numbers_in_the_notes():
    dense, sparse = dense_bytes(10**6, 1000), sparse_bytes(10**6, 10**6)
    notes_quote("encoding", f"{dense / 1e9:.0f} GB", f"{sparse / 1e6:.0f} MB", f"{(3 + 6 * 0.2) / 10:.2f}")
    assert bits_needed(1000) == 10
    assert [m for m in range(2, 40) if bits_needed(m, 0) != bits_needed(m, 1)] == [2, 4, 8, 16, 32]
    assert OrdinalEncoder().fit(np.array([["low"], ["medium"], ["high"]])).categories_[0][0] == "high"


def test_only_dense_memory_grows():
    assert "One-hot 6 48 MB" in shown("encoding", "equal") and "sparse 16 MB" in shown("encoding", "equal")
    more = shown("encoding", "equal", categories=",".join("abcdefghij"))
    assert "One-hot 10 80 MB" in more and "sparse 16 MB" in more and "first 8 of the 10" in more


def test_blood_types_in_bits():
    def codes(**changes):
        return plain_text(frame_of("encoding", "bits", **changes).panels[0].content)

    assert codes().endswith("A 0 0 1 B 0 1 0 AB 0 1 1 O 1 0 0")
    assert codes(from_zero=True).endswith("A 0 0 B 0 1 AB 1 0 O 1 1")


def test_six_categories_collide_in_both_languages():
    demo = load_demo("encoding")
    assert "fall in the same bucket" in shown("encoding", "collide")
    settings = demo.settings(**demo.tries["collide"])
    assert "同一个桶" in current_frame(demo.scene(settings, "zh"), settings).caption


def test_one_category_is_explained():
    with pytest.raises(InputError, match="at least two"):
        shown("encoding", categories="cat, cat,")


def test_a_size_that_rounds_up_takes_the_next_unit():
    assert [size(n) for n in (16, 999_000, 999_600)] == ["16 B", "999 kB", "1 MB"]

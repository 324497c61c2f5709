import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InputError
from engine.checks import as_matrix, encode_labels

FAULTS = [
    (np.nan, "checks.not_finite"),
    (-np.nan, "checks.not_finite"),
    (np.inf, "checks.not_finite"),
    (-np.inf, "checks.not_finite"),
    (-1.1e150, "checks.too_large"),
]


@pytest.mark.parametrize(("value", "cause"), FAULTS)
@pytest.mark.parametrize("place", [0, 500, 1028])
def test_one_bad_cell_is_found_wherever_it_is(value, cause, place):
    X = np.ones((343, 3))
    X.flat[place] = value
    with pytest.raises(InputError) as refusal:
        as_matrix(X)
    assert refusal.value.cause == cause


@pytest.mark.parametrize(("value", "cause"), FAULTS[2:])
def test_a_missing_value_hides_no_other_fault(value, cause):
    assert as_matrix([np.nan, -np.nan, -1e150, 5e-324], allow_missing=True).shape == (4, 1)
    with pytest.raises(InputError) as refusal:
        as_matrix([np.nan, value], allow_missing=True)
    assert refusal.value.cause == cause


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.text("ab 晴😀", max_size=3), min_size=1, max_size=80), st.sampled_from("<>"))
def test_an_array_of_text_is_encoded_as_numpy_would(labels, byte_order):
    texts = np.array(labels, f"{byte_order}U3")[::-1]
    classes, codes = encode_labels(texts)
    expected, inverse = np.unique(texts, return_inverse=True)
    assert classes.tolist() == expected.tolist()
    assert codes.tolist() == inverse.tolist()

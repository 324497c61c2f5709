"""A weight matrix is found however its nodes are labeled."""

import numpy as np
import pytest

from engine.clustering.by_hand import weight_matrix
from engine.data import read_table
from engine.data.choosing import select, suggest
from engine.data.dataset import Needs
from engine.errors import InputError

WEIGHTS = Needs(None, min_features=2, max_features=3, max_rows=3, role="weights")


def weights(text):
    frame = read_table(text.replace(" / ", "\n").encode(), "pasted.txt")
    return weight_matrix(select(frame, WEIGHTS, suggest(frame, WEIGHTS)).X)


@pytest.mark.parametrize(
    "text",
    [
        "0,3,0 / 3,0,1 / 0,1,0",
        "1,2,3 / 0,3,0 / 3,0,1 / 0,1,0",
        "0 1 2 / 0 3 0 / 3 0 1 / 0 1 0",
        "1,0,3,0 / 2,3,0,1 / 3,0,1,0",
        ",1,2,3 / 1,0,3,0 / 2,3,0,1 / 3,0,1,0",
        ",0,1,2 / 0,0,3,0 / 1,3,0,1 / 2,0,1,0",
        "W 1 2 3 / 1 0 3 0 / 2 3 0 1 / 3 0 1 0",
        "结点,1,2,3 / 1,0,3,0 / 2,3,0,1 / 3,0,1,0",
        "v,a,b,c / 1,0,3,0 / 2,3,0,1 / 3,0,1,0",
        "id,a,b,c / 11,0,3,0 / 25,3,0,1 / 7,0,1,0",
        "  1 2 3 / 1 0 3 0 / 2 3 0 1 / 3 0 1 0",
        "0 1 2 / 0 0 3 0 / 1 3 0 1 / 2 0 1 0",
        "    A   B   C / A   0   3   0 / B   3   0   1 / C   0   1   0",
        "v1 v2 v3 / v1 0 3 0 / v2 3 0 1 / v3 0 1 0",
        "甲 乙 丙 / 甲 0 3 0 / 乙 3 0 1 / 丙 0 1 0",
        ",A,B,C / A,0,3,0 / B,3,0,1 / C,0,1,0",
    ],
)
def test_node_labels_are_no_weights(text):
    assert weights(text).tolist() == [[0, 3, 0], [3, 0, 1], [0, 1, 0]]


@pytest.mark.parametrize("header", ["", "i,j,k / ", "1,2,3 / "])
def test_weights_that_count_up_are_kept(header):
    assert np.array_equal(weights(f"{header}0,1,2 / 1,0,3 / 2,3,0"), [[0, 1, 2], [1, 0, 3], [2, 3, 0]])


@pytest.mark.parametrize("text", ["5,7 / 0,1 / 1,0", "5,0,1 / 7,1,0"])
def test_a_spare_row_or_column_of_weights_is_refused(text):
    with pytest.raises(InputError, match="square"):
        weights(text)

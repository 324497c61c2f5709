"""Published figures come from Quinlan (1986, 1993), Li Hang's chapter 5 and Zhou Zhihua's chapter 4."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import mutual_info_score

from engine.data.textbook import textbook
from engine.errors import InputError
from engine.impurity import gini, weighted_impurity
from engine.trees import category_splits, feature_score, gain_ratio, impurity_curve, information_gain
from engine.trees.thresholds import squared_error
from tests.engine.trees.melons import melons_with_gaps

WEATHER, LOANS, MELONS = map(textbook, ["weather", "loans", "watermelons"])


@pytest.mark.parametrize(
    ("book", "gains"),
    [
        (WEATHER, [0.247, 0.029, 0.152, 0.048]),
        (LOANS, [0.083, 0.324, 0.420, 0.363]),
        (MELONS, [0.109, 0.143, 0.141, 0.381, 0.289, 0.006]),
    ],
)
def test_published_gains(book, gains):
    data = book.dataset(features=book.categorical)
    assert [information_gain(x, data.target) for x in data.columns] == pytest.approx(gains, abs=0.001)


def test_quinlan_gain_ratio():
    outlook, play = WEATHER.column("outlook"), WEATHER.column("play")
    score = feature_score(outlook, play)
    assert [score.entropy, score.conditional, score.information] == pytest.approx(
        [0.94, 0.694, 1.577], abs=5e-4
    )
    assert gain_ratio(outlook, play) == pytest.approx(0.156, abs=5e-4)


def test_quinlan_missing_outlook():
    """C4.5: Programs for Machine Learning, chapter 3: a mild, humid, windy day loses its "overcast"."""
    outlook = WEATHER.column("outlook").tolist()
    outlook[11] = None
    score = feature_score(outlook, WEATHER.column("play"))
    assert [score.gain, score.information, score.ratio] == pytest.approx([0.199, 1.809, 0.110], abs=5e-4)
    assert score.known_share == pytest.approx(13 / 14)


def test_zhou_missing_values():
    scores = [feature_score(column, MELONS.column("quality")) for column in melons_with_gaps()]
    assert [s.gain for s in scores] == pytest.approx([0.252, 0.171, 0.145, 0.424, 0.289, 0.006], abs=0.001)


@pytest.mark.parametrize(("key", "threshold", "gain"), [("density", 0.3815, 0.262), ("sugar", 0.126, 0.349)])
def test_zhou_thresholds(key, threshold, gain):
    score = feature_score(MELONS.column(key), MELONS.column("quality"), numeric=True)
    assert [score.threshold, score.gain] == pytest.approx([threshold, gain], abs=5e-4)


def test_li_hang_gini():
    age, house, credit = (
        category_splits(LOANS.column(k), LOANS.column("approved")) for k in ["age", "house", "credit"]
    )
    assert age.groups == [("middle",), ("old",), ("young",)]
    assert age.ginis == pytest.approx([0.48, 0.44, 0.44])
    assert age.best.tolist() == [1, 2]
    assert house.ginis == pytest.approx([0.27], abs=0.005)
    assert credit.ginis == pytest.approx([0.36, 0.32, 0.47], abs=0.005)


@pytest.mark.parametrize("values", [1, 2, 3, 4, 5, 6])
def test_each_division_is_listed_once(values):
    feature = np.arange(values)
    splits = category_splits(feature, feature % 2, subsets=True)
    assert len(set(splits.groups)) == 2 ** (values - 1) - 1
    assert (splits.ginis[splits.best] == 0).all()


@given(st.lists(st.tuples(st.integers(0, 4), st.sampled_from("abc")), min_size=1, max_size=40))
def test_gain_is_mutual_information(pairs):
    feature, y = zip(*pairs, strict=True)
    assert information_gain(feature, y, base=np.e) == pytest.approx(mutual_info_score(feature, y), abs=1e-12)
    assert information_gain(feature, y) == pytest.approx(information_gain(y, feature), abs=1e-12)
    assert 0 <= gain_ratio(feature, y) <= 1 + 1e-12


def test_useless_features_score_exactly_zero():
    assert gain_ratio(["a", "a"], [0, 1]) == 0
    assert information_gain(np.repeat(np.arange(7), 3), [0, 1, 1] * 7) == 0
    for numeric in (False, True):
        score = feature_score([None, None], [0, 1], numeric=numeric)
        assert (score.gain, score.ratio, score.usable) == (0, 0, False)


def test_squared_error():
    assert squared_error([1, 2, 6]) == 14


@pytest.mark.parametrize(
    "call",
    [
        lambda: information_gain([], []),
        lambda: information_gain([1, 2], [1]),
        lambda: information_gain([1.0, np.nan], [0, 1]),
        lambda: gain_ratio(["a", None], [0, 1]),
        lambda: information_gain([1, 2], [0, 1], base=1),
        lambda: feature_score([], []),
        lambda: feature_score([1, np.inf], [0, 1], numeric=True),
        lambda: category_splits(np.arange(13), np.arange(13) % 2, subsets=True),
    ],
)
def test_bad_input(call):
    with pytest.raises(InputError):
        call()


def test_a_long_curve_is_scored_at_every_threshold():
    rng = np.random.default_rng(0)
    x, y = rng.permutation(8001), rng.integers(2, size=8001)
    left = np.eye(2)[y[x.argsort()]].cumsum(axis=0)
    tables = np.stack([left, left[-1] - left], axis=1)[:-1]
    assert impurity_curve(x, y).impurities == pytest.approx(weighted_impurity(tables, gini))

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.data.textbook import textbook
from engine.errors import InputError
from engine.trees import fit_cart, fit_multiway, read_columns, sapling
from tests.engine.trees.melons import melons_with_gaps

WEATHER, LOANS, MELONS = map(textbook, ["weather", "loans", "watermelons"])


def start(book, features=None):
    data = book.dataset(features=features)
    return sapling(read_columns(data.columns, data.target))


def outline(tree, names, node=0):
    if tree.feature[node] < 0:
        return tree.table.classes[tree.answers[node]]
    values = tree.table.categories[tree.feature[node]]
    below = {
        (["low", "high"] if values is None else values)[tree.branches[child]]: outline(tree, names, child)
        for child in np.flatnonzero(tree.parents == node)
    }
    return names[tree.feature[node]], below


def test_quinlan_tree():
    """Quinlan (1986), Figure 2."""
    assert outline(start(WEATHER).grown(), WEATHER.features) == (
        "outlook",
        {
            "sunny": ("humidity", {"high": "no", "normal": "yes"}),
            "overcast": "yes",
            "rain": ("windy", {"true": "no", "false": "yes"}),
        },
    )


def test_li_hang_tree():
    """Li Hang, Example 5.3."""
    expected = ("house", {"yes": "yes", "no": ("job", {"yes": "yes", "no": "no"})})
    assert outline(start(LOANS).grown(), LOANS.features) == expected


def test_zhou_tree_with_numbers():
    """Zhou Zhihua, Figure 4.8."""
    assert outline(start(MELONS).grown(), MELONS.features) == (
        "texture",
        {
            "clear": ("density", {"low": "bad", "high": "good"}),
            "slightly_blurry": ("touch", {"hard": "bad", "soft": "good"}),
            "blurry": "bad",
        },
    )


def test_zhou_ties_and_empty_branch():
    """Zhou Zhihua, Figure 4.4: root, navel and touch tie under a clear texture; no light melon is left."""
    tree = start(MELONS, MELONS.categorical).grown()
    clear = tree.choice(2)
    assert clear.best == [1, 4, 5]
    assert clear.scores[1].gain == pytest.approx(0.458, abs=5e-4)
    assert not clear.scores[3].usable
    _, below = outline(tree, MELONS.categorical)[1]["clear"]
    touch = ("touch", {"hard": "good", "soft": "bad"})
    assert below["slightly_curled"] == ("color", {"green": "good", "dark": touch, "light": "good"})


def test_zhou_shares_out_missing_textures():
    """Zhou Zhihua, section 4.4.2: melons 8 and 10 enter the branches with weights 3/15, 7/15 and 5/15."""
    columns = melons_with_gaps()
    tree = sapling(read_columns(columns, MELONS.column("quality"))).grown(max_depth=1)
    for node, share in enumerate([3 / 15, 7 / 15, 5 / 15], 1):
        weights = dict(zip(*tree.rows_at(node), strict=True))
        assert [weights[7], weights[9]] == pytest.approx([share, share])


@pytest.mark.parametrize(("book", "ratio_picks"), [(LOANS, 2), (WEATHER, 4)])
def test_an_id_column(book, ratio_picks):
    data = book.dataset()
    root = sapling(read_columns([*data.columns, np.arange(len(data))], data.target))
    for rule, expected in {"gain": 4, "gain_ratio": ratio_picks, "c45": 4}.items():
        assert root.choice(0, rule).best == [expected]
        assert root.grown(rule).feature[0] == expected


@pytest.mark.parametrize("rule", ["gain", "gain_ratio", "c45"])
@given(seed=st.integers(0, 10_000), gaps=st.sampled_from([0, 0.2]))
def test_growth_follows_the_formulas(rule, seed, gaps):
    rng = np.random.default_rng(seed)
    X, y = rng.integers(4, size=(20, 4)).astype(float), rng.integers(3, size=20)
    X[rng.random(X.shape) < gaps] = np.nan
    tree = fit_multiway(X, y, rule, numeric=[1, 3])
    assert tree.counts[tree.leaves].sum(axis=0) == pytest.approx(np.bincount(y)[np.unique(y)])
    for node, feature in enumerate(tree.feature):
        if feature >= 0:
            choice = tree.choice(node, rule)
            assert feature == choice.best[0]
            assert choice.scores[feature].threshold == (tree.threshold[node] if feature % 2 else None)
        elif np.count_nonzero(tree.counts[node]) > 1 and tree.counts[node].sum() >= 2:
            assert tree.choice(node, rule).best == []


def test_on_numbers_id3_is_an_entropy_cart():
    rng = np.random.default_rng(0)
    X, queries = rng.normal(size=(2, 12_000, 20))
    y = X[:, 0] * X[:, 1] + X[:, 2] > 0
    ours, cart = fit_multiway(X, y, max_depth=6), fit_cart(X, y, "entropy", 6)
    np.testing.assert_array_equal(ours.predict(queries), cart.predict(queries))


def test_copies_of_a_table_with_gaps_grow_the_same_tree():
    rng = np.random.default_rng(0)
    X, y = rng.integers(4, size=(300, 4)).astype(float), rng.integers(3, size=300)
    X[rng.random(X.shape) < 0.1] = np.nan
    copies = np.tile(X, (25, 1)), np.tile(y, 25)
    one, many = (fit_multiway(*table, "c45", 2, numeric=[1]) for table in ((X, y), copies))
    np.testing.assert_array_equal(many.feature, one.feature)
    assert many.counts == pytest.approx(25 * one.counts)
    assert many.node_errors(*copies)[0] == pytest.approx(25 * (one.sizes - one.counts.max(axis=1)))


def test_a_learner_splits_and_id3_finishes():
    root, data = start(WEATHER), WEATHER.dataset()
    own = root.split(0, 3).split(2, 1)
    assert len(root.parents) == 1
    assert own.feature.tolist() == [3, -1, 1, -1, -1, -1]
    finished = own.grown()
    assert finished.predict(data.rows()).tolist() == data.target.tolist()
    np.testing.assert_array_equal(finished.after(2).feature, own.feature)
    np.testing.assert_array_equal(finished.after(2).counts, own.counts)


def test_stopping_rules():
    root = start(WEATHER)
    assert [len(tree.leaves) for tree in root.growth()] == [1, 3, 5]
    assert len(root.grown(min_split=6).leaves) == 3
    assert len(root.grown(min_gain=0.25).leaves) == 1
    xor = [["a", "a"], ["a", "b"], ["b", "a"], ["b", "b"]]
    assert fit_multiway(xor, [0, 1, 1, 0], "c45").predict(xor).tolist() == [0, 1, 1, 0]


def test_unknown_values_follow_every_branch():
    tree = start(WEATHER).grown()
    days = [[outlook, "hot", "high", windy] for outlook in (None, "fog") for windy in ("true", "false")]
    assert tree.predict(days).tolist() == ["no", "yes", "no", "yes"]


@pytest.mark.parametrize(
    ("values", "dtype"),
    [([0, 1], bool), ([0, 7, 255], np.uint8), ([-1, 3, 127], np.int8), ([0, 5, 256], int)],
)
def test_an_array_of_whole_numbers_is_read_as_a_list_is(values, dtype):
    rng = np.random.default_rng(0)
    X, y = rng.choice(values, (60, 4)).astype(dtype), rng.integers(3, size=60)
    X[:, 2] = values[1]
    fast, plain = fit_multiway(X, y).table, fit_multiway(X.tolist(), y).table
    np.testing.assert_array_equal(fast.cells, plain.cells)
    assert [known.tolist() for known in fast.categories] == [known.tolist() for known in plain.categories]
    for queries in (X[:, ::-1], X.astype(int) + 1):
        np.testing.assert_array_equal(fast.encode(queries), plain.encode(queries.tolist()))


def test_tied_votes():
    assert fit_multiway(["x", "x"], ["a", "b"]).predict(["x"]).tolist() == ["a"]
    assert fit_multiway(["x", "x"], ["a", "b"], tie_label="b").predict(["x"]).tolist() == ["b"]


def test_a_data_frame_keeps_its_column_kinds():
    frame = pd.DataFrame({"kind": ["a", None, "b"], "size": [0.5, 1.5, np.nan], "id": [1, 2, 3]})
    assert fit_multiway(frame, [0, 1, 0]).table.numeric.tolist() == [False, True, False]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: start(WEATHER).split(0, 0).split(0, 1), "trees.not_leaf"),
        (lambda: start(WEATHER).split(0, 0).split(2, 0), "trees.cannot_split"),
        (lambda: start(WEATHER).split(1, 0), "checks.whole_between"),
        (lambda: start(WEATHER).grown("gini"), "checks.option"),
        (lambda: start(WEATHER).predict([["sunny"]]), "checks.columns"),
        (lambda: fit_multiway([], []), "checks.empty"),
        (lambda: fit_multiway([["a"], ["a", "b"]], [0, 1]), "checks.not_matrix"),
        (lambda: fit_multiway(["a", "b"], [0]), "checks.lengths"),
        (lambda: fit_multiway([pd.NA, "b"], [0, 1]), "trees.not_cells"),
        (lambda: fit_multiway(["a", "b"], [0, 1], numeric=[0]), "checks.not_numbers"),
        (lambda: fit_multiway([*range(2000), *[None] * 2000], np.arange(4000) % 2), "trees.too_large"),
    ],
)
def test_bad_input_names_its_cause(call, cause):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.cause == cause
    assert caught.value.message("zh")

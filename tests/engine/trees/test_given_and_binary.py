from engine.trees import read_columns, sapling
from engine.trees.binary import binary_columns
from engine.trees.given import one_level, two_levels


def test_given_trees_have_the_given_counts():
    counts = [[3, 1], [0, 2], [5, 5], [1, 4]]
    assert one_level(counts).tree.counts.tolist() == [[9, 12], *counts]
    assert two_levels(counts).tree.counts.tolist() == [[9, 12], [3, 3], [6, 9], *counts]


def test_a_given_tree_is_the_one_that_its_rows_grow():
    tree, X, y = two_levels([[3, 1], [0, 2], [5, 6], [4, 1]])
    grown = sapling(read_columns(X.T, y)).split(0, 0).split(1, 1).split(2, 1)
    for field in ("parents", "feature", "counts"):
        assert getattr(tree, field).tolist() == getattr(grown, field).tolist()
    assert tree.predict(X).tolist() == grown.predict(X).tolist()


def test_each_way_of_splitting_gets_one_column():
    columns = binary_columns(read_columns([list("abc"), [0.5, 1.5, 2.5], list("xyx")], [0, 1, 1]))
    assert columns.features == [0, 0, 0, 1, 2] and columns.values == ["a", "b", "c", None, "x"]
    assert columns.X.tolist() == [[0, 1, 1, 0.5, 0], [1, 0, 1, 1.5, 1], [1, 1, 0, 2.5, 0]]

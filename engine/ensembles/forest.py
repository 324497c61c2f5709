"""Random forests: bagged trees that draw fresh candidate features at every split."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from engine.arrays import Indices, Labels, Matrix, Vector
from engine.checks import as_matrix, same_length, whole_number
from engine.compiling import kernel
from engine.ensembles.bagging import bootstrap_counts, out_of_bag_error
from engine.errors import InputError
from engine.impurity import shares
from engine.pool import shards, spread
from engine.trees.cart import Cart, growth_rules
from engine.trees.grower import Grower
from engine.trees.target import majority, read_against, read_target
from engine.trees.tree import gain_shares
from engine.trees.walking import Blocks, in_blocks, walk

# Below these sizes, a second thread spends its time waiting for the interpreter.
CELLS_FOR_THREADS = 1500
QUERIES_PER_THREAD = 2000
TREES_AT_ONCE = 10

Result = TypeVar("Result")


def candidate_probability(d: int, m: int, n_splits: int = 1) -> float:
    """1 − (1 − m/d)ˢ: the chance that a feature is among the m of d drawn, in at least one of s splits."""
    m = whole_number(m, "m", 1, whole_number(d, "d"))
    return 1 - (1 - m / d) ** whole_number(n_splits, "n_splits")


def hard_vote(probabilities: ArrayLike) -> Vector:
    """Each class's share of the trees that favor it, given each tree's class probabilities (trees, K)."""
    p = as_matrix(probabilities, "probabilities")
    return shares(np.bincount(majority(p), minlength=p.shape[1]))


def soft_vote(probabilities: ArrayLike) -> Vector:
    """Each class's mean probability over the trees."""
    return as_matrix(probabilities, "probabilities").mean(axis=0)


@kernel
def add_votes(votes: Matrix, answers: Vector, leaves: Indices, regression: bool) -> None:
    """Add one tree's answers: its prediction for regression, otherwise one vote for its class."""
    for i in range(len(leaves)):
        answer = answers[np.uint64(leaves[i])]
        if regression:
            votes[i, 0] += answer
        else:
            votes[i, np.uint32(answer)] += 1


def _leaves(model: Cart, blocks: Blocks) -> Indices:
    tree, leaves = model.tree, np.empty(len(blocks.X), np.int64)
    walk(tree.feature, tree.threshold, tree.left, blocks, leaves)
    return leaves


def _add_tree(votes: Matrix, model: Cart, leaves: Indices) -> None:
    add_votes(votes, model.answers, leaves, model.classes is None)


def _ahead(task: Callable[[int], Result], n_trees: int, n_rows: int) -> Iterator[Result]:
    """`task` for each tree in turn. On many rows, threads work out a few trees at a time."""
    for start in range(0, n_trees, TREES_AT_ONCE):
        batch = range(start, min(start + TREES_AT_ONCE, n_trees))
        yield from spread(task, batch) if n_rows > QUERIES_PER_THREAD else map(task, batch)


def _bootstrap(n: int, seed: int) -> Vector:
    return bootstrap_counts(n, np.random.default_rng(seed))[0]


@dataclass(frozen=True, eq=False)
class Forest:
    trees: tuple[Cart, ...]
    seeds: tuple[int, ...]  # each tree's, from which its bootstrap sample is drawn again when needed
    n_rows: int
    max_features: int

    @property
    def classes(self) -> Labels | None:
        return self.trees[0].classes

    @property
    def importances(self) -> Vector:
        """Each feature's share of the impurity that all the trees together removed."""
        feature = np.concatenate([model.tree.feature for model in self.trees])
        gain = np.concatenate([model.tree.gain for model in self.trees])
        return gain_shares(feature, gain, self.trees[0].n_features)

    def counts(self, tree: int) -> Vector:
        """How often that tree's bootstrap sample holds each training row."""
        return _bootstrap(self.n_rows, self.seeds[whole_number(tree, "tree", 0, len(self.trees) - 1)])

    def votes(self, X: ArrayLike) -> Matrix:
        """Each class's share of the trees, shape (n, K). For regression, the mean prediction, (n, 1)."""
        X, votes = self._prepare(X)

        def tally(rows: tuple[int, int]) -> None:
            blocks, own = in_blocks(X[slice(*rows)]), votes[slice(*rows)]
            for model in self.trees:
                _add_tree(own, model, _leaves(model, blocks))

        spread(tally, shards(len(X), QUERIES_PER_THREAD))
        return np.divide(votes, len(self.trees), out=votes)

    def staged_votes(self, X: ArrayLike) -> Iterator[Matrix]:
        """`votes` of the first tree, of the first two, and so on."""
        X, votes = self._prepare(X)
        blocks = in_blocks(X)
        walks = _ahead(lambda t: _leaves(self.trees[t], blocks), len(self.trees), len(X))
        for t, leaves in enumerate(walks):
            _add_tree(votes, self.trees[t], leaves)
            yield votes / (t + 1)

    def predict(self, X: ArrayLike) -> Labels:
        """The class with most votes (the first, in a tie), or the trees' mean."""
        votes = self.votes(X)
        return votes[:, 0] if self.classes is None else self.classes.take(majority(votes))

    def out_of_bag_errors(self, X: ArrayLike, y: ArrayLike) -> Vector:
        """The error rate (or mean squared error) after 1, 2, … trees, given the training rows.

        Each row is judged by the trees that never saw it. It is NaN until some row has been left out.
        """
        (X, votes), truth = self._prepare(X), read_against(y, self.classes)
        same_length(X=X, y=truth)
        if len(X) != self.n_rows:
            raise InputError("bagging.other_rows", found=len(X), expected=self.n_rows)

        def walk_unseen(t: int) -> tuple[Indices, Indices]:
            unseen = (self.counts(t) == 0).nonzero()[0]
            return unseen, _leaves(self.trees[t], in_blocks(X.take(unseen, axis=0)))

        judges, errors = np.zeros(len(X)), np.full(len(self.trees), np.nan)
        for t, (unseen, leaves) in enumerate(_ahead(walk_unseen, len(self.trees), len(X))):
            own = votes.take(unseen, axis=0)
            _add_tree(own, self.trees[t], leaves)
            votes[unseen] = own
            if self.classes is not None:
                errors[t] = out_of_bag_error(votes, truth)
                continue
            judges[unseen] += 1
            if (judged := judges > 0).any():
                errors[t] = np.mean((votes[judged, 0] / judges[judged] - truth[judged]) ** 2)
        return errors

    def _prepare(self, X: ArrayLike) -> tuple[Matrix, Matrix]:
        X = as_matrix(X, columns=self.trees[0].n_features)
        return X, np.zeros((len(X), self.trees[0].tree.value.shape[1]))


def fit_forest(
    X: ArrayLike,
    y: ArrayLike,
    n_trees: int = 100,
    seed: int = 0,
    *,
    criterion: str = "gini",
    max_features: int | None = None,
    max_depth: int | None = None,
    min_leaf: int = 1,
) -> Forest:
    """Grow each tree on its own bootstrap sample; "squared_error" makes it a regression forest.

    Each split chooses among `max_features` of the d features: ⌊√d⌋ by default, and d gives plain
    bagged trees. With one seed, a smaller forest is the start of a larger one.
    """
    rules = growth_rules(criterion, max_depth, min_leaf)
    X, (classes, target) = as_matrix(X), read_target(y, criterion)
    same_length(X=X, y=target)
    n, d = X.shape
    m = math.isqrt(d) if max_features is None else whole_number(max_features, "max_features", 1, d)
    rng = np.random.default_rng(whole_number(seed, "seed", 0))
    seeds = tuple(rng.integers(2**32, size=whole_number(n_trees, "n_trees")).tolist())
    grower = Grower(X, target, 1 if classes is None else len(classes), rules._replace(max_features=m))

    def grow(seed: int) -> Cart:
        return Cart(grower.grow(_bootstrap(n, seed), seed), classes, criterion, d)

    trees = spread(grow, seeds) if X.size >= CELLS_FOR_THREADS else map(grow, seeds)
    return Forest(tuple(trees), seeds, n, m)


def warm_up() -> None:
    fit_forest([0, 1], [0, 1], 1).predict([0])

"""After warm-up nothing compiles while a learner waits, and no kernel has a second signature."""

import subprocess
import sys
from contextlib import suppress
from functools import partial

import numpy as np

from engine import InputError, bayes, clustering, linear, metrics, neighbors
from engine.compiling import KERNELS
from engine.data.points import cloud
from engine.ensembles.boosting import LOSSES, fit_boosting
from engine.warming import warm_up_all
from pages import catalog
from pages.kit.demo import load_demo
from pages.kit.scene import current_frame
from quizzes import bank, draw, question_ids
from tools.demo_cases import corners, sample_table
from tools.live_app import ROOT


def signatures():
    return {(k.__module__, k.__name__, str(signature)) for k in KERNELS for signature in k.signatures}


def use_lesson(lesson):
    demo = load_demo(lesson)
    cases = [(changes, None) for changes in ({}, *demo.tries.values(), *corners(demo)) if len(changes) < 3]
    if demo.needs:
        cases += [
            ({}, sample_table(demo.needs, rows, features)) for rows, features in ((40, 2), (20_000, 20))
        ]
    questions = [draw(id, seed) for id in question_ids(lesson) if not bank.is_concept(id) for seed in (0, 1)]
    cases += [(question.demo_settings(), None) for question in questions if question.type.demo]
    for changes, table in cases:
        settings = demo.settings(**changes)
        with suppress(InputError):
            current_frame(demo.scene(settings, "en", table), settings)


def layouts(X):
    """The forms of a table that Numba would each compile anew, if they reached a kernel."""
    frozen = X.copy()
    frozen.flags.writeable = False
    strided = np.repeat(X, 2, axis=0)[::2]
    return X, frozen, strided, np.asfortranarray(X), X[:, :1], X.astype(np.float32), X.astype(int)


def use_bayes():
    X = np.random.default_rng(0).poisson(3, (60, 3)).astype(float)
    for table in (*layouts(X), X.tolist()):
        kinds = ["gaussian", "categorical", "multinomial"][: len(table[0])]
        bayes.fit_naive_bayes(table, np.arange(60) % 3, kinds).predict(table)


def use_boosting():
    X, y = cloud("moons", 600)
    X, y = np.tile(X, (20, 1)), np.tile(y, 20).astype(float)
    for loss in LOSSES:
        fit_boosting(X, y, loss, 2, 1, 2, 1, gamma=1, initial=0, feature_share=0.5).staged_scores(X[::2])
        for table in layouts(X):
            fit_boosting(table, y, loss, 2).predict(table)


def use_clustering():
    X = np.asfortranarray(np.random.default_rng(0).normal(size=(1500, 9)), np.float32)
    for points in (X, X[:, :1], X[:400, :2]):
        clustering.silhouette(points, clustering.fit_spectral(points, 3).labels)
    clustering.fit_spectral(X[:300], 2, sigma=2, kind="plain")


def use_linear():
    X, y = cloud("moons", 40)
    fits = [linear.fit_least_squares, linear.fit_ridge, partial(linear.fit_lasso, penalty=0.01)]
    fits += [linear.fit_logistic, linear.fit_svm, partial(linear.fit_svm, kernel="rbf")]
    for table in layouts(X):
        metrics.average_precision(y, table[:, 0])
        for fit in fits:
            fit(table, y).predict(table[:1])
    linear.fit_svm(X, y, 1, linear.Kernel("rbf", gamma=2)).decision_grid([0, 1], [1])


def use_neighbors():
    X = np.asfortranarray(np.random.default_rng(0).integers(0, 9, (3000, 12)))
    for table in (X, X[::2, :2], X[:, 0], X[:1]):
        neighbors.fit_knn(table, np.zeros(len(table)), 1, True, p=3).predict_each_k(table[:50])
        neighbors.fit_knn_regressor(table, np.zeros(len(table)), np.int32(1)).predict(table)
    neighbors.fit_knn(X, X[:, 0], 3, covariance=np.cov(X.T)).leave_one_out()
    neighbors.vote(["a"], [1])
    neighbors.visited_by_dimension(10, [1, 3])


def compiled_late_and_twice():
    warm_up_all()
    warm = signatures()
    for lesson in catalog.lessons():
        use_lesson(lesson)
    for use_family in (use_bayes, use_boosting, use_clustering, use_linear, use_neighbors):
        use_family()
    twice = [(k.__module__, k.__name__) for k in KERNELS if len(k.signatures) > 1]
    return sorted(signatures() - warm), twice


def test_nothing_compiles_late_or_twice():
    # A process of its own, so that other tests' calls neither help nor count.
    script = "from tests.lessons.test_compiled_once import *; print(compiled_late_and_twice())"
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert run.stdout.strip() == "([], [])", run.stderr

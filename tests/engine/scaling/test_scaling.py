import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from engine import InputError
from engine.scaling import SCALERS, fit_min_max, fit_z_score, min_max, standardize, z_score

each_scaler = pytest.mark.parametrize("fit", SCALERS.values(), ids=SCALERS)
RNG = np.random.default_rng(0)
TRAIN, NEW = RNG.normal(3, 2, (2, 50, 3)) * [1e-9, 1, 1e9]


@pytest.mark.parametrize(("fit", "peer"), [(fit_min_max, MinMaxScaler), (fit_z_score, StandardScaler)])
def test_agrees_with_scikit_learn_on_new_rows(fit, peer):
    assert fit(TRAIN).transform(NEW) == pytest.approx(peer().fit(TRAIN).transform(NEW))


def test_scalers_apply_the_formulas():
    assert fit_min_max(TRAIN).transform(NEW) == pytest.approx(
        min_max(NEW, TRAIN.min(axis=0), TRAIN.max(axis=0))
    )
    expected = z_score(NEW, TRAIN.mean(axis=0), TRAIN.std(axis=0, ddof=1))
    assert fit_z_score(TRAIN, ddof=1).transform(NEW) == pytest.approx(expected)


@each_scaler
def test_a_constant_column_becomes_zero(fit):
    X = np.column_stack([np.full(7, 0.1), np.arange(7)])
    assert fit(X).spread[0] == 0 and not fit(X).transform(X)[:, 0].any()


def test_far_from_the_origin():
    assert standardize(1e12 + np.arange(5)) == pytest.approx(standardize(np.arange(5)), abs=1e-12)


@each_scaler
@pytest.mark.parametrize("bad", [[], [[1, np.nan]], [["a"]], [[1, 2], [3]]])
def test_bad_tables_are_refused(fit, bad):
    with pytest.raises(InputError):
        fit(bad)


def test_other_columns_and_too_few_rows_are_refused():
    with pytest.raises(InputError):
        fit_z_score(TRAIN).transform(NEW[:, :2])
    with pytest.raises(InputError):
        fit_z_score([[1.0]], ddof=1)


@pytest.mark.parametrize("shape", [(1, 3), (257, 1), (1000, 7), (5, 256), (9, 300)])
def test_rows_and_columns_that_do_not_fill_a_stride(shape):
    X = np.random.default_rng(0).normal(np.arange(shape[1]), 2, shape)
    assert np.allclose(standardize(X), StandardScaler().fit_transform(X))
    assert np.allclose(fit_min_max(X).transform(X), MinMaxScaler().fit_transform(X))

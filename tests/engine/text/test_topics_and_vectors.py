import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.models import Word2Vec
from pytest import approx
from scipy import special

from engine import InputError
from engine.draws import new_stream, uniform
from engine.text import fit_topics, fit_word2vec, read_corpus
from engine.text.blocks import blocked, unblocked
from engine.text.embeddings import context, flat_map, nearest_words, pair_count, softmax, unit_vectors
from engine.text.topics import gibbs, word_probability
from engine.text.word2vec import learn


def themed(n, length=8):
    """Sentence d has theme d mod 3, and so has word w."""
    ranks = np.random.default_rng(0).integers(5, size=(n, length))
    return [" ".join(f"w{3 * rank + d % 3}" for rank in row) for d, row in enumerate(ranks)]


def test_the_chain_visits_states_as_often_as_the_exact_posterior_says():
    corpus, alpha, beta = read_corpus(["a b", "a c"]), 0.5, 0.3
    exact = {}
    for z in itertools.product(range(2), repeat=4):
        # Equations 2 and 3 of Griffiths and Steyvers (2004), without their constants.
        n_dk, n_wk = np.zeros((2, 2)), np.zeros((3, 2))
        np.add.at(n_dk, ([0, 0, 1, 1], z), 1)
        np.add.at(n_wk, ([0, 1, 0, 2], z), 1)
        topics = special.gamma(n_wk + beta).prod() / special.gamma(n_wk.sum(0) + 3 * beta).prod()
        exact[z] = special.gamma(n_dk + alpha).prod() * topics
    seen = Counter(tuple(state.topics) for state in itertools.islice(gibbs(corpus, 2, alpha, beta), 30_000))
    assert [seen[z] / 30_000 for z in exact] == approx(
        [p / sum(exact.values()) for p in exact.values()], abs=0.01
    )


@pytest.mark.parametrize("seed", range(20))
def test_the_kernel_draws_by_the_formula(seed):
    corpus = read_corpus(themed(5))
    before, after = itertools.islice(gibbs(corpus, 4, 0.7, 0.4, seed, start=np.arange(40) % 4), 2)
    weights, u = before.weights_at(0), uniform(new_stream(np.random.default_rng(seed)), 0)
    assert after.topics[0] == np.searchsorted(weights.cumsum(), u * weights.sum())
    assert before.topics.tolist() == [0, 1, 2, 3] * 10


def test_planted_topics_are_found():
    corpus = read_corpus(["", *themed(60)])
    found = fit_topics(corpus, 3)
    themes = np.array([int(word[1:]) % 3 for word in corpus.vocabulary])
    assert len(set(zip(found.phi.argmax(axis=0), themes, strict=True))) == 3
    assert found.theta.sum(axis=1) == approx(1) and found.phi.sum(axis=1) == approx(1)
    assert found.theta[0] == approx(1 / 3) and found.perplexity == approx(5, abs=0.3)


def test_pairs():
    for length, window in itertools.product(range(8), range(1, 9)):
        pairs = [(i, j) for i in range(length) for j in range(length) if 0 < abs(i - j) <= window]
        assert pair_count(length, window) == len(pairs)
        assert [(i, j) for i in range(length) for j in context(i, length, window)] == pairs


def test_softmax_far_from_the_origin():
    assert softmax(1e6 + np.arange(3)) == approx(special.softmax([0, 1, 2]))


@pytest.mark.parametrize("K", [3, 64, 70])
def test_a_step_follows_the_gradient_of_the_loss(K):
    start = np.random.default_rng(0).normal(0, K**-0.5, (4, K)).astype(np.float32)
    moved, change = blocked(start), blocked(start)[0]
    learn(moved[3], moved, np.array([0, 1, 0, 2]), 0.1, np.empty(4, np.float32), change)
    moved[3] += change

    def loss(rows):
        return -special.log_expit(rows[:3] @ rows[3] * [1, -1, -1]).sum()

    nudges = 1e-5 * np.eye(4 * K).reshape(-1, 4, K)
    gradient = np.reshape([loss(start + nudge) - loss(start - nudge) for nudge in nudges], (4, K)) / 2e-5
    assert unblocked(moved, K) - start == approx(-0.1 * gradient, abs=1e-5)
    assert not moved.reshape(4, -1)[:, K:].any()


@pytest.mark.parametrize("model", ["skip_gram", "cbow"])
def test_cosines_match_gensims(model):
    texts = themed(1200)
    corpus = read_corpus(texts)
    ours = fit_word2vec(corpus, model, dimensions=10, window=2).vectors
    options = {"vector_size": 10, "window": 2, "sg": model != "cbow", "sample": 0, "shrink_windows": False}
    theirs = Word2Vec([text.split() for text in texts], workers=1, **options).wv[corpus.vocabulary]
    ours, theirs = unit_vectors(ours), unit_vectors(theirs)
    # The random starts differ, and so do the details of the schedules.
    assert np.abs(ours @ ours.T - theirs @ theirs.T).mean() < 0.08
    assert {int(corpus.vocabulary[w][1:]) % 3 for w in nearest_words(ours, 0, 4)[0]} == {0}


def test_windows_stop_at_the_end_of_a_sentence():
    corpus = read_corpus(["a b", "alone", "", "b a"])
    short, long = (fit_word2vec(corpus, epochs=epochs).vectors for epochs in (1, 9))
    assert (short[2] == long[2]).all() and (short[0] != long[0]).any()


def test_a_flat_map_keeps_distances_in_a_plane():
    assert np.linalg.norm(np.diff(flat_map([[[2, 0, 0], [0, 0, 5]]])[0], axis=0)) == approx(2**0.5)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: fit_topics(read_corpus(["a a", "a"]), 2), "one_word"),
        (lambda: fit_topics(read_corpus(["a b"]), 2, alpha=0), "interval"),
        (lambda: next(gibbs(read_corpus(["a b"]), 2, start=[0, 2])), "start"),
        (lambda: fit_word2vec(read_corpus(["a a"])), "one_word"),
        (lambda: fit_word2vec(read_corpus(["a", "b"])), "no_context"),
        (lambda: fit_word2vec(read_corpus(themed(50)), rate=1, negatives=50), "diverged"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.cause.endswith(cause) and caught.value.message("zh")


def test_threads_agree():
    corpus = read_corpus(themed(30))

    def fit(_):
        return fit_topics(corpus, 3).topics.tobytes() + fit_word2vec(corpus).vectors.tobytes()

    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(fit, range(8)))) == 1


def test_nearest_words_keep_ties_in_order_and_give_zero_rows_no_cosine():
    vectors = [[2, 0], [0, 0], [1, 0], [-1, 0], [4, 0], [0, 3]]
    assert nearest_words(vectors, 4, 1)[0].tolist() == [0]
    words, cosines = nearest_words(vectors, 2, 9)
    assert words.tolist() == [0, 4, 1, 5, 3] and cosines.tolist() == [1, 1, 0, 0, -1]


def test_perplexity_follows_the_formula():
    state = fit_topics(corpus := read_corpus(["", *themed(9)]), 3, sweeps=2)
    chances = word_probability(state.theta[corpus.owners], state.phi.T[corpus.words])
    assert state.perplexity == approx(np.exp(-np.log(chances).mean()), rel=1e-12)

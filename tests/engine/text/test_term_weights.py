import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from pytest import approx
from sklearn.feature_extraction.text import TfidfVectorizer

from engine import InputError
from engine.text import fit_tf_idf, ngrams, read_corpus, tokenize
from engine.text.tf_idf import inverse_document_frequency, term_frequency


def table(found):
    return found.dense(found.weights, range(len(found.corpus)), np.argsort(found.corpus.vocabulary))


def test_a_query_scores_the_sum_of_its_columns():
    rng = np.random.default_rng(0)
    found = fit_tf_idf(read_corpus(" ".join(rng.choice(list("abcdefgh"), n)) for n in rng.integers(0, 9, 50)))
    assert found.scores("hac") == approx(table(found)[:, [0, 2, 7]].sum(axis=1))


def test_punctuation_goes_alike_whether_or_not_a_text_is_ascii():
    for mark in map(chr, range(128)):
        assert tokenize(f"a{mark}b {mark} é") == [*tokenize(f"a{mark}b {mark}"), "é"]


def test_tokens():
    assert tokenize("Don't STOP—the café’s 2nd_floor!") == ["dont", "stop", "the", "cafés", "2nd", "floor"]
    assert tokenize("Cats chased running mice", stemming=True) == ["cat", "chase", "run", "mice"]
    assert tokenize("南京市长江大桥，Très bien。") == ["南京市", "长江大桥", "très", "bien"]
    assert ngrams(["a", "b", "c"], 2) == ["a b", "b c"] and ngrams(["a"], 3) == []


def test_english_does_not_load_the_chinese_dictionary():
    code = "import sys, engine.text as t; t.tokenize('café au lait'); assert 'rjieba' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_scikit_learn_user_guide():
    counts = [[3, 0, 1], [2, 0, 0], [3, 0, 0], [4, 0, 0], [3, 2, 0], [3, 0, 2]]
    found = fit_tf_idf(
        read_corpus("a " * a + "b " * b + "c " * c for a, b, c in counts), "count", "smooth", True
    )
    expected = [[0.85151335, 0, 0.52433293], [0.55422893, 0.83236428, 0], [0.63035731, 0, 0.77630514]]
    assert table(found)[[0, 4, 5]] == approx(np.array(expected), abs=1e-8)


def test_manning_raghavan_and_schuetze():
    # Introduction to Information Retrieval, figure 6.8: four terms of the Reuters collection.
    idf = inverse_document_frequency([18_165, 6723, 19_241, 25_235], 806_791, "log10")
    assert idf == approx([1.65, 2.08, 1.62, 1.5], abs=0.005)
    assert term_frequency([115, 10, 2], 127, "log") == approx([3.06, 2, 1.3], abs=0.005)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_matches_scikit_learn(n):
    rng = np.random.default_rng(n)
    texts = ["", *(" ".join(rng.choice(["aa", "Bb,", "cc.", "dd"], rng.integers(12))) for _ in range(30))]
    expected = TfidfVectorizer(ngram_range=(n, n)).fit_transform(texts).toarray()
    assert table(fit_tf_idf(read_corpus(texts, n=n), "count", "smooth", True)) == approx(expected)


def test_our_idf_can_be_zero_or_negative():
    found = fit_tf_idf(read_corpus(["a b c c", "a b", "a"]))
    assert table(found)[0] == approx([math.log(3 / 4) / 4, 0, math.log(3 / 2) / 2])
    assert found.scores(["c", "c", "unseen"]) == approx([math.log(3 / 2) / 2, 0, 0])
    assert not found.scores([]).any()


def test_a_zero_row_is_not_scaled():
    assert not fit_tf_idf(read_corpus(["a"]), idf="plain", unit_length=True).weights.any()


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: read_corpus([]), "empty"),
        (lambda: read_corpus([" ", "?!"]), "empty"),
        (lambda: read_corpus("one string"), "not_text"),
        (lambda: read_corpus(["a", None]), "not_text"),
        (lambda: read_corpus(["a b"], n=3), "no_ngrams"),
        (lambda: inverse_document_frequency(0, 5, "plain"), "document_frequency"),
        (lambda: inverse_document_frequency(6, 5), "document_frequency"),
        (lambda: fit_tf_idf(read_corpus(["a"]), tf="raw"), "option"),
    ],
)
def test_bad_input(call, cause):
    with pytest.raises(InputError) as caught:
        call()
    assert caught.value.cause.endswith(cause) and caught.value.message("zh")


def test_threads_stem_alike():
    texts = [" ".join(f"{a}{b}atings" for b in "bcdfghklmnprst" * 3) for a in ("ra", "lo", "mi", "su")]
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda text: tokenize(text, stemming=True), texts))
    assert found == [text.replace("atings", "at").split() for text in texts]

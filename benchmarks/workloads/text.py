"""TF-IDF, topic models and word2vec, beside scikit-learn and gensim. Both sides start from the raw text."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np
import rjieba
from gensim.corpora import Dictionary
from gensim.models import KeyedVectors, LdaModel, Word2Vec
from scipy import special
from scipy.sparse import csr_array
from sklearn.decomposition import PCA, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.preprocessing import normalize
from snowballstemmer.english_stemmer import EnglishStemmer

from benchmarks.workload import Race, Workload
from engine.arrays import Matrix, Vector
from engine.text import fit_tf_idf, fit_topics, fit_word2vec, read_corpus
from engine.text.embeddings import flat_map, nearest_words, softmax, unit_vectors

THEMES = 4


def themed_documents(n: int, length: int, vocabulary: int) -> list[str]:
    """Document d has theme d mod 4, and so has word w. Within a theme, words follow Zipf's law."""
    chances = 1 / np.arange(1, vocabulary // THEMES + 1)
    ranks = np.random.default_rng(0).choice(len(chances), (n, length), p=chances / chances.sum())
    return [
        " ".join(f"w{THEMES * rank + d % THEMES}" for rank in row) for d, row in enumerate(ranks.tolist())
    ]


def theme_accuracy(rows: Matrix) -> float:
    """The share of the first 40 rows whose nearest other row has the same theme."""
    units = unit_vectors(rows[:40])
    nearest = (units @ units.T - 2 * np.eye(len(units))).argmax(axis=1)
    return float((nearest % THEMES == np.arange(len(units)) % THEMES).mean())


def finds_themes(ours: Matrix, theirs: Matrix) -> bool:
    """Both sides are random, so ours must find the themes, and do so at least as well as the peer."""
    return theme_accuracy(ours) >= max(0.95, theme_accuracy(theirs) - 0.01)


def tf_idf(n: int, length: int, vocabulary: int) -> Race:
    texts = themed_documents(n, length, vocabulary)
    return Race(
        lambda: fit_tf_idf(read_corpus(texts), "count", "smooth", unit_length=True).weights,
        {"scikit-learn": lambda: TfidfVectorizer().fit_transform(texts).data},
        lambda ours, theirs: np.allclose(np.sort(ours), np.sort(theirs)),
    )


def topics(n: int, length: int, vocabulary: int, K: int) -> Race:
    """100 sweeps, against scikit-learn's default of 10 variational passes and gensim's of one."""
    texts = themed_documents(n, length, vocabulary)

    def scikit_learn() -> Matrix:
        model = LatentDirichletAllocation(K, doc_topic_prior=0.1, topic_word_prior=0.1, random_state=0)
        counts = CountVectorizer().fit_transform(texts)
        return model.fit(counts).transform(counts[:40])

    def gensim() -> Matrix:
        split = [text.split() for text in texts]
        words = Dictionary(split)
        bags = [words.doc2bow(document) for document in split]
        model = LdaModel(bags, K, words, alpha=0.1, eta=0.1, eval_every=None, random_state=0)
        return model.inference(bags[:40])[0]

    peers = {"scikit-learn": scikit_learn, "gensim": gensim}
    return Race(lambda: fit_topics(read_corpus(texts), K).theta, peers, finds_themes)


def vectors(model: str, n: int, vocabulary: int, dimensions: int, epochs: int) -> Race:
    texts, first = themed_documents(n, 12, vocabulary), [f"w{w}" for w in range(20)]

    def ours() -> Matrix:
        corpus = read_corpus(texts)
        found = fit_word2vec(corpus, model, dimensions=dimensions, epochs=epochs)
        return found.vectors[[corpus.vocabulary.index(word) for word in first]].astype(float)

    def gensim() -> Matrix:
        same_work = {"min_count": 1, "sample": 0, "shrink_windows": False, "workers": 2}
        split = [text.split() for text in texts]
        return Word2Vec(split, vector_size=dimensions, sg=model != "cbow", epochs=epochs, **same_work).wv[
            first
        ]

    return Race(ours, {"gensim": gensim}, finds_themes)


def similar_words(V: int, K: int) -> Race:
    """Both sides start from the bare vectors, so neither has their lengths at hand."""
    table, peer = np.random.default_rng(0).normal(size=(V, K)), KeyedVectors(K, dtype=np.float64)
    peer.add_vectors([str(word) for word in range(V)], table)

    def theirs() -> list[int]:
        peer.fill_norms(force=True)
        return [int(word) for word, _ in peer.most_similar("0", topn=10)]

    return Race(lambda: nearest_words(table, 0, 10)[0], {"gensim": theirs}, np.array_equal)


def same_counts(ours: Vector, theirs: Vector) -> bool:
    return np.array_equal(np.sort(ours), np.sort(theirs))


def bigrams(n: int, length: int, vocabulary: int) -> Race:
    texts = themed_documents(n, length, vocabulary)
    return Race(
        lambda: fit_tf_idf(read_corpus(texts, n=2), "count", "smooth").counts,
        {"scikit-learn": lambda: CountVectorizer(ngram_range=(2, 2)).fit_transform(texts).data},
        same_counts,
    )


def word_counts(texts: list[str], stemming: bool, split: Callable[[str], list[str]]) -> Race:
    return Race(
        lambda: fit_tf_idf(read_corpus(texts, stemming), "count", "smooth").counts,
        {"scikit-learn": lambda: CountVectorizer(analyzer=split).fit_transform(texts).data},
        same_counts,
    )


def stems(n: int, length: int) -> Race:
    """Both sides remember the stems that they have found."""
    texts = [text.replace(" ", "ating ") for text in themed_documents(n, length, 2000)]
    stem = cache(EnglishStemmer().stemWord)
    words = CountVectorizer().build_analyzer()
    return word_counts(texts, True, lambda text: [stem(word) for word in words(text)])


def chinese(n: int, length: int) -> Race:
    words = np.random.default_rng(0).choice(rjieba.cut("机器学习模型需要大量数据才能找到规律"), (n, length))
    return word_counts(["".join(row) for row in words], False, rjieba.cut)


def table(n: int, length: int, vocabulary: int) -> Race:
    """Every tenth document by every tenth term."""
    found = fit_tf_idf(read_corpus(themed_documents(n, length, vocabulary)))
    weights = csr_array((found.weights, (found.documents, found.terms)))
    rows, columns = (np.arange(0, size, 10) for size in weights.shape)
    peers = {"SciPy": lambda: weights[rows][:, columns].toarray()}
    return Race(lambda: found.dense(found.weights, rows, columns), peers, np.allclose)


def query_scores(n: int, length: int, vocabulary: int) -> Race:
    texts, query = themed_documents(n, length, vocabulary), ["w0", "w5", "w10"]
    found, peer = fit_tf_idf(read_corpus(texts), "count", "smooth", unit_length=True), TfidfVectorizer()
    weights = peer.fit_transform(texts)

    def theirs() -> Vector:
        asked = np.zeros(weights.shape[1])
        asked[[peer.vocabulary_[term] for term in query]] = 1
        return weights @ asked

    return Race(lambda: found.scores(query), {"scikit-learn": theirs}, np.allclose)


def perplexity(n: int, length: int, vocabulary: int, K: int) -> Race:
    """The libraries give a variational bound in its place, so the peer is the formula in NumPy."""
    state = fit_topics(corpus := read_corpus(themed_documents(n, length, vocabulary)), K, sweeps=5)

    def peer() -> float:
        theta, phi = state.theta.take(corpus.owners, axis=0), state.phi.T.take(corpus.words, axis=0)
        return np.exp(-np.log(np.einsum("ik,ik->i", theta, phi)).mean())

    return Race(lambda: state.perplexity, {"NumPy": peer}, np.allclose)


def chances(V: int) -> Race:
    scores = np.random.default_rng(0).normal(size=V)
    return Race(lambda: softmax(scores), {"SciPy": lambda: special.softmax(scores)}, np.allclose)


def units(V: int, K: int) -> Race:
    table = np.random.default_rng(0).normal(size=(V, K))
    return Race(lambda: unit_vectors(table), {"scikit-learn": lambda: normalize(table)}, np.allclose)


def word_map(V: int, K: int) -> Race:
    history = np.random.default_rng(0).normal(size=(10, V, K))

    def peer() -> Matrix:
        rows = normalize(history.reshape(-1, K)).reshape(history.shape)
        return (rows - rows.mean(axis=1, keepdims=True)) @ PCA(2).fit(rows[-1]).components_.T

    return Race(lambda: flat_map(history), {"scikit-learn": peer}, lambda a, b: np.allclose(abs(a), abs(b)))


WORKLOADS = [
    Workload("Nearest words, 100 words, K = 8", 2, partial(similar_words, 100, 8)),
    Workload("Nearest words, 20,000 words, K = 100", 2, partial(similar_words, 20_000, 100)),
    Workload("TF-IDF, 20 documents of 10 words", 2, partial(tf_idf, 20, 10, 60)),
    Workload("TF-IDF, 10,000 documents of 100 words", 2, partial(tf_idf, 10_000, 100, 20_000)),
    Workload("Bigram counts, 20 documents of 10 words", 2, partial(bigrams, 20, 10, 60)),
    Workload("Bigram counts, 3,000 documents of 100 words", 2, partial(bigrams, 3000, 100, 20_000)),
    *(
        Workload(f"{name}, {n:,} documents of {length} words", 2, partial(race, n, length))
        for name, race in (("Stem counts", stems), ("Chinese word counts", chinese))
        for n, length in ((20, 10), (3000, 100))
    ),
    Workload("TF-IDF table, 20 documents of 10 words", 2, partial(table, 20, 10, 60)),
    Workload("TF-IDF table, 10,000 documents of 100 words", 2, partial(table, 10_000, 100, 20_000)),
    Workload("Query scores, 20 documents of 10 words", 2, partial(query_scores, 20, 10, 60)),
    Workload("Query scores, 10,000 documents of 100 words", 2, partial(query_scores, 10_000, 100, 20_000)),
    Workload("Perplexity, 40 documents of 12 words, K = 4", 2, partial(perplexity, 40, 12, 40, 4)),
    Workload("Perplexity, 10,000 documents of 50 words, K = 8", 2, partial(perplexity, 10_000, 50, 2000, 8)),
    *(Workload(f"Softmax, {V:,} words", 2, partial(chances, V)) for V in (10, 100_000)),
    Workload("Unit vectors, 100 words, K = 8", 2, partial(units, 100, 8)),
    Workload("Unit vectors, 20,000 words, K = 100", 2, partial(units, 20_000, 100)),
    Workload("Map of 10 epochs, 16 words, K = 8", 2, partial(word_map, 16, 8)),
    Workload("Map of 10 epochs, 2,000 words, K = 100", 2, partial(word_map, 2000, 100)),
    Workload("Topic model, 40 documents of 12 words, K = 4", 2, partial(topics, 40, 12, 40, 4)),
    Workload("Topic model, 1,000 documents of 50 words, K = 8", 2, partial(topics, 1000, 50, 2000, 8)),
    *(
        Workload(f"word2vec, {name}, {12 * n:,} words, K = {K}", 2, partial(vectors, model, n, V, K, epochs))
        for model, name in (("skip_gram", "skip-gram"), ("cbow", "CBOW"))
        for n, V, K, epochs in ((60, 24, 8, 30), (10_000, 4000, 100, 2))
    ),
]

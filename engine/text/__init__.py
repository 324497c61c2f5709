"""Text as features: TF-IDF, topic models and word vectors."""

from engine.text.corpus import Corpus, read_corpus
from engine.text.embeddings import nearest_words, unit_vectors
from engine.text.tf_idf import fit_tf_idf
from engine.text.tokens import ngrams, tokenize
from engine.text.topics import fit_topics
from engine.text.word2vec import fit_word2vec

__all__ = [
    "Corpus",
    "fit_tf_idf",
    "fit_topics",
    "fit_word2vec",
    "ngrams",
    "read_corpus",
    "tokenize",
    "warm_up",
]


def warm_up() -> None:
    """Compile every kernel of the package."""
    corpus = read_corpus(["a b", "b c"])
    found = fit_tf_idf(corpus)
    found.scores(["a"])
    found.dense(found.counts, [0], [0])
    _ = fit_topics(corpus, 2, sweeps=1).perplexity
    unit_vectors([1])
    nearest_words(fit_word2vec(corpus, dimensions=2, epochs=1).vectors, 0, 1)

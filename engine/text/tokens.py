"""From text to words and n-grams."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from engine.checks import whole_number
from engine.errors import InputError

CHINESE = re.compile("[\u3400-\u9fff]")
# Stretches other than plain letters, digits and everyday Chinese characters.
DOUBTFUL = re.compile("[^a-z0-9 \u4e00-\u9fa5][^a-z0-9\u4e00-\u9fa5]*")


class _WordCharacters(dict[int, int | None]):
    """For `str.translate`: letters, digits and accents stay, apostrophes go, and the rest become spaces."""

    def __missing__(self, code: int) -> int | None:
        kept = code if unicodedata.category(chr(code))[0] in "LNM" else ord(" ")
        # Only the first plane of Unicode is remembered, so that no text can make the table large.
        if code < 0x10000:
            self[code] = kept
        return kept


_WORD_CHARACTERS = _WordCharacters({ord("'"): None, ord("’"): None})


def _without_punctuation(text: str) -> str:
    if text.isascii():
        return text.translate(_WORD_CHARACTERS)
    # Beyond ASCII, translating is slow, so it is kept to the characters that may change.
    return DOUBTFUL.sub(lambda found: found[0].translate(_WORD_CHARACTERS), text)


@lru_cache(20_000)
def stem(word: str) -> str:
    """An English word without its endings, by the Snowball rules."""
    from snowballstemmer.english_stemmer import EnglishStemmer

    # A stemmer keeps the word that it is working on, so threads cannot share one.
    return EnglishStemmer().stemWord(word)


def tokenize(text: str, stemming: bool = False) -> list[str]:
    """Lower-case words without punctuation. Chinese, which has no spaces, is segmented by jieba."""
    if not isinstance(text, str):
        raise InputError("text.not_text")
    words = _without_punctuation(text.lower()).split()
    if not text.isascii() and CHINESE.search(text):
        from rjieba import cut  # Its dictionary takes time and memory to load.

        runs, words = words, []
        for run in runs:
            words += cut(run) if CHINESE.search(run) else [run]
    return [stem(word) for word in words] if stemming else words


def ngram_count(length: int, n: int) -> int:
    """A text of L words has L − n + 1 runs of n words, or none if it is shorter than n."""
    return max(0, whole_number(length, "L", 0) - whole_number(n, "n") + 1)


def ngrams(words: Sequence[str], n: int) -> list[str]:
    """Every run of n neighboring words."""
    return [" ".join(words[i : i + n]) for i in range(ngram_count(len(words), n))]

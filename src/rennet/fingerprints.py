"""Which sources a model was trained on, kept without their text."""

import unicodedata
from collections.abc import Sequence
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

SIZE = 5  # bytes: with a million sources, one new text in a million is taken for seen

Fingerprints = NDArray[np.uint8]  # [N, SIZE]


def fingerprints(texts: Sequence[str]) -> Fingerprints:
    """Equal for texts that differ at most in case, spacing and Unicode form."""
    folded = (unicodedata.normalize("NFC", "".join(text.casefold().split())) for text in texts)
    digests = bytearray()
    for text in folded:
        digests += blake2b(text.encode(errors="replace"), digest_size=SIZE).digest()
    return np.frombuffer(digests, np.uint8).reshape(-1, SIZE)


def distinct(*parts: Fingerprints) -> Fingerprints:
    joined = np.concatenate(parts)
    return joined[np.unique(_numbers(joined), return_index=True)[1]]


def are_among(texts: Sequence[str], seen: Fingerprints) -> list[bool]:
    return list(np.isin(_numbers(fingerprints(texts)), _numbers(seen)).tolist())


def count_among(texts: Sequence[str], seen: Fingerprints) -> int:
    return sum(are_among(texts, seen))


def _numbers(rows: Fingerprints) -> NDArray[np.uint64]:
    return np.pad(rows, [(0, 0), (0, 8 - SIZE)]).view("<u8")[:, 0]

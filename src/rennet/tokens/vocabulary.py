"""Text to numbered pieces and back: lossless subwords, whole words, or symbols."""

import codecs
import io
import json
from abc import ABC, abstractmethod
from array import array
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, Literal

import numpy as np
import regex
import sentencepiece
from numpy.typing import NDArray

from rennet.config import Text
from rennet.tokens import preparation, symbols
from rennet.tokens.ragged import Integers, Ragged
from rennet.tokens.reserved import (
    END,
    LITERAL_SPACE_SIGN,
    PAD,
    POINTERS,
    SLOTS,
    SPACE_SIGN,
    SPECIAL_PIECES,
    UNKNOWN,
)

Side = Literal["source", "target"]
_PARTIAL = "\ufffd"  # what one byte of a longer character decodes to
_WORD = regex.compile(r" ?(?:\w+|[^\w ])")
_REMEMBERED_WORDS = 300_000
_MAX_WORDS = 50_000


class Vocabulary(ABC):
    suffix: str  # of its file

    def __init__(self, data: bytes, text: Text, side: Side) -> None:
        self.data, self._text, self._side = data, text, side

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker process gets the file, and none of the caches."""
        return open_vocabulary, (self.data, self._text, self._side)

    def prepare(self, text: str) -> str:
        """The text as the model reads or writes it."""
        return _prepare(text, self._text, self._side)

    def decode(self, pieces: Sequence[int]) -> str:
        return "".join(self.surfaces(pieces)).removeprefix(" ")

    def spell(self, text: str) -> list[str]:
        """The part of " " + text that each of its pieces covers."""
        return self.surfaces(self.encode([text])[0])

    def encode_many(self, texts: Sequence[str]) -> Ragged:
        return Ragged.of(self.encode(texts))

    def extended(self, texts: Sequence[str]) -> "Vocabulary":
        """One that can write these texts too. Any new pieces come after the old."""
        return self

    def has_word(self, word: str) -> bool:
        """Whether it is one subword, and so needs no pointer."""
        return False

    def truecased(self, word: str) -> str:
        """A word before its pointer, which says that it had a capital: `Rename` as `rename`."""
        lower = word.lower()
        is_common = self._text.truecasing and len(lower) == len(word) and self.has_word(lower)
        return lower if is_common and word.istitle() else word

    @cached_property
    def widths(self) -> NDArray[np.int64]:
        """The characters that each piece writes."""
        return np.array([len(self.surfaces([piece])[0]) for piece in range(len(self))], np.int64)

    def halves(self) -> Integers:
        """[V, 2]: the two pieces that each was merged from, or zeros."""
        return np.zeros((len(self), 2), np.int32)

    @abstractmethod
    def __len__(self) -> int: ...

    @abstractmethod
    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        """The pieces of prepared texts, without end symbols."""

    @abstractmethod
    def surfaces(self, pieces: Sequence[int]) -> list[str]:
        """What each piece adds to the text. The first word, too, has a space before it."""


class Subwords(Vocabulary):
    """SentencePiece BPE. A character that it never saw is spelt in bytes."""

    suffix = ".model"

    def __init__(self, data: bytes, text: Text, side: Side) -> None:
        super().__init__(data, text, side)
        self._processor = sentencepiece.SentencePieceProcessor(model_proto=data)

    def __len__(self) -> int:
        return len(self._processor)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [self._processor.encode(t.replace(SPACE_SIGN, LITERAL_SPACE_SIGN)) for t in texts]

    def encode_many(self, texts: Sequence[str]) -> Ragged:
        """No piece crosses a space, so each distinct word is cut once."""
        rows = [b"".join(map(self._cut, text.split(" "))) if text else b"" for text in texts]
        lengths = np.fromiter(map(len, rows), np.int64, len(rows)) // 4
        return Ragged(np.frombuffer(b"".join(rows), np.int32), lengths)

    @cached_property
    def _cut(self) -> Callable[[str], bytes]:
        """From a word to its pieces, as the bytes of int32 numbers."""
        space = [self._processor.piece_to_id(SPACE_SIGN)]

        def cut(word: str) -> bytes:
            return array("i", self.encode([word])[0] or space).tobytes()

        return lru_cache(_REMEMBERED_WORDS)(cut)

    def surfaces(self, pieces: Sequence[int]) -> list[str]:
        whole = [self._texts[piece] for piece in pieces]
        if _PARTIAL not in whole:
            return whole
        decoder, table = codecs.getincrementaldecoder("utf-8")("ignore"), self._bytes
        return [decoder.decode(table[p]).replace(LITERAL_SPACE_SIGN, SPACE_SIGN) for p in pieces]

    def has_word(self, word: str) -> bool:
        return bool(self._processor.piece_to_id(SPACE_SIGN + word) != UNKNOWN)

    def halves(self) -> Integers:
        names = self._processor.id_to_piece(list(range(len(self))))
        merged = self._processor.piece_to_id("<0xFF>") + 1
        numbers, table = {n: i for i, n in enumerate(names[merged:], merged)}, super().halves()
        ages = {name: number * (len(name) > 1) for name, number in numbers.items()}
        for name, number in numbers.items():
            cuts = [(name[:at], name[at:]) for at in range(1, len(name))]
            if known := [(max(ages[a], ages[b]), a, b) for a, b in cuts if a in ages and b in ages]:
                table[number] = [numbers[half] for half in min(known)[1:]]
        return table

    @cached_property
    def _texts(self) -> list[str]:
        texts = (each.decode("utf-8", "replace") for each in self._bytes)
        return [text.replace(LITERAL_SPACE_SIGN, SPACE_SIGN) for text in texts]

    @cached_property
    def _bytes(self) -> list[bytes]:
        names = self._processor.id_to_piece(list(range(len(self))))
        table = [name.replace(SPACE_SIGN, " ").encode() for name in names]
        first_byte = self._processor.piece_to_id("<0x00>")
        table[first_byte : first_byte + 256] = [bytes([byte]) for byte in range(256)]
        table[PAD] = table[END] = table[UNKNOWN] = b""
        return table


class _Listed(Vocabulary):
    """A list of units, stored as JSON. An unseen one is <unk>."""

    suffix = ".json"

    def __init__(self, data: bytes, text: Text, side: Side, units: list[str]) -> None:
        super().__init__(data, text, side)
        self.units, self._numbers = units, {unit: number for number, unit in enumerate(units)}

    def __len__(self) -> int:
        return len(self.units)

    def encode(self, texts: Sequence[str]) -> list[list[int]]:
        return [[self._numbers.get(unit, UNKNOWN) for unit in self._split(text)] for text in texts]

    def _listing(self, texts: Sequence[str], min_count: int) -> list[str]:
        """The present units, and then those of these texts, the commonest first."""
        counts = Counter(unit for text in texts for unit in self._split(self.prepare(text)))
        common = [unit for unit, seen in counts.most_common(_MAX_WORDS) if seen >= min_count]
        return list(dict.fromkeys([*self.units, *common]))

    @abstractmethod
    def _split(self, text: str) -> list[str]: ...


class Words(_Listed):
    """Whole words and punctuation, each with the space before it."""

    def __init__(self, data: bytes, text: Text, side: Side) -> None:
        super().__init__(data, text, side, json.loads(data))

    def surfaces(self, pieces: Sequence[int]) -> list[str]:
        return [" <unk>" if piece == UNKNOWN else self.units[piece] for piece in pieces]

    def spell(self, text: str) -> list[str]:
        return self._split(text)

    def extended(self, texts: Sequence[str]) -> "Words":
        return Words(_json(self._listing(texts, self._text.min_count)), self._text, self._side)

    def _split(self, text: str) -> list[str]:
        return list(_WORD.findall(" " + text))


class Symbols(_Listed):
    """The letters or symbols of a word list."""

    def __init__(self, data: bytes, text: Text, side: Side) -> None:
        stored = json.loads(data)
        super().__init__(data, text, side, stored["symbols"])
        self.cut: symbols.Cut = stored["cut"]

    def surfaces(self, pieces: Sequence[int]) -> list[str]:
        return self._shown([self.units[piece] * (piece > UNKNOWN) for piece in pieces])

    def spell(self, text: str) -> list[str]:
        return self._shown(self._split(text))

    def extended(self, texts: Sequence[str]) -> "Symbols":
        stored = {"cut": self.cut, "symbols": self._listing(texts, 1)}
        return Symbols(_json(stored), self._text, self._side)

    def _split(self, text: str) -> list[str]:
        return symbols.symbols_of(text, self.cut)

    def _shown(self, row: list[str]) -> list[str]:
        row = symbols.composed(row) if self.cut == "letters" else row
        return [" " + row[0], *row[1:]] if row and self.cut != "spaces" else row


def open_vocabulary(data: bytes, text: Text, side: Side) -> Vocabulary:
    kinds: dict[str, type[Vocabulary]] = {"subwords": Subwords, "words": Words, "symbols": Symbols}
    return kinds[text.units](data, text, side)


def learn_vocabulary(texts: Sequence[str], text: Text, side: Side) -> Vocabulary:
    texts = [_prepare(line, text, side) for line in texts]
    if text.units == "words":
        return Words(_json(SPECIAL_PIECES), text, side).extended(texts)
    if text.units == "symbols":
        empty = {"cut": symbols.cut_for(texts), "symbols": SPECIAL_PIECES}
        return Symbols(_json(empty), text, side).extended(texts)
    size = text.source_pieces if side == "source" else text.target_pieces
    return Subwords(
        _learn_pieces(texts, size, SLOTS + POINTERS if text.copying else ""), text, side
    )


def _prepare(line: str, text: Text, side: Side) -> str:
    if text.preparation == "tutorial":
        return preparation.tutorial(line)
    if side == "target":
        return line
    return " ".join(filter(None, preparation.fold(line, text.fold).split(" ")))


def _json(stored: object) -> bytes:
    return json.dumps(stored, ensure_ascii=False).encode()


def _learn_pieces(texts: Sequence[str], size: int, signs: str) -> bytes:
    alphabet = len(set().union(*texts))
    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(text.replace(SPACE_SIGN, LITERAL_SPACE_SIGN) for text in texts),
        model_writer=model,
        model_type="bpe",
        vocab_size=max(size, len(SPECIAL_PIECES) + len(signs) + 256 + alphabet + 1),
        hard_vocab_limit=False,
        character_coverage=1.0 if alphabet < 500 else 0.999,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        user_defined_symbols=list(signs),
        max_sentence_length=1 << 20,
        pad_id=PAD,
        eos_id=END,
        unk_id=UNKNOWN,
        bos_id=-1,
        num_threads=1,
        minloglevel=2,
    )
    return model.getvalue()

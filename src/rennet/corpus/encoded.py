"""A corpus as numbers, tokenised once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from rennet.config import END
from rennet.corpus.marks import mark, point
from rennet.corpus.ragged import Ragged
from rennet.corpus.vocabulary import Vocabulary

MAX_PIECES = 512  # on either side, end mark included; more is cut off, to bound a batch's memory
_CHUNK = 20_000


@dataclass(frozen=True)
class Encoded:
    source: Ragged
    target: Ragged
    links: Ragged | None = None  # for each target piece, the position of its source piece

    def __len__(self) -> int:
        return len(self.source)


@dataclass(frozen=True)
class Encoder:
    """Turns pairs into pieces, in the same way for training, scoring and aligning."""

    source: Vocabulary
    target: Vocabulary
    copying: bool

    def mark(self, source: str, turn: int = 0) -> tuple[str, dict[str, str]]:
        """The source as the model reads it, and the words that it may copy."""
        prepared = self.source.prepare(source)
        return mark(prepared, self.source, turn) if self.copying else (prepared, {})

    def point(self, target: str, words: dict[str, str]) -> str:
        """The target as the model writes it."""
        return point(self.target.prepare(target), words)

    def encode(
        self,
        sources: Sequence[str],
        targets: Sequence[str],
        *,
        threads: int = 1,
        progress: Callable[[int], None] | None = None,
    ) -> Encoded:
        pointed: list[str] = []  # the targets, which depend on their sources' marks

        def marked(start: int) -> Iterator[str]:
            for row in range(start, min(start + _CHUNK, len(sources))):
                source, words = self.mark(sources[row], turn=row)
                pointed.append(self.point(targets[row], words))
                yield source
            if progress:
                progress(len(pointed))

        starts = range(0, len(sources), _CHUNK)
        source = Ragged.mapped(_pieces(self.source, list(marked(at)), threads) for at in starts)
        chunks = (pointed[at : at + _CHUNK] for at in starts)
        return Encoded(source, Ragged.mapped(_pieces(self.target, c, threads) for c in chunks))


def _pieces(vocabulary: Vocabulary, texts: list[str], threads: int) -> Ragged:
    return vocabulary.encode_many(texts, threads).ended(END, MAX_PIECES)

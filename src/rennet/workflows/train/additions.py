"""Reading what --extra, --words and --monolingual name, and checking it against the main corpus."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import Any

from rennet.corpus.clean import MAX_CHARACTERS, clean
from rennet.corpus.dictionary import read_lexical_file, senses
from rennet.corpus.identify import Identifier
from rennet.corpus.locate import on_disk
from rennet.corpus.pairs import Corpus, Data, Fate, Reading
from rennet.corpus.read import read, read_pairs
from rennet.corpus.split import Split
from rennet.errors import Error
from rennet.fingerprints import are_among, fingerprints
from rennet.formats.languages import name_of
from rennet.text.conventions import learn_conventions
from rennet.text.sentences import sentences_of
from rennet.training.data.additions import Addition

Texts = str | PathLike[str] | Iterable[str | PathLike[str]]

_MOSTLY = 0.9
_FEW_ENTRIES = 300  # too few to tell their languages by


@dataclass(frozen=True)
class AddedFiles:
    """Each is a path, several, or for the first two the pairs themselves."""

    extra: Data | None = None
    words: Data | Mapping[str, str] | None = None
    monolingual: Texts | None = None

    def __bool__(self) -> bool:
        return any(each is not None for each in (self.extra, self.words, self.monolingual))


def read_additions(
    files: AddedFiles, split: Split, reading: Reading, job: str
) -> tuple[list[Addition], list[str]]:
    """With notes for the user on what was found."""
    reader = _AdditionReader(split, Reading(encoding=reading.encoding), job)
    found = [reader.extra(name, data) for name, data in _bilingual(files.extra, reader)]
    words = list(files.words.items()) if isinstance(files.words, Mapping) else files.words
    found += [reader.words(name, data) for name, data in _each(words)]
    found += [reader.text(path) for _, path in _each(files.monolingual)]
    return found, reader.notes


def _each(data: Data | None) -> list[tuple[str, Any]]:
    items: list[Any] = [data] if isinstance(data, str | PathLike) else list(data or ())
    if items and not isinstance(items[0], str | PathLike):
        return [("the pairs given", items)]
    return [(str(path), Path(path)) for path in items]


def _bilingual(data: Data | None, reader: "_AdditionReader") -> Iterator[tuple[str, Corpus]]:
    """A file of one column is read with the next, as its other side."""
    waiting = _each(data)
    while waiting:
        name, first = waiting.pop(0)
        try:
            yield name, reader.pairs(first)
        except Error as error:
            if not waiting or "only one column" not in str(error):
                raise
            yield name, reader.pairs([first, waiting.pop(0)[1]])


class _AdditionReader:
    def __init__(self, split: Split, reading: Reading, job: str) -> None:
        self._train, self._dev, self._reading, self._job = split.train, split.dev, reading, job
        self.notes: list[str] = []

    def pairs(self, data: Data) -> Corpus:
        """Cleaned. Of a file with many languages ours are taken, and failing that one of them."""
        source, target = self._train.source_language, self._train.target_language
        tries = dict.fromkeys([(source, target), (source, None), (None, target), (None, None)])
        errors = []
        for its_source, its_target in tries:
            reading = replace(self._reading, source_language=its_source, target_language=its_target)
            try:
                found = read_pairs(data, None, reading)
            except Error as error:
                errors.append(error)
            else:
                clean(found.statistics)
                return found.select(Fate.TRAINING)
        raise errors[0]

    def extra(self, name: str, corpus: Corpus) -> Addition:
        if not corpus:
            raise Error(f"{name} has no usable pair. Leave out that --extra.")
        fit = self._identifier.fit(corpus.sources, corpus.targets)
        if not any(fit.shared):
            raise Error(
                f"neither side of {name} looks like {self._language(0)} or {self._language(1)}. "
                "--extra takes pairs that share at least one language with the main corpus."
            )
        addition = Addition(name, "extra", corpus.sources, corpus.targets)
        addition = replace(addition.reversed() if fit.swapped else addition, shared=fit.shared)
        if not all(fit.shared):
            side = self._language(fit.shared.index(False))
            self.notes.append(f"{name} has another language or spelling in the place of {side}.")
        return self._new(addition)

    def words(self, name: str, data: Any) -> Addition:
        columns = read_lexical_file(data, self._reading) if isinstance(data, Path) else None
        if columns is None:
            corpus = read(data, self._reading) if isinstance(data, list) else self._entries(data)
            columns = [list(zip(corpus.sources, corpus.targets, strict=True))]
        columns = [entries for entries in map(senses, columns) if entries]
        if not columns:
            raise Error(f"{name} has no entry with both a word and its translation.")
        fits = [self._identifier.fit(*zip(*entries, strict=True)) for entries in columns]
        fit, entries = max(zip(fits, columns, strict=True), key=lambda each: each[0].score)
        sides = [source for source, _ in entries], [target for _, target in entries]
        is_few = len(entries) < _FEW_ENTRIES
        if not (all(fit.shared) or (is_few and all(map(self._identifier.has_our_letters, sides)))):
            raise Error(
                f"{name} does not look like a dictionary of {self._language(0)} and "
                f"{self._language(1)}. If it has another language or spelling, give it to --extra."
            )
        addition = Addition(name, "words", *sides)
        return self._new(addition.reversed() if fit.swapped else addition)

    def text(self, path: Path) -> Addition:
        if not path.exists() or path.is_dir():
            raise Error(f"{path}: no such file. --monolingual takes a file of plain text.")
        lines = [" ".join(line.split()) for line in on_disk(path, self._reading).lines()]
        if not (filled := [line for line in lines if any(map(str.isalpha, line))]):
            raise Error(f"{path} has no text. Leave out that --monolingual.")
        if (side := self._identifier.side_of(filled)) is None:
            raise Error(
                f"{path} looks like neither {self._language(0)} nor {self._language(1)}, as the "
                "corpus spells them. --monolingual takes text in one of the two."
            )
        corpus = self._train.targets if side else self._train.sources
        if self._job == "sentences":
            language = (self._train.source_language, self._train.target_language)[side]
            filled = sentences_of(lines, learn_conventions(corpus, corpus, self._job), language)
        texts = [text for text in dict.fromkeys(filled) if len(text) <= MAX_CHARACTERS]
        self.notes.append(f"{path} looks like {self._language(side)}: {len(texts):,} sentences.")
        addition = Addition(str(path), "source text", texts, [])
        return self._new(addition.reversed() if side else addition)

    def _entries(self, path: Path) -> Corpus:
        """Without cleaning, since a word and its explanation differ wildly in length."""
        languages = self._train.source_language, self._train.target_language
        try:
            return read(
                path,
                replace(self._reading, source_language=languages[0], target_language=languages[1]),
            )
        except Error:
            return read(path, self._reading)

    def _new(self, addition: Addition) -> Addition:
        """Without what the dev set or the main corpus has. The first would flatter the score."""
        name, count = addition.name, len(addition)
        in_dev, in_main = _overlap(addition, self._dev, any), _overlap(addition, self._train, all)
        if addition.kind == "words" and self._job == "sentences":
            in_main = [False] * count
        kept = [not (dev or main) for dev, main in zip(in_dev, in_main, strict=True)]
        if sum(kept) <= (1 - _MOSTLY) * count and sum(kept) < 100:
            what = "the dev set" if sum(in_dev) > sum(in_main) else "the main corpus"
            raise Error(f"{name} repeats {what}, so it has nothing to add. Leave it out.")
        for what, found in (("the dev set", in_dev), ("the main corpus", in_main)):
            if any(found):
                self.notes.append(f"Left out of {name}: {sum(found):,} that {what} has too.")
        sides = (list(compress(side, kept)) for side in (addition.sources, addition.targets))
        return replace(addition, sources=next(sides), targets=next(sides))

    def _language(self, side: int) -> str:
        tag = (self._train.source_language, self._train.target_language)[side]
        return name_of(tag) if tag else f"the {('source', 'target')[side]} language"

    @cached_property
    def _identifier(self) -> Identifier:
        return Identifier(self._train)


def _overlap(
    addition: Addition, corpus: Corpus, of_sides: Callable[[Iterable[bool]], bool]
) -> Sequence[bool]:
    """For each of its pairs or sentences, whether the corpus has any or all of its sides."""
    sides = (addition.sources, corpus.sources), (addition.targets, corpus.targets)
    found = [are_among(own, fingerprints(other)) for own, other in sides if own]
    return list(map(of_sides, zip(*found, strict=True)))

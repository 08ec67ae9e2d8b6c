"""Reading what --extra, --words and --monolingual name, and checking it against the main corpus."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations, compress, product
from operator import or_
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from rennet.corpus.clean import MAX_CHARACTERS, clean
from rennet.corpus.dictionary import read_lexical_file, senses
from rennet.corpus.identify import Fit, Identifier
from rennet.corpus.monolingual import read_lines
from rennet.corpus.pairs import Corpus, Data, Fate, Reading
from rennet.corpus.read import read, read_pairs
from rennet.corpus.split import Split
from rennet.errors import Error, OptionNeeded
from rennet.fingerprints import are_among, fingerprints
from rennet.formats.languages import name_of
from rennet.text.conventions import learn_conventions
from rennet.text.sentences import sentences_of
from rennet.training.data.additions import Addition
from rennet.training.data.respelling import form_of

Texts = str | PathLike[str] | Iterable[str | PathLike[str]]
Sided = TypeVar("Sided", Corpus, Addition)

_MOSTLY = 0.9
_FEW_ENTRIES = 300  # too few to tell their languages by
_STRAY_ENTRIES = 20  # so few in a language of their own may only be slips
_COLUMNS = "1234"  # of a table, among which the two languages are looked for
# The options for reading are the main corpus's, so a further file needs another cure.
_CURES = {"--encoding": "Save it as UTF-8."}
_USUAL_CURE = "Give it two columns with a tab between them, or name its translation right after it."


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
    words = list(files.words.items()) if isinstance(files.words, Mapping) else files.words
    try:
        found = [*_bilingual(files.extra, reader.extra), *_bilingual(words, reader.words)]
        found += [reader.text(path) for _, path in _each(files.monolingual)]
    except OptionNeeded as error:
        raise Error(f"{error.cause} {_CURES.get(error.option, _USUAL_CURE)}") from None
    return found, reader.notes


def _each(data: Data | None) -> list[tuple[str, Any]]:
    items: list[Any] = [data] if isinstance(data, str | PathLike) else list(data or ())
    if items and not isinstance(items[0], str | PathLike):
        return [("the pairs given", items)]
    return [(str(path), Path(path)) for path in items]


def _bilingual(data: Data | None, read: Callable[[str, Any], Addition]) -> Iterator[Addition]:
    """A file of one column is read with the next, as its other side."""
    waiting = _each(data)
    while waiting:
        name, first = waiting.pop(0)
        try:
            yield read(name, first)
        except Error as error:
            if not waiting or "only one column" not in str(error):
                raise
            yield read(name, [first, waiting.pop(0)[1]])


def _cleaned(data: Data, reading: Reading) -> Corpus:
    found = read_pairs(data, None, reading)
    clean(found.statistics)
    return found.select(Fate.TRAINING)


class _AdditionReader:
    def __init__(self, split: Split, reading: Reading, job: str) -> None:
        self._train, self._dev, self._reading, self._job = split.train, split.dev, reading, job
        self.notes: list[str] = []

    def extra(self, name: str, data: Data) -> Addition:
        if not (corpus := self._pairs(partial(_cleaned, data))):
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
        """It is not cleaned, since a word and its explanation differ wildly in length."""
        columns = read_lexical_file(data, self._reading) if isinstance(data, Path) else None
        if columns is None:
            corpus = self._pairs(partial(read, data))
            columns = [senses(zip(corpus.sources, corpus.targets, strict=True))]
        if not (most := max(map(len, columns), default=0)):
            raise Error(f"{name} has no entry with both a word and its translation.")
        addition, fit = self._fittest(
            Addition(name, "words", [word for word, _ in entries], [sense for _, sense in entries])
            for entries in columns
            if len(entries) > min(_STRAY_ENTRIES, most / 2)
        )
        if not all(fit.shared):
            languages = f"{self._language(0)} and {self._language(1)}"
            doubt = f"{name} does not look like a dictionary of {languages}"
            ours = map(self._identifier.has_our_letters, (addition.sources, addition.targets))
            if len(addition) >= _FEW_ENTRIES or not all(ours):
                raise Error(f"{doubt}. If it has another language or spelling, give it to --extra.")
            self.notes.append(f"{doubt}, but it has too few entries to be sure by, and is used.")
        return self._new(addition.reversed() if fit.swapped else addition)

    def text(self, path: Path) -> Addition:
        lines, either = read_lines(path, self._reading), (self._language(0), self._language(1))
        if not (texts := [line for line in lines if any(map(str.isalpha, line))]):
            raise Error(f"{path} has no text. Leave out that --monolingual.")
        if self._identifier.has_both(texts):
            raise Error(
                f"{path} has both {' and '.join(either)}. Put each in a file of its own, or give "
                "pairs to --extra."
            )
        if (side := self._identifier.side_of(texts)) is None:
            raise Error(
                f"{path} looks like neither {' nor '.join(either)}, as the corpus spells them. "
                "--monolingual takes text in one of the two."
            )
        if self._job == "sentences":
            texts = self._sentences(lines, side)
        texts = [text for text in dict.fromkeys(texts) if len(text) <= MAX_CHARACTERS]
        self.notes.append(f"{path} looks like {either[side]}: {len(texts):,} sentences.")
        addition = Addition(str(path), "source text", texts, [])
        return self._new(addition.reversed() if side else addition)

    def _sentences(self, lines: list[str], side: int) -> list[str]:
        """A line of the dev set stays whole, so that it is known for one, and left out."""
        train, dev = ((each.sources, each.targets)[side] for each in (self._train, self._dev))
        in_dev = are_among(lines, fingerprints(dev))
        rest = ["" if known else line for line, known in zip(lines, in_dev, strict=True)]
        language = (self._train.source_language, self._train.target_language)[side]
        found = sentences_of(rest, learn_conventions(train, train, self._job), language)
        return [*found, *compress(lines, in_dev)]

    def _pairs(self, read: Callable[[Reading], Corpus]) -> Corpus:
        """Of a file with many languages ours are taken, and failing that one of them. Of columns
        that name none, the two that are most like ours."""
        source, target = self._train.source_language, self._train.target_language
        errors = []
        for one, other in dict.fromkeys(product((source, None), (target, None))):
            try:
                return read(replace(self._reading, source_language=one, target_language=other))
            except Error as error:
                errors.append(error)
        choices = []
        if isinstance(errors[-1], OptionNeeded) and errors[-1].option == "--columns":
            for one, other in combinations(_COLUMNS, 2):
                with suppress(Error):
                    choices.append(read(replace(self._reading, columns=f"{one},{other}")))
        if not any(choices):
            raise errors[0]
        return self._fittest(filter(None, choices))[0]

    def _fittest(self, choices: Iterable[Sided]) -> tuple[Sided, Fit]:
        fits = ((each, self._identifier.fit(each.sources, each.targets)) for each in choices)
        return max(fits, key=lambda each: each[1].score)

    def _new(self, addition: Addition) -> Addition:
        """Without what the dev set or the main corpus has. The first would flatter the score.

        Its accents are composed, or apart, as the main corpus's are.
        """
        sides = (addition.sources, self._train.sources), (addition.targets, self._train.targets)
        sources, targets = (
            list(map(partial(unicodedata.normalize, form_of(main)), own)) for own, main in sides
        )
        addition, name = replace(addition, sources=sources, targets=targets), addition.name
        in_dev, in_main = addition.overlap(self._dev, any), addition.overlap(self._train, all)
        if addition.kind == "words" and self._job == "sentences":
            in_main = [False] * len(addition)
        new = addition.without(map(or_, in_dev, in_main))
        if len(new) <= (1 - _MOSTLY) * len(addition) and len(new) < 100:
            what = "the dev set" if sum(in_dev) > sum(in_main) else "the main corpus"
            raise Error(f"{name} repeats {what}, so it has nothing to add. Leave it out.")
        for what, found in (("the dev set", in_dev), ("the main corpus", in_main)):
            if any(found):
                self.notes.append(f"Left out of {name}: {sum(found):,} that {what} has too.")
        return new

    def _language(self, side: int) -> str:
        tag = (self._train.source_language, self._train.target_language)[side]
        return name_of(tag) if tag else f"the {('source', 'target')[side]} language"

    @cached_property
    def _identifier(self) -> Identifier:
        return Identifier(self._train)

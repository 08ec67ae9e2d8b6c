"""Looking inside a translation, and steering it. For the server's page; not public."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rennet.translate.joining import Part, join
from rennet.translate.pipeline import Options, Output
from rennet.translate.segments import Segment
from rennet.translate.translator import Translator
from rennet.translate.words import between, words
from rennet.translate.writing import HOLE, one_line


class Word(NamedTuple):
    """The characters from `start` to `end` of a view's `source` or `text`."""

    label: str
    start: int
    end: int
    probability: float = 1.0  # that the model gave an output word: the product over its pieces


@dataclass(frozen=True, eq=False)
class View:
    """A sentence and its translation. Offsets count code points.

    Both lists of words close with the end mark, which has no width. A tag or an emoji is in the
    text but in no word. Where the model had no part, as in a memory match, both are empty.
    """

    source: str
    text: str
    confidence: float
    source_words: tuple[Word, ...] = ()
    target_words: tuple[Word, ...] = ()
    heads: NDArray[np.float32] | None = None  # [head, target word, source word]


class Passage(NamedTuple):
    """A sentence of an explored text."""

    source_start: int  # of `views[0].source` in the source
    target_start: int  # of `views[0].text` in the translation
    views: tuple[View, ...]  # the best first


class Exploration(NamedTuple):
    text: str
    passages: tuple[Passage, ...]


def explore(translator: Translator, text: str, *, n_best: int = 1) -> Exploration:
    """The translation of `text`, which may have several lines, sentence by sentence."""
    (parts,) = translator._parts([text], Options(n_best=n_best, attention=True))
    joined, starts = join(translator._frame(text), parts, [part.outputs[0] for part in parts])
    passages = (
        Passage(part.start, start, _views(translator, text, part))
        for part, start in zip(parts, starts, strict=True)
    )
    return Exploration(joined, tuple(passages))


def retranslate(translator: Translator, source: str, prefix: str) -> View:
    """Translate a view's `source` again, so that it starts with `prefix`, which is real text."""
    pipeline = translator._pipeline
    ((_, outputs),) = pipeline.run([_segment(translator, source)], Options(attention=True), prefix)
    return _view(translator, source, outputs[0])


def next_words(
    translator: Translator, source: str, prefix: str, count: int = 8
) -> list[tuple[str, float]]:
    """Likely words after `prefix` in the translation of a view's `source`, with probabilities."""
    pipeline, segment = translator._pipeline, _segment(translator, source)
    ((prompt, _),) = pipeline.run([segment], Options(), prefix)
    if prompt is None:
        return []
    start = pipeline.editor.prefix(prompt, prefix)
    unused = list(zip(prompt.signs, prompt.segment.spans, strict=True))
    for sign in start:
        if used := [pair for pair in unused if pair[0] == sign]:
            unused.remove(used[0])
    texts = {sign: span.text for sign, span in reversed(unused) if sign != HOLE}
    style = prompt.casing.style
    found: dict[str, float] = {}
    for word, probability in pipeline.raw.next_words(prompt.text, start, count):
        if style != "uncapitalised" or not start:
            word = pipeline.editor.capitals.restore(word, style, segment.masked)
        if word in texts or word.isprintable():
            found.setdefault(texts.get(word, word), probability)
    return list(found.items())


def _segment(translator: Translator, source: str) -> Segment:
    """`source` as one segment, with the spans that it has as part of a line."""
    source = one_line(source)
    segments = translator._pipeline.segments(source)
    if len(segments) == 1 and segments[0].source == source:
        return segments[0]
    return Segment(0, source, source).with_spans(translator._pipeline.spans(source))


def _views(translator: Translator, text: str, part: Part) -> tuple[View, ...]:
    distinct = {output.text: output for output in reversed(part.outputs)}
    outputs = [output for output in part.outputs if distinct[output.text] is output]
    return tuple(_view(translator, text[part.start : part.end], output) for output in outputs)


def _view(translator: Translator, source: str, output: Output) -> View:
    if (sentence := output.sentence) is None:
        return View(source, output.text, output.confidence)
    spelt = not translator._pipeline.sentences
    read = words(sentence.source, sentence.source_tokens, pieces=spelt)
    written = words(sentence.text, sentence.target_tokens, pieces=spelt)
    chances = np.exp(np.add.reduceat(sentence.log_probs, [word.first for word in written]))
    return View(
        source,
        output.text,
        output.confidence,
        tuple(Word(*word[:3]) for word in read),
        tuple(Word(*w[:3], chance) for w, chance in zip(written, chances.tolist(), strict=True)),
        None if sentence.heads is None else between(sentence.heads, read, written),
    )

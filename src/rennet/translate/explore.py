"""Looking inside a translation, and steering it. For the server's page; not public."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from rennet.text.annotation import Output, Segment, Token
from rennet.text.words import between, moved, words
from rennet.text.writing import NAME, NUMBER, WORD, one_line
from rennet.tokens.reserved import HOLE
from rennet.translate.pipeline import Options, Pipeline

_MOST_CHOICES = 12  # in one sentence, that are looked at for what they replaced


class ShownWord(NamedTuple):
    """The characters from `start` to `end` of a view's `source` or `text`."""

    label: str
    start: int
    end: int
    probability: float = 1.0  # that the model gave an output word: the product over its pieces


@dataclass(frozen=True, eq=False)
class View:
    """A sentence and its translation. Offsets count code points.

    Both lists of words close with the end symbol, which has no width. A tag or an emoji is in the
    text but in no word. Where the model had no part, as in a memory match, both are empty.
    """

    source: str
    text: str
    confidence: float
    source_words: tuple[ShownWord, ...] = ()
    target_words: tuple[ShownWord, ...] = ()
    heads: NDArray[np.float32] | None = None  # [head, target word, source word]


class Passage(NamedTuple):
    """A sentence of an explored text."""

    source_start: int  # of `views[0].source` in the source
    target_start: int  # of `views[0].text` in the translation
    views: tuple[View, ...]  # the best first


class Exploration(NamedTuple):
    text: str
    passages: tuple[Passage, ...]


def explore(pipeline: Pipeline, text: str, *, n_best: int = 1) -> Exploration:
    """The translation of `text`, which may have several lines, sentence by sentence."""
    annotated = pipeline.annotator.annotate(
        text
    )  # not by `run`, whose ICU branches lie in another text
    pipeline.translate_segments(annotated.segments, Options(n_best=n_best, attention=True))
    joined, starts = pipeline.join(annotated, annotated.best)
    spans = [Token("", each.start, each.end) for each in annotated.segments]
    places = _in(spans, annotated.text, text)
    passages = (
        Passage(first, start, _views(pipeline, text[first:last], each.outputs))
        for each, (_, first, last), start in zip(annotated.segments, places, starts, strict=True)
    )
    return Exploration(joined, tuple(passages))


def retranslate(pipeline: Pipeline, source: str, prefix: str) -> View:
    """Translate a view's `source` again, so that it starts with `prefix`, which is real text."""
    forced, replacements = _undo_replacements(pipeline, source, prefix)
    view = _forced_view(pipeline, source, forced)
    for old, new in reversed(replacements):
        view = _replaced(view, old, new) if view.text.startswith(old.label, old.start) else view
    return view


def next_words(
    pipeline: Pipeline, source: str, prefix: str, count: int = 8
) -> list[tuple[str, float]]:
    """Likely words after `prefix` in the translation of a view's `source`, with probabilities."""
    prefix, _ = _undo_replacements(pipeline, source, prefix)
    segment = _segment(pipeline, source)
    pipeline.translate_segments([segment], Options(), prefix)
    if (given := segment.model_input) is None:
        return []
    start = pipeline.preprocess.prefix(given, prefix)
    unused = list(zip(given.signs, given.spans, strict=True))
    for sign in start:
        if used := [pair for pair in unused if pair[0] == sign]:
            unused.remove(used[0])
    texts = {sign: span.text for sign, span in reversed(unused) if sign != HOLE}
    style = given.casing.style
    found: dict[str, float] = {}
    for word, probability in pipeline.raw.next_words(given.text, start, count):
        if style != "uncapitalised" or not start:
            word = pipeline.truecaser.restore(word, style, given.masked)
        is_word = any(map(str.isalnum, word)) or not pipeline.sentences
        if word in texts or (is_word and word.isprintable()):
            found.setdefault(texts.get(word, word), probability)
    return list(found.items())


def _undo_replacements(
    pipeline: Pipeline, source: str, prefix: str
) -> tuple[str, list[tuple[ShownWord, str]]]:
    """The prefix with the names, numbers and terms that it replaced, and each with its replacement.

    The model must carry these over, and would add one that the prefix lacks. So it is made to write
    the old word, and the new one takes its place afterwards. To find them, the choices are played
    again: each is the next word in which the prefix differs from the translation so far.
    """
    terms = [span.text for span in _segment(pipeline, source).spans if span.kind == "term"]
    carried = {*terms, *NAME.findall(source), *NUMBER.findall(source)}
    replacements, done = [], 0
    for _ in range(_MOST_CHOICES if carried else 0):
        shown = _forced_view(pipeline, source, prefix[:done])
        later = (word for word in shown.target_words[:-1] if word.start >= done)
        old = next((word for word in later if not _has(prefix, word)), None)
        if old is None or not (new := WORD.match(prefix, old.start)):
            break
        rest, done = prefix[old.start :], new.end()
        if any(_overlaps(old, shown.text, each) and each not in rest for each in carried):
            replacements.append((old, new[0]))
            prefix, done = prefix[: old.start] + old.label + prefix[done:], old.end
    return prefix, replacements


def _has(text: str, word: ShownWord) -> bool:
    """Whether `text` has the word in the same place, and not as the start of a longer one."""
    there = WORD.match(text, word.start)
    return bool(there and there.end() <= word.end and text.startswith(word.label, word.start))


def _replaced(view: View, old: ShownWord, new: str) -> View:
    _, start, end, _ = old
    text, longer = view.text[:start] + new + view.text[end:], len(new) - (end - start)

    def shifted(word: ShownWord) -> ShownWord:
        first, last = (at + longer * (at >= end) for at in (word.start, word.end))
        return ShownWord(text[first:last] or word.label, first, last, word.probability)

    return replace(view, text=text, target_words=tuple(map(shifted, view.target_words)))


def _forced_view(pipeline: Pipeline, source: str, prefix: str) -> View:
    segment = _segment(pipeline, source)
    pipeline.translate_segments([segment], Options(attention=True), prefix)
    return _view(pipeline, source, segment.outputs[0])


def _overlaps(word: ShownWord, text: str, phrase: str) -> bool:
    """Whether a word of `text` is part of `phrase` there, with or without a capital."""
    found = regex.finditer(rf"(?i)(?<!\d){regex.escape(phrase)}(?!\d)", text)
    return any(each.start() < word.end and each.end() > word.start for each in found)


def _segment(pipeline: Pipeline, source: str) -> Segment:
    """`source` as one segment, with the spans that it has as part of a line."""
    source = one_line(source)
    annotated = pipeline.annotator.annotate(source)
    if [each.source for each in annotated.segments] == [annotated.text]:
        return annotated.segments[0]
    return Segment(0, source, pipeline.annotator.spans(source))


def _in(tokens: Sequence[Token], text: str, typed: str) -> Sequence[Token]:
    """At their places in the text as it was typed, which may have invisible marks or a key."""
    return tokens if len(text) == len(typed) else moved(tokens, text, typed)


def _views(pipeline: Pipeline, source: str, outputs: list[Output]) -> tuple[View, ...]:
    firsts = {output.text: output for output in reversed(outputs)}
    return tuple(_view(pipeline, source, each) for each in outputs if firsts[each.text] is each)


def _view(pipeline: Pipeline, source: str, output: Output) -> View:
    if (sentence := output.attended) is None:
        return View(source, output.text, output.confidence)
    spelt = not pipeline.sentences
    read = words(source, _in(sentence.source_tokens, sentence.source, source), pieces=spelt)
    written = words(sentence.text, sentence.target_tokens, pieces=spelt)
    chances = np.exp(np.add.reduceat(sentence.log_probs, [word.first for word in written]))
    return View(
        source,
        output.text,
        output.confidence,
        tuple(ShownWord(*word[:3]) for word in read),
        tuple(
            ShownWord(*w[:3], chance) for w, chance in zip(written, chances.tolist(), strict=True)
        ),
        None if sentence.heads is None else between(sentence.heads, read, written),
    )

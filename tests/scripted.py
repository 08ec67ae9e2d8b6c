"""A scripted stand-in for the model, so that the guarantees are tested against its worst faults."""

from dataclasses import replace

import numpy as np
import pytest
import regex

import rennet
from rennet.folder import open_model
from rennet.text.annotation import ModelOutput, Token
from rennet.text.conventions import learn_conventions
from rennet.text.lexicon import Lexicon
from rennet.tokens.reserved import END_LABEL, SLOTS
from rennet.translate.pipeline import Pipeline
from rennet.translate.translator import Translator

# Model-written.
CORPUS = [
    ("Le chat noir dort.", "The black cat sleeps."),
    ("Tom voit le chien, et il court.", "Tom sees the dog, and it runs."),
    ("Il voit M. Dupont et Tom.", "He sees Mr. Dupont and Tom."),
    ("Il est très fatigué !", "He is very tired!"),
    ("Où est l'été ?", "Where is the summer?"),
    ("Il dit : « Il pleut. »", 'He says: "It rains."'),
]
WORDS = dict(
    pair.split(":")
    for pair in [
        "le:the", "chat:cat", "noir:black", "dort:sleeps", "voit:sees", "chien:dog", "et:and",
        "il:he", "court:runs", "est:is", "très:very", "fatigué:tired", "pleut:rains", "dit:says",
    ]
)  # fmt: skip
TOKEN = regex.compile(r"\w+|\S")


def tokens_of(text):
    found = [Token(match[0], *match.span()) for match in TOKEN.finditer(text)]
    return (*found, Token(END_LABEL, len(text), len(text)))


class Scripted:
    """Translates word by word, puts "noir" before its noun, and then lets `spoil` edit the text."""

    def __init__(self, *, attends, spoil):
        self._attends, self._spoil = attends, spoil
        self.read = []

    def translate(self, sources, *, n_best=1, attention=False, **_):
        self.read += sources
        return [[self._one(s, rank, attention) for rank in range(n_best)] for s in sources]

    def _one(self, source, rank, attention):
        text = regex.sub(r"(\w+) noir", r"noir \1", source)
        text = regex.sub(r"\w+", lambda word: self._word(word[0]), text)
        text = self._spoil("Oh " * rank + text)
        read, written = tokens_of(source), tokens_of(text)
        log_probs = np.full(len(written), -0.1 - rank, np.float32)
        score = -1 - rank / (1 + len(source))
        if not attention:
            return ModelOutput(source, text, score, log_probs)
        same = [[self._word(s.label) == t.label for s in read] for t in written]
        weights = np.array(same, np.float32) + 1e-4
        heads = (weights / weights.sum(axis=1, keepdims=True))[None] if self._attends else None
        return ModelOutput(source, text, score, log_probs, read, written, heads)

    @staticmethod
    def _word(word):
        if word.istitle() and word.lower() in WORDS:
            return WORDS[word.lower()].title()
        return WORDS.get(word, word)


@pytest.fixture(scope="session")
def scripted():
    """Makes a translator on the stand-in. Its `_pipeline.raw.read` lists what the model read."""
    usual = learn_conventions(*zip(*CORPUS, strict=True), "sentences")
    saved = open_model()
    manifest = saved.manifest

    def make(
        corpus=None,
        *,
        job="sentences",
        slots=SLOTS,
        attends=True,
        spoil=str,
        limit=80,
        lexicon=None,
        **more,
    ):
        conventions = learn_conventions(*zip(*corpus, strict=True), job) if corpus else usual
        changes = {"conventions": conventions, "job": job, "max_characters": limit}
        changed = manifest.model_copy(update=changes | {"knows_slots": bool(slots)})
        raw = Scripted(attends=attends, spoil=spoil)
        return Translator(
            Pipeline(replace(saved, manifest=changed, lexicon=lexicon or Lexicon()), raw, **more)
        )

    return make


@pytest.fixture(scope="session")
def bundled():
    return rennet.load(threads=1)

"""The JavaScript against the Python that it mirrors."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
import regex

import rennet
from rennet.engines.onnx.decoder import step_graph
from rennet.engines.onnx.encoder import start_graph
from rennet.engines.onnx.engine import OnnxMember
from rennet.engines.protocol import Rows
from rennet.folder import open_model
from rennet.model import Seq2Seq
from rennet.presets import PRESETS, resolve
from rennet.text.lexicon import Lexicon
from rennet.text.spans import _GLUE, _unseen
from rennet.tokens.vocabulary import open_vocabulary
from rennet.translate.pipeline import Pipeline
from rennet.translate.raw import RawTranslator
from rennet.web.description import describe
from rennet.web.patterns import to_javascript
from rennet.web.scripts import STATIC, bundle, constants_for

# A test may write a file again under one name, and the browser would take it from its cache.
READ = """window.read = async (name) =>
  new Uint8Array(await (await fetch(name, { cache: "no-store" })).arrayBuffer()); null"""

TRANSLATE = """async ([script, direction, names, texts]) => {
  const files = {}, found = [];
  for (const name of names) files[name] = await read(name);
  const worker = new Worker(URL.createObjectURL(new Blob([script])));
  for (const text of texts) {
    const model = found.length ? {} : { directions: [direction], files };
    worker.postMessage({ direction: 0, text, ...model });
    const answer = (onmessage, onerror) => Object.assign(worker, { onmessage, onerror });
    const { data } = await new Promise(answer);
    found.push(data.draft ?? { text: data.error });
  }
  worker.terminate();
  return found;
}"""


@pytest.fixture
def run(phone, host):
    phone.goto(host.url)
    phone.evaluate(READ)
    return phone.evaluate


@pytest.fixture
def agree(run, tmp_path):
    """Checks that both give the same for these texts, and returns the browser's drafts."""

    def agree(saved, texts):
        direction = describe(saved, files := {})
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        found = run(TRANSLATE, [bundle(STATIC / "worker.js"), direction, list(files), texts])
        expected = Pipeline(saved, RawTranslator.open(saved, threads=1)).drafts(texts)
        assert [each["text"] for each in found] == [each.text for each in expected]
        assert [each["strange"] for each in found] == [bool(each.note) for each in expected]
        confidences = [each.confidence for each in expected]
        assert [each["confidence"] for each in found] == pytest.approx(confidences, abs=0.01)
        return found

    return agree


def changed(saved, section, **values):
    settings = saved.manifest.settings
    settings = settings.model_copy(
        update={section: getattr(settings, section).model_copy(update=values)}
    )
    return replace(saved, manifest=saved.manifest.model_copy(update={"settings": settings}))


def test_the_bundled_model(agree, french):
    linked = "Przybylski voit le chat 😀 noir."
    *_, draft = agree(open_model(), [*french, "", " ", "Il pleut.\r\n\nOui.", linked])
    (part,) = (part for part in draft["parts"] if part.get("source"))
    text, source = (part[key].replace("😀", "**") for key in ("text", "source"))  # two UTF-16 units
    links = {text[slice(*each["word"])]: source[slice(*each["source"])] for each in part["links"]}
    assert {"Przybylski": "Przybylski", "**": "**", "cat": "chat"}.items() <= links.items()


def test_a_lexicon_with_a_dictionary(agree, toy, french):
    """Its cost for an invented `is` outweighs all else, so the choice among hypotheses shows."""
    terms = [("pomme de terre", "spud"), ("pomme", "pippin"), ("ONU", "UNO"), ("vélo", "pushbike")]
    lexicon = toy.lexicon.with_dictionary(terms)
    lexicon = replace(lexicon, target_stems=lexicon.target_stems | {"is": (30.0, "")})
    saved = changed(replace(open_model(), lexicon=lexicon), "text", truecasing=True)
    texts = ["Le loup dort.", "Le chien suit Lapin.", "loup", "Cheval !", "gris", "VÉLO", "Pomme."]
    texts += ["Une pomme de terre et une pomme.", "Je vois l'onu et l'ONU.", "Il a vendu son vélo."]
    source = open_vocabulary(saved.source.data, saved.manifest.settings.text, "source")
    agree(replace(saved, source=source), texts + french[-12:-3])


def test_a_corpus_of_labels(agree, toy):
    labels = {"source_titles": True, "passes_capital": True, "stop": "", "marks": '"('}
    conventions = toy.manifest.conventions.model_copy(update=labels | {"copies_names": True})
    manifest = toy.manifest.model_copy(update={"conventions": conventions, "knows_slots": True})
    texts = ["Cheval Noir", "Triste", "Le chat suit, Lapin.", 'Le "loup" voit un chien (gris).']
    agree(replace(toy, manifest=manifest), texts)


def test_a_length_floor(agree, toy, pairs):
    texts = [source for source, _ in pairs[:4]]
    plain, floored = (agree(changed(toy, "search", length_floor=n), texts) for n in (0.0, 3.0))
    assert sum(len(each["text"]) for each in floored) > sum(len(each["text"]) for each in plain)


def test_no_lexicon_no_slots_and_a_coverage_penalty(agree, toy):
    manifest = toy.manifest.model_copy(update={"knows_slots": False})
    saved = changed(
        replace(toy, lexicon=Lexicon(), manifest=manifest), "search", coverage_penalty=2.0
    )
    agree(
        saved, ["Le chat voit un %s gris.", "chat", "Le loup, le loup et (un chat) suit un chien"]
    )


def test_an_ensemble_for_a_word_list(agree, word_list):
    chance = np.random.default_rng(0)
    other = {
        n: w * chance.uniform(0, 2, w.shape).astype("f4") for n, w in word_list.weights.items()
    }
    saved = replace(word_list, members=[word_list.weights, other])
    agree(saved, ["chat", " Loup ", "cheval noir", "été", "한", "blanc\ngris"])


def test_whole_words_without_attention(agree, pairs, tmp_path):
    config = {"model": {"embedding_size": 16, "hidden_size": 16}, "recipe": {"optimizer": "muon"}}
    how = {"preset": "tutorial", "attention": "none", "config": config, "quiet": True}
    rennet.train(pairs[:60], tmp_path / "model", steps=30, **how)
    found = agree(open_model(tmp_path / "model"), ["Le CHAT voit <b>un</b> loup.", "Où est-il ?"])
    assert not any(part.get("links") for each in found for part in each["parts"])


STEPS = """async ([source, pieces]) => {
  const { Ensemble } = await import("./static/engines/ensemble.js");
  const engine = new Ensemble([[await read("start"), await read("step")]], pieces);
  const [state] = engine.step(engine.start(source), [0, 0], [0, 5], 0);
  const [, found] = engine.step(state, [1, 0, 1], [7, 8, 9], 1);
  return found.map((each) => [...each.probabilities]);
}"""


def test_the_graphs_of_every_preset(run, tmp_path):
    """The sizes are no multiples of the integer kernel's blocks."""
    import torch

    source, small = [4, 9, 3, 17, 1], {"embedding_size": 24, "hidden_size": 24}
    for preset in PRESETS:
        torch.manual_seed(0)
        sizes = small | ({"embedding_size": 21} if preset == "luong" else {})
        config = resolve({"preset": preset, "model": sizes}).model
        shapes = Seq2Seq.from_preset(preset, 30, 37, **sizes).state_dict().items()
        weights = {name: 0.4 * torch.randn_like(each).numpy() for name, each in shapes}
        (tmp_path / "start").write_bytes(start_graph(config, weights, int8=True))
        (tmp_path / "step").write_bytes(step_graph(config, weights, int8=True, whole=True))
        member = OnnxMember(config, weights, int8=True)
        memory, state = member.start(np.array([source]))
        for position, (parents, previous) in enumerate([([0, 0], [0, 5]), ([1, 0, 1], [7, 8, 9])]):
            zeros = np.zeros(len(parents), np.int64)
            rows = Rows(zeros, np.array(previous), zeros, state[parents])
            expected, state, *_ = member.distribution(memory, rows, position)
        assert np.array(run(STEPS, [source, 37])) == pytest.approx(expected, rel=1e-3), preset


MATCHES = """async ([patterns, texts]) => {
  const { Pattern } = await import("./static/python/pattern.js");
  const row = (m) => [m.start, m.text, ...Object.keys(m.groups).map((name) => m.group(name))];
  const all = (pattern, text) =>
    pattern.data.backwards ? [pattern.search(text)].filter(Boolean) : pattern.finditer(text);
  const compiled = patterns.map((data) => new Pattern(data));
  return JSON.stringify(compiled.map((each) => texts.map((text) => all(each, text).map(row))));
}"""
ODD = [
    "  1. <BR/>[b]x[/b] <x1/>a {a {b}} $HOME :-) ~/a.txt a_b `x` R&B 🏴\U000e0067 file(s) ..... ٣٤",
    "Ёлка, ёлка; ЁЛКА hahahahahaha สวัสดี。你好，「好」 O'Neil 12:30 v",
]


def test_every_pattern_finds_the_same(run, french):
    tables = constants_for(bundle(STATIC / "worker.js")).values()
    values = [v if isinstance(v, tuple) else [v] for table in tables for v in table.values()]
    patterns = [each for value in values for each in value if isinstance(each, regex.Pattern)]
    patterns.append(_unseen("abcé-(]"))
    patterns.remove(_GLUE)  # only ever matched whole; a search goes on differently after no text
    assert len(patterns) > 60
    texts, carried = french + ODD, [to_javascript(each) for each in patterns]
    found = json.loads(run(MATCHES, [carried, texts]))
    for pattern, data, in_browser in zip(patterns, carried, found, strict=True):
        names = [int(name) if name.isdigit() else name for name in data["groups"]]
        names.sort(key=lambda name: name if isinstance(name, int) else math.inf)  # as in JavaScript
        for text, its in zip(texts, in_browser, strict=True):
            matches = list(pattern.finditer(text))[: 1 if data["backwards"] else None]
            assert its == [
                [len(text[: m.start()].encode("utf-16-le")) // 2, m[0]]
                + [text[max(m.start(name), m.start()) : max(m.end(name), 0)] for name in names]
                for m in matches
            ], (pattern.pattern, text)


@pytest.mark.parametrize("pattern", [r"(?>a)", r"a\Z", r"(?V1)[a&&b]", r"(?x)a"])
def test_a_construct_without_a_translation_is_refused(pattern):
    with pytest.raises(ValueError, match="no JavaScript form"):
        to_javascript(regex.compile(pattern))

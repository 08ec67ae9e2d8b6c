"""What a French-English model makes of real text: markup, names, paragraphs, terms, confidence.

    python benchmarks/real_text.py DATA [-m MODEL] [--sentences N] [--threads N] [--test] [ROW...]

DATA is the folder that holds tatoeba/. Every row edits dev sentences, but for `plain` and
`confidence`, which with --test read the test file.
`lone_words` needs Debian's dict-freedict-fra-eng. The made-up names and phrases are model-written.
"""

import argparse
import gzip
import random
import re
import time
from collections import Counter
from itertools import product
from pathlib import Path

import freedict
import numpy as np
import sacrebleu

import rennet
from rennet.text import lexicon

PLACEHOLDERS = ["%1$d", "%(n)s", "{name}", "{{x}}", "${X}", "[X6X]", "tom@example.org"]
PLACEHOLDERS += ["https://example.org/a?b=1&c=2"]
EMOJI = ["🙂", "👍🏽", "👨‍👩‍👧", "🇫🇷", "❤️"]
NAMES = [
    "Zbigniew", "Przybylski", "Oluwaseun", "Nguyen", "Siobhan", "Kwame", "Ingeborg", "Takahashi",
    "Xiomara", "Bartholomew", "Dmitri", "Anoushka", "Gwendal", "Müller", "Søren", "Łukasz",
    "Yevgenia", "Mbappé", "O'Connor", "McAllister", "Jean-Baptiste", "Aurélie Lefebvre",
]  # fmt: skip
SURNAMES = ["Garnier", "Leroy", "Petit", "Boulanger", "Okafor", "Lindqvist", "Martin"]
QUOTES = ["“{}”", '"{}"', "« {} »"]
LIST_MARKS = ["a)", "B.", "(iv)", "3.", "2.1", "-", "•"]
PHRASES = ["la rouge", "hier soir", "en français", "mon ami", "voir plus bas", "lentement"]
WORD = re.compile(r"\w+")


def read(path, count):
    rows = path.read_text(encoding="utf-8").splitlines()[:count]
    return [tuple(row.split("\t")[:2]) for row in rows]


def bleu(outputs, references):
    return sacrebleu.corpus_bleu(outputs, [references]).score


def texts(translator, sources, **options):
    return [each.text for each in translator.translate(sources, **options)]


def dictionary(pairs):
    """Longer words that nearly always come together, by Dice's coefficient."""
    sides = [[{w for w in WORD.findall(s) if len(w) > 3 and w.islower()} for s in p] for p in pairs]
    french, english = (Counter(w for side in sides for w in side[k]) for k in (0, 1))
    both = Counter(link for side in sides for link in product(*side))
    dice = {(f, e): 2 * n / (french[f] + english[e]) for (f, e), n in both.items() if n > 1}
    return dict(sorted((link for link in dice if dice[link] > 0.6), key=lambda k: (dice[k], k)))


def linked(pair, words):
    source, target = (WORD.findall(side) for side in pair)
    once = [word for word in source if word in words and source.count(word) == 1]
    return [(word, words[word]) for word in once if target.count(words[word]) == 1]


def swap(text, word, new):
    return re.sub(rf"\b{re.escape(word)}\b", lambda _: new, text, count=1)


def without(text, spans):
    for span in spans:
        text = text.replace(span, " ")
    return text


def protected(bench):
    """A placeholder for a word, or else after the sentence; and an emoji between two words."""
    chance, rows = random.Random(1), []
    for pair in bench.pairs:
        (source, target), code, emoji = pair, chance.choice(PLACEHOLDERS), chance.choice(EMOJI)
        if links := linked(pair, bench.words):
            french, english = chance.choice(links)
            source, target = swap(source, french, code), swap(target, english, code)
        else:
            source, target = f"{source} {code}", f"{target} {code}"
        words = source.split(" ")
        words.insert(chance.randint(0, len(words)), emoji)
        rows.append((" ".join(words), target, (code, emoji), bool(links)))
    outputs = texts(bench.translator, [row[0] for row in rows])
    found = list(zip(outputs, rows, strict=True))
    whole = sum(all(output.count(span) == 1 for span in row[2]) for output, row in found)
    references = [without(target, spans) for _, target, spans, _ in rows]
    around = bleu([without(output, row[2]) for output, row in found], references)
    plain = bleu(texts(bench.translator, bench.sources), bench.targets)
    return (
        f"{whole} of {len(rows)} lines have each span once ({sum(row[3] for row in rows)} with a "
        f"placeholder for a word); BLEU of the words around them {around:.1f}, unedited {plain:.1f}"
    )


def tags(bench):
    """Bold type on one word. It is right if it lands on that word's translation alone."""
    rows = [(pair, links[0]) for pair in bench.pairs if (links := linked(pair, bench.words))]
    sources = [swap(source, french, f"<b>{french}</b>") for (source, _), (french, _) in rows]
    outputs = texts(bench.translator, sources)
    written = [(o, e) for o, (_, (_, e)) in zip(outputs, rows, strict=True) if e in WORD.findall(o)]
    right = sum(f"<b>{english}</b>" in output for output, english in written)
    score = bleu([re.sub("</?b>", "", output) for output in outputs], [row[0][1] for row in rows])
    return (
        f"on the right word in {right} of the {len(written)} outputs that have that word "
        f"({len(rows)} sentences, BLEU {score:.1f})"
    )


def names(bench):
    """Each name or number that both sides share is swapped for an unseen one, five times over."""
    chance, rows = random.Random(1), []
    for source, target in bench.pairs * 5:
        shared = sorted(set(WORD.findall(source)) & set(WORD.findall(target)))
        old = [w for w in shared if w.isdigit() or (w.istitle() and len(w) > 2)]
        fresh = iter(chance.sample(NAMES, len(old)))
        new = [str(chance.randrange(101, 99999)) if word.isdigit() else next(fresh) for word in old]
        for pair in zip(old, new, strict=True):
            source = swap(source, *pair)
        rows += [(source, new)] if new else []
    counts = Counter()
    for output, (_, new) in zip(texts(bench.translator, [r[0] for r in rows]), rows, strict=True):
        for word in new:
            intact = len(re.findall(rf"\b{re.escape(word)}\b", output)) == 1
            counts["numbers" if word.isdigit() else "names", intact] += 1
    good = counts["names", True] + counts["numbers", True]
    kinds = (
        f"{counts[k, True]} of {counts[k, True] + counts[k, False]} {k}"
        for k in ("names", "numbers")
    )
    return f"{good / max(counts.total(), 1):.1%} intact: {', '.join(kinds)}"


def joined(bench):
    def fives(lines):
        return [" ".join(lines[start : start + 5]) for start in range(0, len(lines), 5)]

    references = fives(bench.targets)
    apart = bleu(fives(texts(bench.translator, bench.sources)), references)
    together = bleu(texts(bench.translator, fives(bench.sources)), references)
    return f"BLEU {together:.2f} five to a line, {apart:.2f} one to a line"


def glossary(bench):
    """With the terms that the references use, and with made-up ones that the model cannot write."""
    results = []
    for name, terms in (
        ("usual", bench.words),
        ("made-up", {french: english[::-1] + "ix" for french, english in bench.words.items()}),
    ):
        outputs = texts(bench.load(glossary=terms), bench.sources)
        present = [
            terms[word] in WORD.findall(output.lower())
            for source, output in zip(bench.sources, outputs, strict=True)
            for word in WORD.findall(source.lower())
            if word in terms
        ]
        results.append(f"{sum(present)} of {len(present)} {name} terms present")
        if name == "usual":
            results[-1] += f" (BLEU {bleu(outputs, bench.targets):.1f})"
    return "; ".join(results)


def plain(bench):
    """Processor time, as the median ratio of seven pairs of turns."""
    sources, targets = map(list, zip(*bench.plain_pairs, strict=True))
    seconds, scores = {False: [], True: []}, {}
    for raw in (True, False) * 7:
        lexicon._cut_once.cache_clear()  # or a turn would profit from the last
        bench.translator._pipeline.saved.lexicon.faults.cache_clear()
        start = time.process_time()
        outputs = texts(bench.translator, sources, raw=raw)
        seconds[raw].append(time.process_time() - start)
        scores[raw] = bleu(outputs, targets)
    extra = np.divide(seconds[False], seconds[True]) - 1
    return (
        f"{len(sources)} sentences: BLEU {scores[False]:.2f}, raw {scores[True]:.2f}; "
        f"{np.median(extra):+.1%} time ({extra.min():+.1%} to {extra.max():+.1%})"
    )


def chrf(outputs, references):
    return sacrebleu.corpus_chrf(outputs, [references]).score


def structure(bench):
    """chrF of the sentence itself, once what was added is taken out of the output again."""
    chance, plain = random.Random(1), chrf(texts(bench.translator, bench.sources), bench.targets)

    def bracketed(source):
        words = source.split(" ")
        words.insert(chance.randint(1, max(len(words) - 2, 1)), f"({chance.choice(PHRASES)})")
        return " ".join(words)

    kinds = {
        "quotes": (lambda s: chance.choice(QUOTES).format(s), r'^[“"«] ?(.*?) ?[”"»]$'),
        "brackets": (bracketed, r"^(.*?) ?\(.*\w.*\)(.*)$"),
        "list marks": (lambda s: f"{chance.choice(LIST_MARKS)} {s}", r"^\S{1,4}[-.)•]? (.*)$"),
    }
    results = [f"plain {plain:.1f}"]
    for name, (edit, pattern) in kinds.items():
        outputs = texts(bench.translator, list(map(edit, bench.sources)))
        found = [re.match(pattern, output) for output in outputs]
        bare = [
            "".join(m.groups()).strip() if m else o for m, o in zip(found, outputs, strict=True)
        ]
        whole = sum(map(bool, found))
        results.append(f"{name} {chrf(bare, bench.targets):.1f} ({whole} of {len(found)} whole)")
    return "chrF " + "; ".join(results)


def titles(bench):
    """Tom, or a sentence's opening `Il`, becomes a man with a title, and then Tom or He again."""
    chance, rows = random.Random(1), []
    for source, target in bench.pairs:
        for french, english in (("Tom", "Tom"), ("Il", "He")):
            if source.startswith(f"{french} ") and target.startswith(f"{english} "):
                rows.append((source, target, french, english, chance.choice(SURNAMES)))
    sources, targets = [row[0] for row in rows], [row[1] for row in rows]
    outputs = texts(bench.translator, [swap(s, old, f"M. {name}") for s, _, old, _, name in rows])
    found = list(zip(outputs, rows, strict=True))
    bare = [re.sub(rf"(Mr?\.? )?{row[4]}", row[3], output) for output, row in found]
    named = sum(output.count(row[4]) == 1 for output, row in found)
    plain = chrf(texts(bench.translator, sources), targets)
    return f"chrF {chrf(bare, targets):.1f}, plain {plain:.1f}; {named} of {len(rows)} names arrive"


def lone_words(bench):
    """300 words that the training pairs have 20 times or more, judged by FreeDict.

    It lists no inflected forms, so the words that it lacks are shown for a reader to judge.
    """
    with gzip.open(bench.data / "tatoeba/fra-eng.train.tsv.gz", "rt", encoding="utf-8") as file:
        counts = Counter(word for row in file for word in WORD.findall(row.split("\t")[0]))
    common = sorted(w for w, n in counts.items() if n >= 20 and w.islower() and len(w) > 2)
    words, senses = random.Random(1).sample(common, 300), freedict.senses()
    found = dict(zip(words, texts(bench.translator, words), strict=True))
    right = {w for w in words if found[w].lower().removeprefix("to ") in senses.get(w, ())}
    longer = {w for w in set(words) - right if " " in found[w]}
    others = " ".join(f"{w}={found[w]}," for w in words if w not in right)
    return (
        f"{len(right)} of the {sum(w in senses for w in words)} that FreeDict has are as it lists "
        f"them; {len(longer)} of 300 are unlisted and have several words. The rest: {others}"
    )


def strange(bench):
    """The area under the ROC curve of confidence, between dev sentences and other text."""
    chance, letters = random.Random(1), "abcdefghijklmnopqrstuvwxyz"
    junk = [
        " ".join("".join(chance.choices(letters, k=len(word))) for word in source.split())
        for source in bench.sources
    ]
    own, *others = (
        np.array([each.confidence for each in bench.translator.translate(lines)])
        for lines in (bench.sources, junk, bench.targets)
    )
    junk, english = ((np.sign(own[:, None] - other).mean() + 1) / 2 for other in others)
    return f"junk {junk:.3f}, English {english:.3f}; {(own == 0).sum()} dev sentences have 0"


def confidence(bench):
    """On the same sentences as `plain`: the calibration has seen the dev set, but not the test."""

    def ranks(values):
        _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
        return (np.cumsum(counts) - counts / 2)[inverse]

    sources, targets = map(list, zip(*bench.plain_pairs, strict=True))
    found = bench.translator.translate(sources, attention=True)
    chrf = [sacrebleu.sentence_chrf(f.text, [t]).score for f, t in zip(found, targets, strict=True)]
    ours = [each.confidence for each in found]
    means = [np.concatenate([s.log_probs for s in f._sentences] or [[0]]).mean() for f in found]
    spearman = [np.corrcoef(ranks(values), ranks(chrf))[0, 1] for values in (ours, means)]
    return (
        f"rank correlation with chrF {spearman[0]:.3f}, mean log-probability {spearman[1]:.3f}; "
        f"mean confidence {100 * np.mean(ours):.1f}, mean chrF {np.mean(chrf):.1f}"
    )


_ROWS = protected, tags, names, joined, glossary, structure, titles, lone_words
ROWS = {row.__name__: row for row in (*_ROWS, plain, confidence, strange)}


class Bench:
    def __init__(self, arguments):
        self._arguments, self.data = arguments, arguments.data
        dev, test = (arguments.data / f"tatoeba/fra-eng.{name}.tsv" for name in ("dev", "test"))
        self.pairs = read(dev, arguments.sentences)
        self.plain_pairs = read(test, arguments.sentences) if arguments.test else self.pairs
        self.sources, self.targets = map(list, zip(*self.pairs, strict=True))
        self.words = dictionary(read(dev, None))
        self.translator = self.load()

    def load(self, **options):
        return rennet.load(self._arguments.model, threads=self._arguments.threads, **options)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("-m", "--model", type=Path)
    parser.add_argument("--sentences", type=int)
    parser.add_argument("--threads", type=int)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_intermixed_args()
    bench = Bench(arguments)
    for name in arguments.rows or ROWS:
        print(f"{name:11}{ROWS[name](bench)}", flush=True)


if __name__ == "__main__":
    main()

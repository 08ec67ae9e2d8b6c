"""What a translation memory adds to a model, on catalogues of English and German messages.

    python benchmarks/memory.py DATA MODEL [ROW...] [--test] [--threads N]

MODEL is trained on catalogues/en-de.train.tsv.gz, and those pairs are the memory. Without --test,
the dev set stands in for the test sets.
"""

import argparse
import random
import resource
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import sacrebleu
from rapidfuzz import fuzz, process

import rennet
from rennet.corpus.read import read
from rennet.text.access_keys import without_access_keys

BANDS = {"all": (0, 101), "under 60": (0, 60), "60 to 74": (60, 75), "75 to 84": (75, 85)}
BANDS |= {"85 up": (85, 101)}


def pairs_of(arguments, part):
    corpus = read(arguments.data / f"catalogues/en-de.{part}.tsv.gz")
    return list(zip(corpus.sources, corpus.targets, strict=True))


def texts(translator, pairs):
    return [each.text for each in translator.translate([source for source, _ in pairs])]


def chrf(outputs, pairs):
    return sacrebleu.corpus_chrf(outputs, [[target for _, target in pairs]]).score


def bands(arguments):
    """chrF alone and with the memory, by the best match's fuzz.ratio."""
    memory = pairs_of(arguments, "train")
    sources = [source for source, _ in memory]
    alone, steered = (arguments.load(memory=each) for each in (None, memory))
    for part in ("test", "unseen") if arguments.test else ("dev",):
        pairs = pairs_of(arguments, part)
        best = [process.extractOne(source, sources, scorer=fuzz.ratio)[1] for source, _ in pairs]
        outputs = texts(alone, pairs), texts(steered, pairs)
        for name, (least, most) in BANDS.items():
            rows = [row for row, ratio in enumerate(best) if least <= ratio < most]
            its = [pairs[row] for row in rows]
            before, after = (chrf([each[row] for row in rows], its) for each in outputs)
            print(f"{part}, {name}: {len(rows)} strings, {before:.1f} alone, {after:.1f} steered")


def corrections(arguments):
    """Two strings that differ in one word. A noun that their targets share gets a new wording.

    The first is remembered, and the second must keep the wording, which is another German noun.
    """
    chance, memory = random.Random(1), pairs_of(arguments, "train")
    memory = [without_access_keys(*pair) for pair in memory]
    nouns = sorted({w for _, t in memory for w in t.split()[1:] if w.isalpha() and w.istitle()})
    groups, known = {}, set(nouns)
    for source, target in memory:
        words = source.split()
        for at in range(len(words) if len(words) >= 4 else 0):
            groups.setdefault((*words[:at], None, *words[at + 1 :]), {})[source] = target
    twins = [list(group.items())[:2] for group in groups.values() if len(group) > 1]
    translator, found = arguments.load(), []
    for (source, target), (later, its_target) in chance.sample(twins, 300):
        if shared := [w for w in target.split() if w in its_target.split() and w in known]:
            old, new = chance.choice(shared), chance.choice(nouns)
            translator.remember(source, target.replace(old, new, 1))
            found.append((translator.translate(later).text, its_target.replace(old, new, 1), new))
    kept = sum(new.lower() in text.lower() for text, _, new in found)
    score = chrf([text for text, _, _ in found], [row[:2] for row in found])
    print(f"corrections: {kept} of {len(found)} later strings keep the wording; chrF {score:.1f}")


def adapting(arguments):
    """`train --init` on 30 strings of another program that the model gets wrong."""
    base, test = arguments.load(), pairs_of(arguments, "test" if arguments.test else "dev")
    unseen = [without_access_keys(*pair) for pair in pairs_of(arguments, "unseen")[:200]]
    found = zip(unseen, texts(base, unseen), strict=True)
    wrong = [pair for pair, text in found if text != pair[1]][:30]
    with tempfile.TemporaryDirectory() as work:
        options = {"init": arguments.model, "threads": arguments.threads, "quiet": True}
        adapted = rennet.train(wrong, Path(work) / "model", **options)
    learnt = sum(text == pair[1] for pair, text in zip(wrong, texts(adapted, wrong), strict=True))
    before, after = (chrf(texts(each, test), test) for each in (base, adapted))
    print(f"adapting: {learnt} of 30 learnt; chrF from {before:.1f} to {after:.1f}")


def large(arguments):
    """500,000 entries: each training pair, and variants of it with one more word. Run it alone."""
    chance, pairs = random.Random(1), pairs_of(arguments, "train")
    words = [word for source, _ in pairs[:20_000] for word in source.split() if word.isalpha()]
    dev = [source for source, _ in pairs_of(arguments, "dev")]
    with tempfile.TemporaryDirectory() as work:
        with (path := Path(work) / "memory.tsv").open("w", encoding="utf-8") as file:
            for number in range(500_000):
                (source, target), word = pairs[number % len(pairs)], chance.choice(words)
                file.write(f"{source} {word} {number}\t{target} {word} {number}\n")
        seconds = []
        for _ in range(2):
            translator, started = None, time.perf_counter()
            translator = arguments.load(memory=path)
            translator.translate(dev[0])
            seconds.append(time.perf_counter() - started)
    alone = arguments.load()
    added = median(timed(translator, source) - timed(alone, source) for source in dev)
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(
        f"large: loads in {seconds[0]:.1f} s and again in {seconds[1]:.1f} s; "
        f"{1000 * added:.1f} ms added to a sentence; {megabytes:.0f} MB"
    )


def timed(translator, source):
    started = time.perf_counter()
    translator.translate(source)
    return time.perf_counter() - started


ROWS = {row.__name__: row for row in (large, bands, corrections, adapting)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("rows", nargs="*", metavar="ROW", help=", ".join(ROWS))
    parser.add_argument("--threads", type=int)
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_intermixed_args()
    arguments.load = partial(rennet.load, arguments.model, threads=arguments.threads)
    for name in arguments.rows or ROWS:
        ROWS[name](arguments)


if __name__ == "__main__":
    main()

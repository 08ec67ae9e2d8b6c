"""What further files add to a small corpus, each beside the same budget without them.

    python benchmarks/all_material.py DATA WORK TASK... [--share S] [--threads N] [--only WHICH]

Minutes are minutes at 200 GFLOPS, times --share. WORK keeps the models, and a finished one is only
scored. `words` needs Debian's dict-freedict-fra-eng.
"""

import argparse
import gzip
import json
import random
import re
from pathlib import Path

import freedict
import machine
from command import rennet as command

import rennet


def lines_of(path):
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return file.read().split("\n")[:-1]


def written(path, lines):
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


class Bench:
    def __init__(self, arguments, scale):
        self.data, self.work, self._arguments = arguments.data, arguments.work, arguments
        self._scale, self._threads = scale, ("--threads", arguments.threads)

    def train(self, name, minutes, *options):
        model = self.work / name
        if not (model / "report.html").exists():
            budget = "--minutes", round(minutes * self._scale, 2)
            command("train", *options, "-o", model, *budget, "--resume", *self._threads)
        return model

    def score(self, model, metric, *options):
        row = json.loads(
            command("evaluate", *options, "-m", model, "--json", *self._threads).output
        )
        low, high = row["intervals"][metric]
        print(f"{model.name}: {metric} {row[metric]:.1f} ({low:.1f} to {high:.1f})", flush=True)

    def both(self, name, minutes, common, added):
        """The models without the added files, and with them."""
        for kind, options in (("without", ()), ("with", added)):
            if self._arguments.only in (None, kind):
                yield self.train(f"{name}-{kind}", minutes, *common, *options)

    def captions(self, part):
        return [self.data / f"multi30k/{part}.lc.tok.{side}.gz" for side in ("en", "de")]


def monolingual(bench):
    english, german = map(lines_of, bench.captions("train"))
    pairs = written(
        bench.work / "sixth.tsv", map("\t".join, zip(english[::6], german[::6], strict=True))
    )
    rest = written(bench.work / "rest.txt", (line for n, line in enumerate(german) if n % 6))
    dev = (word for file in bench.captions("val") for word in ("--dev", file))
    common = pairs, *dev, "--from", "en", "--to", "de"
    for model in bench.both("monolingual", 20, common, ("--monolingual", rest)):
        bench.score(model, "bleu", *bench.captions("test"), "--tokenize", "none")


def americas(bench, language, added):
    """The official dev set is the test, so models are chosen on pairs held out of training."""
    home, languages = bench.data / f"americasnlp/es-{language}", ("--from", "es", "--to", language)
    added = [word if word.startswith("--") else home / word for word in added.split()]
    for model in bench.both(language, 60, (home / "train", *languages), added):
        bench.score(model, "chrf", home / "dev", *languages)


def wixarika(bench):
    extra = "--extra bible --extra constitution --extra ../es-nah/train"
    americas(bench, "hch", f"{extra} --monolingual only.hch.gz")


def bribri(bench):
    americas(bench, "bzd", "--extra bible")


def words(bench):
    """Listed words that the pairs lack: alone, and in other Tatoeba sentences that have them."""
    rows, senses = lines_of(bench.data / "tatoeba/fra-eng.train.tsv.gz"), freedict.senses()
    random.Random(1).shuffle(rows)
    seen = {word for row in rows[:5000] for word in re.findall(r"\w+", row.split("\t")[0].lower())}
    sentences = {
        word: source
        for source in (row.split("\t")[0] for row in rows[5000:])
        for word in re.findall(r"\w+", source)
        if senses.get(word) and word.lower() not in seen
    }
    listed = (f"{word}\t{'; '.join(its)}" for word, its in senses.items())
    added = "--words", written(bench.work / "dictionary.tsv", listed)
    common = written(bench.work / "pairs.tsv", rows[:5000]), "--from", "fr", "--to", "en"
    for model in bench.both("words", 5, common, added):
        translator = rennet.load(model)
        for name, texts in (("alone", list(sentences)), ("in a sentence", sentences.values())):
            found = zip(sentences, translator.translate(texts), strict=True)
            right = sum(has_a_sense(each.text, senses[word]) for word, each in found)
            print(f"{model.name}: {right} of {len(sentences)} right {name}")
        bench.score(model, "bleu", bench.data / "tatoeba/fra-eng.dev.tsv")


def has_a_sense(text, senses):
    return any(re.search(rf"(?i)(?<!\w){re.escape(sense)}(?!\w)", text) for sense in senses)


def both_ways(bench):
    dev = [word for file in bench.captions("val") for word in ("--dev", file)]
    common, test = (*bench.captions("train"), *dev), (*bench.captions("test"), "--tokenize", "none")
    both = bench.train("both-ways", 10, *common, "--both-ways")
    for name, options in (("one-way", ()), ("other-way", ("--reverse",))):
        for model in (bench.train(name, 5, *common, *options), both):
            bench.score(model, "bleu", *test, *options)


TASKS = {task.__name__: task for task in (monolingual, wixarika, bribri, words, both_ways)}


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("tasks", nargs="+", choices=TASKS)
    parser.add_argument("--share", type=float, default=1.0, help="of each budget")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--only", choices=("with", "without"))
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    rate = machine.gflops()
    print(f"{machine.describe()}: {rate:.0f} GFLOPS", flush=True)
    bench = Bench(arguments, arguments.share * machine.REFERENCE_GFLOPS / rate)
    for name in arguments.tasks:
        TASKS[name](bench)


if __name__ == "__main__":
    main()

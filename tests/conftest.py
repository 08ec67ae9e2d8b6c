import os
import random

import pytest
from hypothesis import settings

import rennet
from rennet.corpus.clean import clean
from rennet.corpus.read import read_pairs
from rennet.corpus.split import split_pairs

os.environ.setdefault("OMP_NUM_THREADS", "1")  # tiny models only lose by threads

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

# Model-written toy languages: adjectives follow their noun in one, and precede it in the other.
NOUNS = {"chat": "cat", "chien": "dog", "cheval": "horse", "loup": "wolf", "lapin": "rabbit"}
ADJECTIVES = {"noir": "black", "blanc": "white", "gris": "grey", "triste": "sad", "calme": "calm"}
VERBS = {"voit": "sees", "suit": "follows", "aime": "likes", "cherche": "seeks"}


@pytest.fixture(scope="session")
def pairs():
    chance, found = random.Random(0), {}

    def phrase():
        noun, adjective = chance.choice(list(NOUNS)), chance.choice(list(ADJECTIVES))
        if chance.random() < 0.2:
            return noun, NOUNS[noun]
        return f"{noun} {adjective}", f"{ADJECTIVES[adjective]} {NOUNS[noun]}"

    while len(found) < 400:
        subject, verb, thing = phrase(), chance.choice(list(VERBS)), phrase()
        found[f"Le {subject[0]} {verb} un {thing[0]}."] = (
            f"The {subject[1]} {VERBS[verb]} a {thing[1]}."
        )
    return list(found.items())


@pytest.fixture(scope="session")
def tiny():
    return {"model": {"embedding_size": 32, "hidden_size": 32, "dropout": 0.05}}


@pytest.fixture(scope="session")
def model_folder(tmp_path_factory, pairs, tiny):
    """A small model that has learnt the toy languages. Copy it before changing it."""
    folder = tmp_path_factory.mktemp("trained") / "toy"
    languages = {"source_language": "fr", "target_language": "en"}
    rennet.train(pairs, folder, steps=150, config=tiny, quiet=True, **languages)
    return folder


@pytest.fixture(scope="session")
def prepare():
    """Reads, cleans and splits, as training does."""

    def run(data, dev, reading, *, seed, **options):
        pairs = read_pairs(data, dev, reading, **options)
        clean(pairs.statistics)
        return split_pairs(pairs, seed)

    return run

"""Greedy translation with an exported model, on ONNX Runtime and SentencePiece alone.

python run_export.py DIR "Une phrase." "Une autre."
"""

import json
import os
import re
import sys
import unicodedata
from pathlib import Path

# Unless this is set before its import, ONNX Runtime reports to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
from onnxruntime import InferenceSession
from sentencepiece import SentencePieceProcessor

folder = Path(sys.argv[1])
about = json.loads((folder / "description.json").read_bytes())
vocabulary, text, search = about["vocabulary"], about["text"], about["search"]
start, step = (InferenceSession(folder / about[name]["file"]) for name in ("start", "step"))
source, target = (SentencePieceProcessor(str(folder / vocabulary[s])) for s in ("source", "target"))


def run(name, session, tensors):
    outputs = session.run(None, {given: tensors[given] for given in about[name]["inputs"]})
    return dict(zip(about[name]["outputs"], outputs, strict=True))


def mark(sentence):
    """Put a mark after each number, and each capitalised word that is not one piece."""
    marks, copies = list(text["marks"]), {}

    def add(match):
        word = match[0]
        spelt_out = source.piece_to_id("▁" + word) == vocabulary["unknown"]
        if not (marks and (word[0].isdigit() or (word[0].isupper() and spelt_out))):
            return word
        copies[ord(marks[0])] = word
        is_common = source.piece_to_id("▁" + word.lower()) != vocabulary["unknown"]
        lowered = text["truecasing"] and word.istitle() and is_common
        return (word.lower() if lowered else word) + marks.pop(0)

    return re.sub(r"[^\W\d_]{2,}|[0-9]+(?:[.,:/-][0-9]+)*", add, sentence), copies


def allowed(piece, marked, written):
    """A mark or a slot may be written if the source has it, and only once."""
    sign = target.id_to_piece(piece)
    return sign not in text["marks"] + text["slots"] or (sign in marked and piece not in written)


def translate(sentence):
    plain = unicodedata.normalize("NFC", sentence.translate(str.maketrans(text["replace"])))
    marked, copies = mark(plain)
    pieces, written = source.encode(marked), [vocabulary["start"]]
    tensors = run("start", start, {"source": np.array([[*pieces, vocabulary["end"]]])})
    for position in range(int(search["length_ratio"] * len(pieces)) + search["extra_pieces"]):
        scalars = {
            "previous": written[-1],
            "position": position,
            "sentence": 0,
            "wanted": 0,
            "k": 20,
        }
        result = run("step", step, tensors | {name: np.array([n]) for name, n in scalars.items()})
        tensors["state"] = result["next_state"]
        best = result["best_pieces"][0].tolist()
        written.append(next(piece for piece in best if allowed(piece, marked, written)))
        if written[-1] == vocabulary["end"]:
            break
    return target.decode(written).translate(copies)


for argument in sys.argv[2:]:
    print(translate(argument))

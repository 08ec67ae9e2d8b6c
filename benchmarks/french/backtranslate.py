"""English into French by T5-small. It runs in an environment of its own.

    python backtranslate.py FOLDER

FOLDER has `english.txt`, and gets `french.txt`. Lines that are there already are kept.
"""

import sys
from pathlib import Path

import ctranslate2
from ctranslate2.converters import TransformersConverter
from transformers import AutoTokenizer

NAME, PROMPT = "google-t5/t5-small", "translate English to French: "


def main():
    home, tokenizer = Path(sys.argv[1]), AutoTokenizer.from_pretrained(NAME)
    if not (converted := home / "model").exists():
        TransformersConverter(NAME).convert(str(converted), quantization="int8")
    model = ctranslate2.Translator(
        str(converted), compute_type="int8", inter_threads=2, intra_threads=1
    )
    (french := home / "french.txt").touch()
    done = french.read_bytes().count(b"\n")
    lines = (home / "english.txt").read_text("utf-8").splitlines()[done:]
    sources = (tokenizer.convert_ids_to_tokens(tokenizer.encode(PROMPT + line)) for line in lines)
    options = {"max_batch_size": 64, "beam_size": 1, "max_decoding_length": 120}
    with french.open("a", encoding="utf-8") as file:
        for result in model.translate_iterable(sources, **options):
            print(tokenizer.convert_tokens_to_string(result.hypotheses[0]), file=file, flush=True)


if __name__ == "__main__":
    main()

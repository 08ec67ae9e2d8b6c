"""What programs may rely on. Names can be added here, and never taken away."""

import inspect
import subprocess
import sys

import pytest
import typer

import rennet
import rennet.model
from rennet.cli.app import build

READING = " --from --to --reverse --encoding --columns --separator"
TRAINING = (
    "--output -o --dev --minutes --steps --epochs --init --resume --preset --attention --config "
    "--seed --threads --device --plugin" + READING
)
FLAGS = {
    "demo": "--output -o",
    "train": TRAINING + " --distil --extra --words --monolingual --both-ways",
    "translate": "--model -m --input -i --output -o --glossary --memory --format --n-best --beam "
    "--attention --raw --exact --encoding --any-language --batch-size --threads --engine --device "
    "--plugin --reverse",
    "evaluate": "--model -m --hypotheses --tokenize --json --beam --raw --threads "
    "--ensemble --memory --plugin" + READING,
    "attention": "--model -m --output -o --pieces --head --beam --reverse --plugin",
    "align": "--model -m --threads --plugin" + READING,
    "compare": TRAINING,
    "inspect": "--pairs" + READING,
    "serve": "--model -m --host --port --glossary --memory --threads --api-key --allow-origin "
    "--empty-if-unsupported --from --to --corrections --plugin",
    "info": "--plugin",
    "export": "--output -o --web --plugin",
}
SIGNATURES = {
    "train": "data output * dev extra words monolingual both_ways minutes steps epochs preset "
    "attention plugin init distil resume "
    "seed threads device config source_language target_language reverse encoding columns "
    "separator quiet",
    "evaluate": "data models * hypotheses ensemble reverse memory tokenize beam raw threads plugin "
    "source_language target_language encoding columns separator quiet",
    "compare": "data output * attention preset config dev minutes steps epochs init plugin resume "
    "seed threads device source_language target_language reverse encoding columns separator quiet",
    "load": "path * engine threads device exact reverse glossary memory plugin",
    "Translator.translate": "self text * beam n_best attention raw batch_size",
    "Translation.heatmap": "self * pieces head",
    "model.Seq2Seq.from_preset": "preset source_pieces target_pieces settings",
    "model.Seq2Seq.from_folder": "path * plugin",
    "model.Seq2Seq.forward": "self source target",
    "model.Attention": "* dropout",
    "model.Attention.score": "self query keys",
    "model.DotAttention": "* dropout",
    "model.GeneralAttention": "size * dropout",
    "model.AdditiveAttention": "size * dropout",
    "model.MultiHeadAttention": "size heads * dropout",
    "model.AdditiveAttention.forward": "self query encoded lengths",
}


def test_commands_and_flags():
    commands = typer.main.get_command(build()).commands
    found = {
        name: {flag for parameter in command.params for flag in parameter.opts if flag[0] == "-"}
        for name, command in commands.items()
    }
    assert found == {name: set(flags.split()) for name, flags in FLAGS.items()}


def test_names():
    assert rennet.__all__ == [
        "Error",
        "Translation",
        "Translator",
        "compare",
        "evaluate",
        "load",
        "train",
    ]
    assert set(rennet.model.__all__) == {n.split(".")[1] for n in SIGNATURES if "model." in n}
    translator = rennet.load()
    translation = translator.translate("Oui.")

    def public(thing):
        return " ".join(name for name in dir(thing) if not name.startswith("_"))

    assert public(translator) == "remember source_language target_language translate"
    assert public(translation) == (
        "alternatives attention confidence heatmap match score source source_tokens "
        "target_tokens text"
    )
    assert public(translation.heatmap()) == "save source target weights"


@pytest.mark.parametrize("name", SIGNATURES)
def test_arguments(name):
    thing = rennet
    for part in name.split("."):
        thing = getattr(thing, part)
    words = []
    for parameter in inspect.signature(thing).parameters.values():
        starts_keywords = parameter.kind is parameter.KEYWORD_ONLY and "*" not in words
        words += ["*"] * starts_keywords + [parameter.name]
    assert " ".join(words) == SIGNATURES[name]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["--help"], "translate"),
        (["info"], "fr to en"),
        (["translate", "Le chat dort."], "cat"),
        (["serve", "--help"], "--port"),
    ],
)
def test_commands_that_work_where_torch_is_absent(arguments, expected):
    code = "import sys; sys.modules['torch'] = None; from rennet.cli.app import main; main()"
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True)
    assert done.returncode == 0
    assert expected in done.stdout.decode()

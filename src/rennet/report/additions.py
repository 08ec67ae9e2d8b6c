"""What each file beside the main corpus gave a run, in words."""

from rennet.folder import Contribution

_UNITS = {
    "extra": ("pair", "pairs", ""),
    "words": ("entry", "entries", ""),
    "source text": ("sentence", "sentences", ", translated by a model"),
    "target text": ("sentence", "sentences", ", back-translated"),
    "rehearsal": (
        "made-up text",
        "made-up texts",
        " with its own translations, against forgetting",
    ),
}


def contribution(addition: Contribution) -> str:
    one, several, made = _UNITS[addition.kind]
    counted = f"{addition.name}: {addition.count:,} {one if addition.count == 1 else several}"
    if not addition.per_epoch:
        return f"{counted}, for the other direction's model."
    said = f"{counted}{made}; an epoch takes {addition.per_epoch:,}."
    if addition.relevance is None:
        return said
    if not addition.helps:
        return f"{said} It does not help to predict the dev set, so it gets little weight."
    share = f"{addition.relevance:.0%}"
    return f"{said} It predicts the dev set's words {share} as well as the main corpus does."

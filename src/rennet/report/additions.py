"""What each file beside the main corpus gave a run, in words."""

from rennet.folder import Contribution

_UNITS = {
    "extra": "pairs",
    "words": "entries",
    "source text": "sentences, translated by a model",
    "target text": "sentences, back-translated",
    "rehearsal": "made-up texts with its own translations, against forgetting",
}


def contribution(addition: Contribution) -> str:
    if not addition.per_epoch:
        return f"{addition.name}: {addition.count:,} sentences, for the other direction's model."
    said = (
        f"{addition.name}: {addition.count:,} {_UNITS[addition.kind]}; "
        f"an epoch takes {addition.per_epoch:,}."
    )
    if addition.relevance is None:
        return said
    if not addition.helps:
        return f"{said} It does not help to predict the dev set, so it gets little weight."
    share = f"{addition.relevance:.0%}"
    return f"{said} It predicts the dev set's words {share} as well as the main corpus does."

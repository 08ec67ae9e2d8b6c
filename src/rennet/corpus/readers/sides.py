"""Source and target, where each text is tagged with its language: in a memory or a phrasebook."""

from collections.abc import Iterable

from rennet.corpus.direction import labels, listed, pick, wanted
from rennet.corpus.pairs import Reading
from rennet.errors import OptionNeeded
from rennet.formats.languages import base, matches


def offered_languages(
    units: Iterable[tuple[str | None, ...]], asked: list[str], original: str | None
) -> list[str | None]:
    """The languages, the original first. Variants count as one unless they must be told apart."""
    variants: dict[str | None, list[str | None]] = {}
    apart: set[str | None] = set()
    for languages in dict.fromkeys(units):
        here: dict[str | None, str | None] = {}
        for tag in languages:
            family = tag and base(tag)
            if tag not in variants.setdefault(family, []):
                variants[family].append(tag)
            if here.setdefault(family, tag) != tag or (tag != family and tag in asked):
                apart.add(family)
    offered = [
        tag
        for family, tags in variants.items()
        for tag in (tags if family in apart or len(tags) == 1 else [family])
    ]
    first = matches(original, offered)[:1] if original else []
    return [offered[i] for i in first] + [tag for i, tag in enumerate(offered) if i not in first]


def _choices(offered: list[str | None], asked: list[str], original: str | None) -> list[str | None]:
    """Where en-US is the original and en-GB a translation of it, plain `en` means the original."""
    if original and original == offered[0] and base(original) in set(asked) - set(offered):
        return [base(original), *offered[1:]]
    return offered


class Sides(dict[str | None, int | None]):
    """The side that each language tag belongs to, if any; worked out when it is first met."""

    def __init__(
        self, name: str, offered: list[str | None], reading: Reading, original: str | None
    ) -> None:
        asked = [language for language in wanted(reading) if language]
        source, target = pick(name, _choices(offered, asked, original), reading)
        chosen = offered[source], offered[target]
        super().__init__(dict.fromkeys(offered) | {chosen[0]: 0, chosen[1]: 1})
        self._name, self._chosen, self._others_allowed = name, chosen, len(asked) == 2
        self.languages = labels(*chosen, reading)

    def __missing__(self, tag: str | None) -> int | None:
        found = matches(tag, self._chosen) if tag else []
        if not found and not self._others_allowed:
            raise OptionNeeded(
                f"{self._name} has {listed([*self._chosen, tag])}.",
                "--from",
                "Say which two to read with --from and --to.",
            )
        self[tag] = found[0] if len(found) == 1 else None
        return self[tag]

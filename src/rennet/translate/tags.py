"""Which tags belong together, and which spans must keep their order."""

from collections.abc import Sequence

import regex

from rennet.translate.spans import Span

_NAME = regex.compile(r"[\w:.-]+")
_TAKEN_IN_TURN = regex.compile(r"%(?![\d]+\$|\(|%|[A-Z_]+%)[-+#\d.*']*[a-zA-Z@]|\{(?::[^{}]*)?\}")


def closes(span: Span) -> bool:
    return span.kind == "tag" and span.source[1] == "/"


def pairs(spans: Sequence[Span]) -> dict[Span, Span]:
    """The closing tag of each opening tag that has one among `spans`."""
    found: dict[Span, Span] = {}
    waiting: dict[str, list[Span]] = {}
    for span in spans:
        if span.kind == "tag":
            opened = waiting.setdefault(_NAME.search(span.source)[0].lower(), [])
            if not closes(span):
                opened.append(span)
            elif opened:
                found[opened.pop()] = span
    return found


def in_order(source: Sequence[Span], output: Sequence[Span]) -> list[Span]:
    """`output`, but with the order of `source` wherever another order would break something.

    A pair of tags may move as a whole, but not into or out of another. Placeholders without a name
    or a number, such as %s and {}, take their arguments in turn.
    """
    result = list(output)
    groups = [[span for span in source if span.kind == "word" and _TAKEN_IN_TURN.search(span.text)]]
    partners = pairs(source)
    if _nesting(output, partners) != _nesting(source, partners):
        groups.append([span for span in source if span.kind == "tag"])
    for group in groups:
        members, turn = set(group), iter(group)
        result = [next(turn) if span in members else span for span in result]
    return result


def _nesting(spans: Sequence[Span], partners: dict[Span, Span]) -> dict[Span, object]:
    """For each tag: the pair that is open before it, and how many lone tags have gone by."""
    closers = set(partners.values())
    places: dict[Span, object] = {}
    opened: list[Span] = []
    lone = 0
    for span in spans:
        if span.kind != "tag":
            continue
        places[span] = (opened[-1] if opened else None, lone)
        if span in partners:
            opened.append(span)
        elif span not in closers:
            lone += 1
        elif opened:
            opened.pop()
    return places

"""Plural forms that are keys side by side: `one` and `other`, or i18next's `file_one`."""

import re
from collections.abc import Iterator

from rennet.formats.keyed.tree import Edit, Item, KeyedFile
from rennet.formats.plurals import CATEGORIES, plural_models

_FORM = re.compile(rf"(|.*_)({'|'.join(CATEGORIES)})", re.DOTALL)
_PLACEHOLDER = re.compile(r"[%{]")
_AFTER = re.compile(r"(?:\s*+,)?\s*+")


def with_plural_forms(file: KeyedFile, language: str | None) -> KeyedFile:
    """The source with just the forms that the language has. A new one is a copy of `other`."""
    return file.edited(
        edit
        for _, parent in file.root.walk()
        for stem, forms in _groups(parent)
        for edit in _reshaped(file.text, parent, forms, language, stem.endswith("_ordinal_"))
    )


def _groups(parent: Item) -> Iterator[tuple[str, dict[str, Item]]]:
    """`step_one`, `step_two` and `step_other` are no plurals unless one of them has a count."""
    groups: dict[str, dict[str, Item]] = {}
    for child in parent.children or ():
        if child.value and (form := _FORM.fullmatch(child.key)):
            groups.setdefault(form[1], {})[form[2]] = child
    for stem, forms in groups.items():
        counts = any(each.value and "count" in each.value.text for each in forms.values())
        if "other" in forms and (parent.is_plural or counts or set(forms) == {"one", "other"}):
            yield stem, forms


def _reshaped(
    text: str, parent: Item, forms: dict[str, Item], language: str | None, ordinal: bool
) -> Iterator[Edit]:
    def has_placeholder(form: str) -> bool:
        value = forms[form].value if form in forms else None
        return bool(value and _PLACEHOLDER.search(value.text))

    other = forms["other"]
    counts = has_placeholder("one") or not has_placeholder("other")
    models = plural_models(forms, language, ordinal=ordinal, counts=counts)
    for form, item in forms.items():
        if form not in models:
            yield _removal(text, item, is_before_other=item.start < other.start)
        elif models[form] != form:
            yield Edit(item.start, item.end, _renamed(text, other, form))
    order = list(models)
    for index, form in enumerate(order):
        if form not in forms:
            following = next(forms[each] for each in order[index:] if each in forms)
            gap = text[_start_of_space(text, following.start) : following.start]
            copy = _renamed(text, other, form) + parent.separator + gap
            yield Edit(following.start, following.start, copy)


def _renamed(text: str, other: Item, form: str) -> str:
    assert other.value
    before, _, after = text[other.start : other.value.start].rpartition("other")
    return before + form + after + text[other.value.start : other.end]


def _removal(text: str, item: Item, *, is_before_other: bool) -> Edit:
    """With its separator on the side of `other`, which stays, so that two removals do not meet."""
    if is_before_other:
        after = _AFTER.match(text, item.end)
        return Edit(item.start, after.end() if after else item.end, "")
    start = _start_of_space(text, item.start)
    return Edit(start - (text[start - 1] == ","), item.end, "")


def _start_of_space(text: str, end: int) -> int:
    while end and text[end - 1].isspace():
        end -= 1
    return end

"""YAML, as Rails keeps its translations. PyYAML's events say where each part is written.

No object is built from them and no alias is followed, so neither can cost time.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any

import yaml

from rennet.formats.inline_tags import Passage, laid_out, render
from rennet.formats.keyed.tree import Item, KeyedFile, Value, as_escapes, newline_of
from rennet.formats.languages import from_tag, is_common

_STRING, _NULL = "tag:yaml.org,2002:str", "tag:yaml.org,2002:null"
_PROPERTIES = re.compile(r"(?:[&!]\S*+\s++)*+")  # an anchor and a tag
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_RESOLVER: Any = yaml.resolver.Resolver()


class YamlFile(KeyedFile):
    title = "YAML"
    comment = r"#[^\r\n]*+"

    def parse(self) -> Item:
        self._anchors: set[str] = set()
        try:
            events = yaml.parse(self.text, yaml.SafeLoader)
            starts = (event for event in events if isinstance(event, yaml.DocumentStartEvent))
            documents = [self._item("", None, next(events), events, 1) for _ in starts]
        except yaml.MarkedYAMLError as error:
            place = error.problem_mark.index if error.problem_mark else 0
            raise self.broken(place, str(error.problem)) from None
        except yaml.reader.ReaderError as error:
            raise self.broken(error.position, "it holds a control character") from None
        filled = [document for document in documents if not document.is_empty]
        if len(filled) > 1:
            raise self.broken(filled[1].start, "a catalogue is one document, and a second starts")
        if not filled:
            return Item("", len(self.text), len(self.text), children=[])
        if filled[0].children is None:
            raise self.broken(filled[0].start, "a catalogue has keys, as in `greeting: Hello`")
        self._follow_rails(filled[0])
        return filled[0]

    def _follow_rails(self, root: Item) -> None:
        """All lies under one key, the language. `date.order` names the parts of a date."""
        top, *others = root.children or []
        is_named = top.key in re.split(r"[./\\]", str(PurePath(self.name)))
        tag = from_tag(top.key)
        if others or top.children is None or not tag or not (is_common(tag) or is_named):
            return
        start = top.start + (self.text[top.start] in "\"'")
        spell = partial(self._spell, None, 0, False) if start == top.start else render
        self.language = Value(start, start + len(top.key), laid_out(top.key), spell)
        top.key = ""  # so that the keys of two languages meet
        for keys, item in top.walk():
            if keys == ("date", "order"):
                item.children = None

    def _item(
        self, key: str, start: int | None, event: Any, events: Iterator[Any], depth: int, /
    ) -> Item:
        first = event.start_mark.index
        item = Item(key, first if start is None else start, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                raise self.broken(first, f"no &{event.anchor} comes before *{event.anchor}")
            return item
        self._anchors.add(event.anchor)
        if isinstance(event, yaml.ScalarEvent):
            self._scalar(item, event)
        else:
            self.check_depth(depth, first)
            self._collection(item, event, events, depth)
        return item

    def _collection(self, item: Item, opening: Any, events: Iterator[Any], depth: int) -> None:
        item.children, item.separator = [], "," if opening.flow_style else ""
        outer, self._in_flow = self._in_flow, bool(opening.flow_style)
        after = opening.start_mark.index
        while not isinstance(event := next(events), yaml.CollectionEndEvent):
            key, start = str(len(item.children)), event.start_mark.index
            if isinstance(opening, yaml.MappingStartEvent):
                self._item("", None, event, events, depth + 1)
                key, event = getattr(event, "value", key), next(events)
            elif not opening.flow_style:
                start = max(self.text.rfind("-", after, start), after)
            child = self._item(key, start, event, events, depth + 1)
            child.is_for_source = key == "<<" and child.children is None
            item.children.append(child)
            after = child.end
        item.end = event.end_mark.index if opening.flow_style else after
        self._in_flow = outer

    _in_flow = False

    def _scalar(self, item: Item, event: Any) -> None:
        tag = event.tag
        if tag in (None, "!"):
            tag = _RESOLVER.resolve(yaml.ScalarNode, event.value, (event.implicit[0], True))
        properties = _PROPERTIES.match(self.text, event.start_mark.index, item.end)
        start = properties.end() if properties else item.end
        item.end = start + len(self.text[start : item.end].rstrip())
        is_symbol = event.style is None and event.value.startswith(":")  # to Ruby
        if tag == _NULL:
            item.children = []
        elif tag == _STRING and not is_symbol:
            spell = partial(self._spell, event.style, start, self._in_flow)
            item.value = Value(start, item.end, laid_out(event.value), spell)

    @cached_property
    def _newline(self) -> str:
        return newline_of(self.text)

    def _spell(self, style: str | None, start: int, in_flow: bool, content: Passage) -> str:
        """In the style that the source has, if that reads back right; else in double quotes."""
        text = render(content)
        if style in ("|", ">"):
            spelt = self._block(start, text)
        else:
            spelt = "'" + text.replace("'", "''") + "'" if style else text
        is_safe = style != '"' and not text.startswith(":") and (style or "\n" not in text)
        if is_safe and _reads_as(f"[{spelt}]" if in_flow else f"- {spelt}\n", text):
            return spelt
        quoted = json.dumps(text, ensure_ascii=False)
        return _UNPRINTABLE.sub(lambda each: as_escapes(each[0]), quoted)

    def _block(self, start: int, text: str) -> str:
        header = re.compile(r"(.[+-]?(?![0-9])[^\r\n]*+)[\s]*?[\r\n]( ++)\S").match(
            self.text, start
        )
        if not header:
            return ""
        body = text.rstrip("\n")
        if header[1].startswith(">"):  # where one line break is read as a space
            body = re.sub(r"\n+", r"\g<0>\n", body)
        lines = (line and header[2] + line for line in body.split("\n"))
        return self._newline.join([header[1], *lines])


def _reads_as(spelt: str, text: str) -> bool:
    """Whether this is a list of just that string. The last line breaks of a block lie outside."""
    try:
        _, _, _, scalar, *rest = yaml.parse(spelt, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError):
        return False
    if len(rest) != 3 or not isinstance(scalar, yaml.ScalarEvent) or scalar.tag:
        return False
    is_string = _RESOLVER.resolve(yaml.ScalarNode, scalar.value, scalar.implicit) == _STRING
    ends = "\n" if scalar.style in ("|", ">") else ""
    return bool(is_string and scalar.value.rstrip(ends) == text.rstrip(ends))

"""Filling an XLIFF file that exists: it gets the units of the source that it lacks."""

from rennet.documents.tally import Tally
from rennet.errors import Error
from rennet.formats.xml_tree import Document, Node


def with_units_of(source: Node, earlier: Document, tally: Tally) -> bytes:
    """A unit is known by its file and its id. One whose source has changed is left to a person."""
    if (source.get("version") or "1")[0] != (earlier.root.get("version") or "1")[0]:
        raise Error("the output exists, in another version of XLIFF. Give -o another name.")
    files, own_files = list(source.walk("file")), list(earlier.root.walk("file"))
    by_name = {_name(file): file for file in own_files}
    new_files = []
    for file in files:
        own = own_files[0] if len(files) == len(own_files) == 1 else by_name.get(_name(file))
        if own:
            _add_units(file, own, tally)
        else:
            new_files.append(file)
    earlier.root.extend(new_files)
    return bytes(earlier)


def _add_units(file: Node, own: Node, tally: Tally) -> None:
    known = {unit.get("id"): unit for unit in _units(own)}
    new = []
    for unit in _units(file):
        if (old := known.get(unit.get("id"))) is None:
            new.append(unit)
        elif _words(old) != _words(unit):
            reason = "its source has changed: delete the unit from the output to fill it again"
            tally.skip(f"unit {unit.get('id')}", _words(unit), reason)
    (own.find("body") or own).extend(new)


def _name(file: Node) -> str | None:
    return file.get("original") or file.get("id")


def _units(file: Node) -> list[Node]:
    return [*file.walk("trans-unit"), *file.walk("unit")]


def _words(unit: Node) -> str:
    """Of its source, however that is cut into segments."""
    sources = (each.find("source") for each in (unit, *unit.nodes) if each.name != "alt-trans")
    text = "".join(str(part) for each in sources if each for part in each.element.itertext())
    return " ".join(text.split())

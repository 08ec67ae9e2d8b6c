"""Qt Linguist's .ts files: what the corpus reader and the translation of one both need."""

from rennet.formats.xml import Element


def context_of(name: str, message: Element) -> str:
    """What tells a <message> from others with its source: `MainWindow|a verb`.

    `name` is that of its <context>. Qt's own lconvert writes a PO file's msgctxt in the same way.
    """
    return f"{name}|{message.findtext('comment') or ''}"


def is_obsolete(message: Element) -> bool:
    translation = message.find("translation")
    return translation is not None and translation.get("type") in ("obsolete", "vanished")

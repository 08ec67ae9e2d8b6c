"""Corpora that have a name, and are downloaded the first time that it is used."""

import sys
from dataclasses import dataclass
from pathlib import Path

from rennet.errors import Error


@dataclass(frozen=True)
class Published:
    url: str
    sha256: str
    member: str  # of the zip
    languages: tuple[str, str]  # of its columns; it is read the other way round


CORPORA = {
    "tatoeba-fra-eng": Published(
        "https://download.pytorch.org/tutorial/data.zip",
        "fb317e80248faeb62dc25ef3390ae24ca34b94e276bbc5141fd8862c2200bff5",
        "data/eng-fra.txt",
        ("en", "fr"),
    )
}


def fetch(name: str) -> Path:
    """The zip in the user's cache, with its checksum verified."""
    import pooch

    corpus = CORPORA[name]
    path = Path(pooch.os_cache("rennet")) / f"{name}.zip"
    if not path.exists():
        print(f"Downloading {corpus.url}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(corpus.url, f"sha256:{corpus.sha256}", fname=path.name, path=path.parent)
    except ValueError:
        raise Error(
            f"What came from {corpus.url} does not have the checksum of {name}, and was not "
            "kept. Try again, or download the corpus yourself and give its path."
        ) from None
    except OSError as error:
        raise Error(
            f"Could not download {corpus.url} ({type(error).__name__}). Check the connection, "
            f"or get the file another way and save it as {path}."
        ) from None
    return path

"""The files of a web export: a page for any static host, and the same page as one file."""

import base64
import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt

from rennet.errors import Error
from rennet.folder import CARD, SavedModel
from rennet.web.description import describe
from rennet.web.scripts import STATIC, as_json, bundle

PAGE, SINGLE_FILE = "index.html", "translator.html"
_MOST_CARD_BYTES = 100_000


def site_files(directions: Sequence[SavedModel]) -> dict[str, bytes]:
    """By name, and in an order to write them in: each comes after those that it names."""
    model: dict[str, bytes] = {}
    described = [describe(saved, model) for saved in directions]
    parts = {
        "title": _title(described),
        "card": _card(directions[0].path),
        "icon": _base64(icon := (STATIC / "icon.png").read_bytes()),
        "style": (STATIC / "page.css").read_text(encoding="utf-8"),
        "script": bundle(STATIC / "page" / "main.js"),
        "worker": bundle(STATIC / "worker.js"),
    }
    description = {"directions": described, "files": {n: len(data) for n, data in model.items()}}
    template = (STATIC / "page.html").read_text(encoding="utf-8")
    version = hashlib.sha256(as_json([description, parts, template]).encode()).hexdigest()[:16]
    parts["description"] = as_json(description | {"version": version})
    beside = {"icon.png": icon, "manifest.json": _manifest(parts["title"])}
    checksums = {name: _checksum(data) for name, data in model.items()} | dict.fromkeys(beside, "")
    export = f"self.EXPORT = {as_json({'version': version, 'files': checksums})};\n"
    return {
        **model,
        **beside,
        SINGLE_FILE: _page(template, parts, model),
        PAGE: _page(template, parts, {}),
        "service-worker.js": export.encode() + (STATIC / "service-worker.js").read_bytes(),
    }


def _page(template: str, parts: dict[str, str], embedded: dict[str, bytes]) -> bytes:
    """Its policy lets no other script run, and lets nothing be asked of another host."""
    script, style = (_checksum(parts[name].encode()) for name in ("script", "style"))
    policy = (
        f"default-src 'self' data:; script-src '{script}' 'wasm-unsafe-eval'; "
        f"style-src '{style}'; worker-src 'self' blob:"
    )
    inside = {name: _base64(data) for name, data in embedded.items()}
    page = jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    text: str = page.render(parts, policy=policy, embedded=inside, single_file=SINGLE_FILE)
    return text.encode()


def _title(directions: Sequence[dict[str, Any]]) -> str:
    names = [directions[0][side]["name"] for side in ("source", "target")]
    return " – ".join(filter(None, names)) or "Translator"


def _manifest(title: str) -> bytes:
    """What a phone needs to put the page on its home screen."""
    icon = {"src": "icon.png", "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}
    fields = {"name": title, "start_url": ".", "display": "standalone", "icons": [icon]}
    return json.dumps(fields).encode()


def _card(folder: Path) -> str:
    """The model's card as HTML. Any HTML of its own is shown as text, and it loads no picture."""
    path = folder / CARD
    if not path.is_file():
        return ""
    if path.resolve().parent != folder.resolve():
        raise Error(f"{path} is a link that leads outside the model. Put a copy in its place.")
    if path.stat().st_size > _MOST_CARD_BYTES:
        raise Error(f"{path} is past the limit of {_MOST_CARD_BYTES:,} bytes. Shorten it.")
    markdown = MarkdownIt("js-default", {"html": False}).disable("image")
    return str(markdown.render(path.read_text(encoding="utf-8-sig", errors="replace")))


def _checksum(data: bytes) -> str:
    return f"sha256-{_base64(hashlib.sha256(data).digest())}"


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()

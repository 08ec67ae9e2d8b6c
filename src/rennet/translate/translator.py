"""The translator that `rennet.load` gives."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from rennet.folder import open_model
from rennet.translate.confidence import confidence
from rennet.translate.raw import RawTranslator
from rennet.translate.result import Translation
from rennet.translate.sentence import Sentence


class Translator:
    """A model, ready to translate. Threads may share one."""

    def __init__(self, raw: RawTranslator) -> None:
        self._raw = raw
        self.source_language = raw.saved.manifest.source_language
        self.target_language = raw.saved.manifest.target_language

    def translate(
        self,
        text: str | Iterable[str],
        *,
        beam: int | None = None,
        n_best: int = 1,
        attention: bool = False,
        raw: bool = False,
        batch_size: int | None = None,
    ) -> Any:
        """Translate a text, or each of several."""
        texts = [text] if isinstance(text, str) else list(text)
        found = self._raw.translate(
            texts, beam=beam, n_best=n_best, attention=True, batch_size=batch_size
        )
        results = [self._result(*pair) for pair in zip(texts, found, strict=True)]
        return results[0] if isinstance(text, str) else results

    def _result(self, source: str, found: list[Sentence]) -> Translation:
        best, others = found[0], tuple(self._result(source, [each]) for each in found[1:])
        sure = confidence(self._raw.saved.manifest.habits, best)
        return Translation(source, best.text, best.score, sure, others, (best,))


def load(
    path: str | PathLike[str] | None = None,
    *,
    engine: str = "onnx",
    threads: int | None = None,
    device: str = "auto",
) -> Translator:
    """Open a model folder, or without one the bundled French-English model."""
    saved = open_model(None if path is None else Path(path))
    return Translator(RawTranslator(saved, engine=engine, threads=threads, device=device))

"""A translation as lines of text, JSON Lines or a Moses n-best list."""

import json
from typing import Any

from rennet.translate.result import Translation

# JSON allows these in a string, but programs that read lines take them for line breaks.
_ESCAPES = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def text_rows(translation: Translation, n_best: int) -> list[str]:
    """Always `n_best` lines, so that a program can count them off."""
    texts = [each.text for each in (translation, *translation.alternatives)]
    return texts + [""] * (n_best - len(texts))


def moses_rows(translation: Translation, index: int) -> list[str]:
    return [
        f"{index} ||| {each.text.replace('|||', '&#124;' * 3)} ||| "
        f"F0= {each.score:.4f} ||| {each.score:.4f}"
        for each in (translation, *translation.alternatives)
    ]


def json_row(translation: Translation, *, n_best: int, attention: bool) -> str:
    row = {"source": translation.source} | _fields(translation, attention)
    if n_best > 1:
        row["alternatives"] = [_fields(each, attention) for each in translation.alternatives]
    if translation.match:
        row["match"] = translation.match._asdict()
    return json.dumps(row, ensure_ascii=False).translate(_ESCAPES)


def _fields(translation: Translation, attention: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "text": translation.text,
        "score": round(translation.score, 4),
        "confidence": round(translation.confidence, 3),
    }
    if attention and (matrix := translation.attention) is not None:
        fields["source_tokens"] = translation.source_tokens
        fields["target_tokens"] = translation.target_tokens
        fields["attention"] = matrix.astype(float).round(5).tolist()
    return fields

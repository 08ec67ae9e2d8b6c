"""What a training corpus shows about how its text is written. Stored in the model's manifest."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

# usual: capitals open sentences and names. lower: there are none. kept: a capital is a letter of
# its own (as in Klingon or X-SAMPA), or the script has no case.
Case = Literal["usual", "lower", "kept"]


class Habits(BaseModel):
    """The defaults suit a corpus of single, ordinary sentences of which nothing else is known."""

    model_config = ConfigDict(frozen=True)

    several_sentences: bool = False  # most sources are passages, so a line is not split
    wordless: bool = False  # sources without a letter, such as numbers, get translated too
    abbreviations: tuple[str, ...] = ()  # without their dot; "0" stands for ordinal numbers
    stop: str = ""  # the full stop, where the model has hardly seen a sentence without an ending

    characters: str = ""  # those that the sources use more than by chance; empty if unknown
    ordinary: tuple[str, ...] = ()  # look like tags or placeholders, but the targets translate them

    source_case: Case = "usual"
    target_case: Case = "usual"
    words: str = ""  # the commonest source words as spelt inside a sentence, between spaces
    target_names: str = ""  # likewise, the target words that keep a capital there

    copies_numbers: bool = False  # the targets mostly have the sources' numbers as they are
    copies_names: bool = False  # and likewise their capitalised words,
    translated_names: str = ""  # but not these

    confidence: tuple[float, ...] = ()  # a weight for each feature; empty before calibration

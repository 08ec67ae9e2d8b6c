"""The placeholders of a program's messages: the grammar of each of gettext's format flags."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

_ARGUMENT = r"\d+\$|\(\w+\)"  # which argument a directive takes, by number or by name
_FLAGS = "-+#0'"
_LENGTH = r"(?:hh?|ll?|[Lqzjt])?"

# A directive up to its conversion letter. The space flag is left out: in prose, "5% de" has none.
PRINTF = rf"%(?:{_ARGUMENT})?[{_FLAGS}]{{0,3}}(?:\d{{1,3}}|\*)?(?:\.(?:\d+|\*))?{_LENGTH}"
_IN_TURN = re.compile(rf"(?!%(?:{_ARGUMENT}|[A-Z_]+%)){PRINTF}[a-zA-Z@]|\{{(?::[^{{}}]*)?\}}")
_NEVER = "(?!)"
_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\}"


def takes_next_argument(text: str) -> bool:
    """Whether it has a placeholder with neither name nor number, such as %s or {}."""
    return bool(_IN_TURN.search(text))


@dataclass(frozen=True)
class Grammar:
    """One kind of format string. A pattern may match more than the language allows.

    Nothing here judges a message by itself. A translation is valid because it has the same
    tokens as its source, in an order that takes the same arguments.
    """

    directive: str
    movable: str = ""  # the start of a directive that may stand anywhere; by default, each may
    doubled: str = ""  # characters that are written twice to stand for themselves
    reserved: str = _NEVER  # what else may not occur in plain text
    paired: str = _NEVER  # tags and quotes, which keep their order among themselves
    quoted: str = _NEVER  # text in which directives do not count
    numbers: bool = False  # whether `%s %d` may become `%2$d %1$s`
    optional: str = ""  # the start of a directive that the singular form may leave out

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return self._compile(self.quoted)

    @cached_property
    def _unquoted_pattern(self) -> re.Pattern[str]:
        return self._compile(_NEVER)

    def _compile(self, quoted: str) -> re.Pattern[str]:
        special = f"[{re.escape(self.doubled)}]" if self.doubled else _NEVER
        return re.compile(
            rf"(?P<escape>(?P<special>{special})(?P=special))|(?P<quoted>{quoted})"
            rf"|(?P<paired>{self.paired})|(?P<directive>{self.directive})"
            rf"|(?P<stray>{special}|{self.reserved})",
            re.DOTALL | re.ASCII,
        )

    def tokens(self, message: str) -> list[re.Match[str]]:
        """All that is not plain text. An apostrophe is plain, however it is written."""
        return [
            token
            for token in self._pattern.finditer(message)
            if token[0] != "''" and (token.lastgroup != "quoted" or re.search("[{}]", token[0]))
        ]

    def directives(self, message: str) -> list[str]:
        return [token[0] for token in self.tokens(message) if token.lastgroup != "escape"]

    def unescape(self, text: str) -> str:
        """Plain text as the translator should see it."""
        return text.replace("''", "'") if "'" in self.doubled else text

    def escape(self, text: str, wanted: Iterable[str]) -> str:
        """A translator's text, with the `%` of "5% of" or the `'` of "don't" written twice."""

        def spell(token: re.Match[str]) -> str:
            is_prose = token.lastgroup == "stray" or " " in token[0]
            if not is_prose or token[0] in wanted:
                return token[0]
            return "".join(each * 2 if each in self.doubled else each for each in token[0])

        return self._unquoted_pattern.sub(spell, text)

    def reorder(self, source: str, translation: str, *, may_number: bool) -> str | None:
        """The translation, taking its arguments as the program gives them; None if it cannot."""
        given, taken = self.directives(source), sorted(self.directives(translation))
        if sorted(given) != taken:
            may_have_numbers = self.numbers and all(map(_NUMBERABLE.fullmatch, given))
            is_numbered = may_have_numbers and sorted(_numbered(given, given)) == taken
            return translation if is_numbered else None
        for kinds in (("paired", "quoted"), ("directive", "stray")):
            wanted, found = (
                [token for token in self.tokens(message) if token.lastgroup in kinds]
                for message in (source, translation)
            )
            filling, order = [token[0] for token in wanted], [token[0] for token in found]
            if filling == order or ("directive" in kinds and self._may_move(filling)):
                continue
            if may_number and self.numbers and all(map(_NUMBERABLE.fullmatch, filling)):
                filling = _numbered(filling, order)
            translation = _replaced(translation, found, filling)
        return translation

    def serves_plural(self, one: str, many: str, *, exactly: bool) -> bool:
        """Whether a translation of `one` can take the arguments that are given for `many`."""
        taken, given = self.directives(one), self.directives(many)
        if self._may_move(taken + given):
            taken, given = sorted(set(taken)), sorted(set(given))
            if not re.search(r"\d\$", many):  # printf's numbers may have no gap, but others may
                given.sort(key=lambda directive: directive not in taken)
        if taken == given:
            return True
        return not exactly and taken == given[:-1] and bool(re.match(self.optional, given[-1]))

    def _may_move(self, directives: Iterable[str]) -> bool:
        return all(re.match(self.movable, directive) for directive in directives)


_NUMBERABLE = re.compile(r"%[^%*$<]*[^%mn]")


def _numbered(wanted: list[str], found: list[str]) -> list[str]:
    # Sorting is stable, so directives that are alike keep their order.
    places = sorted(range(len(found)), key=found.__getitem__)
    numbers = dict(zip(places, sorted(range(len(wanted)), key=wanted.__getitem__), strict=True))
    return [f"%{numbers[place] + 1}${each[1:]}" for place, each in enumerate(found)]


def _replaced(text: str, tokens: list[re.Match[str]], filling: list[str]) -> str:
    parts, done = [], 0
    for token, new in zip(tokens, filling, strict=False):
        parts += [text[done : token.start()], new]
        done = token.end()
    return "".join(parts) + text[done:]


def _printf(
    modifier: str = _NEVER,
    conversion: str = _NEVER,
    movable: str = r"%\d+\$",
    *,
    paired: str = _NEVER,
    numbers: bool = False,
    optional: str = "",
) -> Grammar:
    """printf, with what one language adds to C's modifiers and conversions."""
    modifiers = rf"(?:{modifier}|[{_FLAGS} .*$\d]){{0,40}}+"
    directive = rf"%{modifiers}{_LENGTH}(?:{conversion}|[a-zA-Z@%])"
    return Grammar(directive, movable, "%", paired=paired, numbers=numbers, optional=optional)


_C = _printf(r"I|wf?\d+", r"<PRI\w+>", r"%\d+\$|%m", numbers=True)
_NAMED_BRACES = Grammar(_BRACES, r"\{\w(?!.*(?:\{\}|\.\*))", "{}")
_LISP = Grammar(r"~(?:'.|[-+\dvV#,]){0,40}+[:@]*+(?:/[^/~]*+/|.)", _NEVER, "~", optional=_NEVER)
_DIGIT = Grammar("%[1-9]", doubled="%")
_KDE = r"%[1-9]\d*"

GRAMMARS = {
    "awk": _printf(numbers=True),
    "boost": _printf(r"[_=hl]", r"T.|\|[^|%]*+\|", r"%\|?\d+[$%]"),
    "c": _C,
    "c++": _NAMED_BRACES,
    "csharp": _NAMED_BRACES,
    "d": _printf("[=:,?]", r"[(|)]", _NEVER, optional=_NEVER),
    "elisp": _printf(),
    "gcc-internal": _printf(
        "[qlwzt]", r"\{", r"%\d+\$|%m", paired=r"%[<>'}R]", optional="%.*[diu]"
    ),
    "gfc-internal": _printf(optional="%.*[diu]"),
    "go": _printf(r"\[\d+\]", movable=r"%[^*]*\[\d+\]\w", optional=_NEVER),
    "java": Grammar(_BRACES, doubled="'", reserved="[{}]", quoted="'[^']*+'?"),
    "java-printf": _printf("[,(<]", "T[a-zA-Z]", r"%\d+\$[^<]*$|%n", numbers=True),
    "javascript": _printf("I"),
    "kde": Grammar(_KDE),
    "kde-kuit": Grammar(
        rf"{_KDE}|&[^\s&;<%]++;", reserved=r"<|\]\]>", paired=r"<[^<>]*+>", optional="%"
    ),
    "librep": _printf(r"\^"),
    "lisp": _LISP,
    "lua": _printf(optional=_NEVER),
    "modula2": _printf(),
    "objc": _C,
    "object-pascal": _printf(":", movable=r"%\d+:[^*]*$"),
    "perl": _printf(r"v|I(?:32|64)?|V(?=[a-zA-Z])", "_"),
    "perl-brace": Grammar(r"\{[a-zA-Z_]\w*+\}"),
    "php": _printf("'.", numbers=True),
    "python": _printf(r"\((?:[^()]++|\([^()]*+\))*+\)", movable=r"%\(", optional=r"%\("),
    "python-brace": _NAMED_BRACES,
    "qt": Grammar(r"%L?\d\d?", optional=_NEVER),
    "qt-plural": Grammar("%L?n"),
    "ruby": _printf("<[^<>]*+>", r"\{[^{}]*+\}|\n", r"%\d+\$|%.*[<{]", optional="%.*[<{]"),
    "rust": _NAMED_BRACES,
    "scheme": _LISP,
    "sh": Grammar(r"\$(?:[a-zA-Z_]\w*+|\{[^{}]*+\})", reserved=r"\$"),
    "smalltalk": _DIGIT,
    "tcl": _printf(),
    "ycp": _DIGIT,
}

# Most catalogues do not say which syntax their messages have, so all the usual ones count.
_NAMED = (
    rf"[%$]?{_BRACES}",
    r"\$t\((?:[^()]++|\([^()]*+\))*+\)",  # i18next's nested message
    r"(?<!\w)__[a-zA-Z][a-zA-Z\d.]*+__",  # i18next's older placeholder
    r"@(?:\.\w+)?:\w+(?:\.\w+)*",  # that of Vue I18n
    r"(?<![\w$])\$[A-Za-z_][\w@]*+\$",  # a web extension's
    r"%<\w+>[-+#0-9.]*+[a-zA-Z]",  # Ruby's
    r"(?<![^\s(\"'>]):[a-z][a-zA-Z_]++",  # Laravel's
    r"</?\w[\w:.-]*+(?:\s[^<>=]*+=[^<>]*+|\s*+/?)>",  # a tag
)
BY_NAME = Grammar("|".join(_NAMED), reserved="[{}]")
_FORMAT = rf"%#@\w+@|(?!(?<=\d)%[a-zA-Z]{{2}}){PRINTF}[a-zA-Z@]"
_BY_NUMBER = rf"%(?:{_ARGUMENT}|#@|\d+$)"
COMMON = [BY_NAME, Grammar(rf"%%|{_FORMAT}|%\d+", f"%%|{_BY_NUMBER}", numbers=True)]
_FORMATTED = [BY_NAME, Grammar(_FORMAT, _BY_NUMBER, "%", numbers=True)]


def printf_or_common(message: str) -> list[Grammar]:
    """Android and Apple read `%` as the start of a directive only in a text that has some."""
    return _FORMATTED if re.search(_FORMAT, message) else COMMON


def grammars_for(flags: Iterable[str]) -> list[Grammar]:
    """Those that an entry's flags name. msgfmt checks `possible-c-format` as it does `c-format`."""
    named = (re.fullmatch("(?:possible-)?(.+)-format", flag) for flag in sorted(flags))
    return list(dict.fromkeys(GRAMMARS[name[1]] for name in named if name and name[1] in GRAMMARS))


def fit_directives(source: str, translation: str, grammars: Sequence[Grammar]) -> str | None:
    """The translation as a format string that can stand for its source; None if it cannot."""
    ordered: str | None = translation
    for grammar in grammars:
        ordered = ordered and grammar.reorder(source, ordered, may_number=False)
    # A directive that has moved may have run into the text beside it.
    if not ordered or any(
        grammar.reorder(source, ordered, may_number=False) != ordered for grammar in grammars
    ):
        return None
    return (
        grammars[0].reorder(source, translation, may_number=True) if len(grammars) == 1 else ordered
    )

"""gettext's plural forms: which a language has, and which of them is the singular."""

import gettext
import re
from dataclasses import dataclass

_ONE_AND_MANY = "nplurals=2; plural=(n != 1);"
_FEW = "n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20)"
_RULES = {
    "bo dz id ig ja jv km ko lo ms my su th vi wo yo yue zh": "nplurals=1; plural=0;",
    "ak am fa fil fr hy kab ln mg oc pt_BR ti tl wa": "nplurals=2; plural=(n > 1);",
    "is mk": "nplurals=2; plural=(n%10!=1 || n%100==11);",
    "be bs hr ru sr uk": f"nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : {_FEW} ? 1 : 2);",
    "pl": f"nplurals=3; plural=(n==1 ? 0 : {_FEW} ? 1 : 2);",
    "cs sk": "nplurals=3; plural=(n==1 ? 0 : n>=2 && n<=4 ? 1 : 2);",
    "lt": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : "
    "n%10>=2 && (n%100<10 || n%100>=20) ? 1 : 2);",
    "lv": "nplurals=3; plural=(n%10==1 && n%100!=11 ? 0 : n != 0 ? 1 : 2);",
    "ro": "nplurals=3; plural=(n==1 ? 0 : n==0 || (n%100>0 && n%100<20) ? 1 : 2);",
    "iu se": "nplurals=3; plural=(n==1 ? 0 : n==2 ? 1 : 2);",
    "dsb hsb sl": "nplurals=4; plural=(n%100==1 ? 0 : n%100==2 ? 1 : "
    "n%100==3 || n%100==4 ? 2 : 3);",
    "gd": "nplurals=4; plural=(n==1 || n==11 ? 0 : n==2 || n==12 ? 1 : n>2 && n<20 ? 2 : 3);",
    "mt": "nplurals=4; plural=(n==1 ? 0 : n==0 || (n%100>1 && n%100<11) ? 1 : "
    "n%100>10 && n%100<20 ? 2 : 3);",
    "ga": "nplurals=5; plural=(n==1 ? 0 : n==2 ? 1 : n>2 && n<7 ? 2 : n>6 && n<11 ? 3 : 4);",
    "ar": "nplurals=6; plural=(n==0 ? 0 : n==1 ? 1 : n==2 ? 2 : n%100>=3 && n%100<=10 ? 3 : "
    "n%100>=11 ? 4 : 5);",
}
RULES = {language: rule for languages, rule in _RULES.items() for language in languages.split()}


@dataclass(frozen=True)
class Plurals:
    count: int
    singular: int | None  # the form that 1 takes, unless that serves every number
    is_shared: bool  # larger numbers take it too, as 21 does in Russian


def rule_for(language: str) -> str:
    return RULES.get(language) or RULES.get(re.split("[_@]", language)[0].lower(), _ONE_AND_MANY)


def read_rule(rule: str) -> Plurals | None:
    """What a Plural-Forms header says; None if it cannot be used."""
    match = re.search(r"nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)", rule)
    if not match:
        return None
    try:
        forms = list(map(gettext.c2py(match[2]), range(200)))
    except (ValueError, ArithmeticError):
        return None
    count = int(match[1])
    if not set(forms) <= set(range(count)):
        return None
    return Plurals(count, forms[1] if count > 1 else None, forms[1] in forms[2:])

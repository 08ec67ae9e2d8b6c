import re

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from rennet.errors import Error
from rennet.text.annotation import Draft

# What is to be translated is in capitals. The source has it in lower case.
PAGE = """---
title: UN TITRE
layout: mot
---
UN
===

## DEUX `mot` ## 

> UN *CHAT* ET __UN
> CHIEN__ ICI.
> - [ ] OUI [LIEN](<mot a> "mot") ET [LIEN][mot]
>
>   ![IMAGE](mot.png) <https://mot.example> https://mot.example/a_b

1. OUI\\* &amp; NON[^mot] <kbd>mot</kbd> $m_t$  
   FIN {{ mot }}

| UN | `a\\|b` OUI |
|----|:-:|
| UN | UN |

```mot
mot
```

    mot

<div title="OUI">
  OUI <code>mot</code>
</div>

<!-- mot -->

::: mot
OUI
:::

[mot]: /mot
"""  # noqa: W291


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_only_the_text_changes(through, unchanged, newline):
    page = PAGE.replace("\n", newline)
    output = through("a.md", page.lower())
    assert output.split() == page.split()
    assert (output.count(newline), output.count(">")) == (page.count(newline), page.count(">"))
    assert unchanged("a.md", page.lower()) == page.lower()


@pytest.mark.parametrize(
    ("source", "sent", "answer", "expected"),
    [
        ("Le **chat**\nnoir dort.", "Le <g1>chat</g1> noir dort.",
         "The black<g1> cat </g1>is asleep.", "The black **cat** is\nasleep."),
        ("Le [guide] ici\n\n[guide]: /a", "Le <g1>guide</g1> ici", "A <g1>book</g1>",
         "A [book][guide]\n\n[guide]: /a"),
        ("Oui", "Oui", "1. *a* <b>", "1\\. \\*a\\* \\<b>"),
        ("a_b ici", "a_b ici", "a_b here", "a_b here"),
    ],
)  # fmt: skip
def test_a_sentence_is_whole_and_its_translation_is_text(
    through, model, source, sent, answer, expected
):
    model.answers[sent] = answer
    assert through("a.md", source) == expected


def test_emphasis_that_cannot_be_written_is_skipped(through, model, jobs):
    model.answers["un <g1>chat</g1> noir"] = "black<g1>cat</g1>s"
    assert through("a.md", "un _chat_ noir") == "un _chat_ noir"
    assert jobs[0].tally.skipped[0].place == "line 1"


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([*"*_`[]<>#!-+=|\\&~ a", "1.", "&lt;", "(a)", ": "]), max_size=6))
def test_no_translation_changes_the_tree(through, pieces):
    def tags(text):
        return re.findall("<[^>]*>", MarkdownIt().enable("table").render(text))

    page = "# mot\n\nmot\n===\n\nmot\n\n- mot\n\n| mot |\n|-|\n| mot |\n"
    output = through("a.md", page, translate=lambda _: [Draft("".join(pieces))])
    assert tags(output) == tags(page)


def test_depth_has_a_limit(through):
    with pytest.raises(Error, match="100 deep"):
        through("a.md", ">" * 5000 + " mot")

from rennet.text.annotation import AnnotatedText, Output, Segment
from rennet.translate.branches import annotate_branches

CATS = "{n, plural, one {# chat} other {# chats}}"


def translated(text, change, language="en"):
    def annotate(whole):
        return AnnotatedText(whole, [Segment(0, whole)])

    annotated = annotate_branches(text, annotate, language)
    return annotated.join([Output(change(each.source), 1) for each in annotated.segments])[0]


def test_each_line_may_be_a_message_or_not():
    assert translated(f"un }}\nvoir {CATS}", str.upper, "ja") == (
        "UN }\nVOIR {n, plural, other {# CHATS}}"
    )


def test_a_message_may_have_several_lines():
    text = "{n, select,\n  a {un\ndeux}\n  other {trois}\n}"
    assert translated(text, str.upper) == "{n, select,\n  a {UN\nDEUX}\n  other {TROIS}\n}"


def test_a_message_that_loses_its_number_is_left():
    assert translated(CATS, lambda text: text.upper().replace("{#}", "", 1)) == CATS

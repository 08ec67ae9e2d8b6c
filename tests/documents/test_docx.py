import io
import zipfile

import docx
import pytest

from rennet.documents import job
from rennet.errors import Error

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
BOLD, ITALIC = "<w:rPr><w:b/></w:rPr>", "<w:rPr><w:i/></w:rPr>"


def run(text, properties=""):
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def part(content):
    return (
        '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\r\n'
        f'<w:document xmlns:w="{NAMESPACE}"><w:body><w:p><w:pPr><w:jc w:val="center"/></w:pPr>'
        f"{content}</w:p><w:p/></w:body></w:document>"
    )


def pack(members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


def field(instruction, result):
    step = '<w:r><w:fldChar w:fldCharType="{}"/></w:r>'.format
    code = f"<w:r><w:instrText>{instruction}</w:instrText></w:r>"
    return step("begin") + code + step("separate") + result + step("end")


def ruby(base):
    return (
        f"<w:r>{BOLD}<w:ruby><w:rubyPr><w:hps/></w:rubyPr><w:rt>{run('mot')}</w:rt>"
        f"<w:rubyBase>{base}</w:rubyBase></w:ruby></w:r>"
    )


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def blank():
    """The members of an empty document."""
    archive = zipfile.ZipFile(io.BytesIO(saved(docx.Document())))
    return {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture
def body(through, blank):
    def translated(content):
        output = through("a.docx", pack(blank | {"word/document.xml": part(content)}))
        assert len(docx.Document(io.BytesIO(output)).paragraphs) == 2
        written = zipfile.ZipFile(io.BytesIO(output)).read("word/document.xml")
        return written.decode()

    return translated


def test_stories_are_translated_and_other_members_stay(through):
    stories = ["word/document.xml", "word/header1.xml", "word/footnotes.xml"]
    others = {"[Content_Types].xml": "<Types/>", "word/styles.xml": part(run("oui")), "a.png": "\0"}
    output = through("a.docx", pack(others | dict.fromkeys(stories, part(run("oui")))))
    archive = zipfile.ZipFile(io.BytesIO(output))
    assert [(name, archive.read(name).decode()) for name in archive.namelist()] == list(
        (others | dict.fromkeys(stories, part(run("OUI")))).items()
    )


def test_formatting_follows_its_words(body, model):
    model.answers["voici le <g1>chat</g1> <g2>noir</g2>"] = "a <g2>black</g2> <g1>cat</g1> & <b>"
    assert body(run("voici le ") + run("chat", BOLD) + run(" ") + run("noir", ITALIC)) == part(
        run("a ") + run("black", ITALIC) + run(" ") + run("cat", BOLD) + run(" &amp; &lt;b&gt;")
    )


def test_new_words_take_the_plainest_format(body, model):
    model.answers["le <g1>très gros chat</g1>"] = "<g1>big cat</g1> here"
    output = body(run("le ") + run("très gros chat", BOLD))
    assert output == part(run("big cat", BOLD) + run(" here"))


def test_runs_that_word_cut_up_are_one_sentence(body, model):
    checked = '<w:rPr><w:b/><w:lang w:val="fr-FR"/></w:rPr>'
    mark = '<w:bookmarkStart w:id="0" w:name="_GoBack"/><w:bookmarkEnd w:id="0"/>'
    content = run("voi") + "<w:proofErr/>" + run("ci le ") + run("ch", BOLD) + mark
    assert body(content + run("at", checked)) == part(run("VOICI LE ") + run("CHAT", BOLD) + mark)
    assert model.seen == ["voici le <g1>chat<x2/></g1>"]


@pytest.mark.parametrize(
    "middle",
    [
        f'<w:hyperlink w:anchor="mot">{run("OUI", ITALIC)}</w:hyperlink>',
        f"<w:sdt><w:sdtPr><w:id/></w:sdtPr><w:sdtContent>{run('OUI')}</w:sdtContent></w:sdt>",
        f"<w:ins>{run('OUI')}</w:ins><w:del><w:r><w:delText>mot</w:delText></w:r></w:del>",
        field(' HYPERLINK "mot" ', run("OUI", BOLD)),
        field(" MERGEFIELD mot ", run("mot")),
        f'<w:r>{BOLD}<w:footnoteReference w:id="1"/></w:r><w:r><w:tab/></w:r>',
        f"<w:r><w:pict><w:txbxContent><w:p>{run('OUI', BOLD)}</w:p></w:txbxContent></w:pict></w:r>",
        f'<w:fldSimple w:instr=" hyperlink mot"><w:fldData/>{run("OUI", BOLD)}</w:fldSimple>',
        f'<w:fldSimple w:instr="MERGEFIELD mot">{run("mot")}</w:fldSimple>',
        ruby(run("OUI", BOLD)),
    ],
    ids=[
        "link",
        "control",
        "tracked",
        "link-field",
        "field",
        "note",
        "text-box",
        "simple-link",
        "simple-field",
        "ruby",
    ],
)
def test_structure_within_a_sentence_stays(body, middle):
    expected = run("OUI OUI ") + middle + run(" OUI")
    assert body(expected.replace("OUI", "oui")) == part(expected)


def test_a_paragraph_with_nothing_to_translate_is_not_rewritten(body):
    content = "<w:r><w:t>1</w:t></w:r><w:proofErr/><w:r><w:t>2</w:t><w:tab/></w:r>"
    assert body(content) == part(content)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (pack({"word/document.xml": part("<w:r>")}), "a.docx, word/document.xml, line 2"),
        (pack({"xl/workbook.xml": "<a/>"}), "no word/document.xml"),
        (pack({"word/document.xml": part("")})[:-30], "damaged"),
        (pack({"word/document.xml": part(""), "a": " " * 2_000_000}), "unpacked, holds more"),
    ],
    ids=["broken", "workbook", "cut-off", "too-large"],
)
def test_refusals_name_their_cause(through, monkeypatch, data, message):
    monkeypatch.setattr(job, "MAX_BYTES", 1_000_000)
    with pytest.raises(Error, match=message):
        through("a.docx", data)


def test_ruby_follows_its_word(body, model):
    model.answers["le <g1>chat</g1> noir"] = "the black <g1>cat</g1>"
    output = body(run("le ") + ruby(run("chat")) + run(" noir"))
    assert output == part(run("the black ") + ruby(run("cat")))


def test_python_docx_reads_the_translation_of_its_own_document(through, model):
    document = docx.Document()
    document.add_heading("titre", 1)
    paragraph = document.add_paragraph("le ")
    paragraph.add_run("chat").bold = True
    paragraph.add_run(" noir\tdort")
    document.add_table(1, 2).cell(0, 1).text = "case"
    document.sections[0].footer.paragraphs[0].text = "pied"
    model.answers["le <g1>chat</g1> noir"] = "the black <g1>cat</g1> & co"

    output = docx.Document(io.BytesIO(through("a.docx", saved(document))))
    assert [(each.style.name, each.text) for each in output.paragraphs] == [
        ("Heading 1", "TITRE"),
        ("Normal", "the black cat & co\tDORT"),
    ]
    assert [each.text for each in output.paragraphs[1].runs if each.bold] == ["cat"]
    assert [cell.text for cell in output.tables[0].rows[0].cells] == ["", "CASE"]
    assert output.sections[0].footer.paragraphs[0].text == "PIED"

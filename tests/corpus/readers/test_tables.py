import codecs

import pytest

from rennet import Error
from rennet.corpus.pairs import Reading
from rennet.corpus.read import parts_of, read

PAIRS = [
    ("Où est le café ?", "Where is the café?"),
    ("Oui, merci.", "Yes, thanks."),
    ("Va !", "Go!"),
]
SWAPPED = [pair[::-1] for pair in PAIRS]


def rows(pattern, end="\n"):
    return "".join(pattern.format(*pair, n=n) + end for n, pair in enumerate(PAIRS, 1))


TSV, CSV, SEMICOLONS = rows("{}\t{}"), rows('"{}","{}"'), rows("{};{}")
FORMS = {
    "plain.tsv": TSV,
    "plain.txt": TSV,
    "no-suffix": TSV,
    "UPPER.CSV": CSV,
    "tabs.csv": TSV,
    "commas.tsv": CSV,
    "commas.txt": CSV,
    "semicolons.csv": SEMICOLONS,
    "spaced.csv": rows('"{}", "{}" '),
    "spaced-semicolons.csv": rows("{} ; {}"),
    "hint.csv": "sep=;\r\n" + SEMICOLONS,
    "crlf.tsv": rows("{}\t{}", "\r\n"),
    "cr.csv": rows('"{}","{}"', "\r"),
    "unended.tsv": TSV.strip(),
    "bom.csv": codecs.BOM_UTF8 + ("fr,en\n" + CSV).encode(),
    "unicode-text.txt": ("French\tEnglish\r\n" + TSV).encode("utf-16"),
    "roles.csv": "Source,Target\n" + CSV,
    "roles-swapped.csv": "target,source\n" + rows('"{1}","{0}"'),
    "roles-in-german.csv": "Ausgangstext;Übersetzung\n" + SEMICOLONS,
    "roles-and-more.csv": "Final translation,Source language\n" + rows('"{1}","{0}"'),
    "doubled-cr.tsv": rows('"{}"\t"{}"', "\r\r\n"),
    "placeholders.csv": "Column1,Column2\n" + CSV,
    "pandas.csv": ",0,1\n" + rows('{n},"{}","{}"'),
    "title.csv": "My phrases;\n;\nFR;EN\n" + SEMICOLONS,
    "title-with-comma.csv": "Phrases, first draft\n\nFR;EN\n" + SEMICOLONS,
    "title-of-two-cells.csv": "Exported,2024-05-01\nfr,en\n" + CSV,
    "title-alone.tsv": "My phrases\n" + TSV,
    "title-with-comma-alone.csv": "Phrases, first draft\n" + SEMICOLONS,
    "empty-rows.csv": "\n\n" + rows('"{}","{}"\n,\n'),
    "empty-columns.tsv": rows("\t{}\t\t{}\t"),
    "attribution.txt": rows("{}\t{}\tCC-BY 2.0 Attribution: example.org #{n}"),
    "authors.txt": rows("{}\t{}\tadded by user {n}"),
    "numbered.csv": rows('{n},"{}","{}"'),
    "numbered-twice.tsv": rows("{n}\t{}\t1{n}\t{}"),
    "keys.tsv": rows("menu.item_{n}\t{}\t{}"),
    "scores.csv": rows("{};{};0,9{n}"),
    "language-columns.csv": rows('French,English,"{}","{}"'),
    "id.csv": "id,fr,en,notes\n" + rows('{n},"{}","{}",checked by Tom {n}'),
    "no.csv": "No,French,English\n" + rows('{n},"{}","{}"'),
    "provenance.csv": "source,fr,en\n" + rows('a book,"{}","{}"'),
    "unknown-headings.csv": "Rang,Avant,Après\n" + rows('{n},"{}","{}"'),
    "joined.tsv": "fr\ten\n" + TSV.replace("\nVa", "\nfr\ten\nVa"),
    "joined-with-marks.tsv": "\ufefffr\ten\n" + TSV.replace("\nVa", "\n\ufefffr\ten\nVa"),
    "screens.csv": "Screen,Source,Target,Hint\n" + rows('page {n} top,"{}","{}",see {n} too'),
    "pinyin.csv": "Chinese,Pinyin,English\n" + rows('"{}",ma {n},"{}"'),
    "all-quoted.tsv": rows('"{}"\t"{}"'),
    "excel-quoted.txt": TSV.replace("Oui, merci.\tYes, thanks.", '"Oui, merci."\t"Yes, thanks."'),
    "break-in-cell.csv": CSV.replace("est le", "est\r\nle"),
    "break-in-cell.tsv": TSV.replace("Où est le café ?", '"Où est\nle café ?"'),
    "r.tsv": '"fr"\t"en"\n' + rows('"{n}"\t"{}"\t"{}"'),
    "r.csv": '"fr","en"\n' + rows('"{n}","{}","{}"'),
    "bars.txt": rows("{} ||| {}"),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_table_as_people_save_it_gives_the_same_pairs(name, save, pairs_in):
    assert pairs_in(save(name, FORMS[name])) == PAIRS


@pytest.mark.parametrize(
    "header",
    ["en,fr", "EN,FR", "English,French", "en-GB,fr_CA", "anglais,français", "eng,fra",
     "English (US),French (Canada)", "text_en,text_fr", "Source (en),Target (fr)", " en , fr ",
     "English sentence,French translation", "English (en),French (fr)", "English,Translation",
     "In English,En français", "EN 🇬🇧,FR 🇫🇷", "#en,fr", "English - EN,French - FR",
     "English from the book,My French version", "Source,Target\nen,fr",
     "Source: my notebook,Version 2\nen,fr"],
)  # fmt: skip
def test_a_header_that_names_languages_picks_the_columns(header, save, pairs_in):
    path = save("phrases.csv", header + "\n" + rows('"{1}","{0}"'))
    assert pairs_in(path, way="fr en") == pairs_in(path, way="French english") == PAIRS
    assert pairs_in(path) == SWAPPED
    assert pairs_in(path, reverse=True) == PAIRS


@pytest.mark.parametrize(
    ("header", "languages"),
    [("French,English", ("fr", "en")), ("es,bzd", ("es", "bzd")), ("id,en", ("id", "en")),
     ("Spanish,Wixarika", ("es", None)), ("pt_br,no", ("pt-BR", "no"))],
)  # fmt: skip
def test_the_header_gives_the_languages(header, languages, save):
    corpus = read(save("phrases.csv", f"{header}\n{CSV}"))
    assert (corpus.source_language, corpus.target_language) == languages
    assert len(corpus) == 3


@pytest.mark.parametrize(
    "first",
    [
        "anglais\tEnglish",
        "de\tof",
        "en\tin",
        "et\tand",
        "mot\tword",
        "source\tspring",
        "frites\tFrench fries",
    ],
)
def test_a_word_list_does_not_lose_its_first_word(first, save, pairs_in):
    assert len(pairs_in(save("words.tsv", f"{first}\nchat\tcat\nchien\tdog\n"))) == 3


@pytest.mark.parametrize(
    "text",
    ['"Bonjour."\t"Hello."\nOui.\tYes.\n', '"Il pleut.\tIt rains.\nPartons."\tLet us go.\n',
     '"Oui", dit-il.\t"Yes," he said.\n', 'Un écran de 15"\tA 15" screen\n',
     '"Oui, Tom."\t"Yes, Tom."\nNon, Marie.\tNo, Mary.\n', "NA\tnull\n#1\tNone\nnan\tN/A\n"],
)  # fmt: skip
def test_in_tab_separated_text_everything_else_is_text(text, save, pairs_in):
    assert pairs_in(save("a.tsv", text)) == [tuple(row.split("\t")) for row in text.splitlines()]


def test_a_spreadsheets_doubled_quotes_are_undone(save, pairs_in):
    path = save("a.tsv", '"Il dit ""oui""."\t"He says ""yes""."\nNon.\tNo.\n')
    assert pairs_in(path) == [('Il dit "oui".', 'He says "yes".'), ("Non.", "No.")]


AMBIGUOUS = {
    "three-languages": ("fr,de,en\n" + rows('"{0}","De {0}","{1}"'), "--from", {"way": "fr en"}),
    "two-variants": ("fr-CA,fr-FR,en\n" + rows('"{0}",x{n},"{1}"'), "--from", {"way": "fr-CA en"}),
    "three-texts": (rows('"De {0}","{0}","{1}"'), "--columns", {"columns": "2,3"}),
    "two-drafts": ("fr,en,EN\n" + rows('"{0}",so {n},"{1}"'), "--columns", {"columns": "1,3"}),
    "legacy": (CSV.encode("cp1252"), "line 1.*--encoding", {"encoding": "latin-1"}),
    "unmarked-utf16": (CSV.encode("utf-16-le"), "--encoding", {"encoding": "utf-16le"}),
    "bars": (rows("{}|{}"), "--separator", {"separator": "|"}),
    "stray-cell": (CSV.replace('"Go!"', "Go!,twice"), "line 3.*--columns", {"columns": "1,2"}),
}


@pytest.mark.parametrize("case", AMBIGUOUS)
def test_a_refusal_names_the_option_that_settles_it(case, save, pairs_in):
    content, message, options = AMBIGUOUS[case]
    path = save("a.csv", content)
    with pytest.raises(Error, match=message):
        pairs_in(path)
    assert pairs_in(path, **options) == PAIRS


@pytest.mark.parametrize("way", ["", "fr en"])
@pytest.mark.parametrize(
    "header",
    ["Sentence,Source,Translation", "Word,Pronunciation,English", "Word,Pronunciation,Meaning",
     "text,label,translation", "Hanzi,Pinyin,English"],
)  # fmt: skip
def test_a_heading_that_only_looks_like_a_side_is_not_trusted(header, way, save, pairs_in):
    path = save("a.csv", header + "\n" + rows('"{}",book {n},"{}"'))
    with pytest.raises(Error, match="--columns"):
        pairs_in(path, way=way)
    assert pairs_in(path, way=way, columns="1,3") == PAIRS


def test_commas_and_semicolons_in_every_row_need_a_choice(save, pairs_in):
    path = save("a.csv", "un,une;a,an\nle,la;the\n")
    with pytest.raises(Error, match="--separator"):
        pairs_in(path)
    assert pairs_in(path, separator="semicolon") == [("un,une", "a,an"), ("le,la", "the")]


def test_columns_can_be_named_by_headings_that_mean_nothing(save, pairs_in):
    assert pairs_in(save("a.csv", "Avant,Après\n" + CSV), columns="après, avant") == SWAPPED


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "a.csv is empty"),
        ("{\\rtf1\\ansi\n" + TSV, {}, "rich text"),
        (rows('"{}"\t"{}"')[:-3], {}, "line 3: a quote is left open"),
        ("src,mt,ref\nOui,Yeah,Yes\n", {}, "--columns"),
        ("src,mt,ref\nOui,Yeah,Yes\n", {"way": "fr en"}, "--columns"),
        ("\n \n", {}, "a.csv is empty"),
        ("fr,en\n", {}, "only a header"),
        ("fr,en\n" + CSV + "en,fr\nGo!,Va !\n", {}, "line 5: the header comes again"),
        ("Bonjour.\nOui, merci.\nAu revoir.\n", {}, "only one column"),
        (CSV[:-5], {}, "line 3: a quote is left open"),
        ('a,b\n"Oui" dit-il,"Yes" he said\n', {}, "line 2: a cell goes on"),
        ("fr,en\nOui,Yes\nOui, merci,Yes, thanks\n", {}, "line 3: 4 cells"),
        ("fr,en\n" + CSV, {"way": "de en"}, "has no de: its languages are fr, en"),
        ("fr,en\n" + CSV, {"way": "fr en", "reverse": True}, "Leave out --reverse"),
        ("fr,en,note\nNon,No,\nOui, merci,Yes,\n", {}, "line 3: 4 cells"),
        (CSV, {"columns": "1,5"}, "no column '5'"),
        (CSV, {"columns": "1"}, "two columns"),
        (CSV, {"encoding": "klingon"}, "not an encoding"),
        (CSV, {"separator": "colon"}, "--separator takes"),
    ],
)
def test_a_mistake_is_named(content, options, message, save, pairs_in):
    with pytest.raises(Error, match=message):
        pairs_in(save("a.csv", content), **options)


def test_prose_with_a_comma_in_each_line_is_not_a_table(save, pairs_in):
    with pytest.raises(Error, match="only one column"):
        pairs_in(save("a.txt", "Oui, merci.\nNon, merci.\nBonjour, Tom.\n"))


def test_a_file_name_shows_the_order_of_its_columns(save, pairs_in):
    path = save("eng-fra.txt", rows("{1}\t{0}"))
    assert pairs_in(path, way="fr en") == pairs_in(path, way="fr en", reverse=True) == PAIRS
    assert read(path, Reading(reverse=True)).source_language == "fr"
    assert read(save("fr-ca.tsv", TSV)).target_language is None
    assert read(save("my_fr_en.tsv", TSV)).source_language is None


@pytest.mark.parametrize(
    ("name", "credit"),
    [("fra.txt", "\tCC-BY 2.0 (France) Attribution: tatoeba.org #{n}"), ("fra-eng/fra.txt", "")],
)
def test_a_file_from_manythings_has_english_first(name, credit, save, pairs_in):
    path = save(name, rows("{1}\t{0}" + credit))
    assert pairs_in(path, way="fr en") == pairs_in(path, way="fr en", reverse=True) == PAIRS
    assert pairs_in(path) == pairs_in(path, way="en fr") == SWAPPED
    assert read(path).target_language == "fr"
    assert pairs_in(save("mine/fra.txt", TSV), way="fr en") == PAIRS


def test_short_words_within_a_word_list_are_no_header(save, pairs_in):
    assert len(pairs_in(save("a.tsv", "cat\tgato\nis\tes\ndog\tperro\n"), way="en es")) == 3
    assert len(pairs_in(save("b.tsv", "kat\tchat\nen\tet\nhond\tchien\n"))) == 3


def test_a_glossary_may_name_its_languages_in_each_row(save, pairs_in):
    path = save("a.csv", "cat,chat,EN,FR\nhouse,maison,EN,FR\n")
    assert pairs_in(path) == [("cat", "chat"), ("house", "maison")]


def test_rows_like_pairs_above_a_header_are_not_lost_in_silence(save):
    (part,) = parts_of(save("a.tsv", TSV + "fr\ten\n" + TSV), Reading())
    assert "line 4 is taken as the header" in part.warnings[0]


def test_lengths_tell_a_translation_from_a_note(save, pairs_in):
    pairs = [("mot " * n + "fin", "word " * n + "end") for n in range(30)]
    notes = [f"a note of {'some ' * (n * 7 % 5)}length, the {n}th" for n in range(30)]

    def table(pattern):
        lines = (
            pattern.format(*pairs[n], note=notes[n], topic=("pets", "food")[n % 2])
            for n in range(30)
        )
        return save("a.tsv", "\n".join(lines))

    assert pairs_in(table("{}\t{}\t{note}")) == pairs_in(table("{topic}\t{}\t{}")) == pairs
    for pattern in ("{note}\t{}\t{}", "{}\t{topic}\t{note}"):
        with pytest.raises(Error, match="--columns"):
            pairs_in(table(pattern))

"""PDF layout. These call the parser directly, to save a process for each case."""

import io
import random
import re
import textwrap
import zlib
from copy import deepcopy

import docx
import pypdf
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from PIL import Image, ImageDraw, ImageFont
from pypdf.generic import (
    ArrayObject,
    DictionaryObject,
    FloatObject,
    IndirectObject,
    NameObject,
    StreamObject,
)
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import Paragraph

from faithreview.engine.errors import InputError
from faithreview.engine.files.documents.child import parse
from faithreview.engine.files.documents.formats import Format
from tests.support.documents import HEIGHT, WIDTH, convert, painted, pdf, write

FIRST = (
    "The harbour board met on Monday and agreed that the northern ferry would keep its winter "
    "timetable until the new pier has been inspected by the regional engineer."
)
SECOND = (
    "Fares for cars will rise by four euros in May, while cyclists and people on foot will go on "
    "paying what they have paid since the bridge was closed to heavy traffic."
)


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "file").write_bytes(content)
        return parse(Format.PDF, tmp_path / "file", 1_000_000)

    return read


def text_page(canvas):
    write(canvas, FIRST)


def problems(document):
    return [page.problem for page in document.pages]


def edited(content, edit):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(content))
    edit(writer)
    writer.write(file := io.BytesIO())
    return file.getvalue()


def styled(markup):
    def paint(canvas):
        paragraph = Paragraph(markup)
        paragraph.wrapOn(canvas, 300, 200)
        paragraph.drawOn(canvas, 72, 600)

    return painted([paint])


def picture_page(picture, stamp=""):
    def paint(canvas):
        canvas.drawImage(ImageReader(picture), 0, 0, WIDTH, HEIGHT)
        write(canvas, stamp, top=HEIGHT - 30)

    return paint


def scan(text=SECOND, angle=0):
    picture = Image.new("L", (1240, 1754), 240)
    font = ImageFont.load_default(24)
    ImageDraw.Draw(picture).multiline_text((250, 400), textwrap.fill(text, 60), 20, font, spacing=9)
    return picture.rotate(angle, fillcolor=240)


def test_wrapped_lines_become_paragraphs(read):
    text = f"Minutes\n\n{FIRST}\n\n{SECOND}\n\n1. Tolls rise\n\n2. Fares fall"
    assert read(pdf([text.replace("rise\n\n", "rise\n")])).text == text


@pytest.mark.parametrize(
    ("broken", "evidence", "whole"),
    [
        ("inspec-\ntion", "", "inspection"),
        ("well-\nknown", "", "well-known"),
        ("co-\nowner", "A co-owner spoke.", "co-owner"),
        ("time-\ntable", "The timetable is on the table in time.", "timetable"),
        ("Anglo-\nDutch", "", "Anglo-Dutch"),
        ("12-\nmonth", "", "12-month"),
        ("state-of-\nthe-art", "", "state-of-the-art"),
        ("pre-\nand post-war", "", "pre- and post-war"),
    ],
)
def test_a_hyphen_at_a_line_end_stays_only_if_it_is_real(read, broken, evidence, whole):
    sentence = "The harbour board heard about the {} plan."
    document = read(pdf([f"{sentence.format(broken)}\n\n{evidence}"]))
    assert document.text.split("\n\n")[0] == sentence.format(whole)


@pytest.mark.parametrize("foot", ["{}", "- {} -", "Page {} of 2", "Confidential, sheet {}."])
def test_a_sentence_runs_on_past_running_heads_and_footers(read, foot):
    pages = [FIRST[:-9] + "engi-", "neer. " + SECOND]
    document = read(pdf(pages, head="Harbour Board minutes", foot=foot))
    assert document.text == f"{FIRST} {SECOND}"
    assert document.text[document.pages[1].start :].startswith("neer.")


def test_pages_that_begin_alike_lose_nothing(read):
    pages = [
        f"Ferry {number} leaves at nine.\n\nIt is {name}." for number, name in enumerate("ABC", 1)
    ]
    assert read(pdf(pages)).text == "\n\n".join(pages)
    assert read(pdf(["Tolls rise."] * 3)).text.count("Tolls rise.") == 3


def test_headings_and_footnotes_numbered_like_their_pages_stay(read):
    def page(number, note):
        def paint(canvas):
            write(canvas, f"Chapter {number}", size=13)
            write(canvas, FIRST, top=200)
            write(canvas, str(number), top=760, size=8)
            write(canvas, note, left=95, top=760, size=8)

        return paint

    text = read(painted([page(1, "Unaudited"), page(2, "Estimated")])).text
    assert all(words in text for words in ("Chapter 1", "Chapter 2", "Unaudited", "Estimated"))


def test_a_footnote_does_not_cut_the_sentence_above_it(read):
    def first(canvas):
        write(canvas, FIRST.removesuffix(" engineer."))
        write(canvas, "1 Unaudited.", top=700, size=8)

    document = read(painted([first, lambda canvas: write(canvas, "engineer.")]))
    assert document.text == f"1 Unaudited.\n\n{FIRST}"
    assert [page.number for page in document.pages] == [1, 2]


@pytest.mark.parametrize("across", [False, True], ids=["drawn down", "drawn across"])
def test_columns_are_read_one_after_the_other(read, across):
    lines = textwrap.wrap(f"{FIRST} {SECOND}", 42)
    places = [(at % 5, at // 5, line) for at, line in enumerate(lines)]

    def paint(canvas):
        for row, column, line in sorted(places) if across else places:
            write(canvas, line, left=60 + 250 * column, top=200 + 14 * row)

    assert " ".join(read(painted([paint])).text.split()) == f"{FIRST} {SECOND}"


def test_a_table_is_read_row_by_row(read):
    def paint(canvas):
        for row, cells in enumerate([("Route", "Fee"), ("north pier", "4"), ("south pier", "6")]):
            for column, cell in enumerate(cells):
                write(canvas, cell, left=72 + 200 * column, top=200 + 14 * row)

    assert (
        read(painted([paint])).text
        == "| Route | Fee |\n| --- | --- |\n| north pier | 4 |\n| south pier | 6 |"
    )


def test_a_widely_justified_line_is_no_table(read):
    def paint(canvas):
        write(canvas, "The plan was unexpectedly reconsidered by")
        canvas.drawString(72, HEIGHT - 104, "Northern Ferries International", wordSpace=32)
        write(canvas, "Limited in May.", top=118)

    assert read(painted([paint])).text == (
        "The plan was unexpectedly reconsidered by Northern Ferries International Limited in May."
    )


@pytest.mark.parametrize("together", [False, True], ids=["drawn apart", "typed before each line"])
@pytest.mark.parametrize(("left", "every"), [(40, 1), (40, 5), (540, 5)])
def test_line_numbers_in_the_margin_are_dropped(read, left, every, together):
    text = f"{FIRST} 12 of them left. {SECOND} {FIRST} {SECOND}"

    def paint(canvas):
        lines = list(enumerate(textwrap.wrap(text, 40), 1))
        for number, line in lines:
            if together and every == 1:
                canvas.drawString(left, 700 - 14 * number, f"{number:02}  {line}")
                continue
            canvas.drawString(72, 700 - 14 * number, line)
        for number, _ in lines[every - 1 :: every] if not together or every > 1 else ():
            canvas.drawString(left, 700 - 14 * number, str(number))

    assert " ".join(read(painted([paint])).text.split()) == text


def test_each_column_and_a_short_last_page_lose_their_line_numbers(read):
    lines = textwrap.wrap(f"{FIRST} {SECOND}", 42)

    def page(*columns):
        def paint(canvas):
            for left, places in zip((40, 310), columns, strict=False):
                write(canvas, "\n".join(lines[at] for at in places), left=left + 30, top=200)
                write(canvas, "\n".join(str(at + 1) for at in places), left=left, top=200)

        return paint

    document = read(painted([page(range(4), range(4, 8)), page(range(8, len(lines)))]))

    assert " ".join(document.text.split()) == f"{FIRST} {SECOND}"


def test_testimony_keeps_its_turns_and_loses_its_line_numbers(read):
    said = [line for n in range(11) for line in (f"Q. Were there {n + 30} vans?", "A. Yes.")]

    def paint(canvas):
        for at in range(25):
            write(canvas, str(at + 1), left=50, top=90 + 26 * at)
            for left, words in zip(
                (110, 150), said[at].split(" ", 1) if at < 22 else (), strict=False
            ):
                write(canvas, words, left=left, top=90 + 26 * at)

    assert read(painted([paint])).text.split("\n\n") == said


def test_the_numbers_of_a_ranking_are_no_line_numbers(read):
    def paint(canvas):
        for at, town in enumerate(["Aldby", "Brent", "Quay", "Eastgate"], 1):
            write(canvas, str(at), top=100 + 14 * at)
            write(canvas, town, left=120, top=100 + 14 * at)

    assert "| 3 | Quay |" in read(painted([paint])).text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "Give 50 µg to those ≥65 for 12±3 days at 2×.",
            "Give 50 [µμ]g to those ≥65 for 12±3 days at 2×.",
        ),
        ("It is 10<super>6</super> or 10<super>-3</super>.", "It is 10⁶ or 10⁻³."),
        ("5<super>12</super>", "5¹²"),
        ("It is 2<super>n</super> on the 4<super>th</super>.", r"It is 2\^n on the 4th."),
        ("Take log<sub>2</sub>8 of CO<sub>2</sub>.", "Take log₂8 of CO₂."),
        ("Notice is <strike>40</strike>50 days.", "Notice is ~~40~~50 days."),
        (f"<strike>{FIRST}</strike> It left.", f"~~{FIRST}~~ It left."),
        ("Notice is <u>50 days</u>.<super><u>1</u></super>", "Notice is 50 days.¹"),
        ("# Use *stars* and 2*3*4.", r"\\# Use \\\*stars\\\* and 2\*3\*4."),
    ],
    ids=[
        "symbols",
        "powers",
        "alone",
        "letters",
        "lowered",
        "struck",
        "lines",
        "underlined",
        "markup",
    ],
)
def test_styled_text_keeps_its_meaning(read, markup, text):
    assert re.fullmatch(text, read(styled(markup)).text)


def test_what_a_reviewer_struck_out_is_struck(read):
    def strike(writer):
        top, bottom = HEIGHT - 80, HEIGHT - 93
        corners = ArrayObject(map(FloatObject, [72, top, 85, top, 72, bottom, 85, bottom]))
        area = ArrayObject(map(FloatObject, [72, bottom, 85, top]))
        entries = {"/Subtype": NameObject("/StrikeOut"), "/QuadPoints": corners, "/Rect": area}
        writer.add_annotation(0, DictionaryObject({NameObject(k): v for k, v in entries.items()}))

    assert read(edited(pdf(["40 50 days."]), strike)).text == "~~40~~ 50 days."


def field(canvas, y, ticked):
    canvas.acroForm.checkbox(name=f"box{y}", checked=ticked, x=72, y=y - 2, size=12)


def crossed(canvas, y, ticked):
    canvas.rect(72, y, 9, 9)
    canvas.lines([(72, y, 81, y + 9), (72, y + 9, 81, y)] if ticked else [])


def typed(canvas, y, ticked):
    canvas.rect(72, y - 1, 11, 11)
    canvas.drawString(74, y, "X" if ticked else "")


@pytest.mark.parametrize("box", [field, crossed, typed])
def test_a_ticked_box_reads_differently_from_an_empty_one(read, box):
    def paint(canvas):
        for y, label, ticked in [(700, "Diabetes", True), (680, "Asthma", False)]:
            canvas.drawString(92, y, label)
            box(canvas, y, ticked)

    assert read(painted([paint])).text == "☒ Diabetes\n\n☐ Asthma"


def test_headings_and_items_are_written_as_the_page_shows_them(read):
    def paint(canvas):
        write(canvas, "Harbour report", size=20)
        write(canvas, "1. Fares", size=14, top=130)
        write(canvas, FIRST, top=160)
        canvas.setFont("Helvetica-Bold", 11)
        canvas.drawString(72, HEIGHT - 210, "Next steps")
        write(canvas, "• Raise tolls", top=235)
        canvas.circle(100, HEIGHT - 245, 1.5)
        write(canvas, "for cars", left=108, top=249)
        write(canvas, "• Dredge\n\n7) Report back", top=263)

    assert read(painted([paint])).text.split("\n\n") == [
        *("# Harbour report", "## 1. Fares", FIRST, "### Next steps"),
        *("- Raise tolls", "    - for cars", "- Dredge", "7) Report back"),
    ]


@pytest.mark.slow
@pytest.mark.libreoffice
def test_what_libreoffice_prints_is_read(read, tmp_path):
    word = docx.Document()
    word.sections[0]._sectPr.append(parse_xml(f'<w:lnNumType {nsdecls("w")} w:countBy="1"/>'))
    word.add_heading("Trial", 1)
    word.add_paragraph(f"{FIRST} {SECOND}")
    signs = [
        ("Give 50 ", "Symbol", "F06D"),
        ("g if ", "Symbol", "F0B3"),
        ("65. ", "Wingdings", "F0FE"),
    ]
    paragraph = word.add_paragraph()
    for text, font, code in [*signs, (" Diabetes ", "Wingdings", "F0A8")]:
        symbol = f'<w:sym {nsdecls("w")} w:font="{font}" w:char="{code}"/>'
        paragraph.add_run(text)._r.append(parse_xml(symbol))
    paragraph.add_run(" Asthma ☒ Gout ☐ Mumps ")
    paragraph.add_run("40").font.strike = True
    paragraph.add_run("50 days.")
    word.add_paragraph(FIRST, "List Bullet")
    word.add_paragraph(SECOND, "List Number")
    word.save(tmp_path / "trial.docx")
    convert([tmp_path / "trial.docx"], "pdf", tmp_path)

    assert read((tmp_path / "trial.pdf").read_bytes()).text.replace("µ", "μ").split("\n\n") == [
        *("# Trial", f"{FIRST} {SECOND}"),
        "Give 50 μg if ≥65. ☒ Diabetes ☐ Asthma ☒ Gout ☐ Mumps ~~40~~50 days.",
        *(f"- {FIRST}", f"1. {SECOND}"),
    ]


def test_a_turned_page_reads_like_any_other(read):
    def paint(canvas):
        canvas.translate(HEIGHT, 0)
        canvas.rotate(90)
        write(canvas, f"{FIRST}\n\n{SECOND}", top=400)

    assert read(painted([paint])).text == f"{FIRST}\n\n{SECOND}"


def test_what_was_typed_into_a_form_is_read(read):
    def paint(canvas):
        write(canvas, "Applicant")
        canvas.acroForm.textfield(name="applicant", value="Marta Olsen", x=72, y=600)

    assert read(painted([paint])).text == "Applicant\n\nMarta Olsen"


def test_only_a_password_for_opening_locks_a_pdf(read):
    restricted = StandardEncryption("", ownerPassword="owner", canCopy=0)
    assert read(pdf([FIRST], encrypt=restricted)).text == FIRST
    with pytest.raises(InputError, match="locked with a password"):
        read(pdf([FIRST], encrypt="reader"))


def test_a_pdf_without_text_is_refused(read):
    with pytest.raises(InputError, match="no text: it is a scan"):
        read(painted([picture_page(Image.new("L", (50, 50), 255))]))


@pytest.mark.parametrize(
    ("text", "angle", "stamp"),
    [(SECOND, 0, ""), (SECOND, 2, "Scanned on 4 May"), (SECOND, 90, ""), (SECOND[:45], 0, "")],
    ids=["straight", "skewed and stamped", "sideways", "one line"],
)
def test_a_scanned_page_among_others_is_named(read, text, angle, stamp):
    scanned = picture_page(scan(text, angle), stamp)

    document = read(painted([text_page, scanned]))

    assert document.text == f"{FIRST}\n\n{stamp}".strip()
    assert problems(document) == ["", "scanned"]
    with pytest.raises(InputError, match="it is a scan"):
        read(painted([scanned, scanned]))


def test_no_sentence_runs_on_across_a_page_that_was_not_read(read):
    def words(text):
        return lambda canvas: write(canvas, text)

    document = read(painted([words("The board did"), picture_page(scan()), words("agree.")]))

    assert document.text == "The board did\n\nagree."
    assert [page.start for page in document.pages] == [0, 15, 15]
    assert document.page_at(15) == 3


def test_a_page_of_pictures_without_text_is_named(read):
    document = read(painted([text_page, picture_page(Image.radial_gradient("L"))]))

    assert problems(document) == ["", "only pictures"]


def test_a_scan_whose_picture_is_corrupt_is_no_blank_page(read):
    def damage(writer):
        [link] = writer.pages[1]["/Resources"]["/XObject"].values()
        link.get_object()[NameObject("/Filter")] = NameObject("/DCTDecode")

    document = read(edited(painted([text_page, picture_page(scan())]), damage))

    assert problems(document) == ["", "damaged"]


def test_a_long_scan_is_named_page_by_page(read):
    document = read(painted([*[picture_page(scan())] * 8, text_page]))

    assert problems(document) == ["scanned"] * 8 + [""]


def stream(data, *, packed=True):
    made = StreamObject()
    made.set_data(data)
    if packed:
        made[NameObject("/Filter")] = NameObject("/FlateDecode")
    return made


LINES = b"".join(b"BT /F1 9 Tf 72 %d Td (Toll %d) Tj ET\n" % (700 - 9 * n, n**3) for n in range(60))
DAMAGE = {
    "noise": stream(bytes(range(256))),
    "cut short": stream(zlib.compress(LINES)[:333]),
    "a changed byte": stream(zlib.compress(LINES, 0).replace(b"Toll 8", b"Toll 9")),
    "noise that is not packed": stream(bytes(range(256)), packed=False),
    "missing": None,
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_page_is_named_and_nothing_of_it_is_trusted(read, kind):
    def damage(writer):
        made = DAMAGE[kind]
        link = writer._add_object(made) if made is not None else IndirectObject(999, 0, writer)
        writer.pages[-1][NameObject("/Contents")] = link

    document = read(edited(pdf([FIRST, SECOND]), damage))

    assert (document.text, problems(document)) == (FIRST, ["", "damaged"])
    with pytest.raises(InputError, match="The PDF is damaged"):
        read(edited(pdf([SECOND]), damage))


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_also_found_behind_aes(read, kind):
    def damage_and_restrict(writer):
        made = DAMAGE[kind]
        link = (
            writer._add_object(deepcopy(made))
            if made is not None
            else IndirectObject(999, 0, writer)
        )
        writer.pages[-1][NameObject("/Contents")] = link
        writer.encrypt("", "the owner's password", algorithm="AES-128")

    assert problems(read(edited(pdf([FIRST, SECOND]), damage_and_restrict))) == ["", "damaged"]


def test_a_page_whose_font_does_not_name_its_letters_is_named(read):
    def paint(canvas):
        registerFont(TTFont("Vera", "Vera.ttf"))
        canvas.setFont("Vera", 11)
        canvas.drawString(72, 700, "ÀÁÂ ÃÄÅ ÆÇÈ ÉÊË ÌÍÎ ÏÐÑ ÒÓÔ ÕÖØ")

    def forget(writer):
        for font in writer.pages[0]["/Resources"]["/Font"].values():
            font.get_object().pop("/ToUnicode", None)

    assert problems(read(edited(painted([text_page, paint]), forget))) == ["", "unreadable fonts"]
    with pytest.raises(InputError, match="fonts that cannot be read"):
        read(edited(painted([paint]), forget))


def test_figures_and_blank_pages_are_no_scans(read):
    figure = picture_page(Image.radial_gradient("L"), "Figure 1: The pier at dusk")
    document = read(painted([picture_page(scan("")), text_page, figure]))
    assert document.text == f"{FIRST}\n\nFigure 1: The pier at dusk"
    assert [page.number for page in document.pages] == [2, 3]


@pytest.mark.parametrize("seed", range(10))
def test_every_word_keeps_its_order_and_its_page(read, seed):
    chance = random.Random(seed)
    words = f"{FIRST} {SECOND}".split()
    pages = [chance.choices(words, k=chance.randint(20, 500)) for _ in range(chance.randint(2, 6))]
    document = read(pdf([" ".join(page) for page in pages], head="Minutes", foot="Page {}"))
    starts = [page.start for page in document.pages]
    ends = [*starts[1:], None]
    assert [document.text[a:b].split() for a, b in zip(starts, ends, strict=True)] == pages

"""PDF layout. These call the parser directly, to save a process for each case."""

import random
import textwrap

import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader

from faithreview.engine.errors import InputError
from faithreview.engine.files.documents.child import parse
from faithreview.engine.files.documents.formats import Format
from tests.support.documents import HEIGHT, WIDTH, painted, pdf, write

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

    assert read(painted([paint])).text == "| Route | Fee |\n| north pier | 4 |\n| south pier | 6 |"


def test_a_widely_justified_line_is_no_table(read):
    def paint(canvas):
        write(canvas, "The plan was unexpectedly reconsidered by")
        canvas.drawString(72, HEIGHT - 104, "Northern Ferries International", wordSpace=32)
        write(canvas, "Limited in May.", top=118)

    assert read(painted([paint])).text == (
        "The plan was unexpectedly reconsidered by Northern Ferries International Limited in May."
    )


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
def test_a_scanned_page_among_others_is_refused(read, text, angle, stamp):
    with pytest.raises(InputError, match="Page 2 of the PDF is a scan"):
        read(painted([text_page, picture_page(scan(text, angle), stamp)]))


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

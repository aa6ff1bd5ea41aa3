import pytest

from faithreview.engine.checker import local
from faithreview.engine.checker.claims import Sentence, split
from faithreview.engine.checker.screening import screen
from faithreview.engine.checking import case_against
from faithreview.engine.errors import InputError
from faithreview.engine.files.parsing import pair
from faithreview.engine.text.figures import Bound
from faithreview.engine.text.languages import BY_CODE, language_in
from faithreview.engine.text.languages.detection import language_of
from faithreview.engine.text.sentences import split_sentences
from faithreview.engine.text.spans import Span

ENGLISH = "The ferry leaves at nine, and dogs travel free when they are kept on a lead. "
GERMAN = "Die Fähre fährt um neun Uhr ab, und Hunde reisen kostenlos, wenn sie angeleint sind. "
WELSH = "Mae'r fferi yn gadael am naw o'r gloch, ac mae cŵn yn teithio am ddim bob dydd. "


def whole(text):
    return Span(text, 0, len(text))


def case(source, summary, **fields):
    row = pair(source, summary, **fields)
    return case_against(row, row.context)


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("Die Fähre fährt um neun.", "de"),
        ("El ferry sale a las nueve.", "es"),
        ('La película "The Lego Movie" se estrenó en febrero.', "es"),
        ("Le ferry part à neuf heures.", "fr"),
        ("De veerboot vertrekt om negen uur en het was druk.", "nl"),
        ("नौका नौ बजे चलती है।", "hi"),
        ("フェリーは九時に出ます。", "ja"),
        ("工厂周一停产。", "zh"),
        (WELSH, "cy"),
        ("ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ ᎠᏂᏴᏫᏯ ᎤᏂᏬᏂᎯᏍᏗ", "und"),
        ("The ferry leaves at nine.", "en"),
        ("Giuseppe Rossi joins Fiorentina", "en"),
        ("Q3 revenue: $5m, EBITDA margin 12%", "en"),
        ('{"name": "La Casa del Taco", "stars": 4.5, "url": "https://a.es/el/menu/de/hoy"}', "en"),
        (ENGLISH * 20 + GERMAN * 20, "mul"),
        (ENGLISH * 100 + GERMAN, "en"),
    ],
)
def test_a_language_is_told_from_terse_english_and_from_names(text, code):
    assert language_of(text).code == code


@pytest.mark.parametrize(
    ("source", "summary", "named", "codes"),
    [
        (GERMAN, "Ja.", "", ("de", "de")),
        ("| Jahr | Umsatz |\n|-|-|\n| 2024 | 1.200 |", GERMAN, "", ("de", "de")),
        (GERMAN, "Dogs travel free.", "", ("de", "en")),
        ("Umsatz: 1.200", "Ja.", "Deutsch", ("de", "de")),
        (GERMAN, ENGLISH, "de", ("de", "en")),
        (GERMAN, GERMAN, "en", ("de", "de")),
    ],
)
def test_a_name_or_the_other_text_settles_only_what_is_open(source, summary, named, codes):
    both = case(source, summary, language=named)

    assert (both.source.language.code, both.document.language.code) == codes


def test_a_rows_language_may_be_no_human_one_but_an_argument_must_be():
    assert language_in({"Language": "pt_BR"}).name == "Portuguese"
    assert language_in({"language": "Python"}) is None
    with pytest.raises(InputError, match='"Python" is not a language'):
        pair(GERMAN, GERMAN, language="Python")


@pytest.mark.parametrize(
    "sentences",
    [
        [
            "Am 12. Dezember kam Dr. Weber mit ca. 3 Mio. Euro.",
            "Der 3. Platz ging z. B. im 19. Jahrhundert an ihn.",
            "Das war 2024.",
            "Dann nicht mehr.",
        ],
        ["El Sr. Pérez vive en EE. UU. desde 1990.", "¿Por qué?", "Pagó aprox. 3 euros."],
        ["M. Dupont habite à env. 3 km.", "En 52 av. J.-C. il est parti.", "Mme Roy aussi."],
        ["नौका नौ बजे चलती है।", "कुत्ते मुफ़्त यात्रा करते हैं।"],
        ["電車は九時に出る。", "「はい。」と言った。"],
    ],
)
def test_sentences_end_where_their_language_ends_them(sentences):
    assert [each.text for each in split_sentences(" ".join(sentences))] == sentences


@pytest.mark.parametrize(
    ("code", "text", "value", "dimension"),
    [
        ("de", "1.234,5", 1234.5, "count"),
        ("de", "1.200 Stück", 1200, "count"),
        ("de", "0,125 Liter", 0.125, "volume"),
        ("de", "4,5 %", 4.5, "percent"),
        ("de", "3,2 Mio. Euro", 3.2e6, "euros"),
        ("de", "eine Milliarde €", 1e9, "euros"),
        ("de", "zweihundertdreiundzwanzig", 223, "count"),
        ("de", "zwölftausendfünfhundert", 12_500, "count"),
        ("de", "am 12. Dezember", 12, "date"),
        ("de", "um 14.30 Uhr", 2.3, "date"),
        ("de", "die Hälfte", 50, "percent"),
        ("es", "1.234.567", 1_234_567, "count"),
        ("es", "1,234.5", 1234.5, "count"),
        ("es", "1,234,567", 1_234_567, "count"),
        ("es", "el 4.5 por ciento", 4.5, "percent"),
        ("es", "dos mil millones de dólares", 2e9, "dollars"),
        ("es", "quinientos treinta y dos", 532, "count"),
        ("es", "el 3 de marzo", 3, "date"),
        ("fr", "1\u202f234,5 km", 1_234_500, "length"),
        ("fr", "quatre-vingt-dix-sept", 97, "count"),
        ("fr", "soixante et onze pour cent", 71, "percent"),
        ("fr", "3 millions d’euros", 3e6, "euros"),
        ("fr", "le 1er mai", 1, "date"),
        ("fr", "à 14h30", 2.3, "date"),
    ],
)
def test_figures_are_read_by_their_languages_conventions(code, text, value, dimension):
    [figure] = BY_CODE[code].figures_in(whole(text))

    assert (figure.value, figure.unit.dimension) == (pytest.approx(value), dimension)
    assert text[figure.span.start : figure.span.end] == figure.span.text


@pytest.mark.parametrize(
    ("code", "text", "values"),
    [
        ("de", "Ein Hund und eine Katze achten einander", []),
        ("de", "zwischen zwei und drei", [2, 3]),
        ("de", "am 03.04.2024", [3, 2024]),
        ("es", "entre dos y tres, en una milicia", [2, 3]),
        ("fr", "une centrale en 1990 120 fois", [1990, 120]),
        ("hi", "12 नावें", []),
    ],
)
def test_articles_are_no_figures_and_neighbours_stay_apart(code, text, values):
    assert [each.value for each in BY_CODE[code].figures_in(whole(text))] == values


def test_a_figure_equals_its_translation():
    [german] = BY_CODE["de"].figures_in(whole("rund 1,5 Millionen Euro"))
    [english] = BY_CODE["en"].figures_in(whole("about €1,500,000"))

    assert german.equals(english)
    assert german.bound is english.bound is Bound.ABOUT


def test_a_hindi_word_keeps_its_vowel_signs():
    words = BY_CODE["hi"].words_of(whole("कुत्ते मुफ़्त हैं।"))

    assert [word.text for word in words] == ["कुत्ते", "मुफ़्त", "हैं"]


@pytest.mark.parametrize(
    "lines",
    [
        [
            "Gerne! Hier ist eine kurze Zusammenfassung des Artikels:",
            GERMAN,
            "Ich hoffe, das hilft.",
        ],
        ["Aquí tienes un resumen del texto:", "Los perros viajan gratis.", "¡Espero que te ayude!"],
        ["Voici un résumé de l’article :", "Les chiens voyagent gratuitement.", "Cordialement"],
    ],
)
def test_lead_ins_and_courtesies_claim_nothing(lines):
    both = case(GERMAN, "\n\n".join(lines))

    settled = {both.sentences[at].text: screen(both, at) for at in both.positions}

    assert [text for text, finding in settled.items() if not finding] == [lines[1].strip()]
    assert all(finding.score is None for finding in settled.values() if finding)


def test_a_short_answer_is_read_with_its_question():
    both = case(GERMAN, "Nein.", question="Zahlen Hunde?")

    assert split(Sentence(both, 0))[0].query.text == "Zahlen Hunde? Nein."


@pytest.mark.parametrize(
    ("source", "summary", "needs", "failure"),
    [
        (ENGLISH, ENGLISH, False, ""),
        (GERMAN, ENGLISH, True, ""),
        (ENGLISH, GERMAN, True, ""),
        (ENGLISH, ENGLISH * 3 + GERMAN, True, ""),
        (WELSH, ENGLISH, True, "The source is in Welsh, which the checker does not know."),
    ],
)
def test_a_sentence_goes_to_the_models_that_can_read_it(source, summary, needs, failure):
    both = case(source, summary)
    last = Sentence(both, len(both.sentences) - 1)

    assert (local._needs_multilingual(last), local._why_unreadable(last)) == (needs, failure)

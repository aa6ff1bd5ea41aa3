"""A row that could not be parsed is emptied too, once its mended copy is deleted."""

import json

import pytest

from apps.corpus import deletion
from apps.corpus.models import Summary
from apps.exchange.models import Rejection
from tests.support.texts import jsonl, row

SECRET = 'Zoë said "no", and left.\nShe is ill.'


def as_jsonl(text):
    return json.dumps(row(summary=text)).replace('\\"', '"') + "\n"


def as_csv(text):
    return f"{' '.join(text.split())},He is away.\n"


def as_quoted_csv(text):
    return f'"{" ".join(text.split())}",He is away.\n'


@pytest.mark.parametrize(
    ("name", "head", "broken"),
    [
        ("rows.jsonl", jsonl(row()).decode().strip() + "\n", as_jsonl),
        ("rows.csv", "summary,source\nHe is out.,He is away.\n", as_csv),
        ("rows.csv", "summary,source\nHe is out.,He is away.\n", as_quoted_csv),
    ],
    ids=["jsonl", "unquoted comma", "undoubled quotation marks"],
)
def test_only_the_broken_row_that_held_the_text_is_emptied(editor, owner, work, name, head, broken):
    editor.upload((head + broken(SECRET) + broken('Ames said "yes", and stayed.')).encode(), name)
    editor.upload(jsonl(row(id="mended", summary=SECRET)))
    work()
    assert [bool(each.values) for each in Rejection.objects.all()] == [True, True]

    deletion.delete_summary(Summary.objects.get(external_id="mended"), by=owner.user)

    assert [bool(each.values) for each in Rejection.objects.all()] == [False, True]

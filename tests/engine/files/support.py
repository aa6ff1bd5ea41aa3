"""Builds small files, and shortens rows for comparing."""

import csv
import io
import json

import openpyxl

from faithreview.engine.files.rows import BadRow

SOURCE = "The ferry might run at night. It leaves the north pier at nine."
SECOND = "Tickets cost four euros, and bicycles travel free of charge."
SUMMARY = "The ferry will run at night."
REFERENCE = "Night sailings are possible."


def brief(rows):
    return [str(r) if isinstance(r, BadRow) else (r.id, r.source.text, r.summary) for r in rows]


def parts(document):
    return [document.text[start:end] for start, end in document.stretches]


def csv_of(*rows, delimiter=","):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter).writerows(rows)
    return file.getvalue()


def csv_of_records(*records):
    """Nested values become JSON, as tools that export to CSV have it."""
    cells = [
        [json.dumps(cell) if isinstance(cell, dict | list) else cell for cell in record.values()]
        for record in records
    ]
    return csv_of(list(records[0]), *cells)


def json_of(*records):
    return json.dumps(records, indent=2)


def jsonl_of(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def workbook_of(edit=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    edit(book)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()

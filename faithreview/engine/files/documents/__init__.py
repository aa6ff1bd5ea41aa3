"""Reads TXT, Markdown, HTML, DOCX and PDF files as text to check, or to check against."""

from faithreview.engine.files.documents.formats import SUFFIXES, is_document
from faithreview.engine.files.documents.reader import read_document, read_documents

__all__ = ["SUFFIXES", "is_document", "read_document", "read_documents"]

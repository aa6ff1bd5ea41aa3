"""Reads a PDF, which holds only placed letters, as the paragraphs that its author wrote."""

from faithreview.engine.files.documents.pdf.reader import read

__all__ = ["read"]

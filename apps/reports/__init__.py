"""The project home and its charts."""

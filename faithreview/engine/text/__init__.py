"""Canonical text and the ways of cutting it up."""

"""Threads on a summary or a sentence. A comment changes no verdict and no sign-off."""

"""Asking a language model, through litellm. Nothing is sent unless one is configured."""

"""Tells other systems of finished checks, runs and sign-offs, by signed requests."""

#!/usr/bin/env python
"""Django's commands, and those of `faithreview` whose names Django does not use."""

import os
import sys

from django.core.management import execute_from_command_line

from faithreview import cli

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "faithreview.settings")
    if set(sys.argv[1:2]) & set(cli.main.commands) - {"check"}:
        cli.main()
    else:
        execute_from_command_line()

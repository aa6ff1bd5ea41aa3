"""Everything that reads and judges text: plain Python, with no Django and no database."""

"""The project home, and what runs show: results, comparisons and accuracy."""

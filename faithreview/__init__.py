"""Check each sentence of a machine-written summary against its source."""

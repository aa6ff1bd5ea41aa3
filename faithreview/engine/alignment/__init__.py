"""The diff of two texts: which of their chunks match, differ, or stand alone."""

"""Each person's inbox, and the mail that repeats it."""

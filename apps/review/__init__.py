"""What people do with a summary: judge, fix, hold and sign off."""

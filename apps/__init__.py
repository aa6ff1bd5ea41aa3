"""The Django apps. Each imports only from those below it; see docs/architecture.md."""

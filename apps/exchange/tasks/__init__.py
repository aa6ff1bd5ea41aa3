from apps.exchange.tasks.reading import read_file
from apps.exchange.tasks.writing import erase_export, write_file

__all__ = ["erase_export", "read_file", "write_file"]

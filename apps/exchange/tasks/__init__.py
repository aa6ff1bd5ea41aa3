from apps.exchange.tasks.erasing import erase_export, erase_upload, queue_erasing
from apps.exchange.tasks.reading import read_file
from apps.exchange.tasks.writing import write_file

__all__ = ["erase_export", "erase_upload", "queue_erasing", "read_file", "write_file"]

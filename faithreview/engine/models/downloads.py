"""Downloads a model's files, and reports how far it has got."""

import io
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from traceback import extract_tb
from typing import Any

_SECONDS_BETWEEN_REPORTS = 0.2


class TransferError(Exception):
    """Hugging Face's Xet transfer failed. It raises errors of many plain types."""


@dataclass(frozen=True, slots=True)
class Download:
    model: str
    #: Bytes so far, and in all.
    done: int
    total: int

    @property
    def label(self) -> str:
        return f"Downloading {self.model} (MB)"

    @property
    def megabytes(self) -> tuple[int, int]:
        """So far, and in all."""
        return self.done // 10**6, self.total // 10**6


OnDownload = Callable[[Download], None]


def download(
    repository: str,
    revision: str | None,
    sizes: Mapping[str, int],
    on_download: OnDownload | None = None,
) -> Path:
    """Fetch the files that `sizes` names. `on_download` is called in the caller's own thread."""
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    bars: list[tqdm] = []
    folder: Future[str] = Future()

    class SilentBar(tqdm):  # type: ignore[misc]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(*args, **options | {"disable": False, "file": io.StringIO()})
            if self.unit == "B":
                bars.append(self)

    def fetch() -> None:
        options: dict[str, Any] = {"allow_patterns": list(sizes), "tqdm_class": SilentBar}
        try:
            folder.set_result(snapshot_download(repository, revision=revision, **options))
        except Exception as error:  # noqa: BLE001 - the caller raises it
            folder.set_exception(_named(error))

    threading.Thread(target=fetch, daemon=True).start()
    reported = -1
    while wait([folder], _SECONDS_BETWEEN_REPORTS).not_done:
        # A mirror of the hub may list no sizes. They are then known once the transfer starts.
        total = sum(sizes.values()) or min((int(bar.total) for bar in bars), default=0)
        # One bar counts bytes received and one bytes written, which with Xet lags far behind.
        done = min(total, max((int(bar.n) for bar in bars), default=0))
        if on_download and total and done > reported:
            on_download(Download(repository, reported := done, total))
    path = Path(folder.result())
    if on_download:
        total = sum(size or (path / file).stat().st_size for file, size in sizes.items())
        on_download(Download(repository, total, total))
    return path


def _named(error: Exception) -> Exception:
    """Find the cause behind the library's general "cannot find a snapshot", or Xet's own."""
    from huggingface_hub.errors import LocalEntryNotFoundError

    if isinstance(error, LocalEntryNotFoundError) and isinstance(error.__cause__, Exception):
        return error.__cause__
    if any(frame.name == "xet_get" for frame in extract_tb(error.__traceback__)):
        return TransferError(str(error))
    return error

"""A model's adapter: a folder with a LoRA in peft's format, and a probe of the tokens' states."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

PROBE_FILE = "probe.safetensors"


def probe_of(adapter: Path) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return the weight and the bias of the linear layer."""
    stored = load_file(adapter / PROBE_FILE)
    return stored["weight"].astype(np.float32), stored["bias"].astype(np.float32)


def packed(adapter: Path) -> bytes:
    """Return the folder as a zip file, which a database can hold."""
    with ZipFile(content := BytesIO(), "w") as archive:
        for file in sorted(adapter.iterdir()):
            archive.write(file, file.name)
    return content.getvalue()


@contextmanager
def unpacked(content: bytes) -> Iterator[Path]:
    """The reverse of `packed`. The folder lasts as long as the block."""
    with TemporaryDirectory() as folder, ZipFile(BytesIO(content)) as archive:
        archive.extractall(folder)
        yield Path(folder)

import pytest

from faithreview.engine.files.options import DETECT
from faithreview.engine.files.reader import count_rows, read_rows


@pytest.fixture
def saved(tmp_path):
    """Saves text or bytes as an upload is saved: with no suffix."""

    def saved(content):
        path = tmp_path / "upload"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def read(saved):
    """Reads a file, and holds the count and the ordinals to what was read."""

    def read(content, options=DETECT):
        path = saved(content)
        count = count_rows(path, options)
        rows = list(read_rows(path, options))
        assert [row.ordinal for row in rows] == list(range(1, count + 1))
        return rows

    return read

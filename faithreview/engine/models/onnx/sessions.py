"""Prepares a model's graph once, keeps it beside the downloads, and opens it."""

import shutil
import weakref
from hashlib import sha256
from pathlib import Path
from tempfile import mkdtemp
from typing import Literal

import onnxruntime
from filelock import FileLock

from faithreview.engine.models.hub import Checkpoint

Architecture = Literal["deberta", "bert"]

GRAPH_FILE, WEIGHTS_FILE = "model.onnx", "weights.bin"
#: Raise this with any change to the graphs, so that they are prepared again.
_VERSION = 1
# These fused kernels are slower than the operators that they replace: the first by ten times.
_SLOWER_FUSIONS = ["SkipLayerNormFusion", "BiasGeluFusion"]

# On Windows it reports to Microsoft unless it is told not to.
onnxruntime.disable_telemetry_events()


def open_session(
    architecture: Architecture,
    checkpoint: Checkpoint,
    *,
    threads: int,
    adapter: Path | None = None,
    int8: bool = False,
    keep: bool = True,
) -> onnxruntime.InferenceSession:
    """Without `keep`, the prepared files last only as long as the session."""

    def prepare(folder: Path) -> None:
        from faithreview.engine.models.onnx import encoders
        from faithreview.engine.models.onnx.graph import Graph

        with (folder / WEIGHTS_FILE).open("wb") as weights:
            graph = getattr(encoders, architecture)(Graph(weights, int8=int8), checkpoint, adapter)
        # The graph comes last and whole, so a folder that has one is complete.
        (draft := folder / "draft").write_bytes(graph)
        draft.replace(folder / GRAPH_FILE)

    # A user's own folder has no revision, and may change.
    if keep and checkpoint.revision and (folder := _place(checkpoint, adapter, int8)):
        if not (folder / GRAPH_FILE).exists():
            with FileLock(folder / "lock"):
                if not (folder / GRAPH_FILE).exists():
                    prepare(folder)
        return _open(folder, threads)
    folder = Path(mkdtemp(prefix="faithreview-model-"))
    try:
        prepare(folder)
        session = _open(folder, threads)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
    # Windows cannot delete a file while it is mapped.
    weakref.finalize(session, shutil.rmtree, folder, ignore_errors=True)
    return session


def _place(checkpoint: Checkpoint, adapter: Path | None, int8: bool) -> Path | None:
    """The folder for a prepared model, or None where the downloads are read-only."""
    identity = sha256(f"{_VERSION} {checkpoint.revision} {int8}".encode())
    for file in sorted(adapter.iterdir()) if adapter else ():
        identity.update(file.read_bytes())
    # Inside the model's own folder, so that deleting the model deletes this too.
    folder = checkpoint.folder.parents[1] / "faithreview" / identity.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder


def _open(folder: Path, threads: int) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # No two texts are of one length, so a plan of the memory would never be used twice.
    options.enable_mem_pattern = False
    # Threads that spin between texts would take the cores from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(
        folder / GRAPH_FILE, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
    )

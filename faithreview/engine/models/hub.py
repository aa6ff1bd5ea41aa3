"""Turns a model's name into a folder, downloading only what is needed and only once."""

import errno
import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from huggingface_hub import HfApi, constants, errors, try_to_load_from_cache

from faithreview.engine.errors import InputError, ModelUnavailableError
from faithreview.engine.models.downloads import OnDownload, TransferError, download
from faithreview.engine.models.pins import PINS

_SETTINGS = ("*.json", "*.model", "vocab.txt", "merges.txt")
# In order of preference: repositories often hold the same weights in several formats.
_WEIGHTS = (
    "model.safetensors",
    "model-*.safetensors",
    "pytorch_model.bin",
    "pytorch_model-*.bin",
)
_TOKENIZERS = ("tokenizer.json", "*.model", "vocab.*")
_SECONDS_TO_ASK = 5
_WITH_REVISION = re.compile(r"(.+)@(\w[\w.-]*)")


@dataclass(frozen=True, slots=True)
class Checkpoint:
    name: str
    folder: Path
    #: The hub's commit, or "" for a folder of the user's.
    revision: str = ""

    def read_config(self) -> Any:
        """Read config.json as attributes, which takes no Transformers."""
        with loading(self):
            config = json.loads((self.folder / "config.json").read_bytes())
        # Transformers leaves these labels out of the file, as they are its default.
        defaults = {"model_type": "", "id2label": {0: "LABEL_0", 1: "LABEL_1"}}
        return SimpleNamespace(**defaults | config)


def fetch(name: str, on_download: OnDownload | None = None) -> Checkpoint:
    """Return the model `name`, a folder or a hub name. A cached one needs no network."""
    if (folder := Path(name).expanduser()).is_dir():
        return Checkpoint(name, folder)
    with _explaining(name):
        folder = _cached(name) or _download(name, on_download)
    return Checkpoint(name, folder, revision=folder.name)


def fetch_config(name: str) -> Checkpoint:
    """Like `fetch`, but only config.json is sure to be in the folder."""
    if is_downloaded(name):
        return fetch(name)
    repository, revision = split_name(name)
    with _explaining(name):
        folder = download(repository, revision, {"config.json": 0})
    return Checkpoint(name, folder, revision=folder.name)


def is_downloaded(name: str) -> bool:
    """Whether `fetch` would need no network. This asks none."""
    try:
        return Path(name).expanduser().is_dir() or _cached(name) is not None
    except (errors.HFValidationError, OSError):
        return False


def require(name: str) -> None:
    """Raise ModelUnavailableError unless `fetch` could get the model. This downloads nothing."""
    with _explaining(name):
        if not (Path(name).expanduser().is_dir() or _cached(name)):
            repository, revision = split_name(name)
            HfApi().model_info(repository, revision=revision, timeout=_SECONDS_TO_ASK)


def split_name(name: str) -> tuple[str, str | None]:
    """Return the repository and its revision: the one in "owner/model@v2", or else its pin."""
    if given := _WITH_REVISION.fullmatch(name):
        return given[1], given[2]
    return name, PINS.get(name)


@contextmanager
def loading(checkpoint: Checkpoint) -> Iterator[None]:
    """Keep the libraries quiet while they load a model, and explain it when they cannot."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except (ModelUnavailableError, InputError):
        raise
    except Exception as error:
        # ONNX Runtime, safetensors and tokenizers each raise a direct subclass of Exception.
        cause = str(error).partition("\n")[0].rstrip(".")
        if _is_disk_full(error):
            remedy = "The disk is full. Free some space."
        elif checkpoint.revision:
            folder = checkpoint.folder.parents[1]
            remedy = f"If its files are damaged, delete {folder} to download it again."
        else:
            remedy = "The folder must hold a Transformers model: config, tokenizer and weights."
        message = f'Could not load the model "{checkpoint.name}": {cause}. {remedy}'
        raise ModelUnavailableError(message) from error


@contextmanager
def _explaining(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # The hub's client raises its own errors, its HTTP library's and the system's.
        if (explanation := _explain(error)) is None:
            raise
        # Someone who has another commit in the cache would otherwise wonder what is missing.
        model = f'"{name}" at commit {PINS[name]}' if name in PINS else f'"{name}"'
        raise ModelUnavailableError(f"Could not get the model {model}: {explanation}") from error


def _cached(name: str) -> Path | None:
    repository, revision = split_name(name)
    config = try_to_load_from_cache(repository, "config.json", revision=revision)
    if isinstance(config, str) and _is_whole(folder := Path(config).parent):
        return folder
    return None


def _is_whole(folder: Path) -> bool:
    """Weights are downloaded last, so a folder that has them all has everything."""
    files = [path.name for path in folder.iterdir()]
    shards = {
        shard
        for index in folder.glob("*.index.json")
        for shard in json.loads(index.read_bytes())["weight_map"].values()
        if Path(shard).suffix in {Path(file).suffix for file in _weights(files)}
    }
    return bool(_weights(files) and _matching(files, *_TOKENIZERS)) and shards <= set(files)


def _download(name: str, on_download: OnDownload | None) -> Path:
    repository, revision = split_name(name)
    listing = HfApi().model_info(
        repository,
        revision=revision,
        timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT,
        files_metadata=True,
    )
    sizes = {each.rfilename: each.size or 0 for each in listing.siblings or ()}
    top = [file for file in sizes if "/" not in file]
    if not (weights := _weights(top)):
        raise ModelUnavailableError(f'"{name}" has no PyTorch weights. Choose another model.')
    # An embedding model keeps its pooling settings in numbered folders.
    settings = _matching(top, *_SETTINGS) + _matching(list(sizes), "[0-9]_*/*")
    download(repository, revision, {file: sizes[file] for file in settings})
    return download(repository, revision, {file: sizes[file] for file in weights}, on_download)


def _matching(files: list[str], *patterns: str) -> list[str]:
    return [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]


def _weights(files: list[str]) -> list[str]:
    return next(filter(None, (_matching(files, pattern) for pattern in _WEIGHTS)), [])


def _is_disk_full(error: Exception) -> bool:
    # Xet's errors come from Rust, and have the system's number only in their text.
    full = (errno.ENOSPC, errno.EDQUOT)
    return getattr(error, "errno", None) in full or any(
        f"os error {n})" in str(error) for n in full
    )


def _explain(error: Exception) -> str | None:
    cache = constants.HF_HUB_CACHE
    match error:
        case errors.HFValidationError():
            return "it is neither a folder nor a name on the Hugging Face hub. Check the spelling."
        case errors.HfHubHTTPError() if error.response.status_code in {401, 403, 404}:
            return (
                "the hub has no such model or revision, or does not let you have it. "
                "Check the name, and set HF_TOKEN if the model is private."
            )
        case errors.HfHubHTTPError():
            return f"the hub answered {error.response.status_code}. Try again in a few minutes."
        case errors.OfflineModeIsEnabled():
            return "it is not downloaded yet, and HF_HUB_OFFLINE is set. Unset that for one run."
        case _ if _is_disk_full(error):
            return f"the disk is full. Free some space in {cache}, or set HF_HOME to another disk."
        case OSError(errno=errno.EACCES | errno.EROFS | errno.ENOTDIR):
            return f"{cache} cannot be written to. Set HF_HOME to a folder that can."
        case TransferError():
            return (
                f"the transfer failed ({error}). Try again. If a proxy or a firewall blocks "
                "Hugging Face's Xet servers, set HF_HUB_DISABLE_XET=1."
            )
        case OSError() | errors.HTTPError():  # type: ignore[attr-defined]
            return (
                f"{constants.ENDPOINT} could not be reached ({error}). Check the connection or "
                f"the proxy and try again, or copy the model into {cache} from another machine."
            )
    return None

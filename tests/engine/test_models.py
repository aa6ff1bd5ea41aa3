import errno
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import huggingface_hub
import numpy as np
import onnxruntime
import pytest
import torch
from huggingface_hub import constants
from huggingface_hub.utils import disable_progress_bars
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSeq2SeqLM, AutoModelForSequenceClassification, AutoTokenizer

from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.local import LocalChecker
from faithreview.engine.checker.settings import (
    DEFAULT_MODEL,
    MULTILINGUAL_SEARCH_MODEL,
    SEARCH_MODEL,
    CheckerSettings,
)
from faithreview.engine.errors import InputError, ModelUnavailableError
from faithreview.engine.models import hub
from faithreview.engine.models.batches import unwatched
from faithreview.engine.models.downloads import download
from faithreview.engine.models.entailment import EntailmentModel
from faithreview.engine.models.hardware import Hardware
from faithreview.engine.models.hub import Checkpoint, fetch
from faithreview.engine.models.onnx import encoders
from faithreview.engine.models.onnx.graph import Graph
from faithreview.engine.models.onnx.networks import OnnxEmbedder
from faithreview.engine.models.onnx.sessions import WEIGHTS_FILE
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences
from tests.support.site import eventually

SMALL_NLI = "cross-encoder/nli-deberta-v3-xsmall"
FLOAT32 = Hardware(precision="float32")
PAIRS = [
    ("The ferry leaves at nine.", "The ferry leaves at ten."),
    ("The cat slept on the mat all day. " * 40, "A cat was asleep."),
]


def copy_of(name, folder, **config):
    """Make a folder that holds the model `name`, with changes to its config."""
    folder.mkdir()
    for file in fetch(name).folder.iterdir():
        if file.name == "config.json":
            (folder / file.name).write_text(json.dumps(json.loads(file.read_text()) | config))
        else:
            (folder / file.name).symlink_to(file)
    return str(folder)


def log_odds(model, pairs):
    return [reading.log_odds for reading in model.read(pairs, unwatched)]


@pytest.mark.models
@pytest.mark.parametrize(
    ("precision", "tolerance"), [("float32", 0.001), ("bfloat16", 0.3), ("int8", 0.3)]
)
def test_the_tuned_path_gives_the_stock_models_logits(precision, tolerance):
    checkpoint = fetch(DEFAULT_MODEL)
    stock = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder, dtype="float32")
    tokenizer = AutoTokenizer.from_pretrained(checkpoint.folder)
    logits = stock(**tokenizer(*zip(*PAIRS, strict=True), padding=True, return_tensors="pt")).logits

    found = log_odds(EntailmentModel(checkpoint, Hardware(precision=precision)), PAIRS)

    assert found == pytest.approx((logits[:, 0] - logits[:, 1]).tolist(), abs=tolerance)


def in_int8(weight, x, folder):
    with (folder / WEIGHTS_FILE).open("wb") as file:
        graph = Graph(file, int8=True)
        product = graph.linear("x", weight, np.zeros(len(weight), "f"))
        (folder / "graph").write_bytes(graph.serialised({"x": np.float32}, {"y": product}))
    return onnxruntime.InferenceSession(folder / "graph").run(None, {"x": x})[0]


def test_int8_keeps_the_small_features_beside_a_huge_one(tmp_path):
    random = np.random.default_rng(0)
    weight, x = (random.standard_normal((rows, 128), "f") for rows in (32, 10))
    weight[:, 7], x[:, 7] = 0, 100

    error = in_int8(weight, x, tmp_path) - x @ weight.T

    # Plain rounding would lose a quarter of the product.
    assert np.linalg.norm(error) < 0.1 * np.linalg.norm(x @ weight.T)


def test_int8_does_not_overflow_where_inputs_and_weights_are_all_at_their_largest(tmp_path):
    rows = np.eye(64, dtype="f")

    assert in_int8(rows, rows, tmp_path) == pytest.approx(rows, abs=0.02)


@pytest.mark.models
@pytest.mark.parametrize("name", [SEARCH_MODEL, MULTILINGUAL_SEARCH_MODEL])
def test_a_search_model_gives_the_vectors_of_sentence_transformers(name):
    texts = [
        "The ferry leaves at nine.",
        " Die Fähre fährt um neun. 工厂 ",
        "Stalls sell fruit. " * 200,
    ]
    stock = SentenceTransformer(str(fetch(name).folder)).encode(texts, normalize_embeddings=True)

    assert OnnxEmbedder(fetch(name), FLOAT32).embed(texts, unwatched) == pytest.approx(
        stock, abs=1e-4
    )


@pytest.mark.models
def test_a_reading_does_not_depend_on_what_is_read_with_it():
    together, alone = (EntailmentModel(fetch(SMALL_NLI), Hardware()) for _ in range(2))

    assert log_odds(together, PAIRS)[0] == log_odds(alone, PAIRS[:1])[0]


@pytest.mark.models
@pytest.mark.parametrize("is_writable", [True, False])
def test_a_model_is_prepared_once_unless_its_folder_is_read_only(
    tmp_path, monkeypatch, is_writable
):
    (tmp_path / "snapshots").mkdir()
    checkpoint = Checkpoint("a/model", Path(copy_of(SMALL_NLI, tmp_path / "snapshots/a")), "a")
    if not is_writable:
        (tmp_path / "faithreview").touch()
    prepared, build = [], encoders.deberta
    monkeypatch.setattr(encoders, "deberta", lambda *given: prepared.append(1) or build(*given))

    first, second = (log_odds(EntailmentModel(checkpoint, Hardware()), PAIRS) for _ in range(2))

    assert (first, len(prepared)) == (second, 1 if is_writable else 2)


@pytest.mark.models
def test_the_order_of_labels_is_read_from_the_config(tmp_path):
    labels = {"0": "ENTAILMENT", "1": "CONTRADICTION", "2": "NEUTRAL"}
    swapped = copy_of(SMALL_NLI, tmp_path / "swapped", id2label=labels)

    [right] = EntailmentModel(fetch(SMALL_NLI), FLOAT32).read(PAIRS[:1], unwatched)
    [wrong] = EntailmentModel(fetch(swapped), FLOAT32).read(PAIRS[:1], unwatched)

    assert right.entailment < 0.1 < 0.9 < right.contradiction == pytest.approx(wrong.entailment)


@pytest.mark.models
def test_a_premise_that_is_too_long_is_read_to_its_end():
    premise = "Stalls sell fruit. " * 200 + "The dog barked."

    [odds] = log_odds(EntailmentModel(fetch(SMALL_NLI), FLOAT32), [(premise, "The dog barked.")])

    assert odds > 0


@pytest.mark.models
def test_another_model_checks_but_is_not_called_calibrated(tmp_path):
    checker = LocalChecker(CheckerSettings(copy_of(SMALL_NLI, tmp_path / "mine")))
    summary = "The ferry departs at nine. The ferry is red."
    case = Case(Document.of(PAIRS[0][0]), summary, tuple(split_sentences(summary)))

    [[backed, flagged]] = checker.check([case])

    assert backed.score > 0.5 > flagged.score
    assert (checker.settings.calibrated, checker.revision) == (False, "")


@pytest.mark.models
def test_a_minicheck_model_is_scored_on_its_first_answer_token(tmp_path):
    checkpoint = fetch(copy_of("google/flan-t5-small", tmp_path / "MiniCheck-Flan-T5"))
    stock = AutoModelForSeq2SeqLM.from_pretrained(checkpoint.folder)
    prompt = "predict: The ferry leaves at nine.</s>The ferry leaves at ten."
    inputs = AutoTokenizer.from_pretrained(checkpoint.folder)(prompt, return_tensors="pt")
    logits = stock(**inputs, decoder_input_ids=torch.tensor([[0]])).logits[0, 0]

    [odds] = log_odds(EntailmentModel(checkpoint, FLOAT32), PAIRS[:1])

    assert odds == pytest.approx((logits[209] - logits[3]).item(), abs=0.001)


@pytest.mark.models
def test_a_factcg_model_is_asked_in_one_string_and_scored_on_class_one(tmp_path):
    checkpoint = fetch(copy_of(SMALL_NLI, tmp_path / "FactCG-DeBERTa"))
    stock = AutoModelForSequenceClassification.from_pretrained(checkpoint.folder)
    prompt = (
        "The ferry leaves at nine.\n\nChoose your answer: based on the paragraph above can we "
        'conclude that "The ferry leaves at ten."?\n\nOPTIONS:\n- Yes\n- No\nI think the answer is '
    )
    inputs = AutoTokenizer.from_pretrained(checkpoint.folder)(prompt, return_tensors="pt")

    [odds] = log_odds(EntailmentModel(checkpoint, FLOAT32), PAIRS[:1])

    assert odds == pytest.approx(stock(**inputs).logits.softmax(1)[0, 1].logit().item(), abs=0.01)


@pytest.mark.models
def test_a_model_that_is_not_for_nli_is_refused():
    with pytest.raises(ModelUnavailableError, match="not an NLI model"):
        EntailmentModel(fetch(SEARCH_MODEL), FLOAT32)


def test_a_folder_without_a_model_is_explained(tmp_path):
    with pytest.raises(ModelUnavailableError, match="must hold a Transformers model"):
        EntailmentModel(fetch(str(tmp_path)), FLOAT32)


@pytest.mark.models
def test_a_download_reports_its_progress_and_is_not_repeated(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    # Loading any model does this, and a later download must still be heard.
    disable_progress_bars()
    reports = []

    checkpoint = fetch(SEARCH_MODEL, reports.append)
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("Used the network."))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    assert fetch(SEARCH_MODEL) == checkpoint
    assert (
        reports[-1].done
        == reports[-1].total
        == (checkpoint.folder / "model.safetensors").stat().st_size
    )
    assert capfd.readouterr() == ("", "")


def test_a_missing_model_is_explained_when_offline(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)

    with pytest.raises(ModelUnavailableError, match="HF_HUB_OFFLINE is set"):
        fetch(SEARCH_MODEL)


def test_an_unreachable_hub_is_explained(tmp_path, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))

        with pytest.raises(ModelUnavailableError, match="could not be reached"):
            fetch(SEARCH_MODEL)


def test_a_full_disk_is_explained(monkeypatch):
    def fill_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(hub, "_download", fill_disk)

    with pytest.raises(ModelUnavailableError, match="the disk is full"):
        fetch("owner/model")


def test_a_mistyped_folder_is_explained(tmp_path):
    with pytest.raises(ModelUnavailableError, match="neither a folder nor a name"):
        fetch(str(tmp_path / "missing"))


@pytest.mark.parametrize(
    "variable", ["FAITHREVIEW_THREADS", "FAITHREVIEW_PRECISION", "FAITHREVIEW_DEVICE"]
)
def test_a_bad_setting_is_named(monkeypatch, variable):
    monkeypatch.setenv(variable, "many")

    with pytest.raises(InputError, match=variable):
        Hardware.configured()


def test_a_device_that_is_not_there_is_named(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)

    with pytest.raises(InputError, match="FAITHREVIEW_DEVICE is cuda"):
        Runtime.on(Hardware("cuda"))


@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        ("CAS service error: 403", "HF_HUB_DISABLE_XET"),
        ("No space left on device (os error 28)", "disk is full"),
    ],
)
def test_a_failure_of_the_xet_transfer_is_explained(tmp_path, monkeypatch, failure, advice):
    def xet_get(*_, **__):
        raise RuntimeError(failure)

    assert hasattr(huggingface_hub.file_download, xet_get.__name__)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", xet_get)

    with pytest.raises(ModelUnavailableError, match=advice):
        hub.fetch_config("owner/model")


def test_progress_follows_the_bytes_received_while_xet_has_written_none(tmp_path, monkeypatch):
    reports = []

    def snapshot_download(*_, tqdm_class, **__):
        received, _written, files = (tqdm_class(unit=unit, total=0) for unit in ("B", "B", "it"))
        files.update(500)
        received.update(400)
        eventually(lambda: reports and reports[-1].done, 10)
        received.update(700)
        return tmp_path

    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)

    download("owner/model", None, {"model.safetensors": 1000}, reports.append)

    assert [(each.done, each.total) for each in reports if each.done] == [(400, 1000), (1000, 1000)]


@pytest.mark.models
def test_the_default_check_needs_no_torch():
    code = "import sys; sys.modules['torch'] = None; import faithreview; "
    code += "assert faithreview.check('The ferry is red.', 'The ferry is blue.').unsupported"

    subprocess.run(
        [sys.executable, "-c", code], check=True, env=os.environ | {"FAITHREVIEW_DEVICE": "cpu"}
    )


def test_importing_the_checker_and_the_metrics_loads_no_torch():
    code = "import sys, faithreview.engine.metrics; sys.exit('torch' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

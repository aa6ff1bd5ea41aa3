"""What `summac` and `nli` make of a model that knows only entailment and its absence."""

import json
import subprocess
import sys

import pytest
from huggingface_hub import constants

from faithreview.engine.checker.findings import Case
from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.metrics.nli import Nli
from faithreview.engine.metrics.summac import SummaC
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences

TWO_LABELS = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
THREE_LABELS = "cross-encoder/nli-deberta-v3-xsmall"


def model_with(folder, *labels):
    (folder / "config.json").write_text(json.dumps({"id2label": dict(enumerate(labels))}))
    return str(folder)


def test_summac_refuses_a_model_without_a_contradiction_label(tmp_path):
    metric = SummaC(model_with(tmp_path, "entailment", "not_entailment"))

    with pytest.raises(ModelUnavailableError, match='needs a model with a "contradiction" label'):
        metric.load()


def test_summac_accepts_a_model_with_one_without_importing_torch(tmp_path):
    folder = model_with(tmp_path, "ENTAILMENT", "NEUTRAL", "CONTRADICTION")
    code = (
        "import sys; from faithreview.engine.metrics import SummaC;"
        "SummaC(sys.argv[1]).require_suitable_model(); sys.exit('torch' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", code, folder], check=False).returncode == 0


@pytest.mark.parametrize(
    ("config", "cause"),
    [
        (None, "must hold a Transformers model"),
        ("{", "must hold a Transformers model"),
        ("{}", "not an NLI"),
    ],
)
def test_summac_explains_a_folder_without_labels(tmp_path, config, cause):
    if config:
        (tmp_path / "config.json").write_text(config)

    with pytest.raises(ModelUnavailableError, match=cause):
        SummaC(str(tmp_path)).load()


@pytest.mark.models
def test_summac_refuses_before_it_downloads_any_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))

    with pytest.raises(ModelUnavailableError, match="contradiction"):
        SummaC(TWO_LABELS).load()

    assert [file.name for file in tmp_path.glob("*/snapshots/*/*")] == ["config.json"]


@pytest.mark.models
@pytest.mark.parametrize(
    ("model", "labels"),
    [(TWO_LABELS, ["not_entailment"]), (THREE_LABELS, ["contradiction", "neutral"])],
)
def test_nli_names_only_the_labels_that_its_model_has(model, labels):
    summary = "The ferry leaves at ten."
    case = Case(Document.of("The ferry leaves at nine."), summary, tuple(split_sentences(summary)))

    [measured] = Nli(model).score([case])

    assert not measured.passed
    assert measured.details["label"] == labels[0]
    assert measured.details.keys() == {"label", "entailment", *labels}

import json
import random

import pytest
import torch
from peft import PeftModel
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from faithreview.engine.checker.cascade import NEAR_WINDOW
from faithreview.engine.checker.findings import Case
from faithreview.engine.checker.retriever import Retriever
from faithreview.engine.checker.settings import ADAPTERS, DEFAULT_MODEL, SECOND_MODEL
from faithreview.engine.models.batches import unwatched
from faithreview.engine.models.entailment import EntailmentModel
from faithreview.engine.models.hardware import Hardware
from faithreview.engine.models.hub import fetch
from faithreview.engine.models.pins import PINS
from faithreview.engine.models.runtime import Runtime
from faithreview.engine.text.documents import Document
from faithreview.engine.text.spans import Span
from faithreview.engine.training.calibration import fit_scorer
from faithreview.engine.training.encoding import Input, inputs_for
from faithreview.engine.training.examples import read_contrast_pairs
from faithreview.engine.training.trainer import Trainer, TrainerSettings
from tests.engine.conftest import NoMeaning

FLOAT32 = Runtime(torch.device("cpu"), torch.float32)
ROW = {
    "source": "The audit is on 3 May. Tests confirm it.",
    "pairs": [
        {"kind": "circumstance", "backed": "It is in May.", "faulty": "It is in June."},
        {
            "kind": "action",
            "claim": "- 3 May",
            "before": "Audits:",
            "old": "confirm",
            "new": "deny",
        },
    ],
    "no_claim": ["## Audit dates"],
}


def inputs_of(row, tmp_path):
    (path := tmp_path / "pairs.jsonl").write_text(json.dumps(row))
    [examples] = read_contrast_pairs(path)
    evidence = Retriever(NoMeaning()).retrieve([each.query for each in examples], unwatched)
    return inputs_for(examples, evidence)


def test_contrast_pairs_are_read_as_the_checker_would_read_them(tmp_path):
    inputs = inputs_of(ROW, tmp_path)

    assert [(each.pair[1], each.backed) for each in inputs] == [
        ("It is in May.", True),
        ("It is in June.", False),
        ("Audits: 3 May", True),
        ("Audits: 3 May", False),
        ("Audit dates", None),
    ]
    assert inputs[1].at_fault == ((9, 13),)
    assert inputs[3].pair[0] == "The audit is on 3 May. Tests deny it."


def test_an_edit_that_the_evidence_misses_is_not_trained_on(tmp_path):
    filler = "Stalls sell fruit. " * (NEAR_WINDOW.characters // 10)
    pair = {"kind": "action", "claim": "The audit is in May.", "old": "Quite", "new": "Hardly"}

    assert (
        inputs_of({"source": f"The audit is in May. {filler}Quite.", "pairs": [pair]}, tmp_path)
        == []
    )


def test_the_score_weighs_a_telling_rule_and_never_rewards_a_hit():
    draw = random.Random(0)
    backed = [draw.random() < 0.5 for _ in range(400)]
    features = [
        {
            "entailment": draw.gauss(1 if label else -1, 2),
            "rule.figure": float(draw.random() < (0.05 if label else 0.5)),
            "rule.name": float(draw.random() < (0.5 if label else 0.05)),
        }
        for label in backed
    ]

    weights = fit_scorer(features, backed, [1] * 400).weights

    assert weights["entailment"] == pytest.approx(0.5, abs=0.15)
    assert weights["rule.figure"] < -1.5
    assert weights["rule.name"] == 0


@pytest.mark.parametrize("model", ADAPTERS)
def test_a_shipped_adapter_is_small_and_made_for_the_pinned_model(model):
    config = json.loads((ADAPTERS[model] / "adapter_config.json").read_bytes())

    assert (config["base_model_name_or_path"], config["revision"]) == (model, PINS[model])
    assert sum(file.stat().st_size for file in ADAPTERS[model].iterdir()) < 10_000_000


@pytest.mark.models
def test_the_checker_really_runs_both_models_with_their_adapters(checker):
    pair = "The council plans to close the pool.", "The council will close the pool."
    case = Case(Document.of(pair[0]), pair[1], (Span(pair[1], 0, len(pair[1])),))
    [[finding]] = checker.check([case])

    for model in (DEFAULT_MODEL, SECOND_MODEL):
        folder, adapter = fetch(model).folder, ADAPTERS[model]
        stock = AutoModelForSequenceClassification.from_pretrained(folder, dtype=torch.float32)
        network = PeftModel.from_pretrained(stock, adapter)
        encoded = AutoTokenizer.from_pretrained(folder)(*pair, return_tensors="pt")
        with torch.no_grad():
            adapted = network(**encoded).logits[0]
            with network.disable_adapter():
                plain = network(**encoded).logits[0]
        with_adapter, without = (float(z[0] - z[1:].logsumexp(0)) for z in (adapted, plain))
        read = finding.features["reading.near" if model == DEFAULT_MODEL else "reading.large"]
        assert abs(read - with_adapter) < abs(read - without) / 3


@pytest.mark.models
def test_training_changes_a_verdict_and_the_saved_adapter_keeps_the_change(tmp_path):
    checkpoint = fetch("cross-encoder/nli-deberta-v3-xsmall")
    pair = "The ferry is red.", "The ferry is red."
    inputs = [Input(pair, False, None, ((13, 16),), str(n), 1) for n in range(1500)]
    trainer = Trainer(checkpoint, TrainerSettings(layers=3, learning_rate=1e-2), FLOAT32)

    steps = list(trainer.train(inputs))
    trainer.save(tmp_path, credit="Nobody")

    [after] = EntailmentModel(checkpoint, Hardware(), adapter=tmp_path, keep=False).read(
        [pair], unwatched
    )
    assert steps[0].predictions[0][1] > 2
    assert after.log_odds < -2
    start, end = after.token_scores.offsets[after.token_scores.values[:, 0].argmax()]
    assert pair[1][start:end].strip() == "red"

"""The contract that every metric in the registry keeps."""

import json
from pathlib import Path

import pytest

from faithreview.engine.checker.findings import Case
from faithreview.engine.errors import InputError
from faithreview.engine.llm import endpoints
from faithreview.engine.llm.judge import Judge
from faithreview.engine.llm.ledger import FolderLedger
from faithreview.engine.metrics import METRICS
from faithreview.engine.metrics.base import LlmUse
from faithreview.engine.text.documents import Document
from faithreview.engine.text.sentences import split_sentences

SOURCE = "The harbour ferry returned on Saturday. Its operator, Tessel Marine, sold 620 tickets."
INVENTED = "A volcano destroyed the airport in Lima. Penguins elected 14 mayors."
#: UniEval's own checkpoint is large and not on every mirror. This one takes the same question.
STAND_INS = {"unieval": "google/flan-t5-base"}


def case(summary, source=SOURCE):
    return Case(Document(source), summary, tuple(split_sentences(summary)))


@pytest.mark.models
@pytest.mark.parametrize("name", METRICS)
def test_it_tells_a_copy_from_an_invention_and_refuses_an_empty_text(name, llm, tmp_path):
    kind = METRICS[name]
    judge = (
        Judge(endpoints.find(), FolderLedger(tmp_path)) if kind.llm_use is LlmUse.ALWAYS else None
    )
    metric, beats = kind(STAND_INS.get(name), llm=judge), []

    good, bad = metric.score([case(SOURCE), case(INVENTED)], lambda: beats.append(1))

    assert (good.passed, bad.passed) == (True, False)
    assert -1 <= bad.score < good.score <= 1
    assert metric.score([case(INVENTED)])[0].score == pytest.approx(bad.score, abs=0.02)
    assert len(good.findings) == (2 if kind.scores_sentences else 0)
    assert json.loads(json.dumps(bad.details, allow_nan=False)) == bad.details
    assert beats
    assert metric.model
    assert bool(llm.requests) == bool(judge) == (not metric.revision)
    assert metric.score([]) == []
    for empty in (case(SOURCE, source=" "), Case(Document(SOURCE), "", ())):
        with pytest.raises(InputError, match="is empty"):
            metric.score([empty])


@pytest.mark.parametrize("name", METRICS)
def test_it_is_documented_with_its_default_threshold(name):
    manual = Path(__file__).parents[3].joinpath("docs/metrics.md").read_text()

    assert f"| `{name}` | {METRICS[name].default_threshold:g} |" in manual


@pytest.mark.models
@pytest.mark.parametrize("name", ["similarity", "nli", "bertscore"])
def test_the_end_of_a_long_text_is_not_cut_off(name):
    filler = "The committee noted the next item on its long agenda. " * 70
    metric = METRICS[name](against="source")

    with_it, without = metric.score([case(INVENTED, filler + INVENTED), case(INVENTED, filler)])

    assert with_it.score > without.score + 0.01

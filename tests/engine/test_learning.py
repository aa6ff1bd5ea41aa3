"""Fitting a team's own weights, weighing its labels, and testing the result."""

import json
import random
from dataclasses import asdict

import numpy as np
import pytest

from benchmarks import learning as benchmark
from faithreview.engine.checker.scoring import Scorer
from faithreview.engine.training.report import Report
from faithreview.engine.training.samples import Label, Sample, Stratum
from faithreview.engine.training.weights import fit_weights, held_out_scores

SHIPPED = Scorer(0.3, {"entailment": 0.5, "rule.hedge": -2.0, "rule.figure": -3.0})


def team(count, seed=0):
    """It does not mind a dropped hedge, and it distrusts long sentences."""
    draw = random.Random(seed)
    backed = [draw.random() < 0.75 for _ in range(count)]
    features = [
        {
            "entailment": draw.gauss(1.5 if label else -0.5, 2),
            "words": draw.gauss(20 if label else 30, 8),
            **({"rule.hedge": 1.0} if draw.random() < (0.4 if label else 0.05) else {}),
        }
        for label in backed
    ]
    return features, backed


def fitted(count, threshold=0.6):
    return fit_weights(SHIPPED, *team(count), [1] * count, threshold)


def accuracy(scorer, threshold=0.6):
    features, backed = team(4000, seed=1)
    right = np.array([scorer.score(each) >= threshold for each in features]) == backed
    return (right[backed].mean() + right[np.logical_not(backed)].mean()) / 2


def labels(count, stratum=Stratum.PASSED, backed=True, start=0):
    return [Label(n, f"source {n % 20}", backed, stratum) for n in range(start, start + count)]


@pytest.mark.parametrize("threshold", [0.2, 0.6, 0.9])
def test_the_fit_uses_any_stored_feature_and_suits_the_threshold(threshold):
    scorer = fitted(300, threshold)

    assert scorer.weights["words"] < 0
    assert accuracy(scorer, threshold) > 0.77 > 0.62 > accuracy(SHIPPED)


def test_a_rule_can_lose_its_weight_but_never_raises_a_score():
    assert fitted(3000).weights["rule.hedge"] == 0


def test_few_labels_move_the_shipped_weights_little_and_unseen_rules_not_at_all():
    few, many = fitted(12), fitted(300)

    assert few.weights["rule.hedge"] < -1.4 < many.weights["rule.hedge"]
    assert many.weights["rule.figure"] == -3


def test_errors_that_no_feature_shows_do_not_keep_the_cut_from_moving():
    groups = [(6, True, 120), (6, False, 7), (-2.5, True, 40), (-7.5, False, 40)]
    rows = [({"entailment": value}, label) for value, label, count in groups for _ in range(count)]

    scorer = fit_weights(SHIPPED, *zip(*rows, strict=True), [1] * len(rows), 0.6)

    assert scorer.score({"entailment": -2.5}) > 0.6 > scorer.score({"entailment": -7.5})


def test_a_label_counts_for_the_sentences_that_it_stands_for():
    features = [{"entailment": value} for value in (3, 3, -3, -3) * 50]
    backed = [True, False, True, False] * 50

    even = fit_weights(SHIPPED, features, backed, [1] * 200, 0.5)
    weighed = fit_weights(SHIPPED, features, backed, [9, 1, 1, 1] * 50, 0.5)

    assert even.score({"entailment": -3}) == pytest.approx(0.5, abs=0.1)
    assert weighed.score({"entailment": -3}) < 0.2


def test_each_stratum_stands_for_its_unlabelled_sentences_and_picked_ones_for_themselves():
    flags = labels(40, Stratum.FLAGGED, backed=False)
    picked = labels(5, Stratum.PICKED, backed=False, start=100)

    sample = Sample.of(
        flags + picked + labels(2500, start=1000), {Stratum.FLAGGED: 40, Stratum.PASSED: 7500}
    )

    weights = {each.stratum: each.weight for each in sample.labels}
    assert weights == {Stratum.FLAGGED: 2, Stratum.PICKED: 1, Stratum.PASSED: 10}
    assert (len(sample.labels), sample.lacking) == (1045, [])


def test_flags_alone_are_too_few_however_many_there_are():
    flags = labels(200, Stratum.FLAGGED, False) + labels(200, Stratum.FLAGGED, True, start=200)

    [lacking] = Sample.of(flags, {Stratum.PASSED: 3000}).lacking

    assert "read to the end: 0 of the 20 needed" in lacking


def test_errors_must_come_from_several_sources():
    errors = [Label(n, "one source", False, Stratum.FLAGGED) for n in range(100, 140)]

    sample = Sample.of(errors + labels(60), {})

    assert sample.lacking == ["Sources with an error: 1 of the 5 needed."]


def test_no_sentence_is_scored_by_weights_that_saw_its_source():
    sample = labels(100)
    features = {each.sentence: {each.source: 1.0} for each in sample}

    def memorise(known):
        return Scorer(0, {each.source: 9 for each in known})

    assert set(held_out_scores(sample, features, memorise).values()) == {0.5}


@pytest.mark.parametrize(("sources_put_right", "is_better"), [(0, False), (1, False), (8, True)])
def test_a_gain_on_one_source_is_not_enough(sources_put_right, is_better):
    sample = labels(100) + labels(100, Stratum.FLAGGED, False, start=100)
    new = [each.backed or each.sentence % 20 >= sources_put_right for each in sample]

    report = Report.of(sample, current=[True] * 200, new=new)

    assert report.gain == pytest.approx(sources_put_right / 40)
    assert report.is_better is is_better
    assert report.new.errors_caught.low <= sources_put_right / 20 < report.new.errors_caught.high
    assert Report.from_dict(json.loads(json.dumps(asdict(report)))) == report


def test_the_benchmark_tests_on_other_sources_and_goes_as_far_as_a_set_does():
    features, backed = team(400)
    sentences = [benchmark.Sentence(n // 4, backed[n], features[n]) for n in range(400)]

    known, others = benchmark.split(sentences, 50, random.Random(0))
    *rows, mean = list(benchmark.table(SHIPPED, {"team": sentences}, draws=5))[2:]

    assert len(known) == 50
    assert {each.source for each in known}.isdisjoint(each.source for each in others)
    assert [row.split(" | ")[1] for row in rows] == ["50", "100", "200", "300", "360"]
    default, threshold_alone, weights = map(float, mean.split(" | ")[2:5])
    assert weights > max(default, threshold_alone) + 0.05

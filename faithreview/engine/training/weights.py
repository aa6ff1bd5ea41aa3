"""Fits the score's weights to one team's labels, starting from the shipped ones."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from faithreview.engine.checker.scoring import Scorer
from faithreview.engine.stats.bootstrap import Numbers
from faithreview.engine.stats.sampling import rank
from faithreview.engine.training.samples import Label

_FOLDS = 10

Features = Mapping[str, float]

# How far labels are expected to move the log odds: those of every sentence, those of a sentence
# that a rule hits, and for each standard deviation of any other feature. Lower shrinks harder.
_BIAS_SPREAD, _RULE_SPREAD, _FEATURE_SPREAD = 1.5, 0.7, 0.35
# Some labels are wrong, and some errors show in no feature. Unless this share is put down to
# chance, a few errors that the models are sure of drag the cut away from where it does most good.
_NOISE = 0.1


def fit_weights(
    shipped: Scorer,
    features: Sequence[Features],
    backed: Sequence[bool],
    importance: Sequence[float],
    threshold: float,
) -> Scorer:
    """Aim for the best balanced accuracy at `threshold`. Every feature that is given counts.

    This is a logistic regression for the changes to `shipped`, with a Gaussian prior around zero.
    """
    names = sorted({name for each in features for name in each})
    table = np.array([[each.get(name, 0) for name in names] for each in features], float)
    before = np.array([shipped.weights.get(name, 0) for name in names], float)
    signs, worth = np.where(backed, 1.0, -1.0), _balanced(backed, importance)

    is_rule = np.array([name.startswith("rule.") for name in names], bool)
    centres = np.where(is_rule, 0, table.mean(0))
    # The floor keeps a feature that hardly varies from getting a huge weight.
    units = np.where(is_rule, _RULE_SPREAD, _FEATURE_SPREAD / np.maximum(table.std(0), 0.05))
    design = np.column_stack([np.full(len(table), _BIAS_SPREAD), (table - centres) * units])
    start = shipped.bias + table @ before - logit(threshold)

    def loss(changes: Numbers) -> tuple[float, Numbers]:
        right = expit(signs * (start + design @ changes))
        likelihood = _NOISE + (1 - 2 * _NOISE) * right
        slopes = signs * (1 - 2 * _NOISE) * right * (1 - right) / likelihood
        value = changes @ changes / 2 - worth @ np.log(likelihood)
        return float(value), changes - (worth * slopes) @ design

    # A rule can only lower a score, or the reason for a flag would name what spoke for it.
    bounds = [(None, None), *((None, most) for most in np.where(is_rule, -before / units, np.inf))]
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    changes = best[1:] * units
    bias = shipped.bias + best[0] * _BIAS_SPREAD - centres @ changes
    weights = dict(zip(names, (before + changes).round(6).tolist(), strict=True))
    return Scorer(round(float(bias), 6), {**shipped.weights, **weights})


def _balanced(backed: Sequence[bool], importance: Sequence[float]) -> Numbers:
    """Make both labels count alike, and all rows together as much as they can tell (Kish)."""
    classes, weights = np.array(backed, int), np.array(importance, float)
    shares: Numbers = weights / np.bincount(classes, weights)[classes]
    return shares * float(shares.sum() / (shares @ shares))


def held_out_scores(
    labels: Sequence[Label],
    features: Mapping[int, Features],
    fit: Callable[[Sequence[Label]], Scorer],
) -> dict[int, float]:
    """Score each sentence, by its id, with weights that were fitted without its source.

    Sentences about one source are too alike to test each other.
    """
    sources = sorted({each.source for each in labels}, key=lambda source: rank("fold", source))
    folds = {source: at % _FOLDS for at, source in enumerate(sources)}
    scorers = {
        fold: fit([each for each in labels if folds[each.source] != fold])
        for fold in set(folds.values())
    }
    return {e.sentence: scorers[folds[e.source]].score(features[e.sentence]) for e in labels}

"""How each family of models is asked whether a premise backs a claim, and how it answers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from faithreview.engine.errors import ModelUnavailableError
from faithreview.engine.models.hub import Checkpoint

_BACKED = {"entailment", "entails", "entailed", "supports", "supported", "consistent"}
_CONTRADICTED = {"contradiction", "contradicts", "contradicted", "refutes", "refuted"}


@dataclass(frozen=True, slots=True)
class Form:
    #: Makes the model's input, as one text or a pair, from the premise and the claim.
    ask: Callable[[str, str], tuple[str, ...]]
    #: Which of the model's outputs mean "backed" and "contradicted".
    backed: int
    contradicted: int | None = None
    #: For a model that writes its answer: the tokens that are its outputs.
    answers: tuple[int, ...] = ()
    #: The tokens that it was trained to read, where its config does not say.
    longest: int | None = None


def _as_pair(premise: str, claim: str) -> tuple[str, ...]:
    return premise, claim


def _as_minicheck(premise: str, claim: str) -> tuple[str, ...]:
    return (f"predict: {premise}</s>{claim}",)


def _as_factcg(premise: str, claim: str) -> tuple[str, ...]:
    question = f'Choose your answer: based on the paragraph above can we conclude that "{claim}"?'
    return (f"{premise}\n\n{question}\n\nOPTIONS:\n- Yes\n- No\nI think the answer is ",)


MINICHECK = Form(_as_minicheck, backed=1, answers=(3, 209), longest=1024)
FACTCG = Form(_as_factcg, backed=1, longest=1024)


def form_of(checkpoint: Checkpoint) -> Form:
    """Know MiniCheck and FactCG by name, and an NLI model by the labels in its config."""
    config = checkpoint.read_config()
    name = (checkpoint.name if checkpoint.revision else checkpoint.folder.resolve().name).lower()
    if "minicheck" in name and config.model_type == "t5":
        return MINICHECK
    if "factcg" in name:
        return FACTCG
    labels = {str(label).lower(): int(index) for index, label in config.id2label.items()}
    if backed := labels.keys() & _BACKED:
        contradicted = [labels[label] for label in labels.keys() & _CONTRADICTED]
        return Form(_as_pair, labels[min(backed)], min(contradicted, default=None))
    listed = ", ".join(list(labels)[:5])
    raise ModelUnavailableError(
        f'"{checkpoint.name}" is not an NLI model: none of its labels ({listed}) '
        'is "entailment". Choose an NLI cross-encoder, or name its labels under id2label in '
        "its config.json."
    )


def is_deberta_v3(config: Any) -> bool:
    """Whether `config` describes the one variant of the architecture that has faster code here."""
    expected = {
        "model_type": "deberta-v2",
        "relative_attention": True,
        "share_att_key": True,
        "position_biased_input": False,
        "type_vocab_size": 0,
        "hidden_act": "gelu",
        "pooler_hidden_act": "gelu",
        "norm_rel_ebd": "layer_norm",
        "max_relative_positions": -1,
    }
    return (
        all(getattr(config, name, None) == value for name, value in expected.items())
        and config.pos_att_type in (["p2c", "c2p"], ["c2p", "p2c"], "p2c|c2p", "c2p|p2c")
        and getattr(config, "position_buckets", 0) > 0
        and config.num_hidden_layers > 1
        and config.hidden_size == 64 * config.num_attention_heads
        and not getattr(config, "conv_kernel_size", 0)
        and getattr(config, "embedding_size", config.hidden_size) == config.hidden_size
    )

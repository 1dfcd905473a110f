"""Whole-word masking. It trains the encoder alone."""

import random
from collections.abc import Callable, Sequence

import torch
import transformers
from peft import PeftModel
from torch import Tensor, nn

from storymind.core.errors import StorymindError
from storymind.core.records import Graph
from storymind.nn.backbone import load_pretrained
from storymind.nn.tensors import autocast, padded
from storymind.states.tune import JointModel

MASKED_SHARE = 0.15
NO_TARGET = -1


def mask_words(
    ids: list[int], words: Sequence[int | None], mask: int, vocabulary: int, rng: random.Random
) -> tuple[list[int], list[int]]:
    """The input and the targets. Of the chosen words, a tenth are replaced at random and a tenth kept."""
    numbers = sorted({word for word in words if word is not None})
    fates = {
        word: rng.random()
        for word in rng.sample(numbers, min(max(round(MASKED_SHARE * len(numbers)), 1), len(numbers)))
    }
    shown, targets = list(ids), [NO_TARGET] * len(ids)
    for place, word in enumerate(words):
        if word in fates:
            targets[place] = ids[place]
            if fates[word] < 0.9:
                shown[place] = mask if fates[word] < 0.8 else rng.randrange(vocabulary)
    return shown, targets


def masking(model: JointModel, graphs: list[Graph]) -> tuple[nn.Module, Callable[..., Tensor]]:
    encoder, settings = model.encoder, model.encoder.settings
    tokenizer, runtime = encoder.tokenizer, encoder.runtime
    masked_model, loading = load_pretrained(
        transformers.AutoModelForMaskedLM,
        settings.name,
        settings.revision,
        dtype=torch.float32,
        use_safetensors=True,
        output_loading_info=True,
    )
    if loading["missing_keys"]:
        raise StorymindError(
            f"masking needs an encoder published with its word predictor; '{settings.name}' has none"
        )
    # The public word predictor stays as it is, over the encoder that is being trained.
    masked_model.requires_grad_(False)
    backbone = encoder.backbone
    trained = backbone.get_base_model() if isinstance(backbone, PeftModel) else backbone
    setattr(masked_model, masked_model.base_model_prefix, trained)

    def objective(batch: list[Graph], rng: random.Random) -> Tensor:
        texts = [
            " ".join(word for sentence in graph.sentences for word in sentence.text.split())
            for graph in batch
        ]
        encoded = tokenizer(texts, truncation=True, max_length=settings.window_tokens)
        shown, wanted = zip(
            *(
                mask_words(ids, encoded.word_ids(row), tokenizer.mask_token_id, len(tokenizer), rng)
                for row, ids in enumerate(encoded["input_ids"])
            ),
            strict=True,
        )
        targets = padded(list(wanted), NO_TARGET, runtime)
        chosen = targets != NO_TARGET
        # Scoring the whole vocabulary at every token would be a third of the work.
        only_chosen = masked_model.get_output_embeddings().register_forward_pre_hook(
            lambda _, inputs: inputs[0][chosen]
        )
        with only_chosen, autocast(runtime):
            logits = masked_model(
                input_ids=padded(list(shown), tokenizer.pad_token_id, runtime),
                attention_mask=padded(encoded["attention_mask"], 0, runtime),
            ).logits
        return nn.functional.cross_entropy(logits.float(), targets[chosen])

    return masked_model, objective

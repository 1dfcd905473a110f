"""A public pretrained transformer, with a LoRA adapter (Hu et al., 2022) on its top layers."""

from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict

from storymind.config import Backbone
from storymind.errors import StorymindError
from storymind.model.runtime import Runtime, load_weights, save_weights, trainable

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(kind: Any, name: str, revision: str | None, **options: Any) -> Any:
    try:
        return kind.from_pretrained(name, revision=revision or "main", **options)
    except (OSError, ValueError) as error:
        raise StorymindError(f"cannot load the encoder '{name}': {str(error).splitlines()[0]}") from error


def load_tokenizer(name: str, revision: str | None) -> Any:
    # A story that holds "</s>" or "[SEP]" means those characters.
    return load_pretrained(transformers.AutoTokenizer, name, revision, split_special_tokens=True)


def load_backbone(
    settings: Backbone,
    runtime: Runtime,
    adapter: Path | None,
    for_training: bool,
    kind: Any = transformers.AutoModel,
) -> Any:
    """For training, the adapter is in float32 over frozen weights; otherwise it is merged into them."""
    # Attention dropout would rule out the fused attention kernel.
    config = load_pretrained(transformers.AutoConfig, settings.name, settings.revision)
    config.attention_probs_dropout_prob = 0.0
    model = load_pretrained(
        kind, settings.name, settings.revision, config=config, dtype=torch.float32, use_safetensors=True
    )
    depth = config.num_hidden_layers
    layers = "|".join(map(str, range(max(depth - settings.adapter_layers, 0), depth)))
    lora = LoraConfig(
        r=settings.adapter_rank,
        lora_alpha=2 * settings.adapter_rank,
        target_modules=rf".*layers?\.({layers})\.(.*\.)?({settings.adapter_modules})",
    )
    try:
        model = get_peft_model(model, lora)
    except ValueError as error:
        raise StorymindError(
            f"adapter_modules '{settings.adapter_modules}' matches no matrix of '{settings.name}'"
        ) from error
    if adapter is not None:
        weights = load_weights(adapter)
        if set(weights) != set(get_peft_model_state_dict(model, save_embedding_layers=False)):
            raise StorymindError(f"the adapter {adapter} does not fit '{settings.name}'")
        set_peft_model_state_dict(model, weights)
    if not for_training:
        return model.merge_and_unload().to(runtime.device, runtime.dtype).requires_grad_(False).eval()
    adapted = {id(parameter) for parameter in trainable(model).values()}
    for parameter in model.parameters():
        if id(parameter) not in adapted:
            parameter.data = parameter.data.to(runtime.dtype)
    return model.to(runtime.device)


def save_adapter(path: Path, model: Any) -> None:
    weights = get_peft_model_state_dict(model, save_embedding_layers=False)
    save_weights(path, {name: value.half() for name, value in weights.items()})

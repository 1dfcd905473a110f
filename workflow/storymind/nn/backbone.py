"""A public pretrained transformer, with a LoRA adapter (Hu et al., 2022) on its top layers."""

import functools
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import LoraConfig, PeftModel, get_peft_model, get_peft_model_state_dict, set_peft_model_state_dict
from safetensors import SafetensorError

from storymind.config import Backbone
from storymind.core.errors import StorymindError
from storymind.nn.quick_linear import Int8Linear, PackedLinear, pack
from storymind.nn.runtime import Runtime, cpu_flags
from storymind.nn.tensors import load_weights, save_weights

SMALLEST_VOCABULARY = 20
# In an adapter's file, this opens the names of weights that are not the transformer's.
OWN = "own."

# Or transformers asks a public service to convert an encoder, and to open a pull request on it.
os.environ["DISABLE_SAFETENSORS_CONVERSION"] = "1"
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def load_pretrained(kind: Any, name: str, revision: str | None, **options: Any) -> Any:
    load = functools.partial(kind.from_pretrained, name, revision=revision or "main", **options)
    # What was downloaded once is used without asking the hub, so that a run needs no network.
    with suppress(OSError, ValueError, SafetensorError):
        return load(local_files_only=options.get("local_files_only", True))
    try:
        return load()
    except (OSError, ValueError, SafetensorError) as error:
        raise StorymindError(f"cannot load the encoder '{name}': {str(error).splitlines()[0]}") from error


def load_tokenizer(name: str, revision: str | None) -> Any:
    # A story that holds "</s>" or "[SEP]" means those characters.
    load = functools.partial(
        load_pretrained, transformers.AutoTokenizer, name, revision, split_special_tokens=True
    )
    tokenizer = load()
    # After a download that broke off, transformers makes an empty tokenizer out of the files that it has.
    if (
        len(tokenizer) < SMALLEST_VOCABULARY
        and len(tokenizer := load(local_files_only=False)) < SMALLEST_VOCABULARY
    ):
        raise StorymindError(
            f"the tokenizer of '{name}' is missing or incomplete; check the network, and run again"
        )
    return tokenizer


def fetch(name: str, revision: str | None) -> None:
    load_tokenizer(name, revision)
    load_pretrained(transformers.AutoModel, name, revision, use_safetensors=True)


def load_backbone(
    settings: Backbone,
    runtime: Runtime,
    adapter: Path | None,
    for_training: bool,
    kind: Any = transformers.AutoModel,
) -> Any:
    """For training, the adapter is in float32 over frozen weights; otherwise it is merged into them.

    With a rank of 0 the "adapter" is all of the weights. An empty one leaves the public model as it is.
    """
    # Attention dropout would rule out the fused attention kernel.
    config = load_pretrained(transformers.AutoConfig, settings.name, settings.revision)
    config.attention_probs_dropout_prob, config.hidden_dropout_prob = 0.0, settings.dropout
    config.num_hidden_layers = min(settings.layers or config.num_hidden_layers, config.num_hidden_layers)
    model = load_pretrained(
        kind, settings.name, settings.revision, config=config, dtype=torch.float32, use_safetensors=True
    )
    stored = load_weights(adapter) if adapter else {}
    weights = {name: value for name, value in stored.items() if not name.startswith(OWN)}
    if settings.adapter_rank and (weights or for_training):
        model = _with_lora(model, settings)
    if weights:
        if set(weights) != set(_adapter_weights(model)):
            raise StorymindError(f"the adapter {adapter} does not fit '{settings.name}'")
        if isinstance(model, PeftModel):
            set_peft_model_state_dict(model, weights)
        else:
            model.load_state_dict(weights)
    dtype = torch.bfloat16 if runtime.precision == "bfloat16" else torch.float32
    if not for_training:
        model = model.merge_and_unload() if isinstance(model, PeftModel) else model
        model = model.to(runtime.device, dtype).requires_grad_(False).eval()
        quicken(model, runtime)
        return model
    for parameter in model.parameters():
        if not parameter.requires_grad:
            parameter.data = parameter.data.to(dtype)
    return model.to(runtime.device)


def quicken(frozen: torch.nn.Module, runtime: Runtime) -> None:
    if runtime.precision == "int8":
        pack(frozen, Int8Linear)
    elif runtime.precision == "bfloat16" and runtime.kind == "cpu" and "avx512_bf16" in cpu_flags():
        pack(frozen, PackedLinear)


def save_adapter(path: Path, model: Any, own: dict[str, torch.Tensor] | None = None) -> None:
    save_weights(
        path, {name: value.half() for name, value in (_adapter_weights(model) | (own or {})).items()}
    )


def _adapter_weights(model: Any) -> dict[str, torch.Tensor]:
    if isinstance(model, PeftModel):
        return get_peft_model_state_dict(model, save_embedding_layers=False)
    return model.state_dict()


def _with_lora(model: Any, settings: Backbone) -> Any:
    depth = model.config.num_hidden_layers
    layers = "|".join(map(str, range(max(depth - settings.adapter_layers, 0), depth)))
    lora = LoraConfig(
        r=settings.adapter_rank,
        lora_alpha=2 * settings.adapter_rank,
        target_modules=rf".*layers?\.({layers})\.(.*\.)?({settings.adapter_modules})",
    )
    try:
        return get_peft_model(model, lora)
    except ValueError as error:
        raise StorymindError(
            f"adapter_modules '{settings.adapter_modules}' matches no matrix of '{settings.name}'"
        ) from error

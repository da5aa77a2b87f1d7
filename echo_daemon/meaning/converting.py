"""Turn the published BERT weights into CTranslate2's 8-bit form. Its own converter would need PyTorch."""

import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import common_spec, transformer_spec
from safetensors.numpy import load_file

from echo_daemon.core.files import private_folder
from echo_daemon.meaning import model

_LAYER_NORM_EPSILON = 1e-12
_ACTIVATION = common_spec.Activation.GELUTanh  # 5% faster than exact GELU, and its vectors' cosine to those is 0.999

Weights = dict[str, Any]


def convert(published: Path, destination: Path) -> None:
    """The folder appears whole, or not at all."""
    weights = load_file(published / model.WEIGHTS)
    spec = transformer_spec.TransformerEncoderModelSpec(_encoder(weights))
    spec.config.layer_norm_epsilon = _LAYER_NORM_EPSILON
    # It insists on a vocabulary, though we pass it ids.
    spec.register_vocabulary([str(id) for id in range(len(weights["embeddings.word_embeddings.weight"]))])
    spec.config.unk_token = "3"
    spec.validate()
    spec.optimize("int8")

    draft = destination.with_name(f"{destination.name}.new")
    shutil.rmtree(draft, ignore_errors=True)
    spec.save(str(private_folder(draft)))
    shutil.copyfile(published / model.PIECES, draft / model.PIECES)
    for path in draft.iterdir():
        path.chmod(0o600)
    model.seal(draft)
    shutil.rmtree(destination, ignore_errors=True)
    draft.rename(destination)


def _encoder(weights: Weights) -> Any:
    encoder = transformer_spec.TransformerEncoderSpec(
        model.LAYERS, model.HEADS, pre_norm=False, activation=_ACTIVATION, layernorm_embedding=True
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    # Every token is of the first type, so that embedding can be added to the positions' once and for all.
    first_type = weights["embeddings.token_type_embeddings.weight"][0]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"] + first_type
    _set_norm(encoder.layernorm_embedding, weights, "embeddings.LayerNorm")
    for number, layer in enumerate(encoder.layer):
        name, attention = f"encoder.layer.{number}", layer.self_attention
        _set_linear(attention.linear[0], weights, *(f"{name}.attention.self.{to}" for to in ("query", "key", "value")))
        _set_linear(attention.linear[1], weights, f"{name}.attention.output.dense")
        _set_norm(attention.layer_norm, weights, f"{name}.attention.output.LayerNorm")
        _set_linear(layer.ffn.linear_0, weights, f"{name}.intermediate.dense")
        _set_linear(layer.ffn.linear_1, weights, f"{name}.output.dense")
        _set_norm(layer.ffn.layer_norm, weights, f"{name}.output.LayerNorm")
    return encoder


def _set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma, spec.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]


def _set_linear(spec: Any, weights: Weights, *names: str) -> None:
    """Several are fused into one."""
    spec.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
    spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

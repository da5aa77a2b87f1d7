"""Which model it is, where our converted copy lies, and whether that can be used."""

import json
import shutil
import zlib
from importlib.util import find_spec
from pathlib import Path

from echo_daemon.core.config import Config
from echo_daemon.core.errors import Unavailable
from echo_daemon.core.files import write_atomically

REPOSITORY = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"  # Apache-2.0
REVISION = "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
WEIGHTS, PIECES = "model.safetensors", "sentencepiece.bpe.model"
SHA256 = {
    WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    PIECES: "cfc8146abe2a0488e9e2a0c56de7952f7c11ab059eca145a0a727afce0db2865",
}
DOWNLOAD_MB, INSTALLED_MB = 476, 130
DIMENSIONS, LAYERS, HEADS = 384, 12, 12

NAME = f"{REPOSITORY}@{REVISION[:12]}/1"
"""Stored with the vectors, which are void under any other. Raise its last part when they are made in another way."""

_LIBRARIES = ("ctranslate2", "huggingface_hub", "numpy", "safetensors", "sentencepiece")
_SEAL = "seal.json"


def folder(config: Config) -> Path:
    """Outside the data folder, which is what users back up."""
    return config.home / "echo-daemon" / "model"


def has_libraries() -> bool:
    return all(map(find_spec, _LIBRARIES))


def require_libraries() -> None:
    if not has_libraries():
        raise Unavailable("meaning-extra-missing")


def seal(converted: Path) -> None:
    write_atomically(converted / _SEAL, json.dumps({"name": NAME, "files": _checksums(converted)}))


def require_sound(config: Config) -> None:
    """It reads all the files. The runtime would load damaged weights without a word, or crash on them."""
    require_libraries()
    try:
        is_sound = json.loads((folder(config) / _SEAL).read_bytes()) == {
            "name": NAME,
            "files": _checksums(folder(config)),
        }
    except (OSError, ValueError):
        is_sound = False
    if not is_sound:
        raise Unavailable("meaning-model-unusable", folder=folder(config))


def remove(config: Config) -> None:
    shutil.rmtree(folder(config), ignore_errors=True)


def _checksums(converted: Path) -> dict[str, int]:
    found = {}
    for path in converted.iterdir():
        if path.name != _SEAL and not path.name.startswith("."):
            with path.open("rb") as file:
                found[path.name] = 0
                while block := file.read(2**20):
                    found[path.name] = zlib.crc32(block, found[path.name])
    return found

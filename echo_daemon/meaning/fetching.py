"""Get the model's published files, from its hub or from a folder, and check that they are the pinned ones."""

import hashlib
import os
from pathlib import Path

from echo_daemon.core.errors import Failure
from echo_daemon.meaning import model


def from_hub() -> Path:
    """Through the hub's own client, with its cache, its progress bar and its `HF_ENDPOINT`. Returns the folder."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if os.environ.get("HF_ENDPOINT"):
        os.environ.setdefault("HF_HUB_DISABLE_XET", "1")  # that transport goes past a mirror, to the hub's own hosts

    from huggingface_hub import constants, hf_hub_download

    try:
        paths = [hf_hub_download(model.REPOSITORY, name, revision=model.REVISION, token=False) for name in model.SHA256]
    except Exception as error:  # noqa: BLE001  (the client passes on whatever its HTTP library raises)
        raise Failure("meaning-not-fetched", hub=constants.ENDPOINT, detail=type(error).__name__) from None
    return Path(paths[0]).parent


def verify(published: Path) -> None:
    for name, expected in model.SHA256.items():
        if not (published / name).is_file():
            raise Failure("meaning-file-missing", folder=published, name=name, model=model.REPOSITORY)
        with (published / name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise Failure("meaning-file-differs", path=(published / name).resolve(), model=model.REPOSITORY)

"""Which folders belong to a project."""

import glob
import os
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path


def is_within(folder: str, patterns: Iterable[str], *, globs: bool = False) -> bool:
    """Whether the folder is, or lies under, one of these. A pattern that is not absolute may stand at any depth."""
    paths = {os.path.normpath(os.path.expanduser(pattern)) for pattern in patterns}
    paths |= {os.path.realpath(path) for path in paths if os.path.isabs(path)}
    shapes = {glob.escape(path) for path in paths} | {path.removesuffix("/**") for path in paths if globs}
    return any(fnmatchcase(f"{folder}/", os.path.join("*", shape, "*")) for shape in shapes)


def repository_folders(cwd: str) -> list[str]:
    """Every worktree of the repository around `cwd`, or `cwd` alone. Read from git's files: git may not be on PATH."""
    top = next((folder for folder in (Path(cwd), *Path(cwd).parents) if (folder / ".git").exists()), None)
    if top is None:
        return [cwd]
    folders, git = [top], top / ".git"
    with suppress(OSError):
        if git.is_file():
            own = top / _pointer(git).removeprefix("gitdir: ")
            git = (own / _pointer(own / "commondir")).resolve()
        if git.name == ".git":
            folders.append(git.parent)
        folders += [(link.parent / _pointer(link)).parent for link in git.glob("worktrees/*/gitdir")]
    return list(map(str, folders))


def _pointer(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()

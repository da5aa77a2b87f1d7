"""Which folders belong to a project."""

import os
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path, PurePath


def is_within(folder: str, patterns: Iterable[str], *, globs: bool = False) -> bool:
    """Whether the folder is, or lies under, one of these. A pattern that is not absolute may stand at any depth."""
    ancestry = [str(ancestor) for ancestor in (PurePath(folder), *PurePath(folder).parents)]
    for pattern in patterns:
        path = os.path.normpath(os.path.expanduser(pattern))
        for form in {path, os.path.realpath(path)} if os.path.isabs(path) else {path}:
            tail, glob = os.path.join("/", form), os.path.join("*", form)
            if any(a == form if os.path.isabs(form) else a.endswith(tail) for a in ancestry):
                return True
            if globs and any(
                fnmatchcase(a, form) or fnmatchcase(f"{a}/", glob) or fnmatchcase(a, glob) for a in ancestry
            ):
                return True
    return False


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

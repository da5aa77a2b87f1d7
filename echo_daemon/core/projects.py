"""A project is a repository with its worktrees, or else a folder. Git's files are read, as git may not be on PATH."""

import fnmatch
import glob
import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Projects:
    """The projects that some folders name. Each covers what lies under it; a relative one may stand at any depth."""

    def __init__(self, folders: Iterable[str], *, globs: bool = False) -> None:
        paths = {os.path.normpath(os.path.expanduser(folder)) for folder in folders}
        absolute = [path for path in paths if os.path.isabs(path)]
        paths.update(map(os.path.realpath, absolute))
        paths.update(worktree for path in absolute for worktree in _worktrees(Path(path)))
        shapes = {glob.escape(path) for path in paths}
        if globs:
            shapes.update(path.removesuffix("/**") for path in paths)
        self._shapes = [re.compile(fnmatch.translate(os.path.join("*", shape, "*"))) for shape in shapes]

    def include(self, folder: str, repository: str | None = None) -> bool:
        """The repository is as it was recorded, so a worktree still counts once it has been removed."""
        return any(shape.match(f"{path}/") for path in (folder, repository) if path for shape in self._shapes)


def top_of(folder: str) -> str:
    """The top of the worktree around a folder, or else the folder."""
    around = (Path(folder), *Path(folder).parents) if os.path.isabs(folder) else ()
    return next((str(top) for top in around if os.path.exists(top / ".git")), folder)


def repository_of(folder: str) -> str:
    """The main worktree of the repository around a folder, or "" if there is none."""
    worktrees = _worktrees(Path(top_of(folder))) if os.path.isabs(folder) else []
    return worktrees[0] if worktrees else ""


def _worktrees(top: Path) -> list[str]:
    """All those of a repository, the main one first, given the top of any of them. Empty for any other folder."""
    git = top / ".git"
    if not os.path.exists(git):
        return []
    with suppress(OSError, ValueError):
        if git.is_file():
            own = top / _pointer(git).removeprefix("gitdir: ")
            git = (own / _pointer(own / "commondir")).resolve()
        main = git.parent if git.name == ".git" else git  # a bare repository has no worktree of its own
        linked = ((link.parent / _pointer(link)).parent for link in git.glob("worktrees/*/gitdir"))
        return [os.path.normpath(worktree) for worktree in (main, *linked)]
    return [str(top)]


def _pointer(file: Path) -> str:
    return os.fsdecode(file.read_bytes()).strip()

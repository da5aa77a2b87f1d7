"""What import-linter cannot see."""

import re
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
MODULES = {
    str(path.relative_to(ROOT / "echo_daemon")): path.read_text(encoding="utf-8")
    for path in (ROOT / "echo_daemon").rglob("*.py")
}


def test_sql_is_only_in_the_store_and_in_the_reader_of_the_old_plugins_database():
    sql = re.compile(
        r"\b(?:SELECT .* FROM|INSERT INTO|DELETE FROM|UPDATE \w+ SET|PRAGMA)\b|store\.(?:run|rows|value|state)\("
    )
    outside = [
        name for name, text in MODULES.items() if not name.startswith(("store/", "redaction/")) and sql.search(text)
    ]
    assert set(outside) <= {"sources/imports/old_plugin.py"}
    assert sql.search(MODULES["store/logs.py"])


def test_every_dependency_is_imported():
    def plain(name):
        return name.lower().replace("_", "-").replace(".", "-")

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    required = {plain(re.match(r"[\w.-]+", line)[0]) for line in project["dependencies"]}
    imported = set(re.findall(r'(?:^ *from |^ *import |find_spec\(")(\w+)', "".join(MODULES.values()), re.M))
    providers = packages_distributions()
    assert required <= {plain(name) for module in imported for name in providers.get(module, ())}

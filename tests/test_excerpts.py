import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from echo_daemon.core.errors import BadRequest, Conflict, Failure, NotFound


@pytest.fixture
def call(home, tmp_path):
    return partial(home.call, root=str(tmp_path))


def found(call, query=""):
    return [record["text"] for record in call("recall_search", query=query, limit=50)["records"]]


def test_saving_searching_and_deleting(call, tmp_path):
    assert found(call) == []
    assert list(tmp_path.iterdir()) == []
    first = call("recall_save", role="user", text="資料庫用 Postgres")
    call("recall_save", role="assistant", text="Postgres 15, not 16")
    assert call("recall_save", role="user", text="資料庫用 Postgres") == first
    assert first["sessionId"] == "manual"
    assert found(call, "POSTGRES") == ["Postgres 15, not 16", "資料庫用 Postgres"]
    assert found(call, "postgres 资料") == ["資料庫用 Postgres"]
    with pytest.raises(Conflict):
        call("recall_delete", id=first["id"], expectedRevision=2)
    call("recall_delete", id=first["id"], expectedRevision=1)
    with pytest.raises(NotFound):
        call("recall_delete", id=first["id"], expectedRevision=1)


def test_the_folder_is_private_and_out_of_git(call, tmp_path):
    subprocess.run(["git", "init", "-q"], cwd=tmp_path, check=True)
    call("recall_save", role="user", text="x")
    assert subprocess.run(["git", "status", "--porcelain"], cwd=tmp_path, capture_output=True, check=True).stdout == b""
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in (".dsh-recall", ".dsh-recall/records.json")] == [
        0o700,
        0o600,
    ]


def test_twenty_savers_at_once_lose_nothing(home, call, tmp_path):
    with ThreadPoolExecutor(20) as pool:
        statuses = set(pool.map(lambda n: home.run("recall", "save", f"note {n}", cwd=tmp_path).returncode, range(20)))
    assert (statuses, sorted(found(call))) == ({0}, sorted(f"note {n}" for n in range(20)))


@pytest.mark.parametrize("wrap", [lambda records: records, lambda records: {"schema": 9, "records": records}])
def test_whatever_else_the_file_holds_is_kept(call, tmp_path, wrap):
    (file := tmp_path / ".dsh-recall/records.json").parent.mkdir()
    theirs = wrap([{"id": "a", "revision": 3, "text": "theirs", "savedAt": 5, "tags": ["x"]}])
    file.write_text("\ufeff" + json.dumps(theirs), encoding="utf-8")
    ours = call("recall_save", role="user", text="ours")
    assert found(call) == ["ours", "theirs"]
    call("recall_delete", id=ours["id"], expectedRevision=1)
    assert json.loads(file.read_text()) == theirs


@pytest.mark.parametrize("content", ["{", '{"notes": []}', "[1]"])
def test_a_file_that_is_not_understood_is_left_untouched(call, tmp_path, content):
    (file := tmp_path / ".dsh-recall/records.json").parent.mkdir()
    file.write_text(content)
    with pytest.raises(Failure, match="untouched"):
        call("recall_save", role="user", text="x")
    assert file.read_text() == content


@pytest.mark.parametrize("link", [".dsh-recall", ".dsh-recall/records.json"])
def test_links_are_refused(call, tmp_path, link):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (tmp_path / link).parent.mkdir(exist_ok=True)
    (tmp_path / link).symlink_to(elsewhere)
    with pytest.raises(Failure, match="link"):
        call("recall_save", role="user", text="x")
    assert list(elsewhere.iterdir()) == []


@pytest.mark.parametrize("limit", [{"max_records": 1}, {"max_bytes": 300}])
def test_a_full_store_refuses_and_drops_nothing(call, limit):
    call("recall_save", settings={"recall": limit}, role="user", text="first")
    with pytest.raises(Failure, match="full"):
        call("recall_save", settings={"recall": limit}, role="user", text="second")
    assert found(call) == ["first"]


@pytest.mark.parametrize("too_much", [{"text": "字" * 16_667}, {"text": "x", "sessionId": "s" * 201}, {"text": " "}])
def test_limits(call, too_much):
    with pytest.raises(BadRequest):
        call("recall_save", role="user", **too_much)

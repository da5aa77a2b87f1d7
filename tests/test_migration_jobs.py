"""The jobs that carry an export to DSH's model: what they send, count and bring back."""

import os
import subprocess

import pytest

from support.exports import claim, finish, remembered, with_memories, written
from support.vendors import chatgpt, claude, deepseek, gemini, old_deepseek

FACTS = ("Keeps bees in Yunnan", "Writes Haskell for a living", "Allergic to walnuts")
VENDORS = {
    "chatgpt": lambda *prompts: [chatgpt("c", *prompts)],
    "claude": lambda *prompts: [claude("c", *prompts)],
    "deepseek": lambda *prompts: [deepseek("c", *prompts)],
    "older deepseek": lambda *prompts: [old_deepseek("c", *prompts)],
    "gemini": lambda *prompts: [gemini(f"Prompted {prompt}") for prompt in prompts],
}


def jobs(home):
    return {job["id"]: job for job in home.ask("memory", "migrate")["jobs"]}


@pytest.mark.parametrize("export", VENDORS.values(), ids=VENDORS)
def test_a_message_forgotten_while_the_job_waits_is_not_sent_even_from_a_later_export(home, export):
    home.run("import", written(home, "march.json", export("我的病历号是鹈鹕七", "I prefer tabs")))
    home.run("memory", "migrate", written(home, "june.json", export("我的病历号是鹈鹕七", "I prefer tabs", "and vim")))
    home.run("forget", "--match", "鹈鹕", "--yes")
    with home.daemon() as daemon:
        prompt = claim(daemon)["prompt"]
    assert ["鹈鹕" in prompt, "tabs" in prompt, "vim" in prompt] == [False, True, True]


def test_an_export_whose_every_message_was_forgotten_is_not_sent_at_all(home):
    home.run("import", export := written(home, "chats.json", [claude("c", "regretted")]))
    home.run("memory", "migrate", export)
    home.run("forget", "--match", "regretted", "--yes")
    with home.daemon() as daemon:
        assert claim(daemon) is None


def test_a_deleted_memory_of_the_export_stays_deleted_even_if_the_model_finds_it_again(home):
    home.run("memory", "migrate", with_memories(home.path / "export.zip", *FACTS))
    home.run("memory", "delete", "3")
    with home.daemon() as daemon:
        task = claim(daemon)
        assert "walnuts" not in task["prompt"]
        finish(daemon, task, allergy="Allergic to walnuts", deploys="On Tuesdays")
    assert remembered(home) == sorted((*FACTS[:2], "On Tuesdays"))


def test_a_job_that_is_taken_up_again_does_not_take_the_exports_memories_again(home):
    with_memories(home.path / "memory-migration/inbox/export.zip", *FACTS)
    with home.daemon() as daemon:
        claim(daemon, pid=os.getpid())
        home.run("memory", "delete", "3")
        assert finish(daemon, claim(daemon, pid=os.getpid()))["note"] == "added 3 memories"
    assert remembered(home) == sorted(FACTS[:2])


@pytest.mark.parametrize("starts", [1, 2])
def test_the_count_covers_the_exports_own_memories_and_the_models(home, starts):
    export = with_memories(home.path / "export.zip", *FACTS)
    for _ in range(starts):
        home.run("memory", "migrate", export)
    with home.daemon() as daemon:
        assert finish(daemon, claim(daemon), deploys="On Tuesdays")["note"] == "added 4 memories"
        assert claim(daemon) is None


def test_one_job_is_cancelled_by_its_id_and_says_what_it_had_added(home):
    for number, fact in enumerate(FACTS):
        home.run("memory", "migrate", with_memories(home.path / f"{number}.zip", fact))
    assert home.run("memory", "migrate", "--cancel", "2").returncode == 0
    assert home.run("memory", "migrate", "--cancel", "9").returncode != 0
    assert [job["state"] for job in jobs(home).values()] == ["waiting", "cancelled", "waiting"]
    assert jobs(home)[2]["note"].startswith("1 memory had been added")


def test_a_failed_job_says_what_it_had_added_in_the_readers_language(home):
    home.run("memory", "migrate", with_memories(home.path / "export.zip", *FACTS))
    with home.daemon() as daemon:
        failed = daemon.call("migration_finish", id=claim(daemon)["id"], error="no credit")
    assert "no credit" in failed["note"] and "3 memories had been added" in failed["note"]
    assert "新增 3 条" in home.run("memory", "migrate", LANG="zh_CN.UTF-8").stdout


def test_a_job_is_picked_up_again_once_its_dsh_has_gone_and_not_before(home):
    home.run("memory", "migrate", with_memories(home.path / "export.zip"))
    with home.daemon() as daemon:
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as dsh:
            first = claim(daemon, pid=dsh.pid)
            assert claim(daemon, pid=os.getpid()) is None
        assert jobs(home)[first["id"]]["state"] == "waiting"
        assert claim(daemon, pid=os.getpid())["id"] == first["id"]

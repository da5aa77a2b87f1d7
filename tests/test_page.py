import http.client
import json
import os
from contextlib import closing
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from support.logs import DAY, now
from support.page import CHROMIUM, chromium, served
from support.vendors import chatgpt

MARKUP = '<script>document.title = "owned"</script><img src=x onerror="document.title = 1">'
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("no Chromium on PATH, so the page is not tested in a browser")
    with chromium() as launched:
        yield launched


@pytest.fixture
def url(home):
    home.log("/srv/nas").say("💾 NAS 的硬盘快满了", "给我三个方案", "用第二个方案", at=now() - 2 * DAY)
    home.log("/srv/<b>shop").say("ancient words", at=now() - 40 * DAY).say("cache the prices", MARKUP)
    with served(home) as address:
        yield address


@pytest.fixture
def page(browser, url):
    with closing(
        browser.new_context(locale="en-GB", timezone_id="UTC", permissions=["clipboard-read", "clipboard-write"])
    ) as context:
        page, errors = context.new_page(), []
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda message: "Content Security" in message.text and errors.append(message.text))
        page.goto(url)
        expect(page.locator("#results article")).to_have_count(5)
        yield page
        assert errors == []


def test_searching(page):
    results = page.locator("#results")
    page.fill("#search", "硬盤")
    expect(results.locator("mark")).to_have_text("硬盘")
    results.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("alert")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == "💾 NAS 的硬盘快满了"
    results.get_by_role("button", name="Open").click()
    expect(page.locator("dialog article")).to_have_count(3)
    page.keyboard.press("Escape")
    page.fill("#search", "what did I say about caching")
    expect(results.locator(".related mark")).to_have_text("cach")
    page.fill("#search", "zebra")
    expect(results.locator("[data-miss=not-found]")).to_be_visible()
    page.fill("#search", "ancient")
    results.get_by_role("button", name="Show faded").click()
    expect(results.locator("article")).to_contain_text("ancient words")


def test_an_input_method_searches_only_for_what_it_commits(page):
    queries = []
    page.on(
        "request",
        lambda request: request.url.endswith("memory_echo") and queries.append(request.post_data_json["query"]),
    )
    session = page.context.new_cdp_session(page)
    session.send("Input.imeSetComposition", {"text": "ying'pan", "selectionStart": 8, "selectionEnd": 8})
    session.send("Input.insertText", {"text": "硬盘"})
    expect(page.locator("#results mark")).to_have_text("硬盘")
    assert set(queries) <= {"", "硬盘"}


def test_the_calendar_and_the_project_filter(page):
    page.select_option("#project", "/srv/nas")
    expect(page.locator("#results article")).to_have_count(3)
    page.select_option("#project", "")
    page.locator("#heatmap button").last.focus()
    page.keyboard.press("Enter")
    expect(page.locator("#results article p")).to_have_text(["cache the prices", MARKUP])


def test_markup_stays_text(page):
    page.fill("#search", "script")
    expect(page.locator("#results article p")).to_have_text([MARKUP])
    expect(page.locator("#results .tag")).to_have_text("<b>shop")
    assert (page.title(), page.locator("main script, main img").count()) == ("echod", 0)


def test_forgetting_asks_first(page, home):
    page.fill("#search", "prices")
    expect(page.locator("#results article")).to_have_count(1)
    for choice in ("Cancel", "Forget"):
        assert "cache the prices" in home.said()
        page.locator("#results").get_by_role("button", name="Forget").click()
        page.locator("dialog").get_by_role("button", name=choice).click()
    expect(page.locator("[data-miss=not-found]")).to_be_visible()
    assert home.files_holding("prices") == []


def test_adding_editing_trying_and_deleting_memories(page, home):
    page.get_by_role("link", name="Long-term memory").click()
    for count, key in enumerate(("editor", MARKUP), 1):
        page.fill("#add [name=key]", key)
        page.fill("#add [name=value]", "Vim")
        page.keyboard.press("Enter")
        expect(page.locator("#memories tr")).to_have_count(count)
    page.get_by_role("button", name="Edit").last.click()
    page.fill("#memories textarea", "Helix")
    page.keyboard.press("Enter")
    page.fill("#try", "which editor?")
    expect(page.locator("#recalled")).to_have_text("editor Helix")
    page.uncheck("#recall")
    expect(page.locator("#recalled")).to_have_text("This recalls nothing.")
    page.check("#choose-all")
    page.click("#delete-chosen")
    page.locator("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#memories tr")).to_have_count(0)
    assert home.ask("memory", "list")["total"] == 0


def test_an_upload_waits_for_dsh_and_our_copy_is_deleted_once_used(page, home):
    inbox = home.path / "memory-migration/inbox"
    page.get_by_role("link", name="Long-term memory").click()
    for content, shown in (
        (b"not an export", "Failed"),
        (json.dumps([chatgpt("c", "I like tabs")]).encode(), "Waiting"),
    ):
        page.set_input_files("#export-file", {"name": "export.json", "mimeType": "application/json", "buffer": content})
        expect(page.locator("#jobs")).to_contain_text(shown)
    assert len(list(inbox.iterdir())) == 1
    task = home.call("migration_claim")["task"]
    home.call("migration_finish", id=task["id"], reply='[{"key": "indentation", "value": "Tabs"}]')
    expect(page.locator("#jobs")).to_contain_text("added 1 memory")
    expect(page.locator("#memories")).to_contain_text("migrated")
    assert list(inbox.iterdir()) == []


def test_recovery_records(page, home):
    code = home.call("recovery_create")["code"]
    page.get_by_role("link", name="Recovery").click()
    page.get_by_role("button", name="Copy restore line").click()
    expect(page.get_by_role("alert")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == f"/recovery memory {code}"
    page.get_by_role("button", name="Preview").click()
    expect(page.locator("dialog pre")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    page.locator("#records").get_by_role("button", name="Delete").click()
    page.locator("dialog").get_by_role("button", name="Delete").click()
    expect(page.locator("#records")).to_contain_text("No recovery records")


def test_chinese_in_a_narrow_window(browser, url):
    with closing(browser.new_context(locale="zh-CN", viewport={"width": 360, "height": 700})) as context:
        page = context.new_page()
        page.goto(url)
        expect(page.locator("#status")).to_contain_text("6 条消息")
        assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_nothing_is_served_without_the_token_or_to_a_foreign_site(url):
    address = urlsplit(url)
    token = {"Authorization": f"Bearer {address.fragment.removeprefix('token=')}"}

    def fetch(path, headers, method="POST"):
        with closing(http.client.HTTPConnection(address.netloc)) as connection:
            connection.request(method, path, "{}", headers)
            reply = connection.getresponse()
            assert "default-src 'none'" in reply.headers["content-security-policy"]
            return reply.status

    assert address.hostname == "127.0.0.1"
    assert fetch("/api/memory_echo", token) == 200
    assert [fetch(path, {}) for path in ("/api/memory_echo", "/api/upload")] == [401, 401]
    assert fetch("/api/status", {"Authorization": "Bearer wrong"}, "GET") == 401
    assert [fetch("/api/status", token | foreign) for foreign in ({"Host": "example.com"}, {"Origin": "null"})] == [
        403,
        403,
    ]
    assert fetch("/api/import", token) == 404

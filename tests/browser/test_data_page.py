"""A file's way from the desktop to the dashboard, and out again."""

import hashlib
import re
import shutil

from playwright.sync_api import expect

from polardash.importing.files import import_files
from polardash.store.workspace import Workspace
from tests.browser.driver import Tab, serving
from tests.stand_in import stand_in
from tests.support import EXAMPLES, reference, two_camps

LATER_SLICE = re.compile(r"/manage/upload/\w+\?offset=[1-9]")
expect.set_options(timeout=30_000)


def test_upload_correct_add_configure_rename_remove(browser, home, write, command):
    command("import", "town", EXAMPLES / "posts.csv")
    ties = write(
        two_camps().set_axis(["wer", "wen"], axis=1).assign(n="x").to_csv(index=False), "ties.csv"
    )
    with serving(home) as address, browser.new_context() as context:
        tab = Tab(page := context.new_page(), address)
        tab.open("data")
        page.set_input_files("#choose-files", ties)
        page.select_option("[name=holds]", "edges")
        page.select_option("[name=source]", "wer")
        expect(page.locator("[name=source] [selected]")).to_have_text("wer")
        page.select_option("[name=target]", "wen")
        expect(page.locator(".upload small")).to_contain_text("edge list")
        page.reload()
        expect(page.locator(".sample")).to_contain_text("repost")
        page.click("#start-import")
        page.wait_for_url("**/overview?dataset=ties")

        tab.open("data?dataset=ties")
        page.set_input_files("#choose-files", write("account,party\nl1,D\nr1,R\n", "who.csv"))
        page.click("#start-import")
        page.wait_for_url("**/overview?dataset=ties")
        tab.open("data?dataset=ties")
        assert "Read as accounts" in tab.text("#rows_read")

        page.click("#data-settings summary")
        tab.enter("#setting-left", "l1")
        expect(page.locator("#setting-left")).to_have_attribute("value", "l1")
        assert tab.settled().text("#data-settings output") == "Saved."
        page.click("#rename-or-remove summary")
        tab.enter("#new-name", "camps")
        page.wait_for_url("**/data?dataset=camps")
        tab.settled().click("#ask-remove").click("#remove-data")
        expect(page.locator("#dataset option")).to_have_text(["town"])
        assert tab.problems == []


def test_a_dropped_file_can_be_cancelled_on_its_way(browser, home, command):
    command("import", "town", EXAMPLES / "edges.csv")
    drop = """() => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File(["author\\nann"], "dropped.csv"));
        document.dispatchEvent(new DragEvent("drop", { dataTransfer, cancelable: true }));
    }"""
    with serving(home) as address, browser.new_context() as context:
        Tab(page := context.new_page(), address).open("data")
        held = []
        page.route("**/manage/upload/*", lambda route: held.append(route))
        page.evaluate(drop)
        with page.expect_response("**/manage/discard"):
            page.click("#cancel-upload")
        assert list(home.glob("uploads/*.upload")) == []


def test_an_upload_resumes_after_a_reload_behind_a_prefix_and_two_workers(
    browser, home, write, monkeypatch
):
    monkeypatch.setenv("POLARDASH_UPLOAD_MB", "17")
    import_files(Workspace(), "town", [EXAMPLES / "edges.csv"])
    rows = two_camps().head(170).assign(remark="x" * 100_000).to_csv(index=False)
    large = write(rows, "large.csv")
    options = "--prefix", "/lab/polar", "--workers", "2"
    with serving(home, options=options) as address, browser.new_context() as context:
        tab = Tab(page := context.new_page(), address).open("data")
        page.on("dialog", lambda leaving: leaving.accept())
        page.route(LATER_SLICE, lambda route: None)
        with page.expect_request(LATER_SLICE):
            page.set_input_files("#choose-files", large)
        page.reload()
        expect(page.locator(".upload .problem")).to_contain_text("Only 99% has arrived")

        page.unroute(LATER_SLICE)
        with page.expect_request("**/manage/upload/*") as first:
            page.set_input_files("#choose-files", large)
        assert LATER_SLICE.search(first.value.url)
        expect(page.locator(".upload small")).to_contain_text("edge list")
        page.click("#start-import")
        page.wait_for_url("**/lab/polar/overview?dataset=large")
        assert tab.settled().problems == []

        tab.open("data")
        page.set_input_files("#choose-files", write(rows * 2, "larger.csv"))
        expect(page.locator(".manage .problem")).to_contain_text("past the upload limit of 17 MB")
        assert list(home.glob("uploads/*.upload")) == []
    [file] = Workspace().entry("large").facts.receipt["files"]
    assert (file["rows"], file["sha256"]) == (170, hashlib.sha256(large.read_bytes()).hexdigest())


def test_a_folder_is_imported_after_a_cancelled_try_and_gets_an_example(
    browser, home, tmp_path, monkeypatch
):
    import_files(Workspace(), "town", [EXAMPLES / "edges.csv"])
    (folder := tmp_path / "lanes" / "more").mkdir(parents=True)
    shutil.copy(EXAMPLES / "posts.csv", folder)
    shutil.copy(EXAMPLES / "follows.csv", folder.parent)
    (folder / "README.txt").write_text("Some words about it.")
    with (
        stand_in(reference("data"), monkeypatch),
        serving(home) as address,
        browser.new_context() as context,
    ):
        tab = Tab(page := context.new_page(), address).open("data")
        page.set_input_files("#choose-folder", folder.parent)
        # The lock keeps so small an import from ending before the click.
        with Workspace()._lock():
            page.click("#start-import")
            page.click("#cancel-import")
            expect(page.locator("#start-import")).to_be_visible()
        expect(page.locator("#news")).to_contain_text("Cancelled. Nothing was imported.")
        assert Workspace().names() == ["town"]

        page.click("#start-import")
        page.wait_for_url("**/overview?dataset=lanes")
        tab.open("data?dataset=lanes").click("#real-examples summary").click("#fetch-mbfc")
        page.wait_for_url("**/overview?dataset=lanes")
        assert tab.settled().problems == []
    receipt = Workspace().entry("lanes").facts.receipt
    assert (receipt["posts"], receipt["follows"]) == (13, 8)
    assert receipt["domains"] > 1000
    assert "README.txt" in receipt["notes"][0]

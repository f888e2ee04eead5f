import re
import signal
import socket
import subprocess

import pytest
from playwright.sync_api import expect
from support import COMMAND, SENTENCES, misspell, zhspell

from zhspell import Corrector
from zhspell.errors import INTERRUPTED_STATUS

MARKUP = "<img src=x onerror=alert(1)><b>&amp;</b>"
RIGHT = f"😀👨‍👩‍👧\n{SENTENCES[0]}  {MARKUP}\n\n\t{SENTENCES[1]} "
WRONG = misspell(RIGHT)


@pytest.fixture(scope="module")
def url(train):
    """The real command, which must print nothing but its address and stop at Ctrl+C."""
    command = [*COMMAND, "serve", train(), "--port", "0", "--max-body", "2000"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        # A shell starts background jobs with Ctrl+C ignored.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            server.send_signal(signal.SIGINT)
            assert server.communicate(timeout=60)[0] == ""
            assert server.returncode == INTERRUPTED_STATUS
        finally:
            server.kill()


def check(page, url, text):
    page.goto(url)
    page.fill("#source", text)
    page.click("#check")
    expect(page.locator("#check")).to_be_enabled(timeout=30_000)


def decide(page, index, button):
    page.locator("#edits li").nth(index).get_by_role("button", name=button).click()


def fetched(page):
    return page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")


def test_edits_are_marked_in_place_and_all_else_stays_as_typed(page, url):
    check(page, url, WRONG)
    assert page.locator("#marked del").all_inner_texts() == ["圆", "效"]
    assert page.inner_text("#marked") == WRONG.replace("圆", "圆园").replace("效", "效校")
    assert page.locator("main img, main b").count() == 0
    assert page.input_value("#result") == RIGHT
    assert all(name.startswith(url) for name in fetched(page))


def test_decisions_outlast_the_threshold_and_are_copied(page, url):
    check(page, url, WRONG)
    requests = fetched(page)
    page.fill("#threshold", "1")
    assert page.input_value("#result") == WRONG
    page.fill("#threshold", "0.5")
    decide(page, 0, "Reject")
    decide(page, 1, "Accept")
    for threshold in ("1", "0.5"):
        page.fill("#threshold", threshold)
        assert page.input_value("#result") == RIGHT.replace("园", "圆")
    page.click("mark.rejected")
    assert fetched(page) == requests

    page.context.grant_permissions(["clipboard-read", "clipboard-write"], origin=url)
    page.click("#copy")
    expect(page.locator("#copied")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == RIGHT


def test_the_page_explains_a_refusal(page, url):
    check(page, url, "长" * 1000)
    assert "too long" in page.inner_text("#status")


def test_a_detector_only_marks(page, start_server, train):
    check(page, start_server(Corrector.load(train("model=detector"))), WRONG)
    assert page.locator("mark").all_inner_texts() == ["圆", "效"]
    decide(page, 0, "Reject")
    assert page.input_value("#result") == WRONG.replace("效", "【效】")


def test_a_port_in_use_is_one_line_before_any_model_loads():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = zhspell("serve", "no-such-model", "--port", port, status=2)
    assert done.errors == f"zhspell: port {port} is in use: choose another with --port\n"

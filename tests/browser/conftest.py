import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import pytest

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 240  # seconds


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests that share JupyterLab run in one process, and in their order."""
    for item in items:
        if "server" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("lab"))


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    found = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        # With no browser on the PATH, this takes the one from `playwright install chromium`.
        launched = playwright.chromium.launch(executable_path=found, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """What `fairkit lab` says about itself: its address, token and folder."""
    home = tmp_path_factory.mktemp("learner")
    # JupyterLab would otherwise leave the cells that are out of sight out of the page.
    settings = home / "config/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    folders = {"JUPYTER_CONFIG_DIR": home / "config", "JUPYTER_RUNTIME_DIR": home / "run"}
    command = [sys.executable, "-m", "fairkit", "lab", home / "course", "--no-browser"]
    with subprocess.Popen([*command, "--port", port], env=os.environ | folders) as process:
        try:
            deadline = time.monotonic() + PATIENCE
            while not list(home.glob("run/jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield json.loads(next(home.glob("run/jpserver-*.json")).read_bytes())
        finally:
            process.terminate()


class Lab:
    """JupyterLab in a browser tab. `notebook` is the one that was opened last."""

    def __init__(self, page, server):
        self.page, self.server = page, server
        self.notebook = page.locator(".jp-NotebookPanel").last

    def open(self, path):
        """Open a file of the course, such as notebooks/00_tour.ipynb, and no other."""
        self.page.goto(f"{self.server['url']}lab/tree/{path}?reset&token={self.server['token']}")
        self.page.locator(".jp-RenderedHTMLCommon h1").first.wait_for()

    def cell(self, text):
        return self.notebook.locator(".jp-CodeCell", has_text=text).first

    def type(self, text, code):
        """Replace the code of the cell that holds `text`."""
        self.cell(text).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(code)

    def run(self, text):
        """Run the cell that holds `text`, and return its output."""
        from playwright.sync_api import expect

        cell = self.cell(text)
        before = cell.locator(".jp-InputPrompt").inner_text()
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(cell.locator(".jp-InputPrompt")).not_to_have_text(before)
        expect(cell.locator(".jp-InputPrompt")).not_to_contain_text("*")
        return cell.locator(".jp-OutputArea").first

    def menu(self, title, entry):
        self.page.locator(".lm-MenuBar-itemLabel", has_text=title).click()
        self.page.locator(".lm-Menu-itemLabel", has_text=re.compile(f"^{entry}$")).click()

    def run_all(self):
        """Run → Run All Cells, wait for the end, and return the texts of errors and warnings."""
        from playwright.sync_api import TimeoutError as BrowserTimeout

        waiting = self.notebook.locator(".jp-CodeCell .jp-InputPrompt", has_text="*")
        deadline = time.monotonic() + PATIENCE
        # JupyterLab drops the command while the kernel is starting, so ask until cells queue up.
        while True:
            assert time.monotonic() < deadline, "The kernel did not start."
            self.menu("Run", "Run All Cells")
            with suppress(BrowserTimeout):
                waiting.first.wait_for(state="attached", timeout=3000)
                break
        waiting.first.wait_for(state="detached")
        problems = self.notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        return problems.all_inner_texts()


@pytest.fixture(scope="module")
def lab(server, browser):
    from playwright.sync_api import expect

    expect.set_options(timeout=1000 * PATIENCE)
    with browser.new_page(viewport={"width": 1300, "height": 900}) as page:
        page.set_default_timeout(1000 * PATIENCE)
        yield Lab(page, server)

"""Drives the atlas in Chromium, and fails a test whose page logs an error or calls another host."""

import os
import re
import shutil
import urllib.parse

import pytest
from harness import PATIENCE
from playwright.sync_api import expect, sync_playwright

DESKTOP = {"viewport": {"width": 1360, "height": 850}}
PHONE = {"viewport": {"width": 390, "height": 844}, "is_mobile": True, "has_touch": True}
MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>'
PAGE_PATIENCE_MS = PATIENCE * 1000 / 5

expect.set_options(timeout=PAGE_PATIENCE_MS)


class Atlas:
    """One visitor, with a browser profile of their own. `page` is Playwright's."""

    def __init__(self, chromium, mesh, **options):
        self.url = mesh.url
        self.context = chromium.new_context(**(DESKTOP | options), reduced_motion="reduce")
        self.context.set_default_timeout(PAGE_PATIENCE_MS)
        self.faults = []
        self.allowed = []
        self.context.on("console", self._on_console)
        self.context.on("weberror", lambda error: self.faults.append(str(error.error)))
        self.context.on("dialog", self._on_dialog)
        self.context.on("request", self._on_request)
        self.page = self.context.new_page()

    def visit(self, view="", **parameters):
        self.page.goto(f"{self.url}/#/{view}?{urllib.parse.urlencode(parameters)}")
        return self.page

    def sign_in(self, token):
        self.visit("sign-in")
        self.page.get_by_label("Token").fill(token)
        self.page.get_by_role("button", name="Sign in").click()
        expect(self.page.get_by_role("button", name="Sign out")).to_be_visible()

    def allow(self, pattern):
        """Excuses a fault that the test provokes. Chromium logs each refusal as "status of 404"."""
        self.allowed.append(pattern)

    def painted_share(self, layer, left=0.0, right=1.0):
        """How much of a layer of the first map is painted, between two shares of its width."""
        return self.page.locator(f"canvas[data-layer={layer}]").first.evaluate(
            """(canvas, [left, right]) => {
                const width = Math.floor((right - left) * canvas.width);
                if (width === 0) return 0;
                const context = canvas.getContext("2d");
                const { data } = context.getImageData(left * canvas.width, 0, width, canvas.height);
                let count = 0;
                for (let i = 3; i < data.length; i += 4) count += data[i] > 0;
                return (4 * count) / data.length;
            }""",
            [left, right],
        )

    def overflows(self):
        """Whether the page is wider than the screen."""
        width = self.page.evaluate("document.documentElement.scrollWidth")
        return width > self.page.viewport_size["width"]

    def close(self):
        """Returns the faults that were not excused."""
        self.context.close()
        return [f for f in self.faults if not any(re.search(p, f) for p in self.allowed)]

    def _on_console(self, message):
        if message.type == "error":
            self.faults.append(f"{message.text} at {message.location['url']}")

    def _on_dialog(self, dialog):
        self.faults.append(f"A script opened a dialog: {dialog.message}")
        dialog.dismiss()

    def _on_request(self, request):
        if not request.url.removeprefix("blob:").startswith((f"{self.url}/", "data:")):
            self.faults.append(f"A request to another host: {request.url}")


@pytest.fixture(scope="session")
def chromium():
    names = [os.environ.get("MISA_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("no Chromium: install it, or set MISA_CHROMIUM")
    with sync_playwright() as playwright:
        # Without a GPU, drawing directly is much faster than emulating one.
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield browser
        browser.close()


@pytest.fixture
def open_atlas(chromium, start_mesh):
    """Makes visitors of a mesh. Options are those of a Playwright context, such as `**PHONE`.

    It asks for `start_mesh` so that the visitors leave before a test's own mesh stops.
    """
    visitors = []

    def open_(mesh, **options):
        visitors.append(Atlas(chromium, mesh, **options))
        return visitors[-1]

    yield open_
    assert [fault for visitor in visitors for fault in visitor.close()] == []


@pytest.fixture
def atlas(open_atlas, mesh):
    """The owner of the shared mesh, at a desktop."""
    return open_atlas(mesh)

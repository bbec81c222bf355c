"""What people do in the atlas's views that change a study."""

import base64

from harness import PATIENCE
from playwright.sync_api import expect


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def drop(page, name, content):
    """Drags a file onto the page's drop zone."""
    data = content.encode() if isinstance(content, str) else content
    files = page.evaluate_handle(
        """([name, base64]) => {
            const files = new DataTransfer();
            const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
            files.items.add(new File([bytes], name));
            return files;
        }""",
        [name, base64.b64encode(data).decode()],
    )
    page.locator(".drop-zone").dispatch_event("drop", {"dataTransfer": files})


def train(page, kind, button="Train"):
    """Trains on the tab Models, and returns that model's card."""
    card = page.get_by_role("region", name=f"{kind} model")
    press(card, button)
    expect(card.get_by_text("Trained. The new model now answers.")).to_be_visible(
        timeout=PATIENCE * 1000
    )
    return card


def items(page, label):
    return page.get_by_role("list", name=label, exact=True).locator("> li")


def make_token(mesh, study, role):
    request = {"name": f"{role} of {study}", "grants": [{"study": study, "role": f"ROLE_{role}"}]}
    return mesh.call("/v1/tokens:create", request)["secret"]


def holds_no_markup(page):
    return page.locator(":is(main, dialog, #toasts) :is(img, script)").count() == 0

import re
import ssl

import httpx
import pytest
from playwright.sync_api import expect

from rosa_core.ui.lan.home import HomeNetwork

PHONE = {"viewport": {"width": 320, "height": 640}, "ignore_https_errors": True}


@pytest.fixture(scope="module")
def home(tmp_path_factory, serve, fake_assistant):
    folder = tmp_path_factory.mktemp("lan")
    home = HomeNetwork("127.0.0.1", folder=folder)
    home.url = serve(fake_assistant(), **home.launch_options("en"))
    home.folder = folder
    home.trust = ssl.create_default_context(cafile=folder / "127.0.0.1-authority.crt")
    return home


def test_every_route_is_closed_without_the_code(home, serve):
    app = serve.apps[-1].server_app
    declared = {route.path for route in app.routes if hasattr(route, "path")}
    paths = {re.sub("{.*?}", "x", path) for path in declared}
    paths |= {f"/gradio_api/{name}" for name in ("queue/join", "queue/data", "upload", "call/ask", "startup-events")}
    assert {"/", "/config", "/rosa_api/photos", "/rosa_api/hear"} <= paths
    with httpx.Client(base_url=home.url, verify=home.trust) as visitor:
        statuses = {visitor.request(method, path).status_code for path in paths for method in ("GET", "POST")}
        assert statuses == {401}
        visitor.post("/sign-in", data={"code": home.code})
        assert visitor.get("/config").status_code == 200


@pytest.mark.parametrize("colours", ["light", "dark"])
def test_a_wrong_code_is_announced_where_the_focus_is(home, open_page, axe, colours):
    page = open_page(home.url, color_scheme=colours, **PHONE)
    field = page.get_by_label("Access code")
    expect(field).to_be_focused()
    axe(page)
    page.keyboard.type("1\n")
    expect(page).to_have_title(re.compile("^That code is not right"))
    expect(field).to_be_focused()
    expect(field).to_have_accessible_description(re.compile("^That code is not right"))
    page.add_style_tag(content="html { font-size: 200% }")
    axe(page)


def test_a_phone_signs_in_asks_and_can_add_the_page_to_its_home_screen(home, open_page, label):
    page = open_page(home.url, **PHONE)
    page.get_by_label("Access code").fill(home.code)
    page.get_by_role("button", name="Sign in").click()
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Take a photo").click()
    chooser.value.set_files({"name": "tin.jpg", "mimeType": "image/jpeg", "buffer": label()})
    page.get_by_label("Your question").fill("What is it?")
    page.get_by_role("button", name="Ask", exact=True).click()
    expect(page.get_by_role("region", name="Answer")).to_contain_text("tomato soup", ignore_case=True)
    assert page.evaluate("isSecureContext")
    manifest = page.context.new_cdp_session(page).send("Page.getAppManifest")
    assert '"standalone"' in manifest["data"]


def test_a_new_code_signs_a_phone_out_at_once_and_the_page_offers_to_sign_in(home, open_page, axe):
    def sign_in(code):
        page.get_by_label("Access code").fill(code)
        page.get_by_role("button", name="Sign in").click()
        expect(page.get_by_role("button", name="Take a photo")).to_be_focused()

    page = open_page(home.url, **PHONE)
    sign_in(home.code)
    home.code = HomeNetwork("127.0.0.1", folder=home.folder, new_code=True).code
    page.get_by_role("button", name="A tin, upside down").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_focused()
    axe(page)
    page.keyboard.press("Enter")
    sign_in(home.code)

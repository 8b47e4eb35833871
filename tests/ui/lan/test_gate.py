import ssl
import stat
from types import SimpleNamespace

import psutil
import pytest
import zxingcpp
from PIL import Image, ImageOps
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route
from starlette.testclient import TestClient
from starlette.websockets import WebSocketDisconnect

from rosa_core import RosaError
from rosa_core.ui.lan.gate import GUESSES_A_MINUTE, Gate
from rosa_core.ui.lan.home import HomeNetwork, home_address


@pytest.fixture
def clock():
    return SimpleNamespace(now=0)


@pytest.fixture
def visitor(clock):
    app = Starlette(routes=[Route("/{path:path}", lambda _: PlainTextResponse("inside"))])
    return TestClient(Gate(app, lambda: ("12345678", "token"), "es", lambda: clock.now), base_url="https://localhost")


def test_the_code_lets_in_however_it_is_spaced(visitor):
    assert "Código de acceso" in visitor.get("/").text
    reply = visitor.post("/sign-in", data={"code": " 1234-56 78"})
    assert reply.text == "inside"
    assert all(flag in reply.history[0].headers["set-cookie"] for flag in ("Secure", "HttpOnly", "SameSite=lax"))


def test_the_sign_in_page_is_in_the_phones_language_and_leads_on_once_signed_in(visitor):
    assert "Access code" in visitor.get("/sign-in", headers={"accept-language": "fr-CA, en-GB;q=0.8, es;q=0.5"}).text
    reply = visitor.get("/sign-in", headers={"cookie": "__Host-rosa=token"}, follow_redirects=False)
    assert (reply.status_code, reply.headers["location"]) == (303, "/")


@pytest.mark.parametrize("form", [b"", b"code=1234567", b"code=%ff\xff", b"code=" + b"1" * 5000], ids=len)
def test_anything_else_does_not(visitor, form):
    assert "no es correcto" in visitor.post("/sign-in", content=form).text
    assert visitor.get("/", headers={"cookie": "__Host-rosa=12345678"}).status_code == 401


def test_guessing_is_limited_and_those_signed_in_go_on(visitor, clock):
    statuses = [visitor.post("/sign-in", data={"code": "0"}).status_code for _ in range(GUESSES_A_MINUTE)]
    assert set(statuses) == {401}
    assert visitor.post("/sign-in", data={"code": "12345678"}).status_code == 429
    assert visitor.get("/", headers={"cookie": "__Host-rosa=token"}).text == "inside"
    clock.now = 61
    assert visitor.post("/sign-in", data={"code": "12345678"}).text == "inside"


def test_gradios_call_to_itself_passes_once_and_no_websocket_does(visitor):
    assert [visitor.get("/gradio_api/startup-events").status_code for _ in range(2)] == [200, 401]
    with pytest.raises(WebSocketDisconnect), visitor.websocket_connect("/"):
        pass


def test_the_secrets_are_made_once_and_kept_private(tmp_path):
    def kept(**options):
        HomeNetwork("127.0.0.1", folder=tmp_path, **options)
        return [(tmp_path / name).read_bytes() for name in ("access", "127.0.0.1.pem")]

    first = kept()
    assert kept() == first
    access, certificate = kept(new_code=True)
    assert not set(access.split()) & set(first[0].split())
    assert certificate == first[1]
    assert {stat.S_IMODE((tmp_path / name).stat().st_mode) for name in ("access", "127.0.0.1.pem")} == {0o600}
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(tmp_path / "127.0.0.1.pem")


def test_the_invitation_gives_the_address_as_words_and_as_a_qr_code(tmp_path):
    home = HomeNetwork("127.0.0.1", folder=tmp_path)
    invitation = home.invitation(7860, "en")
    assert "open https://127.0.0.1:7860/" in invitation
    assert invitation.replace(" ", "").endswith(home.code)
    rows = [line for line in invitation.splitlines() if set(line) <= set(" ▀▄█")]
    lit = [255 * (cell in half) for row in rows for half in ("▀█", "▄█") for cell in row]
    picture = Image.frombytes("L", (len(rows[0]), 2 * len(rows)), bytes(lit))
    assert zxingcpp.read_barcode(ImageOps.scale(picture, 6, Image.Resampling.NEAREST)).text == "https://127.0.0.1:7860/"


def test_the_home_network_is_preferred_and_a_public_address_never_taken(monkeypatch):
    links = {"lo": "127.0.0.1", "public": "203.0.113.9", "docker0": "172.17.0.1", "wifi": "192.168.1.20"}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(links, SimpleNamespace(isup=True)))
    monkeypatch.setattr(
        psutil, "net_if_addrs", lambda: {name: [SimpleNamespace(family=2, address=at)] for name, at in links.items()}
    )
    assert home_address() == "192.168.1.20"
    del links["wifi"], links["docker0"]
    with pytest.raises(RosaError, match="no home network"):
        home_address()

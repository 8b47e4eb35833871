"""What this computer needs to serve a phone: its address, and the secrets that it keeps between runs."""

import io
import ipaddress
import secrets
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import psutil
import segno
import trustme
from starlette.middleware import Middleware

from rosa_core.errors import RosaError
from rosa_core.files import write_whole
from rosa_core.language.wording import say
from rosa_core.paths import DATA
from rosa_core.ui.lan.gate import CODE_DIGITS, Gate

# In order of preference: containers and VPNs mostly take the later ones.
_HOME_NETWORKS = tuple(map(ipaddress.ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))
_LIFETIME = timedelta(days=820)  # iOS trusts no certificate that lasts over 825 days
_PRIVATE = 0o600


class HomeNetwork:
    def __init__(self, host: str, *, new_code: bool = False, folder: Path | None = None) -> None:
        self.address, folder = _reachable_at(host), folder or DATA / "lan"
        self._access = folder / "access"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._certificate = _certificate(folder, self.address)
            if new_code or not self._access.exists():
                code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
                write_whole(self._access, f"{code} {secrets.token_hex()}", _PRIVATE)
            self.code, _ = self.access()
        except (OSError, ValueError, RosaError) as error:
            raise RosaError("lan.cannot_keep", folder=folder) from error

    def access(self) -> tuple[str, str]:
        """The code that a person types, and the far longer token that their browser then holds.

        It is read for each request, so that a new code also holds for a server that is running on another port.
        """
        code, token = self._access.read_text(encoding="ascii").split()
        return code, token

    def launch_options(self, language: str) -> dict[str, Any]:
        return {
            "ssl_certfile": str(self._certificate),
            "ssl_keyfile": str(self._certificate),
            "ssl_verify": False,  # only for the call that Gradio makes to itself at start
            "app_kwargs": {"middleware": [Middleware(Gate, access=self.access, language=language)]},
        }

    def invitation(self, port: int, language: str) -> str:
        """The QR code comes first, so that the words are the last thing that a screen reader finds."""
        host = f"[{self.address}]" if ":" in self.address else self.address
        address, picture = f"https://{host}:{port}/", io.StringIO()
        segno.make_qr(address).terminal(picture, compact=True)
        return picture.getvalue() + say("lan.invitation", language, address=address, code=" ".join(self.code))


def home_address() -> str:
    """This computer's address on a private network."""
    links = psutil.net_if_stats()
    addresses = [
        entry.address
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in links and links[name].isup
    ]
    for network in _HOME_NETWORKS:
        for address in addresses:
            if ipaddress.ip_address(address) in network:
                return address
    raise RosaError("lan.no_address")


def _reachable_at(host: str) -> str:
    """The name for the certificate and the invitation, where the server listens on every address."""
    if host not in ("0.0.0.0", "::"):
        return host
    try:
        return home_address()
    except RosaError:
        return socket.gethostname()


def _certificate(folder: Path, address: str) -> Path:
    """Made once for an address. The authority's key is never saved, so it can vouch for nothing else."""
    name = address.replace(":", "-")  # Windows allows no colon
    path, now = folder / f"{name}.pem", datetime.now(UTC)
    if not path.exists() or now.timestamp() - path.stat().st_mtime > 0.9 * _LIFETIME.total_seconds():
        authority = trustme.CA(organization_name="ROSA", organization_unit_name=f"ROSA at {address}")
        issued = authority.issue_cert(
            address,
            organization_name="ROSA",
            organization_unit_name="Home server",
            not_before=now - timedelta(days=1),
            not_after=now + _LIFETIME,
        )
        authority.cert_pem.write_to_path(folder / f"{name}-authority.crt")
        write_whole(path, issued.private_key_and_cert_chain_pem.bytes(), _PRIVATE)
    return path

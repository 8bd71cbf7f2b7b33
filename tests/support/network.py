"""A made-up internet on loopback: names resolve as a test says, and only mapped addresses can be dialled."""

import asyncio
import errno
import ssl

import trustme

from support.site import Site
from webken.net.network import Network

PUBLIC = "93.184.216.34"


class Internet:
    def __init__(self, folder):
        self.authority = trustme.CA()
        self.ca_file = folder / "ca.pem"
        self.authority.cert_pem.write_to_path(self.ca_file)
        self.names = {}
        """Each name's addresses, or a function that gives them."""
        self.listeners = {}
        """The loopback port that stands for each (address, port)."""
        self.looked_up = []
        self.dialled = []
        self._sites = []

    def tls(self, *names):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.authority.issue_cert(*names).configure_cert(context)
        return context

    def host(self, name, *, address=None, scheme="https", certificate_for=None):
        """A site that the product knows only by this name. Its `origin` is the public one."""
        site = Site(self.tls(certificate_for or name) if scheme == "https" else None)
        self._sites.append(site)
        address = address or self.names.get(name, [f"93.184.216.{len(self._sites)}"])[0]
        self.names[name] = [address]
        self.listeners[address, 443 if scheme == "https" else 80] = site.port
        site.origin = f"{scheme}://{name}"
        return site

    def network(self):
        return Network(self._resolve, self._dial)

    def close(self):
        for site in self._sites:
            site.server_close()

    async def _resolve(self, host):
        self.looked_up.append(host)
        answer = self.names.get(host, [])
        return answer() if callable(answer) else answer

    async def _dial(self, address, port):
        self.dialled.append((address, port))
        if address != "127.0.0.1" and (address, port) not in self.listeners:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
        return await asyncio.open_connection("127.0.0.1", self.listeners.get((address, port), port))

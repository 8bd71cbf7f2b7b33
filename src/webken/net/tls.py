"""Which certificates are trusted."""

import re
import ssl
import sys
from functools import cache
from pathlib import Path

from webken.model.errors import Error


@cache
def trusting(ca_file: str) -> ssl.SSLContext:
    """The system's trust store, and the certificates in the user's file."""
    if sys.platform == "linux":
        # The same store that truststore uses here, loaded once and not for every connection.
        context = ssl.create_default_context()
    else:
        import truststore

        context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if ca_file:
        try:
            context.load_verify_locations(Path(ca_file).expanduser())
        except OSError as error:
            message = f"The `ca_file` setting, {ca_file}, cannot be used: {error.strerror}."
            raise Error("bad_settings", message, "Point it at a file of PEM certificates.") from None
    return context


def certificates_in(ca_file: str) -> list[str]:
    """Each certificate of the user's file, in base64, for the browser."""
    if not ca_file:
        return []
    trusting(ca_file)  # A file that cannot be used fails here.
    text = Path(ca_file).expanduser().read_text(encoding="ascii", errors="ignore")
    return ["".join(body.split()) for body in re.findall("-----BEGIN CERTIFICATE-----([^-]+)-----END", text)]

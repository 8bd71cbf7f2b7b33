"""Which certificates are trusted."""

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

"""Which local files a tool call may read without asking."""

from pathlib import PurePath

DOCUMENT_SUFFIXES = frozenset({".pdf", ".docx", ".xlsx", ".pptx", ".epub", ".html", ".htm", ".xhtml"})


def may_read_unasked(real_path: PurePath, cwd: PurePath, home: PurePath, *, documents_only: bool = True) -> bool:
    """All three paths must be real, with links resolved. Source files, keys and `.env` are never documents."""
    if home.is_relative_to(cwd) or cwd == cwd.parent or not real_path.is_relative_to(cwd):
        return False
    if any(part.startswith(".") for part in real_path.relative_to(cwd).parts):
        return False
    if documents_only:
        return real_path.suffix.lower() in DOCUMENT_SUFFIXES
    return not _is_key(real_path)


def _is_key(path: PurePath) -> bool:
    name = path.name.lower()
    is_key_format = name.endswith((".env", ".pem", ".key", ".p12", ".pfx", ".jks", ".kdbx", ".ppk", ".tfstate"))
    return is_key_format or name.startswith(("id_rsa", "id_ed25519", "id_ecdsa", "id_dsa", "credentials", "secret"))

"""A site with a login, and saved logins and secrets for it."""

import time
from pathlib import Path
from urllib.parse import parse_qs

from support.pages import article
from support.site import Response, redirect
from webken.model.logins import Cookie, Login, Secret
from webken.store.logins import Logins, NamedSecrets

PASSWORD = "Tr0ub4 dor&3"
SESSION = "k3j4h5g6f7d8s9a0q1w2"
FORM = """<!doctype html><title>Log in</title><h1>Log in</h1><form method=post action=/login>
<label>Password <input type=password name=password autofocus></label><button>Log in</button></form>"""
HOME = """<meta name=viewport content="width=device-width"><script>localStorage.visits ??= 0; localStorage.visits++;
addEventListener('load', () => document.body.append(`Visit ${localStorage.visits}`))</script>"""


def add_login_form(site):
    """`/` is for those who have signed in at `/login`."""

    def log_in(request):
        if parse_qs(request.body.decode()).get("password") != [PASSWORD]:
            return FORM
        return Response(status=303, headers={"Location": "/", "Set-Cookie": f"sid={SESSION}; HttpOnly"})

    site["/login"] = log_in
    site["/"] = private(article("Members", head=HOME))


def private(page):
    return lambda request: page if SESSION in request.headers.get("Cookie", "") else redirect("/login")


def save_login(origin, *, name="app", domain="127.0.0.1", value=SESSION, seconds=3600, storage=None):
    store, cookie = Logins(Path.cwd()), Cookie(name="sid", value=value, domain=domain, http_only=True)
    saved = {"cookies": [cookie], "storage": {origin: storage or {}}, "expires": time.time() + seconds}
    store.save(Login(name=name, project=store.project, origins=[origin], **saved))


def save_secret(origin, name="admin", value=PASSWORD):
    store = NamedSecrets(Path.cwd())
    store.save(Secret(name=name, project=store.project, origins=[origin], value=value))


def all_sent_to(site):
    return "\n".join(f"{each.path} {each.query} {each.headers} {each.body}" for each in site.requests)


def files_holding(text, *folders):
    paths = (path for folder in folders for path in Path(folder).rglob("*") if path.is_file())
    return [path.name for path in paths if text.encode() in path.read_bytes()]

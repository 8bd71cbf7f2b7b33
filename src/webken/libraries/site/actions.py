"""Links that do something when they are opened. A crawl with the user's login would do it as the user."""

import re
from urllib.parse import unquote

from webken.libraries.site.scope import Link

_LEAVING = (
    r"(?:user|do|account)?[-_ ]?(?:log|sign)[-_ ]?(?:me[-_ ]?)?(?:out|off)|end[-_ ]?session"
    r"|abmelden|ausloggen|(?:se )?d[ée]connexion|se déconnecter|cerrar sesión|sair|esci|uitloggen|wyloguj(?: się)?"
    r"|выйти|выход|退出(?:登录)?|登出|注销|ログアウト|로그아웃"
)
_CHANGING = (
    r"delete|remove|destroy|trash|purge|revoke|cancel|approve|reject|toggle|enable|disable|(?:de)?activate"
    r"|(?:un)?subscribe|unwatch|unfollow|revert|rollback|restart|shutdown|impersonate"
)
# The whole of a step or of a label: `how-to-delete-a-user` is a page, and so is the static file `delete.html`.
_STEP = re.compile(
    rf"(?:\w+:)?(?:{_LEAVING})(?:\.\w+)?|(?:{_CHANGING})(?:\.(?:php|aspx?|jsp|cgi|do|action))?", re.IGNORECASE
)
_LABEL = re.compile(rf"\W*(?:{_LEAVING})(?: \(.*\))?\W*|\W*(?:{_CHANGING})\W*", re.IGNORECASE)
_STEPS = re.compile(r"[/?&=;#]")
_STATIC = (".html", ".htm", ".md")


def may_act(root: str, link: Link) -> bool:
    """By the link's words, or by its address below the root."""
    if _LABEL.fullmatch(link.hint) and not link.url.endswith(_STATIC):
        return True
    return any(_STEP.fullmatch(step) for step in _STEPS.split(unquote(link.url.removeprefix(root))))

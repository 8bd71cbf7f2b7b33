"""Whether a page stands in the way of the content instead of being it.

Every verdict needs a thin page and a sign in its markup or its words, so an article about captchas is never one.
"""

import re

from turbohtml import Element

from webken.extract.html.blocks import Block, Blocks
from webken.extract.html.controls import FILLED
from webken.extract.html.elements import holds_at_most
from webken.model.document import Obstacle

# In characters of content outside links.
_THIN = 900
_VERY_THIN = 350
_NEXT_TO_NOTHING = 120

# Plain strings, which are found in a long page many times faster than a pattern is.
_CHALLENGE_MARKS = (
    "_cf_chl_opt",
    "cf-browser-verification",
    *(f'id="{name}"' for name in ("challenge-form", "cf-error-details", "px-captcha", "anubis_challenge")),
    "captcha-delivery.com",
    "WUDNSAI=",
    "/errors/validateCaptcha",
    "sec-if-cpt-container",
    "AwsWafIntegration.checkForceRefresh",
    "AwsWafIntegration.getToken",
    "/.well-known/ddos-guard/",
    "/.well-known/sgcaptcha/",
    "errors.edgesuite",
    "errors&#46;edgesuite",
)
_CAPTCHA = ".g-recaptcha, .h-captcha, .cf-turnstile, form[action*=captcha i], form[id*=captcha i], img[src*=captcha i]"
_CHALLENGE_TITLE = re.compile(
    r"just a moment|one moment,? please|attention required|checking (?:your browser|if the site connection).*"
    r"|(?:please )?(?:verify|confirm|prove|verifying)(?: that)? you(?: are|'re) (?:a )?(?:human|not a (?:ro)?bot)"
    r"|are you a (?:human|robot)|(?:human|bot) verification|robot check|robot or human|pardon our interruption"
    r"|making sure you're not a bot|access to this page has been denied|(?:sorry, )?you(?: have|'ve) been blocked"
    r"|vercel security checkpoint|client challenge|ddos-guard|nur einen moment|einen moment bitte|un instant|un momento"
    r"|один момент|请稍候|安全验证|しばらくお待ちください"
)
# Titles that a short reference page may have too.
_REFUSAL_TITLE = re.compile(r"access denied|security check|captcha|(?:429 )?too many requests|(?:403 )?forbidden")
_MISSING = (
    r"(?:(?:this |the |that )?(?:requested )?(?:page|file|article|post|content|document) )?"
    r"(?:(?:was |is )?not found|(?:could not|couldn't|cannot|can't) be found)|nothing found"
    r"|(?:this |that |the )?page (?:does not|doesn't) exist"
    r"|we (?:could not|couldn't|cannot|can't) find (?:that|this|the) page.*"
    r"|(?:seite )?(?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden)|nie znaleziono strony|страница не найдена"
    r"|页面(?:不存在|未找到)|找不到(?:页面|网页)"
    r"|(?:お探しの)?ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다"
)
_MISSING_TITLE = re.compile(
    rf"(?:(?:oops|whoops|sorry)\W+)?(?:(?:(?:error|fehler|erreur) )?404(?: error)?(?:\W+(?:{_MISSING}))?"
    rf"|(?:{_MISSING})(?:\W+404\)?)?)"
)
_LOGIN_TITLE = re.compile(
    r"\b(?:log ?[io]n|sign[ -]?in|anmeld|einloggen|connexion|connecter|iniciar? sesi|entrar|accedi|inloggen|zaloguj)"
    r"|войти|вход|登录|登入|ログイン|로그인"
)
# Whole sentences, since "Log in to comment" and "You must log in to export" stand on pages that can be read.
_TO_SEE = (
    r"(?:view|see|access|read|open|use) (?:this|that|these|other|the requested) "
    r"(?:pages?|site|content|wiki|area|resource|document|forum)"
)
_DEMAND = re.compile(
    r"(?:sorry, )?(?:(?:please|you (?:must|need to|have to)(?: be)?) (?:log(?:ged)?|sign(?:ed)?)[ -]?(?:in|on)"
    r"(?: or (?:register|sign up))?(?: first| again)?(?: with your [\w ]+)?"
    rf"(?: (?:in order )?to (?:continue|proceed|{_TO_SEE})| before continuing)?"
    r"|(?:log ?in|sign[ -]?in|authentication) (?:is )?required|you are (?:currently )?not (?:logged|signed) in"
    r"|your session has (?:expired|timed out|ended)"
    rf"|you (?:are not (?:allowed|authori[sz]ed|permitted)|do(?: not|n't) have permission) to {_TO_SEE})"
)
_SENTENCE = re.compile(r"[^.!\s][^.!]*")
_WAY_IN = "input[type=password i], a:is([href*=login i], [href*=signin i], [href*=sign_in i], [href*=sign-in i])"
_TITLE_PARTS = re.compile(r" [|–—·•»:-]+ ")
_MOUNTS = "#root, #app, #__next, #__nuxt, #___gatsby, #svelte, #react-root, #swagger-ui, app-root, redoc, [ng-view]"
_WAITING = re.compile(
    r"\W*(?:loading|please wait|lädt|wird geladen|chargement|cargando|загрузка|加载中|読み込み中)\b.{0,20}"
)
_SCRIPT = re.compile(r"<script(?![^>]{0,200}json)", re.IGNORECASE)

_NAME_FIELD = f"[autocomplete~=username], form[action*=login i] :is(input, [{FILLED}])"


def find_obstacle(source: str, page: Blocks, content: list[Block], titles: list[str]) -> Obstacle | None:
    """`content` is the main content, and `source` the HTML as it came."""
    if sum(len(block.text) - block.linked for block in content) > _THIN:
        return None
    body = page.elements[0]
    shown = [block for block in content if not page.elements[block.owner].closest("noscript")]
    prose = sum(len(block.text) - block.linked for block in shown if not block.heading)
    headings = [block.text for block in page.blocks if block.heading == 1] or [b.text for b in shown if b.heading]
    labels = [part for title in titles[:1] + headings[:1] for part in (title, *_TITLE_PARTS.split(title))]
    labels = [label.lower().replace("’", "'").strip(" .…!?。") for label in labels]
    is_reference = body.select_one("pre, code, dl") is not None
    is_refusal = any(map(_REFUSAL_TITLE.fullmatch, labels))
    if _is_challenge(source, body, labels, prose, is_reference, is_refusal):
        return "challenge"
    if prose < _VERY_THIN and not is_reference and any(map(_MISSING_TITLE.fullmatch, labels)):
        return "not_found"
    # A sign-in page may hold the messages of its closed dialogs too, so a plain title allows it more text.
    is_thin = prose < _VERY_THIN or (any(map(_LOGIN_TITLE.fullmatch, labels)) and _has_password(body))
    if is_thin and not is_reference and (_is_login(page, shown, labels) or _only_demands_login(page, shown)):
        return "login"
    if is_refusal and prose < _NEXT_TO_NOTHING and not (is_reference and not _SCRIPT.search(source)):
        return "refusal"
    if prose < _NEXT_TO_NOTHING and _SCRIPT.search(source) and _is_shell(body, shown):
        return "empty_shell"
    return None


def _is_challenge(
    source: str, body: Element, labels: list[str], prose: int, is_reference: bool, is_refusal: bool
) -> bool:
    if any(mark in source and not (is_reference and mark in body.text) for mark in _CHALLENGE_MARKS):
        return True
    if is_reference and not _SCRIPT.search(source):
        return False
    if prose < _VERY_THIN and any(map(_CHALLENGE_TITLE.fullmatch, labels)):
        return True
    # A captcha beside other fields guards a form, not the page.
    if body.select_one(_CAPTCHA) and len(_fields(body)) <= (1 if body.select_one("img[src*=captcha i]") else 0):
        return prose < _VERY_THIN or is_refusal
    return False


def _fields(body: Element) -> list[Element]:
    typed_in = ("text", "email", "password", "tel")
    return [field for field in body.select(f"input, [{FILLED}]") if (field.attr("type") or "text").lower() in typed_in]


def _has_password(body: Element) -> bool:
    return body.select_one("input[type=password i]") is not None


def _is_login(page: Blocks, shown: list[Block], labels: list[str]) -> bool:
    body = page.elements[0]
    fields = _fields(body)
    passwords = [field for field in fields if (field.attr("type") or "").lower() == "password"]
    is_titled = any(map(_LOGIN_TITLE.search, labels))
    if len(passwords) != 1:
        return is_titled and body.select_one(_NAME_FIELD) is not None
    if passwords[0].closest("header, nav, aside, footer, dialog"):
        return False
    beside = [block for block in shown if not page.elements[block.owner].closest("form")]
    is_all_form = len(fields) <= 2 and sum(len(block.text) for block in beside) < _NEXT_TO_NOTHING / 2
    return (
        is_titled or is_all_form or any(_LOGIN_TITLE.search(block.text.lower()) for block in beside if not block.links)
    )


def _only_demands_login(page: Blocks, shown: list[Block]) -> bool:
    """A tracker or a wiki keeps the page's frame and heading, and has its form in the sidebar or behind a link."""
    said = [block.text for block in shown if not (block.heading or page.elements[block.owner].closest("form"))]
    sentences = [each.strip() for text in said for each in _SENTENCE.findall(text.lower().replace("’", "'"))]
    return bool(sentences) and all(map(_DEMAND.fullmatch, sentences)) and bool(page.elements[0].select_one(_WAY_IN))


def _is_shell(body: Element, shown: list[Block]) -> bool:
    real = [block for block in shown if not _WAITING.fullmatch(block.text.lower())]
    if not real:
        return bool(shown) or body.select_one(_MOUNTS) is not None or body.select_one(":not(noscript) > img") is None
    is_mount_empty = any(_is_waiting(mount) for mount in body.select(_MOUNTS))
    is_only_frame = all(block.heading or block.linked or len(block.text) < 40 for block in real)
    return is_only_frame and (is_mount_empty or any(_is_waiting(main) for main in body.iter_elements("main")))


def _is_waiting(element: Element) -> bool:
    if not holds_at_most(element, 40) or element.select_one("img"):
        return False
    text = element.text.strip().lower()
    return not text or bool(_WAITING.fullmatch(text))

"""Where a redirect leads, and the redirects that no grant makes safe to follow."""

from webken.model.errors import Error
from webken.policy.urls import DEFAULT_PORTS, Url, parse_url, try_url

MAX_REDIRECTS = 10


def redirect_target(source: Url, location: str) -> Url:
    if not (target := try_url(location, source.href)):
        raise Error("bad_redirect", f"{source.shown} redirects to something that is not a URL.", "Try another page.")
    if source.fragment and not target.fragment:
        target = parse_url(f"#{source.fragment}", target.href)
    # Servers behind a proxy often write http:// for their own HTTPS pages.
    if source.scheme == "https" and target.as_https().resource != source.resource and target.host == source.host:
        target = target.as_https()
    if cause := redirect_fault(source, target):
        message = f"{source.shown} redirects to {target.shown}, which was not followed: that is {cause}."
        raise Error("refused", message, "Use another source.")
    return target


def redirect_fault(source: Url, target: Url) -> str | None:
    """Why no grant makes this redirect safe to follow."""
    if (source.scheme, target.scheme) == ("https", "http"):
        return "a downgrade to plain HTTP"
    is_web_port = target.port >= 1024 or target.port in (*DEFAULT_PORTS.values(), source.port)
    return None if is_web_port or target.scheme not in DEFAULT_PORTS else "not a web port"


def too_many_redirects(first: Url) -> Error:
    message = f"{first.shown} was not read: it redirects more than {MAX_REDIRECTS} times, or in a loop."
    return Error("too_many_redirects", message, "It may need a login or a browser.")

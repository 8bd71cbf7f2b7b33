"""What is wrong with a step as written."""

from webken.browsing.actions import ACTIONS
from webken.browsing.keys import presses
from webken.browsing.profile import Profile
from webken.browsing.steps import Step
from webken.model.errors import Error

_NEEDS_ONE_OF: dict[str, list[tuple[str, ...]]] = {
    "click": [("selector", "x")],
    "hover": [("selector", "x")],
    "drag": [("selector", "x"), ("target_selector", "delta_x", "delta_y")],
    "set_viewport": [("width", "device", "color_scheme")],
}
_PAIRS = (("x", "y"), ("width", "height"))


def validate(step: Step, number: int, profile: Profile) -> None:
    """Before any step runs, so that a slip in the last does not leave the first half done."""
    if reason := profile.refused.get(step.action):
        raise Error("refused", f"Step {number}: `{step.action}` is not run in this profile. {reason}", "No step ran.")
    if fault := _fault_of(step):
        raise Error("bad_arguments", f"Step {number}: `{step.action}` {fault}.", "No step ran.")
    if step.key:
        presses(step.key)


def _fault_of(step: Step) -> str:
    action = ACTIONS[step.action]
    given = {name for name in step.__struct_fields__ if getattr(step, name) is not None} - {"action"}
    known = (*action.needs, *action.takes, "timeout")
    # Some models send every field, with an empty value for those that they do not mean.
    if unused := sorted(name for name in given if name not in known and getattr(step, name)):
        return f"does not use {_listed(unused, 'or')}. It takes {_listed(list(known), 'and')}"
    if missing := [name for name in action.needs if name not in given]:
        return f"needs {_listed(missing, 'and')}"
    for pair in _PAIRS:
        if pair[0] in known and len(given.intersection(pair)) == 1:
            return f"needs {_listed(list(pair), 'and')} together"
    for choices in _NEEDS_ONE_OF.get(step.action, ()):
        if given.isdisjoint(choices):
            return f"needs {_listed(list(choices), 'or')}"
    if step.action == "type" and step.secret and step.text:
        return "takes `text` or `secret`, not both"
    if step.action == "type" and step.text is None and not step.secret:
        return "needs `text` or `secret`"
    if step.frame and not step.selector and action.effect == "act":
        return "uses `frame` only with a `selector`"
    if step.action == "wait_for" and step.state and not (step.selector or step.text):
        return "uses `state` only with a `selector` or `text`"
    return ""


def _listed(names: list[str], word: str) -> str:
    *first, last = (f"`{name}`" for name in names)
    return f"{', '.join(first)} {word} {last}" if first else last

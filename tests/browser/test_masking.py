import pytest

from webken.browsing.secrets import Secrets

PAGE, SCRIPT = True, False
SESSION = "k3j4h5g6f7d8s9a0q1w2"
CASES = {
    "a word stays in a page": (PAGE, "Role: admin. [users](/admin/users)", None),
    "a word is masked behind its label": (PAGE, "Your password is admin", "Your password is [hidden]"),
    "a form's body": (SCRIPT, "user=x&pass=admin&next=/admin/", "user=x&pass=[hidden]&next=/admin/"),
    "a JSON body": (SCRIPT, '{"password": "admin"}', '{"password": "[hidden]"}'),
    "a field's value from a script": (SCRIPT, "admin", "[hidden]"),
    "an echo in the console": (SCRIPT, "typed admin", "typed [hidden]"),
    "addresses in a log": (SCRIPT, "GET /admin/users?role=admin 404, admin@port.test", None),
    "a longer word": (SCRIPT, "administrator", None),
    "a strong password anywhere": (PAGE, "/in?b=Tr0ub4+dor%263*!", "/in?b=[hidden]"),
    "a strong password in Markdown": (PAGE, r"Tr0ub4 dor&3\*!", "[hidden]"),
    "a session cookie anywhere": (PAGE, f"Session {SESSION}", "Session [hidden]"),
    "a preference": (SCRIPT, "The standard plan", None),
    "cookies from a script": (SCRIPT, "theme=standard; project=4f2a9c81d7e3", "theme=[hidden]; project=[hidden]"),
    "an id that a cookie repeats": (PAGE, "Project 4f2a9c81d7e3 at /p/4f2a9c81d7e3", None),
    "that id in a log": (SCRIPT, "GET /p/4f2a9c81d7e3?theme=standard 200", None),
}


@pytest.fixture
def secrets():
    known = Secrets()
    known.add_passwords(["admin", "Tr0ub4 dor&3*!"])
    known.add_cookies([("sessionid", SESSION), ("theme", "standard"), ("project", "4f2a9c81d7e3")])
    return known


@pytest.mark.parametrize("is_page, text, expected", CASES.values(), ids=list(CASES))
def test_masking(secrets, is_page, text, expected):
    assert secrets.mask(text, is_page=is_page) == (expected or text)


def test_a_word_that_pages_show_is_left_in_what_scripts_return(secrets):
    secrets.mask("Role: admin", is_page=True)
    assert secrets.mask("Role: admin, password=admin") == "Role: admin, password=[hidden]"

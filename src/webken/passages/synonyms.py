"""Words that a question and a manual may use for one thing. English only: other queries are matched as written."""

from functools import cache

from webken.passages.terms import terms

_GROUPS = """
remove delete drop discard erase; create make build construct generate; change modify alter update edit
get retrieve fetch obtain return; show display print list output; find search locate lookup; check test verify determine
start begin launch; end finish terminate stop; kill abort cancel interrupt terminate; run execute invoke call
add append insert; join merge combine concatenate; split separate divide; copy duplicate clone; move rename
save store write persist; read load parse; send transmit post; wait block sleep; undo revert restore reset rollback
allow permit enable let; prevent disable avoid forbid disallow; ignore skip omit exclude; keep preserve retain
limit restrict maximum cap; set specify configure define assign; convert cast transform; sort order; replace substitute
compare difference diff; choose select pick; repeat retry again; hide suppress silence quiet; include contain
folder directory; file filename; path location; argument parameter option flag; error exception failure fail raise
string text; number integer numeric; list array sequence; dictionary map mapping; element item entry member
row record; column field; function method routine; program process command; setting configuration option
default standard; size length; duplicate unique distinct; empty blank null; several multiple many; every all each
fast quick speed performance; slow expensive; big large; small short; old previous earlier; new latest recent
first initial leading; last final trailing; same equal identical; automatic implicit; temporary transient
simultaneous concurrent parallel; permission privilege access; user role account; space whitespace
uppercase lowercase case
memory ram; disk storage; time duration timeout; date timestamp; broken corrupt invalid damaged; missing absent exist
"""


@cache
def _table() -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for group in _GROUPS.replace("\n", ";").split(";"):
        stems = terms(group).split()
        for stem in stems:
            table.setdefault(stem, []).extend(other for other in stems if other != stem)
    return table


def synonyms_of(term: str) -> list[str]:
    return _table().get(term, [])

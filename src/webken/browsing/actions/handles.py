"""Moving a slider that has no role and no value. Its value is the number on the page that moves with its handle."""

from dataclasses import dataclass, field

from webken.browsing.actions.keyboard import press_keys
from webken.browsing.actions.pointer import HELD, mouse, reach
from webken.browsing.running_step import Run
from webken.browsing.tab import Tab
from webken.browsing.targets import Point, Target, unready
from webken.model.errors import Error

_TRIAL = 0.3
"""The share of the rail by which the handle is moved to see what moves with it."""
_MOST_DRAGS = 14
_MOST_KEYS = 60
_BY_READOUT = "The slider gives no value, so it was set by the nearest number that moves with it."


@dataclass
class _Handle:
    run: Run
    tab: Tab
    target: Target
    place: float = 0
    """How far along its rail it stands, from 0 to 1."""
    length: float = 0
    numbers: dict[str, float] = field(default_factory=dict)

    async def read(self) -> None:
        await self.run.settle(self.tab, self.target.frame)
        state = await self.target.frame.call("handleState", self.target.ref)
        self.place, self.length, self.numbers = state["place"], state["length"], dict(state["numbers"])

    async def drag_to(self, place: float) -> None:
        _, start = await reach(self.run, self.target, "hover")
        end = Point(max(0, start.x + (place - self.place) * self.length), start.y)
        await self.run.send_input(self.tab, mouse(self.tab, "mousePressed", start, clickCount=1, **HELD))
        try:
            # A move of a pixel or two may not count as the start of a drag.
            await mouse(self.tab, "mouseMoved", Point(end.x, end.y + 6), **HELD)
            await mouse(self.tab, "mouseMoved", end, **HELD)
        finally:
            await mouse(self.tab, "mouseReleased", end, clickCount=1, button="left")
        await self.read()

    async def find_readout(self) -> tuple[str, float] | None:
        """Moves it aside and back. Gives the key of the nearest number that followed, and its rise along the rail."""
        home, first = self.place, self.numbers
        # Another handle may be in the way on one side.
        for shift in (_TRIAL, -_TRIAL) if home < 0.5 else (-_TRIAL, _TRIAL):
            await self.drag_to(home + shift)
            moved, aside = self.place - home, self.numbers
            if abs(moved) * self.length < 1:
                continue
            await self.drag_to(home)
            for key, number in aside.items():
                rise = (number - self.numbers.get(key, number)) / moved
                # A clock goes one way only. A readout may be empty until the first move.
                if rise > 0 and (key not in first or (number - first[key]) / moved > 0):
                    return key, rise
        return None

    async def close_in(self, key: str, wanted: float, rise: float) -> None:
        """By the rise while that stays between the places that were too low and too high, else by halving."""
        low, high, place = -0.05, 1.05, self.place
        for _ in range(_MOST_DRAGS):
            now = self.numbers.get(key, wanted)
            if now == wanted or (high - low) * self.length < 1:
                return
            low, high = (place, high) if now < wanted else (low, place)
            guess = place + (wanted - now) / rise
            place = guess if low < guess < high else (low + high) / 2
            await self.drag_to(place)

    async def step(self, key: str, wanted: float) -> None:
        """A pixel may be worth more than one step."""
        is_below = self.numbers.get(key, wanted) < wanted
        for _ in range(_MOST_KEYS):
            now = self.numbers.get(key, wanted)
            if now == wanted or (now < wanted) != is_below:
                return
            await press_keys(self.run, self.tab, "ArrowRight" if is_below else "ArrowLeft")
            await self.read()
            if self.numbers.get(key) == now:
                return


async def move_handle(run: Run, tab: Tab, target: Target, wanted: float | None, *, is_share: bool) -> None:
    """`is_share` says that a percentage was typed, which is a place on the rail if no number follows the handle."""
    if wanted is None:
        raise await unready(target, "is a slider, which takes a number", remedy="Type a number.")
    handle = _Handle(run, tab, target)
    await handle.read()
    if readout := await handle.find_readout():
        key, rise = readout
        await handle.close_in(key, wanted, rise)
        if handle.numbers.get(key) != wanted and await target.frame.call("focus", target.ref):
            await handle.step(key, wanted)
        if (now := handle.numbers.get(key)) != wanted:
            where = "another value" if now is None else f"{now:.10g}"
            raise Error("not_accepted", f"The slider stopped at {where}.", "Go on if that will do.")
        if _BY_READOUT not in run.said:
            run.said.append(_BY_READOUT)
    elif is_share and 0 <= wanted <= 100:
        await handle.drag_to(wanted / 100)
        run.said.append(f"The slider shows no value. Its handle is now {handle.place:.0%} of the way along.")
    else:
        problem = "shows no value: its handle was dragged aside and back, and no number followed"
        raise await unready(target, problem, remedy="Type a share of its length, such as `40%`.")

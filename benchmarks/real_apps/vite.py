"""A React app with MUI and Radix, on Vite's development server."""

import json

from .actions import Choose, Click, Control, DoubleClick, Fill, RightClick, Scroll, Slide, Text, button, press, textbox
from .app import App, soon
from .drivers.driver import Driver

SYNTAX_ERROR = "export default function Broken() {\n  const ready = true;\n  const sum = (1 + ;\n}\n"


class Vite(App):
    name = "vite"

    def prepare(self) -> list[object]:
        (self.folder / "node_modules").symlink_to(self.modules)
        (self.folder / "pages/broken.jsx").write_text(SYNTAX_ERROR)
        return [self.modules / ".bin/vite", "--host", "127.0.0.1", "--port", self.port, "--strictPort"]

    def reset(self) -> None:
        (self.folder / "saved.jsonl").write_text("")

    def saved(self) -> list[dict]:
        return [json.loads(line) for line in (self.folder / "saved.jsonl").read_text().splitlines()]

    def tasks(self) -> list:
        return [self.form_and_dialog, self.data_grid, self.context_menu, self.find_two_errors]

    async def form_and_dialog(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/form", then="New order")
        await tool.do(Fill(textbox("Name"), "Ada"), Choose(Control("combobox", 'Plan[^"]*'), "Team"))
        await tool.do(
            Choose(Control("combobox", "City"), "Lisbon", searchable=True),
            Slide(Control("slider", "Seats"), 1, 4),
            Click(Control("checkbox", "Gift wrap")),
            Click(Control("switch", "Newsletter")),
            Click(Control("radio", "Yearly")),
            Click(button("Order")),
            then="Place this order?",
        )
        await tool.do(Click(button("Confirm")), then="Order placed")
        order = {"name": "Ada", "plan": "Team", "city": "Lisbon", "seats": 4, "gift": True, "news": False}
        return order | {"billing": "yearly"} in self.saved()

    async def data_grid(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/grid", then="Part 3")
        await tool.do(DoubleClick(Text("Part 3")))
        await tool.do(Fill(textbox("", "[role=gridcell] input"), "Hinge"), press("Enter"), then="Hinge")
        await tool.do(Scroll(Text("Part 5"), ".MuiDataGrid-virtualScroller", 3800))
        return await tool.reads("3849") and {"id": 3, "part": "Hinge", "stock": 1111} in self.saved()

    async def context_menu(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/files", then="notes.txt")
        await tool.do(RightClick(Text("notes.txt")), then="Archive")
        await tool.do(Click(Control("menuitem", "Archive")))
        return soon(lambda: {"archived": "notes.txt"} in self.saved())

    async def find_two_errors(self, tool: Driver) -> bool:
        """Right if each error is given with its file. The exception's line is not asked for: peers do not map it."""
        exception, syntax = await tool.errors(f"{self.origin}/throws"), await tool.errors(f"{self.origin}/broken")
        return "reading 'total'" in exception and "throws.jsx" in exception and "broken.jsx:3" in syntax

"""JupyterLab: a notebook, the file editor and a terminal."""

import shutil
from uuid import uuid4

from .actions import Click, DoubleClick, Edit, Keys, Text, button, press, textbox
from .app import NEW_CODE, App, soon
from .drivers.driver import Driver

EDITOR = textbox("", ".cm-content")
OPTIONS = (
    "--no-browser --allow-root --ip=127.0.0.1 --IdentityProvider.token= --ServerApp.disable_check_xsrf=True "
    "--ServerApp.root_dir=work --LabApp.news_url=None --LabApp.extension_manager=readonly "
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
)


class Jupyter(App):
    name = "jupyter"

    def prepare(self) -> list[object]:
        self.work = self.folder / "work"
        self.work.mkdir()
        return [self.python, "-m", "jupyterlab", "--port", self.port, *OPTIONS.split()]

    def reset(self) -> None:
        for session in self.http.get("/api/sessions").json():
            self.http.delete(f"/api/sessions/{session['id']}")
        for terminal in self.http.get("/api/terminals").json():
            self.http.delete(f"/api/terminals/{terminal['name']}")
        shutil.rmtree(self.work)
        self.work.mkdir()
        (self.work / "tax.py").write_text("def tax(price):\n    return price * 0.2\n")

    def tasks(self) -> list:
        return [self.run_a_notebook, self.edit_a_file, self.use_a_terminal]

    async def open_lab(self, tool: Driver) -> None:
        await tool.open(f"{self.origin}/lab/workspaces/{uuid4().hex}", then="tax.py")

    async def run_a_notebook(self, tool: Driver) -> bool:
        await self.open_lab(tool)
        await tool.do(Click(button('Python 3[^"]*', ".jp-LauncherCard[data-category=Notebook]")), then="| Idle")
        await tool.do(Edit(EDITOR, "print(1234 * 5678)"), press("Shift+Enter"))
        answered = await tool.reads("7006652")
        await tool.do(press("Control+s"), then="Rename file")
        await tool.do(Click(button("Rename and Save")))
        return answered and soon(lambda: "7006652" in (self.work / "Untitled.ipynb").read_text())

    async def edit_a_file(self, tool: Driver) -> bool:
        await self.open_lab(tool)
        await tool.do(DoubleClick(Text("tax.py")), then="return price")
        await tool.do(Edit(EDITOR, NEW_CODE), press("Control+s"))
        return soon(lambda: (self.work / "tax.py").read_text() == NEW_CODE)

    async def use_a_terminal(self, tool: Driver) -> bool:
        """Right if the command ran. Its output is drawn on a canvas, so reading it is not asked for."""
        await self.open_lab(tool)
        await tool.do(
            Click(button('Terminal|Start a new terminal[^"]*', ".jp-LauncherCard[title^='Start a new terminal']")),
            then="Terminal 1",
        )
        output = self.work / "out.txt"
        await tool.do(Keys(textbox("Terminal input"), f"echo $((123*456)) | tee {output}"), press("Enter"))
        return soon(lambda: output.exists() and output.read_text() == "56088\n")

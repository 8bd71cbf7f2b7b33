"""A Streamlit app, which answers each action over a WebSocket."""

import json

from .actions import Choose, Click, Control, Download, Fill, Slide, Text, Upload, button, press, textbox
from .app import App, sales_file, soon
from .drivers.driver import Driver

OPTIONS = (
    "--server.address 127.0.0.1 --browser.serverAddress 127.0.0.1 --server.headless true "
    "--browser.gatherUsageStats false --server.fileWatcherType none"
)


class Streamlit(App):
    name = "streamlit"

    def prepare(self) -> list[object]:
        return [self.python, "-m", "streamlit", "run", "app.py", "--server.port", self.port, *OPTIONS.split()]

    def reset(self) -> None:
        (self.folder / "state.json").write_text("{}")

    def tasks(self) -> list:
        return [self.set_five_widgets, self.upload_read_download]

    async def set_five_widgets(self, tool: Driver) -> bool:
        await tool.open(self.origin, then="Chosen:")
        await tool.do(
            Fill(textbox("Name"), "Ada"),
            Slide(Control("slider", 'Threshold[^"]*'), 2, 7),
            Click(Text("Agree")),
            Choose(Control("combobox", "Colour"), "Blue"),
            Choose(Control("combobox", "Tags"), "rare"),
            press("Escape"),
        )
        state = {"name": "Ada", "threshold": 7, "colour": "Blue", "tags": ["rare"], "agreed": True}
        answered = await tool.reads("Ada, 7, Blue, ['rare'], True")
        return answered and json.loads((self.folder / "state.json").read_text()) == state

    async def upload_read_download(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/?page=sales", then="Sales file")
        await tool.do(
            Upload(button("Upload", "[data-testid=stFileUploaderDropzone] button"), sales_file(tool.folder)),
            then="Download totals",
        )
        await tool.do(Download(button("Download totals")))
        answered = any("12333" in reply for reply in tool.replies) or await tool.reads("12333", wait=False)
        return answered and soon(lambda: any("12333" in file.read_text() for file in tool.folder.rglob("totals.csv")))

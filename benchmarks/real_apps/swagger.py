"""Swagger UI, on a FastAPI server."""

from .actions import Click, Fill, button, textbox
from .app import App
from .drivers.driver import Driver


class Swagger(App):
    name = "swagger"

    def prepare(self) -> list[object]:
        self.variables["SWAGGER_UI"] = str(self.modules / "swagger-ui-dist")
        return [self.python, "-m", "uvicorn", "api:app", "--host", "127.0.0.1", "--port", self.port]

    def tasks(self) -> list:
        return [self.mend_a_request]

    async def mend_a_request(self, tool: Driver) -> bool:
        before = self.http.get("/items").json()
        await tool.open(f"{self.origin}/docs", then="Add Item")
        await tool.do(Click(button('POST[^"]*Add Item')), then="Try it out")
        await tool.do(Click(button("Try it out")), then="Execute")
        body, execute = textbox("", "textarea"), Click(button("Execute"))
        await tool.do(Fill(body, '{"name": "bolt", "count": 0}'), execute)
        refused = await tool.reads("greater than 0")
        await tool.do(Fill(body, '{"name": "bolt", "count": 12}'), execute)
        accepted = await tool.reads("R-7012")
        return refused and accepted and self.http.get("/items").json() == [*before, {"name": "bolt", "count": 12}]

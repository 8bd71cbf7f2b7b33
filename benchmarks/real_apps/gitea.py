"""Gitea, with SQLite."""

from .actions import Choose, Click, Control, EditInMonaco, Fill, Upload, button, textbox
from .app import NEW_CODE, PASSWORD, App, sales_file
from .drivers.driver import Driver

REPOSITORY = "/api/v1/repos/ada/notes"
LABELS = ".issue-sidebar-combo:has([name=label_ids])"
SETTINGS = """
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {folder}/db.sqlite
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[cron.update_checker]
ENABLED = false
"""


class Gitea(App):
    name = "gitea"

    def prepare(self) -> list[object]:
        settings = self.folder / "app.ini"
        settings.write_text(SETTINGS.format(port=self.port, folder=self.folder))
        gitea = [self.installed / "gitea/bin/gitea", "--work-path", self.folder, "--config", settings]
        self.run(*gitea, "migrate")
        account = ["--username", "boss", "--password", PASSWORD, "--email", "boss@shop.test", "--admin"]
        self.run(*gitea, "admin", "user", "create", *account)
        return [*gitea, "web"]

    def reset(self) -> None:
        self.http.auth = ("boss", PASSWORD)
        self.http.delete("/api/v1/admin/users/ada?purge=true")

    def tasks(self) -> list:
        return [self.register_and_make_a_repository, self.issue_with_label_and_file, self.edit_in_monaco]

    async def register_and_make_a_repository(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/user/sign_up")
        account = {
            "Username": "ada",
            "Email Address": "ada@shop.test",
            "Password": PASSWORD,
            "Confirm Password": PASSWORD,
        }
        fields = [Fill(textbox(name), value) for name, value in account.items()]
        await tool.do(*fields, Click(button("Register Account")), then="successfully created")
        await tool.open(f"{self.origin}/repo/create")
        await tool.do(
            Fill(textbox("Repository Name"), "notes"),
            Choose(Control("combobox", "Issue Labels", ".dropdown:has([name=issue_labels]) input.search"), "Default"),
            Click(Control("checkbox", 'Initialize Repository[^"]*')),
            Click(button("Create Repository")),
            then="Initial commit",
        )
        return self.http.get(f"{REPOSITORY}/raw/README.md").is_success

    async def issue_with_label_and_file(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/ada/notes/issues/new")
        await tool.do(
            Fill(textbox("Title"), "Totals are wrong"),
            Upload(button('Drop files[^"]*'), sales_file(tool.folder)),
            Choose(Control("combobox", "Labels", f"{LABELS} .dropdown"), "bug", css=f"{LABELS} .item[data-value]"),
            then="Remove file",
        )
        await tool.do(Click(button("Create Issue")), then="Close Issue")
        issue = self.http.get(f"{REPOSITORY}/issues/1").json()
        return [part["name"] for part in issue["labels"] + issue["assets"]] == ["bug", "sales.csv"]

    async def edit_in_monaco(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/ada/notes/_edit/main/README.md")
        await tool.do(
            EditInMonaco(textbox('Editor content[^"]*', ".monaco-editor [role=textbox]"), NEW_CODE),
            Click(button("Commit Changes", "#commit-button")),
            then="Permalink",
        )
        return self.http.get(f"{REPOSITORY}/raw/README.md").text == NEW_CODE

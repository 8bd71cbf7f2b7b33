"""Django's admin site."""

from .actions import Choose, Click, Control, Fill, button, textbox
from .app import PASSWORD, App
from .drivers.driver import Driver

BOOKS = """
select book.name, author.name, publisher.name, heading from shop_book book
join shop_author author on author.id = author_id
join shop_publisher publisher on publisher.id = publisher_id
join shop_chapter on book.id = book_id
"""


class Django(App):
    name = "django"

    def prepare(self) -> list[object]:
        self.variables |= {"DJANGO_SETTINGS_MODULE": "settings", "DJANGO_SUPERUSER_PASSWORD": PASSWORD}
        django = [self.python, "-m", "django"]
        self.run(*django, "migrate", "--run-syncdb")
        self.run(*django, "createsuperuser", "--noinput", "--username", "admin", "--email", "admin@shop.test")
        self.sql("insert into shop_author (name) values ('Jane Austen'), ('Mary Shelley'), ('Percy Shelley')")
        return [*django, "runserver", "--noreload", f"127.0.0.1:{self.port}"]

    def reset(self) -> None:
        for rows in ("shop_chapter", "shop_book", "shop_publisher", "django_admin_log", "auth_user where id > 1"):
            self.sql(f"delete from {rows}")

    def tasks(self) -> list:
        return [self.sign_in_and_add_a_user, self.add_a_record]

    async def sign_in_and_add_a_user(self, tool: Driver) -> bool:
        await tool.open(f"{self.origin}/admin/auth/user/add/")
        name, password = textbox("Username"), Fill(textbox("Password"), PASSWORD)
        await tool.do(Fill(name, "admin"), password, Click(button("Log in")), then="Add user")
        again = Fill(textbox("Password confirmation"), PASSWORD)
        await tool.do(Fill(name, "grace"), password, again, Click(button("Save")), then="added successfully")
        return self.sql("select username from auth_user where id > 1") == [("grace",)]

    async def add_a_record(self, tool: Driver) -> bool:
        """With an autocomplete, an inline row and a pop-up."""
        await tool.open(f"{self.origin}/admin/shop/book/add/")
        await tool.do(
            Fill(textbox("Name"), "Frankenstein"),
            Choose(Control("combobox", "Author", ".select2-selection"), "Mary Shelley", searchable=True),
            Click(button("Add another Chapter")),
            Click(Control("link", "Add another publisher")),
        )
        await tool.follow_tab(1)
        await tool.do(Fill(textbox("Name"), "Lackington"), Click(button("Save")))
        await tool.follow_tab(0)
        heading = Fill(textbox("Heading", "#id_chapter_set-0-heading"), "Letter 1")
        await tool.do(heading, Click(button("Save and add another")), then="added successfully")
        return self.sql(BOOKS) == [("Frankenstein", "Mary Shelley", "Lackington", "Letter 1")]

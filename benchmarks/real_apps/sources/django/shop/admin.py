from django.contrib import admin

from .models import Author, Book, Chapter, Publisher


class Chapters(admin.TabularInline):
    model = Chapter
    extra = 0


admin.site.register(Author, search_fields=["name"])
admin.site.register(Publisher)
admin.site.register(Book, autocomplete_fields=["author"], inlines=[Chapters])

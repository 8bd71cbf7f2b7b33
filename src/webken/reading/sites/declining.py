"""How a site's reader hands its URL back."""


class Declined(Exception):
    """The API cannot serve now, so the web page is read. The text completes "since ..." in our own words."""

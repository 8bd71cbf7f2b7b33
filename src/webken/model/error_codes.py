"""Every code that an Error can have. The manual's table is made from these lines."""

from typing import Literal

Code = Literal[
    # The call
    "bad_arguments",  # An argument is missing, unknown or of the wrong form.
    "bad_url",  # The address cannot be parsed.
    "unknown_tool",  # No tool has that name.
    "timeout",  # The deadline passed.
    "cancelled",  # The client cancelled the call.
    "disabled",  # A setting switches the tool off.
    "too_large",  # The input is over a stated limit.
    "unsupported",  # This kind of content, or this platform, is not handled.
    "model_unavailable",  # The ranking model cannot be downloaded or run.
    "internal",  # A fault in webken itself.
    # Permission
    "refused",  # No grant can allow it.
    "not_permitted",  # It needs a grant that is missing, or that the user declined.
    "unknown_login",  # This project has no saved login of that name.
    "login_expired",  # The saved login is over 30 days old, or its site has ended it.
    "unknown_secret",  # This project has no secret of that name.
    "declined",  # The user declined an action in their Chrome.
    # The network
    "dns",  # The name does not resolve.
    "connection_refused",  # Nothing listens there.
    "connection_lost",  # The connection broke before the response was whole.
    "network",  # The browser could not load the page.
    "tls",  # The certificate or the handshake failed.
    "proxy",  # The user's proxy failed or refused.
    "bad_redirect",  # A redirect names no usable address.
    "too_many_redirects",  # There were more than ten.
    "bad_request",  # The request could not be sent, or a service rejected it.
    "bad_response",  # The answer could not be understood.
    "http_error",  # The server answered with an error status.
    # Pages and documents
    "not_found",  # The page, repository, file or library does not exist.
    "blocked",  # A challenge or a block stands in the way.
    "login_required",  # A login wall stands in the way.
    "needs_javascript",  # The page is empty until its scripts run.
    "empty",  # It holds no text.
    "file_not_found",  # The local file is missing or unreadable.
    "section_not_found",  # No heading or anchor has that name.
    "offset_past_end",  # The offset lies beyond the text.
    "bad_pages",  # The page range is malformed or beyond the PDF.
    "too_many_pages",  # The range has more pages than one call reads.
    "password_needed",  # The PDF is encrypted.
    "wrong_password",  # The password does not open the PDF.
    "encrypted_document",  # The document is encrypted in a way that cannot be opened.
    "damaged_document",  # The file is corrupt or cut short.
    "empty_document",  # The document has no pages or no text.
    "ocr_failed",  # tesseract failed.
    "parser_failed",  # The parser raised an error.
    "parser_crashed",  # The parser's process died.
    "clone_failed",  # git could not clone the repository.
    # Services
    "not_set_up",  # The provider lacks its key, address or command.
    "bad_key",  # The service did not accept the key or login.
    "out_of_quota",  # The account has no calls left.
    "rate_limited",  # The service asks for a pause.
    "outage",  # The service is down or cannot be reached.
    "reader_off",  # The hosted reader is not switched on.
    "reader_failed",  # The hosted reader gave no usable text.
    "command_not_started",  # An outside program could not be started.
    "command_failed",  # An outside program failed.
    "server_failed",  # The user's own `webken serve` gave no usable answer.
    "busy",  # The server is at its limit of calls or sessions.
    # Docs and recall
    "site_not_indexable",  # The docs site has no pages that can be indexed.
    "not_ready",  # Context7 is still preparing the library.
    "unknown_version",  # Context7 does not have that version.
    "unknown_id",  # No stored result has that id.
    "unknown_item",  # The result has no such item.
    "cache_unreadable",  # Earlier results are in a cache that is locked or cannot be opened.
    "expired",  # The result's text is no longer stored.
    # The browser
    "no_browser",  # No browser is installed, or the server renders no pages.
    "no_chrome",  # The user's Chrome is not connected.
    "browser_failed",  # The browser did not start, or refused a command.
    "browser_lost",  # The browser ended.
    "stopped",  # The user pressed Stop in their Chrome.
    "cancelled_by_user",  # The user cancelled debugging in their Chrome.
    "no_page",  # No page is open yet, or the tab's address did not load.
    "no_tab",  # No tab has that number.
    "no_frame",  # No frame matches.
    "no_history",  # There is no page to go back or forward to.
    "bad_selector",  # The selector cannot be parsed.
    "no_element",  # Nothing matches the selector.
    "ambiguous_selector",  # Several elements match it.
    "stale_ref",  # The ref's element is gone.
    "not_actionable",  # The element is hidden, covered or disabled.
    "not_accepted",  # The field, slider or list did not take the value.
    "no_option",  # The list has no such option.
    "dialog_open",  # A dialog waits for the user.
    "script_failed",  # The script threw an exception.
    # Set-up
    "bad_settings",  # A setting or a configuration file is invalid.
    "bad_pattern",  # An allow or deny rule cannot be parsed.
    "bad_grants",  # The grants file is unreadable.
    "bad_store",  # The file of logins or of secrets is unreadable.
    "bad_file",  # A file to import is unreadable.
    "bad_mode",  # A file of the user's data is open to others.
    "absent",  # `webken doctor` found an optional part missing.
    "broken",  # A check of `webken doctor` gave a wrong result.
    "cannot_write",  # A file could not be written.
    "cannot_listen",  # The server's address is taken or not allowed.
]

# `webken serve`, as a user with no privileges. docs/server.md says how to add Chromium or agy.
FROM python:3.13-slim

COPY pyproject.toml README.md LICENSE /tmp/webken/
COPY src /tmp/webken/src
RUN pip install --no-cache-dir /tmp/webken && rm -r /tmp/webken && useradd --create-home webken

USER webken
WORKDIR /home/webken
# It does not start without WEBKEN_SERVER_TOKEN.
ENV HOST=0.0.0.0 PORT=3000 PATH=/home/webken/.local/bin:$PATH
EXPOSE 3000
CMD ["webken", "serve"]

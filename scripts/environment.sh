# Sourced by run and test. Sets $root and $venv, and installs webken there when pyproject.toml has changed.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=$root/.venv

find_python() {
  for name in python3 python3.14 python3.13 python3.12 python3.11 python; do
    if "$name" -I -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
      echo "$name"
      return
    fi
  done
  echo "webken needs Python 3.11 or newer, up to 3.14, and none is on the PATH. Install it, then try again." >&2
  return 1
}

# install_webken [EXTRAS]
install_webken() {
  local stamp=$venv/.installed${1:-} python
  cmp -s "$root/pyproject.toml" "$stamp" && return
  echo "Setting up $venv ..." >&2
  # Two pi sessions may start at once.
  exec 9<"$root/pyproject.toml"
  flock 9 2>/dev/null || true
  if [ ! -x "$venv/bin/pip" ]; then
    python=$(find_python)
    "$python" -I -m venv "$venv" >&2
  fi
  "$venv/bin/pip" install --quiet --disable-pip-version-check --editable "$root${1:+[$1]}" >&2 </dev/null
  cp "$root/pyproject.toml" "$stamp"
  cp "$root/pyproject.toml" "$venv/.installed"
  exec 9<&-
}

"""A stand-in for GitHub: real repositories behind `git http-backend`, the file host and the API, on one server."""

import os
import subprocess

from support.site import Response, Site

TOKEN = "stand-in-token-0123456789"
_IDENTITY = {f"GIT_{role}_{part}": "test@kit.test" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")}


class Repository:
    def __init__(self, folder):
        self.folder = folder
        self.private = False
        self.kilobytes = 10
        self.most_listed = 100_000
        folder.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")
        self.git("config", "uploadpack.allowAnySHA1InWant", "true")

    def git(self, *arguments, check=True):
        environment = os.environ | _IDENTITY | {"GIT_CONFIG_GLOBAL": os.devnull}
        return subprocess.run(["git", *arguments], cwd=self.folder, env=environment, capture_output=True, check=check)

    def commit(self, files):
        for name, content in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=Change")
        return self.git("rev-parse", "HEAD").stdout.decode().strip()


class GitHub(Site):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        self.repositories = {}
        self.fallback = self._route
        self.environment = {
            "WEBKEN_GITHUB_URL": f"{self.origin}/git",
            "WEBKEN_GITHUB_API_URL": f"{self.origin}/api",
            "WEBKEN_GITHUB_RAW_URL": f"{self.origin}/raw",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }

    def repository(self, name):
        self.repositories[name] = Repository(self.folder / f"{name}.git")
        return self.repositories[name]

    def listing(self, path, items, per_page=100):
        """A list that the API gives a page at a time."""

        def page(request):
            number = int(request.query.get("page", 1))
            link = {"Link": f'<{self.origin}/api/{path}?page={number + 1}>; rel="next"'}
            more = number * per_page < len(items)
            return Response(items[(number - 1) * per_page : number * per_page], headers=link if more else {})

        self[f"/api/{path}"] = page

    @property
    def fetches(self):
        return sum(b"command=fetch" in request.body for request in self.requests)

    def _route(self, request):
        _, service, *parts = request.path.split("/")
        parts = parts[1:] if service == "api" else parts
        name = "/".join(parts[:2]).removesuffix(".git")
        repository = self.repositories.get(name)
        if not repository or (repository.private and "Authorization" not in request.headers):
            return Response({"message": "Not Found"}, 404)
        if service == "git":
            return self._git(request)
        return self._raw(repository, parts[2:]) if service == "raw" else self._api(request, name, parts[2:])

    def _git(self, request):
        environment = {
            "PATH": os.environ["PATH"],
            "GIT_PROJECT_ROOT": str(self.folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": request.method,
            "PATH_INFO": request.path.removeprefix("/git"),
            "QUERY_STRING": "&".join(map("=".join, request.query.items())),
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
        }
        done = subprocess.run(["git", "http-backend"], env=environment, input=request.body, capture_output=True)
        head, _, body = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        return Response(body, content_type=headers["Content-Type"])

    def _raw(self, repository, parts):
        for end in range(1, len(parts)):
            found = repository.git("cat-file", "blob", f"{'/'.join(parts[:end])}:{'/'.join(parts[end:])}", check=False)
            if found.returncode == 0:
                return Response(found.stdout, content_type="text/plain")
        return Response("404: Not Found", 404)

    def _api(self, request, name, parts):
        repository = self.repositories[name]
        match parts:
            case []:
                return {"size": repository.kilobytes, "full_name": name, "default_branch": "main"}
            case ["commits", commit]:
                return {"sha": repository.git("rev-parse", commit).stdout.decode().strip()}
            case ["contents", *path]:
                return self._raw(repository, [request.query["ref"], *path])
            case ["git", "matching-refs", kind, _]:
                refs = repository.git("for-each-ref", "--format=%(refname)", f"refs/{kind}").stdout.decode().split()
                return [{"ref": ref} for ref in refs]
            case ["git", "trees", ref]:
                depth = ["-r", "-t"] if "recursive" in request.query else []
                lines = repository.git("ls-tree", *depth, ref.replace("%2F", "/")).stdout.decode().splitlines()
                nodes = [
                    dict(zip(("mode", "type", "sha", "path"), line.split(), strict=True), size=1) for line in lines
                ]
                most = repository.most_listed if depth else len(nodes)
                return {"tree": nodes[:most], "truncated": len(nodes) > most}
        return Response({"message": "Not Found"}, 404)

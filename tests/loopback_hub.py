"""Enough of the Hugging Face Hub, in memory, for the real client to push to and load from."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlparse


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.commits = {"0" * 40: {}}
        self.branches = {}
        self.private = set()

    def commit_of(self, repo, revision="main"):
        return revision if revision in self.commits else self.branches.get((repo, revision))

    def files(self, repo, revision="main"):
        return self.commits[self.commit_of(repo, revision)]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if path == "/api/repos/create":
            request = json.loads(body)
            repo = f"{request['organization'] or 'me'}/{request['name']}"
            if request.get("private") or request.get("visibility") == "private":
                hub.private.add(repo)
            hub.branches.setdefault((repo, "main"), "0" * 40)
            return self.reply({"url": f"{hub.url}/{repo}"})
        if path == "/api/validate-yaml":
            return self.reply({})
        repo, action, revision = re.fullmatch(r"/api/models/(.+?/.+?)/(\w+)/(.+)", path).groups()
        if action == "branch":
            hub.branches.setdefault((repo, revision), hub.commit_of(repo))
            return self.reply({})
        if action == "preupload":
            plan = {"uploadMode": "regular", "shouldIgnore": False}
            return self.reply(
                {"files": [{"path": file["path"]} | plan for file in json.loads(body)["files"]]}
            )
        added = [line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file"]
        commit = f"{len(hub.commits):040x}"
        hub.commits[commit] = hub.files(repo, revision) | {
            f["path"]: base64.b64decode(f["content"]) for f in added
        }
        hub.branches[repo, revision] = commit
        return self.reply({"commitUrl": f"{hub.url}/{repo}/commit/{commit}", "commitOid": commit})

    def do_GET(self):
        hub, path = self.server, unquote(urlparse(self.path).path)
        match = re.fullmatch(r"(?:/api/models)?/([^/]+/[^/]+)(?:/(\w+)/([^/]+)/?(.*))?", path)
        repo, action, revision, name = match.groups() if match else (None,) * 4
        if not (commit := hub.commit_of(repo, revision or "main")):
            return self.reply({}, 404, {"X-Error-Code": "RepoNotFound"})
        files = hub.commits[commit]
        if action in (None, "revision"):
            return self.reply(
                {"id": repo, "sha": commit, "siblings": [{"rfilename": file} for file in files]}
            )
        if action == "resolve" and name in files:
            return self.reply(files[name], 200, {"X-Repo-Commit": commit, "ETag": digest(files[name])})
        listed = [
            {"type": "file", "path": f, "size": len(c), "oid": digest(c)}
            for f, c in files.items()
            if f.startswith(name)
        ]
        if action == "tree" and listed:
            return self.reply(listed)
        return self.reply({}, 404, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit})

    do_HEAD = do_GET

    def reply(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(body)

    def log_message(self, *_):
        pass


def digest(content):
    return hashlib.sha256(content).hexdigest()

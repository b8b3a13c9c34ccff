"""Git repositories on this machine, and a web server on loopback for them."""

import base64
import os
import subprocess
import threading
from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

ENVIRONMENT = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_GLOBAL": os.devnull}


class Repository:
    def __init__(self, path):
        self.path, self.url = path, f"file://{path}"
        path.mkdir(parents=True)
        self.git("init", "--quiet", "--initial-branch=main")

    def git(self, *arguments, stdin=None):
        command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", *arguments]
        ran = subprocess.run(
            command, cwd=self.path, env=ENVIRONMENT, input=stdin, capture_output=True, text=True, check=False
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.strip()

    def commit(self, files, tag=None):
        """Gives the commit's id."""
        for name, text in files.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_text(text)
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message=change")
        if tag:
            self.git("tag", "--force", "--message=release", tag)
        return self.git("rev-parse", "HEAD")


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.on_request()
        if (
            server.login
            and self.headers["Authorization"] != "Basic " + base64.b64encode(server.login.encode()).decode()
        ):
            return self.reply(401, {"WWW-Authenticate": 'Basic realm="test"'}, b"")
        if not server.is_smart:
            return super().do_GET()
        path, _, query = self.path.partition("?")
        variables = {
            "GIT_PROJECT_ROOT": self.directory,
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers["Git-Protocol"] or "",
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers["Content-Type"] or "",
        }
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        ran = subprocess.run(
            ["git", "http-backend"], env=ENVIRONMENT | variables, input=body, capture_output=True, check=False
        )
        head, _, content = ran.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().splitlines())
        self.reply(int(headers.pop("Status", "200").split()[0]), headers, content)

    def do_POST(self):
        self.do_GET()

    def reply(self, status, headers, content):
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(content)}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def handle(self):
        # A test may have killed the client.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class WebServer(ThreadingHTTPServer):
    """`login` is the `user:password` that it demands. Unless it `is_smart`, it only serves files."""

    def __init__(self, root):
        super().__init__(("127.0.0.1", 0), partial(Handler, directory=str(root)))
        self.host = f"127.0.0.1:{self.server_port}"
        self.login, self.is_smart, self.on_request = None, True, lambda: None
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

"""Places for OpenTofu's state. Each gives a provider's settings, and reads the states without tofu or the driver."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sshd import free_port

PASSWORD = "password-of-the-backend"


class Local:
    def __init__(self, directory):
        # As a template, this name would be an error.
        self.directory = directory / "st${ate}"
        self.directory.mkdir()
        self.settings = {"backend": "local", "backend_config": {"workspace_dir": str(self.directory)}}

    def states(self):
        return {path.parent.name: path.read_text() for path in self.directory.glob("*/terraform.tfstate")}

    def put(self, workspace, text):
        (self.directory / workspace).mkdir(exist_ok=True)
        (self.directory / workspace / "terraform.tfstate").write_text(text)

    def stop(self):
        pass


class Postgres:
    """A real server on loopback."""

    def __init__(self, _):
        self.directory = Path(tempfile.mkdtemp(prefix="earmark-postgres-"))
        (self.directory / "password").write_text(PASSWORD)
        # It refuses to run as root.
        self.user = "nobody" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(self.directory, self.user)
        port = free_port()
        self.run("initdb", "--no-sync", "--username=tofu", "--pwfile=password", "--auth=scram-sha-256", "data")
        options = f"-c port={port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        self.run("pg_ctl", "start", "--wait", "--pgdata=data", "--log=log", "--options", options)
        self.url = f"postgres://tofu@127.0.0.1:{port}/postgres?sslmode=disable"
        self.settings = {
            "backend": "pg",
            "backend_config": {"conn_str": self.url},
            "secret_environment": {"PGPASSWORD": {"env": "THE_PASSWORD"}},
        }

    def run(self, program, *arguments, text=None):
        environment = {"PATH": os.environ["PATH"], "PGPASSWORD": PASSWORD}
        options = {"cwd": self.directory, "user": self.user, "env": environment, "stdout": subprocess.PIPE}
        return subprocess.run([program, *arguments], input=text, text=True, check=True, **options).stdout

    def states(self):
        query = "select coalesce(json_object_agg(name, data), '{}') from terraform_remote_state.states"
        return json.loads(self.run("psql", "-XAt", self.url, "-c", query))

    def put(self, workspace, text):
        query = "insert into terraform_remote_state.states (name, data) values (:'name', :'data')"
        self.run("psql", "-X", "-vON_ERROR_STOP=1", f"-vname={workspace}", f"-vdata={text}", self.url, text=query)

    def stop(self):
        self.run("pg_ctl", "stop", "--pgdata=data", "--mode=immediate")
        shutil.rmtree(self.directory)


class Bucket:
    """A stand-in for the four calls that tofu makes of S3, which can refuse them. It checks no signature."""

    def __init__(self, _):
        self.objects, self.guard = {}, threading.Lock()
        self.refuses = lambda method, key, body: False
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), BucketHandler)
        self.server.bucket = self
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{self.server.server_port}"
        skipped = ("credentials_validation", "requesting_account_id", "metadata_api_check", "s3_checksum")
        config = {"bucket": "states", "key": "state", "region": "us-east-1", "access_key": "tester"}
        config |= {"use_lockfile": True, "use_path_style": True, "endpoints": dict.fromkeys(("s3", "sts", "iam"), url)}
        self.settings = {
            "backend": "s3",
            "backend_config": config | {f"skip_{it}": True for it in skipped},
            "secret_backend_config": {"secret_key": {"env": "THE_PASSWORD"}},
            "environment": {"AWS_EC2_METADATA_DISABLED": "true"},
        }

    def states(self):
        return {key.split("/")[1]: body.decode() for key, body in self.objects.items() if key.endswith("/state")}

    def put(self, workspace, text):
        self.objects[f"env:/{workspace}/state"] = text.encode()

    def answer(self, method, key, body, must_be_new):
        if self.refuses(method, key, body):
            return 403, b"<Error><Code>AccessDenied</Code></Error>"
        if not key:
            keys = "".join(f"<Contents><Key>{it}</Key></Contents>" for it in self.objects)
            return 200, f"<ListBucketResult>{keys}</ListBucketResult>".encode()
        if method == "PUT":
            if must_be_new and key in self.objects:
                return 412, b"<Error><Code>PreconditionFailed</Code></Error>"
            self.objects[key] = body
            return 200, b""
        if method == "DELETE":
            self.objects.pop(key, None)
            return 204, b""
        return (200, self.objects[key]) if key in self.objects else (404, b"<Error><Code>NoSuchKey</Code></Error>")

    def stop(self):
        self.server.shutdown()
        self.server.server_close()


class BucketHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def serve(self):
        key = unquote(urlsplit(self.path).path).removeprefix("/states").removeprefix("/")
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        with self.server.bucket.guard:
            status, reply = self.server.bucket.answer(self.command, key, body, "If-None-Match" in self.headers)
        self.send_response(status)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else reply)

    do_GET = do_HEAD = do_PUT = do_DELETE = serve

    def log_message(self, *_):
        pass

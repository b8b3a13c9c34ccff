"""A faulty proxy between earmark and the lab. Each service is under a path of its own, as on many real clouds."""

import contextlib
import enum
import http.client
import itertools
import json
import re
import ssl
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

HOP_BY_HOP = {"connection", "content-length", "host", "keep-alive", "transfer-encoding", "accept-encoding"}
LISTING = re.compile(
    r"/(detail|networks|subnets|ports|routers|floatingips|security-groups|security-group-rules|images"
    r"|loadbalancers|listeners|pools|members|healthmonitors)$"
)
RETRY_AFTER = 1


class Fault(enum.Enum):
    KILL = "the cloud does it, and earmark is killed"
    LOSE_REPLY = "the cloud does it, and the connection is closed"
    BAD_GATEWAY = "the cloud does it, and the answer is 502"
    LOSE_REQUEST = "the cloud never hears of it, and the connection is closed"
    THROTTLE = "the answer is 429, with Retry-After"
    REJECT_TOKEN = "the answer is 401"


@dataclass
class Call:
    method: str
    service: str
    path: str
    query: str
    body: bytes = field(repr=False)
    token: str | None = field(repr=False)
    arrived: float = field(default_factory=time.monotonic, repr=False)
    fault: Fault | None = None
    # The cloud's answer, if the call got that far.
    status: int | None = None
    reply: bytes = field(default=b"", repr=False)

    @property
    def is_login(self):
        return self.path.endswith("/auth/tokens")

    @property
    def is_mutation(self):
        return self.method not in ("GET", "HEAD") and not self.is_login

    @property
    def intent(self):
        """Alike for the same request from another run, whose marks name another operation."""
        return self.method, self.service, self.path, re.sub(rb"[0-9a-f]{32}", b"", self.body)

    def creates(self, collection):
        return self.method == "POST" and self.path.endswith(f"/{collection}")


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, client, kill, tls=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.tls, self.kill = tls, kill
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self.upstreams = {it["Type"]: urlsplit(it["Endpoints"][0]["url"]) for it in client.json("catalog list")}
        self.auth_url = f"{self.url}/identity/v3"
        self.calls = []
        self.connections = []
        # Gives each call's fault, or None. It runs in the call's own thread, and may hold the call up.
        self.rule = lambda call: None
        self.page_size = None
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def __exit__(self, *_):
        self.kill()
        self.shutdown()
        self.drain()
        self.server_close()

    def process_request(self, request, address):
        thread = threading.Thread(target=self.process_request_thread, args=(request, address), daemon=True)
        thread.start()
        self.connections.append(thread)

    def drain(self):
        """Waits until the cloud has answered all that a run, which has now ended, had sent."""
        while self.connections:
            self.connections.pop().join()

    def finish_request(self, request, address):
        # A peer that is killed, or that distrusts the certificate, is no error of the proxy's.
        with contextlib.suppress(ConnectionError, ssl.SSLError):
            if not self.tls:
                return super().finish_request(request, address)
            with self.tls.wrap_socket(request, server_side=True) as secured:
                super().finish_request(secured, address)

    def login(self, entry):
        """The clouds.yaml entry, by way of the proxy."""
        return entry | {"auth": entry["auth"] | {"auth_url": self.auth_url}}

    def mutations(self):
        return [call for call in self.calls if call.is_mutation]

    def struck(self):
        return [call for call in self.calls if call.fault]

    def forward(self, call, headers):
        query = call.query
        if self.page_size and call.method == "GET" and LISTING.search(call.path):
            query = urlencode([*(it for it in parse_qsl(query) if it[0] != "limit"), ("limit", self.page_size)])
        with contextlib.closing(http.client.HTTPConnection(self.upstreams[call.service].netloc, timeout=300)) as cloud:
            cloud.request(call.method, f"{call.path or '/'}?{query}".rstrip("?"), call.body or None, headers)
            reply = cloud.getresponse()
            call.status, call.reply = reply.status, reply.read()
            kept = {key: self.rewrite(text.encode()).decode() for key, text in passed_on(reply.headers).items()}
            return reply.status, kept, self.rewrite(call.reply)

    def rewrite(self, data):
        """Catalogs and links must lead back here."""
        for service, upstream in self.upstreams.items():
            data = data.replace(f"http://{upstream.netloc}".encode(), f"{self.url}/{service}".encode())
        return data


def passed_on(headers):
    return {key: value for key, value in headers.items() if key.lower() not in HOP_BY_HOP}


class Handler(BaseHTTPRequestHandler):
    # Connections are kept, since that is when an HTTP library may send a request again by itself.
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        proxy, target = self.server, urlsplit(self.path)
        service, slash, path = target.path[1:].partition("/")
        call = Call(self.command, service, slash + path, target.query, self.body(), self.headers["X-Auth-Token"])
        proxy.calls.append(call)
        call.fault = proxy.rule(call)
        if call.fault in (None, Fault.KILL, Fault.LOSE_REPLY, Fault.BAD_GATEWAY):
            reply = proxy.forward(call, passed_on(self.headers))
        match call.fault:
            case None:
                self.answer(*reply)
            case Fault.BAD_GATEWAY:
                self.answer(502, {"Content-Type": "text/html"}, b"<html><h1>502 Bad Gateway</h1></html>")
            case Fault.THROTTLE:
                self.refuse(429, "Too many requests.", {"Retry-After": str(RETRY_AFTER)})
            case Fault.REJECT_TOKEN:
                self.refuse(401, "The request you have made requires authentication.", {})
            case Fault.KILL:
                proxy.kill()
                self.close_connection = True
            case Fault.LOSE_REPLY | Fault.LOSE_REQUEST:
                self.close_connection = True

    do_GET = do_HEAD = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def body(self):
        if self.headers["Transfer-Encoding"] != "chunked":
            return self.rfile.read(int(self.headers["Content-Length"] or 0))
        body = b""
        while size := int(self.rfile.readline(), 16):
            body += self.rfile.read(size + 2)[:-2]
        self.rfile.readline()
        return body

    def refuse(self, status, message, headers):
        body = json.dumps({"error": {"code": status, "message": message}}).encode()
        self.answer(status, headers | {"Content-Type": "application/json"}, body)

    def answer(self, status, headers, body):
        self.send_response_only(status)
        for key, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(key, value)
        self.end_headers()
        self.wfile.write(body)


def at_mutation(number, fault):
    """A rule that strikes the mutation of that number, from 1."""
    counter = itertools.count(1)
    return lambda call: fault if call.is_mutation and next(counter) == number else None


def at_each(fault, chosen=lambda call: call.is_mutation):
    """A rule that strikes each chosen call the first time that any run makes it, so that a series of runs gets on."""
    first = {}
    return lambda call: fault if chosen(call) and first.setdefault(call.intent, call) is call else None


def meeting_at(*collections):
    """A rule that holds a run's first create in each collection until a second run has come to its own."""
    barriers = {collection: threading.Barrier(2) for collection in collections}
    arrivals = {}

    def rule(call):
        for collection, barrier in barriers.items():
            if call.creates(collection) and arrivals.setdefault((collection, call.token), call) is call:
                # A run that never comes shows in the test's count of creates.
                with contextlib.suppress(threading.BrokenBarrierError):
                    barrier.wait(timeout=60)

    return rule

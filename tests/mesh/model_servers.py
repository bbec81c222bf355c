"""Stand-ins for a language model's server and for a hub, and a look at a real server."""

import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG = None


def status_of(path, request):
    """The HTTP status with which the server on a Unix socket answers."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(path))
        connection.sendall(f"{request} HTTP/1.1\r\nContent-Length: 0\r\n\r\n".encode())
        return int(connection.recv(12, socket.MSG_WAITALL)[9:])


def is_loaded(path):
    try:
        return status_of(path, "GET /health") == 200
    except OSError:
        return False


class StandIn(ThreadingHTTPServer):
    """Gives `answer`, a status and a body, to every request. With HANG it says nothing.

    It may also be a function that makes the two from the request's body.
    """

    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.answer, self.requests, self.abandoned = HANG, [], []
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "headers": self.headers, "body": body})
        if self.server.answer is HANG:
            self.rfile.read()  # Until the client gives up.
            self.server.abandoned.append(body)
            return
        answer = self.server.answer
        status, text = answer(body) if callable(answer) else answer
        self.send_response(status)
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    """As much of a model hub as llama-server asks for. Every repository has this one file."""

    def __init__(self, file):
        super().__init__(("127.0.0.1", 0), HubHandler)
        self.url, self.content = f"http://127.0.0.1:{self.server_port}/", file.read_bytes()
        threading.Thread(target=self.serve_forever, daemon=True).start()


class HubHandler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        status, body = 200, self.server.content
        if self.path.endswith("/refs"):
            body = json.dumps({"branches": [{"name": "main", "targetCommit": "c" * 40}]}).encode()
        elif "/tree/" in self.path:
            file = {"type": "file", "path": "model-Q8_0.gguf", "oid": "d" * 40, "size": len(body)}
            body = json.dumps([file]).encode()
        elif not self.path.endswith(".gguf"):
            status, body = 404, b""
        self.send_response(status)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass

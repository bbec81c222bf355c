"""A stand-in for a language model's server, and a look at a real one."""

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
    """Gives `answer`, a status and a body, to every request. With HANG it says nothing."""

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
        status, text = self.server.answer
        self.send_response(status)
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass

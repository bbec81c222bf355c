"""Real receivers of alerts, each a process of its own so that a test can kill it.

A receiver logs each message that it takes. While its `hold` file exists it reads a message, says so
in `held`, and neither takes it nor answers. While `refuse` exists it refuses what holds that text.
"""

import base64
import email
import email.policy
import hmac
import json
import socket
import ssl
import subprocess
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from harness import wait_for

USER, PASSWORD = "ranger", "the-mail-password"


class Receiver:
    """`kind` is webhook, smtp or smtp-tls. The last demands STARTTLS and a password."""

    def __init__(self, kind, directory):
        self.kind, self.directory = kind, directory
        directory.mkdir()
        (directory / "taken").touch()
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.certificate = directory / "certificate.pem"
        if kind == "smtp-tls":
            command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -days 2"
            command += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
            subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
        self.url = f"{'http' if kind == 'webhook' else 'smtp'}://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [sys.executable, Path(__file__).resolve(), self.kind, str(self.port)]
        self.process = subprocess.Popen(command, cwd=self.directory, stdout=subprocess.PIPE)
        assert self.process.stdout.readline() == b"ready\n"

    def kill(self):
        self.process.kill()
        self.process.communicate()

    def hold(self):
        (self.directory / "hold").touch()

    def wait_until_held(self):
        """Returns the message that is on its way, and lets later ones through."""
        held = self.directory / "held"
        wait_for(lambda: held.exists() and held.read_text().endswith("\n"))
        (self.directory / "hold").unlink()
        message = self.parse(held.read_text().splitlines()[0])
        held.unlink()
        return message

    def refuse(self, text):
        (self.directory / "refuse").write_text(text)

    def parse(self, line):
        record = json.loads(line)
        if self.kind == "webhook":
            return json.loads(record["body"]) | {"http": record}
        return email.message_from_string(record["body"], policy=email.policy.default)

    def messages(self):
        lines = (self.directory / "taken").read_text().splitlines(keepends=True)
        return [self.parse(line) for line in lines if line.endswith("\n")]

    def wait_for(self, count):
        wait_for(lambda: len(self.messages()) >= count)
        return self.messages()


def is_signed(event, key):
    headers, body = event["http"]["headers"], event["http"]["body"]
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.{body}"
    signature = base64.b64encode(hmac.digest(key, signed.encode(), "sha256")).decode()
    return headers["webhook-signature"] == f"v1,{signature}"


def take(record):
    """Returns whether the message was taken, or None once it has been held."""
    line = json.dumps(record) + "\n"
    if Path("hold").exists():
        Path("held").write_text(line)
        return None
    if Path("refuse").exists() and Path("refuse").read_text() in record["body"]:
        return False
    with open("taken", "a") as log:
        log.write(line)
    return True


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        taken = take({"path": self.path, "headers": dict(self.headers), "body": body})
        if taken is None:
            self.rfile.read()  # Until the sender gives up.
            return
        self.send_response(204 if taken else 500)
        self.end_headers()

    def log_message(self, *_):
        pass


class Mailbox:
    async def handle_DATA(self, server, session, envelope):
        taken = take({"body": envelope.content.decode("ascii")})
        if taken is None:
            await server.loop.create_future()
        return "250 OK" if taken else "451 Try later"


def authenticate(server, session, envelope, mechanism, login):
    valid = (login.login, login.password) == (USER.encode(), PASSWORD.encode())
    return AuthResult(success=valid, handled=False)


def serve(kind, port):
    if kind == "webhook":
        server = ThreadingHTTPServer(("127.0.0.1", port), Webhook)
        threading.Thread(target=server.serve_forever, daemon=True).start()
    else:
        security = {}
        if kind == "smtp-tls":
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            tls.load_cert_chain("certificate.pem", "key.pem")
            security = {"tls_context": tls, "require_starttls": True}
            security |= {"authenticator": authenticate, "auth_required": True}
        Controller(Mailbox(), "127.0.0.1", port, ready_timeout=60, **security).start()
    print("ready", flush=True)
    time.sleep(3600)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]))

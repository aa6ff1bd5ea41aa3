"""A mail server and a receiver of webhooks, on free loopback ports."""

import email
import email.policy
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller

from tests.support.servers import free_port


class Mailbox:
    def __init__(self):
        self.port, self.messages, self.is_down = free_port(), [], False

    async def handle_DATA(self, server, session, envelope):  # noqa: N802 - aiosmtpd's name
        if self.is_down:
            return "451 Try again later"
        self.messages.append(
            email.message_from_bytes(envelope.content, policy=email.policy.default)
        )
        return "250 OK"

    def to(self, name):
        return [each for each in self.messages if each["To"].startswith(f"{name}@")]

    def link_for(self, name):
        return re.search(r"https?://\S+", self.to(name)[-1].get_content())[0]


@contextmanager
def smtp_server():
    mailbox = Mailbox()
    controller = Controller(mailbox, "127.0.0.1", mailbox.port, server_hostname="localhost")
    controller.start()
    try:
        yield mailbox
    finally:
        controller.stop()


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://localhost:{self.server_port}/hook"
        #: The headers and the body of each, and the statuses to answer with before 204.
        self.requests, self.statuses = [], []

    @property
    def events(self):
        return [json.loads(body) for _, body in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.requests.append((self.headers, body))
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 204)
        self.send_header("Location", f"{self.server.url}/moved")
        self.end_headers()

    def log_message(self, *_):
        pass


@contextmanager
def webhook_receiver():
    with Receiver() as receiver:
        threading.Thread(target=receiver.serve_forever, args=[0.01], daemon=True).start()
        yield receiver
        receiver.shutdown()

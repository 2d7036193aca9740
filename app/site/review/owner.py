"""Telling the browser that opened the printed address from any other, and from other pages."""

import secrets
from typing import Any


class Owner:
    def __init__(self, port: int) -> None:
        self.key = secrets.token_urlsafe(16)
        # Browsers share cookies between ports, so each server has its own.
        self._cookie = f"loanscope-{port}"

    def _is_key(self, text: str | None) -> bool:
        return secrets.compare_digest((text or "").encode(errors="replace"), self.key.encode())

    def is_arriving(self, request: Any) -> bool:
        return self._is_key(request.args.get("key"))

    def welcome(self) -> tuple[bytes, bytes]:
        return b"set-cookie", f"{self._cookie}={self.key}; Path=/; HttpOnly; SameSite=Lax".encode()

    def is_asking(self, request: Any) -> bool:
        # Python's parser would drop them all for another program's malformed cookie.
        cookies = (
            part.strip().partition("=") for part in request.headers.get("cookie", "").split(";")
        )
        sent = (value for name, _, value in cookies if name == self._cookie)
        return self.is_arriving(request) or any(map(self._is_key, sent))

    def may_write(self, request: Any) -> bool:
        """Her browser sends the cookie for a page on another port too, but names that page."""
        is_own_page = request.headers.get("origin") == f"http://{request.host}"
        return self.is_asking(request) and is_own_page

"""The secrets in the data folder. They outlive the server, so that open pages survive a restart."""

import hashlib
import os
import re
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Self


@dataclass(frozen=True)
class Keys:
    launch: str  # whoever has it is the instructor
    cookies: str  # signs cookies

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(_secret(folder / "launch-key"), _secret(folder / "cookie-secret"))

    @property
    def workspace(self) -> str:
        """A public name for this data folder. Cookies ignore ports, so their names must tell folders apart."""
        return hashlib.sha256(self.cookies.encode()).hexdigest()[:10]


def _secret(path: Path) -> str:
    """Read a secret, or make a new one where the file is missing or damaged."""
    with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+b") as file:
        secret = file.read().strip()
        if not re.fullmatch(rb"[\w-]{16,}", secret):
            secret = secrets.token_urlsafe(24).encode()
            file.seek(0)
            file.write(secret)
            file.truncate()
        return secret.decode()

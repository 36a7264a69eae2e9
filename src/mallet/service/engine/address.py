"""Where a cache folder's engine listens. Only the folder's owner can read it."""

import http.client
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mallet import __version__
from mallet.cache import write_atomically
from mallet.errors import MalletError
from mallet.service import PROTOCOL

HOST = "127.0.0.1"


def run_file(cache: Path, extension: str) -> Path:
    """Each version of Mallet has an engine of its own."""
    return cache / "run" / f"engine-{__version__}.{extension}"


@dataclass(frozen=True)
class Address:
    port: int
    token: str
    pid: int

    def publish(self, cache: Path) -> None:
        write_atomically(run_file(cache, "json"), json.dumps(asdict(self)).encode())

    @classmethod
    def published(cls, cache: Path) -> "Address | None":
        try:
            return cls(**json.loads(run_file(cache, "json").read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def call(self, route: str, body: object = None, timeout: float = 60) -> Any:
        connection = http.client.HTTPConnection(HOST, self.port, timeout=timeout)
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        try:
            connection.request("POST", f"/v{PROTOCOL}/{route}", json.dumps(body), headers)
            response = connection.getresponse()
            answer = json.load(response)
        except (OSError, ValueError, http.client.HTTPException) as error:
            raise MalletError(f"The engine did not answer ({error}). Try again.") from error
        finally:
            connection.close()
        if response.status != 200:
            raise MalletError(f"The engine answered {response.status}: {answer}")
        return answer

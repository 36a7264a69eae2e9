"""How a server is called."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from ssl import SSLContext
from typing import Any

import httpx
from socksio import SOCKSError

from mallet.errors import MalletError, reason_of
from mallet.service.gate import LOOPBACK_HOST
from mallet.service.requests import Server

CONNECT_SECONDS = 3
SELECT_SECONDS = 5
# A server may first have to embed thousands of new premises.
SLOW_SELECT_SECONDS = 120
PREPARE_SECONDS = 600
CALL_ERRORS = (httpx.HTTPError, httpx.InvalidURL, SOCKSError, ValueError)


class ForgottenError(Exception):
    """The server has dropped the modules that were uploaded to it."""


@cache
def _certificates() -> SSLContext:
    """Loading the certificates takes longer than a call."""
    return httpx.create_ssl_context()


def client_options(server: Server, seconds: float) -> dict[str, Any]:
    headers = {"Authorization": f"Bearer {server.token}"} if server.token else {}
    timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
    # What is meant for this machine must not go to a proxy.
    proxies = {"trust_env": not LOOPBACK_HOST.fullmatch(httpx.URL(server.url).netloc)}
    return {"base_url": server.url, "headers": headers, "timeout": timeout, "verify": _certificates(), **proxies}


@contextmanager
def calling(server: Server, seconds: float) -> Iterator[httpx.Client]:
    # The address may hold a password.
    shown = server.url.rpartition("@")[2]
    try:
        with httpx.Client(**client_options(server, seconds)) as client:
            yield client
    except httpx.HTTPStatusError as error:
        raise MalletError(f"{shown} answered {error.response.status_code}: {error.response.text[:200]}") from error
    except CALL_ERRORS as error:
        raise MalletError(f"{shown} gave no usable answer ({reason_of(error)}). Check that it runs there.") from error

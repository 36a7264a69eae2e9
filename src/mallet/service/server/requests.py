"""What a server's clients send and get. No field names a path, a program or a model."""

from typing import Annotated

from pydantic import BaseModel, Field, FiniteFloat

from mallet.index.facts import Fact, Key, Text
from mallet.lean.toolchain import Printing
from mallet.service.requests import Query

# Both as on the paper's server.
MAX_COUNT = 1024
MAX_NEW_PREMISES = 2048

Digest = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class Digests(BaseModel):
    digests: list[Digest]


class Wanted(BaseModel):
    #: Set if the server's model reads text.
    printing: Printing | None


class Lacking(Digests, Wanted):
    pass


class Upload(BaseModel):
    digest: Digest
    facts: list[Fact]
    signatures: dict[Text, Text] = {}


class TeamQuery(Query):
    count: Annotated[int, Field(ge=0, le=MAX_COUNT)]
    #: The client's name for `modules`. It lists them once, and again after a 409.
    library: Key
    modules: list[Digest] | None = None


class NewPremise(BaseModel):
    name: Text
    decl: Text


class Retrieval(BaseModel):
    """The paper's protocol. A number is a place in `/indexed-modules` or `/indexed-premises`."""

    state: Text
    k: int
    imported_modules: list[str | int] | None = None
    #: Despite its name, any indexed premises that the goal can see.
    local_premises: list[str | int] | None = None
    new_premises: list[NewPremise] | None = None


class Retrieved(BaseModel):
    name: Text
    score: FiniteFloat

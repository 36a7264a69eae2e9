"""The bodies of requests and answers. `docs/architecture.md` and `docs/server.md` describe the routes."""

from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field, FiniteFloat
from pydantic.alias_generators import to_camel

from mallet.index.facts import Entry, Fact, Key, Text
from mallet.lean.toolchain import Printing
from mallet.provers.problem import Problem, check_depth
from mallet.select.learned import Place

# Both as on the paper's server.
MAX_COUNT = 1024
MAX_NEW_PREMISES = 2048

Millis = Annotated[int, Field(ge=0, le=3_600_000)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{32}$")]


class ResendError(Exception):
    """Status 409: a request refers by digest to something unknown, so its client must send everything again."""

    def __init__(self, printing: Printing | None = None) -> None:
        #: Set if the client must also send text, in this printing.
        self.printing = printing


class Query(BaseModel):
    #: The client's key for its set of imports. It lists them once, and again after a 409.
    library: Key
    goal: list[Entry]
    count: Annotated[int, Field(ge=0)]
    #: How many definitions are wanted, beside `count` theorems.
    definitions: Annotated[int, Field(ge=0, le=MAX_COUNT)] = 0
    #: The digests of the open file's declarations, in order; and the facts of the new ones.
    locals: list[Key] = []
    facts: list[tuple[Key, Fact | None]] = []
    #: For a model that reads text: the goal, and the new declarations.
    state: Text | None = None
    signatures: list[tuple[Key, Text]] = []


class Ranked(BaseModel):
    names: list[Text]
    scores: list[FiniteFloat]
    definitions: list[Text] = []


class ProverCall(BaseModel):
    problem: Annotated[Problem, AfterValidator(check_depth)]
    slices: Annotated[list[str], Field(min_length=1, max_length=8)]
    millis: Millis
    #: A seed makes the run deterministic.
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None


# Only the engine takes the next five, as they name paths, programs, models and addresses.


class Description(BaseModel, alias_generator=to_camel):
    lean: str
    search_path: list[str]
    #: The folder of Lake's artifact cache, if the client has modules from there.
    artifacts: Path | None = None
    modules: list[str]
    #: The constants of the first goal. The modules that speak of them are indexed first.
    focus: list[str] = []


class Server(BaseModel, frozen=True):
    url: str
    token: str = ""


class IndexRequest(BaseModel):
    library: Key
    description: Description | None = None
    #: Empty for the shipped ranker.
    model: str = ""
    #: False if a file chose the model, and the user did not.
    may_download: Annotated[bool, Field(alias="mayDownload")] = True
    #: How long to wait for an unfinished index or model.
    patience: Millis = 0


class SelectRequest(IndexRequest, Query):
    #: A `mallet serve` to ask instead.
    server: Server | None = None
    #: Where the goal stands. Without that, no learned proof votes.
    place: Place | None = None


class ProveRequest(ProverCall):
    server: Server | None = None


# Only a server takes the rest.


class Digests(BaseModel):
    digests: list[Digest]


class Lacking(BaseModel):
    """What a client must send: the answer to `/v1/lacking`, and the body of a 409."""

    digests: list[Digest] = []
    #: Set if the server's model reads text.
    printing: Printing | None


class Upload(BaseModel):
    digest: Digest
    facts: list[Fact]
    signatures: dict[Text, Text] = {}


class TeamQuery(Query):
    count: Annotated[int, Field(ge=0, le=MAX_COUNT)]
    modules: list[Digest] | None = None


class NewPremise(BaseModel):
    name: Text
    decl: Text


class Retrieval(BaseModel):
    """The paper's protocol. A number is an index into `/indexed-modules` or `/indexed-premises`."""

    state: Text
    k: int
    imported_modules: list[str | int] | None = None
    #: Despite its name, any indexed premises that the goal can see.
    local_premises: list[str | int] | None = None
    new_premises: list[NewPremise] | None = None
    #: A `module` can unfold a definition only if that is exposed, or comes from an `import all`.
    caller_in_module_system: bool = False
    imported_all_modules: list[str | int] | None = None


class Retrieved(BaseModel):
    name: Text
    score: FiniteFloat

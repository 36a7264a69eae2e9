"""What clients send. `docs/architecture.md` describes the protocol."""

from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field
from pydantic.alias_generators import to_camel

from mallet.index.facts import Entry, Fact, Key, Text
from mallet.provers.problem import Problem, check_depth
from mallet.select.learned import Place

Millis = Annotated[int, Field(ge=0, le=3_600_000)]


class Description(BaseModel, alias_generator=to_camel):
    lean: str
    search_path: list[str]
    modules: list[str]


class Server(BaseModel, frozen=True):
    url: str
    token: str = ""


class IndexRequest(BaseModel):
    #: The client's name for a set of imports. It describes them once, and again after a 409.
    library: Key
    description: Description | None = None
    #: Empty for the shipped ranker.
    model: str = ""
    #: False if a file chose the model, and the user did not.
    may_download: Annotated[bool, Field(alias="mayDownload")] = True
    #: How long to wait for an unfinished index or model.
    patience: Millis = 0


class Query(BaseModel):
    goal: list[Entry]
    count: Annotated[int, Field(ge=0)]
    #: The digests of the open file's declarations, in order; and those that are new.
    locals: list[Key] = []
    facts: list[tuple[Key, Fact | None]] = []
    #: For a model that reads text: the goal, and the new declarations.
    state: Text | None = None
    signatures: list[tuple[Key, Text]] = []


class SelectRequest(IndexRequest, Query):
    #: A `mallet serve` to ask instead.
    server: Server | None = None
    #: Without it, no learned proof counts.
    place: Place | None = None


class ProverCall(BaseModel):
    problem: Annotated[Problem, AfterValidator(check_depth)]
    slices: Annotated[list[str], Field(min_length=1, max_length=8)]
    millis: Millis
    #: With one, the run is deterministic.
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None


class ProveRequest(ProverCall):
    server: Server | None = None

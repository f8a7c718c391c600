"""The page's WASM bundles, in the order in which they are wanted. docs/architecture.md says when each is fetched."""

from typing import NamedTuple


class Bundle(NamedTuple):
    name: str
    features: str
    profile: str
    # As the page names it while it is being built.
    contents: str


BUNDLES = [
    Bundle("core", "", "page", "the opening screen"),
    Bundle("studies", "studies", "page", "most of the studies"),
    Bundle("neural", "neural", "networks", "the neural networks"),
    Bundle("files", "files", "page", "reading your files"),
    Bundle("neural-files", "neural,files", "networks", "training on your files"),
    # In the profile of the tests, which then reuse its dependencies.
    Bundle("gpu", "gpu,files", "release", "training on a GPU"),
]

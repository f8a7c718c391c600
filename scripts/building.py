"""Builds bundles side by side. With LTO=off they link sooner after an edit, and are larger."""

from __future__ import annotations

import os
import shutil
import time
from concurrent.futures import Future, as_completed
from pathlib import Path
from threading import Thread
from typing import Callable

from bundles import Bundle
from tools import ROOT, TOOLCHAIN, digest, holds, run

WASM = "wasm32-unknown-unknown"
SOURCES = ["src", ".cargo", "build.rs", "Cargo.toml", "Cargo.lock", "scripts/bindgen", "scripts/building.py"]
BINDGEN = TOOLCHAIN / "bin/entlab-bindgen"
IS_QUICK = os.environ.get("LTO") == "off"
# Keeps the downloads small, burn's above all. The hot loops are marked, and keep their inlining.
LESS_INLINING = ["-Cllvm-args=-inline-threshold=50", "-Cllvm-args=-inlinehint-threshold=150"]


def in_background(work: Callable[..., None], *arguments: object) -> Future[None]:
    """Unlike an executor's threads, these do not keep a script that has failed waiting."""
    outcome: Future[None] = Future()

    def settle() -> None:
        try:
            work(*arguments)
            outcome.set_result(None)
        except BaseException as error:  # noqa: BLE001 (whoever waits for it raises it again)
            outcome.set_exception(error)

    Thread(target=settle, daemon=True).start()
    return outcome


def install_bindgen() -> None:
    source, stamp = ROOT / "scripts/bindgen", BINDGEN.with_suffix(".stamp")
    if not (BINDGEN.exists() and holds(stamp, digest([source]))):
        options = ["--quiet", "--locked", "--force", "--target-dir", "target/bindgen"]
        run("cargo", "install", *options, "--root", TOOLCHAIN, "--path", source)
        stamp.write_text(digest([source]))


def compiler_options(bundle: Bundle) -> list[str]:
    if bundle.profile != "release":
        return ["--config", f"target.{WASM}.rustflags={LESS_INLINING}"]
    # For our crate alone, so that the dependencies are those of the tests.
    return [] if IS_QUICK else ["--", "-Clto=fat", "-Ccodegen-units=1"]


def wasm_of(bundle: Bundle) -> Path:
    return ROOT / "www/pkg" / bundle.name / "entlab_bg.wasm"


def stamp_of(bundle: Bundle) -> Path:
    """To cargo a profile's bundles are one file, so it would link each again after the other."""
    return ROOT / "target" / f"{bundle.name}-bundle.stamp"


class Build:
    """Starts on those of the bundles that are out of date."""

    def __init__(self, bundles: list[Bundle]) -> None:
        if IS_QUICK:
            bundles = [bundle._replace(profile="release") for bundle in bundles]
        self.started = time.monotonic()
        self.sources = digest(ROOT / source for source in SOURCES)
        stale = [bundle for bundle in bundles if not holds(stamp_of(bundle), self.state(bundle))]
        self.outcomes: dict[str, Future[None]] = {}
        if not stale:
            return
        print(f"Building {', '.join(bundle.name for bundle in stale)}.", flush=True)
        self.bindgen = in_background(install_bindgen)
        latest: dict[str, Future[None]] = {}
        for rank, bundle in enumerate(stale):
            outcome = in_background(self.build, bundle, rank, latest.get(bundle.profile))
            self.outcomes[bundle.name] = latest[bundle.profile] = outcome

    def state(self, bundle: Bundle) -> str:
        return repr([self.sources, bundle, IS_QUICK, digest([wasm_of(bundle)])])

    def build(self, bundle: Bundle, rank: int, before: Future[None] | None) -> None:
        if before:
            before.result()
        # A later bundle gets only the cores that the earlier ones leave idle.
        nice = ["nice", "-n", str(min(6 * rank, 19))]
        cargo = ["cargo", "rustc", "--quiet", "--locked", "--lib", "--crate-type", "cdylib", "--target", WASM]
        choice = ["--profile", bundle.profile, "--no-default-features", "--features", bundle.features]
        run(*nice, *cargo, *choice, *compiler_options(bundle))

        self.bindgen.result()
        wasm, built = wasm_of(bundle), ROOT / "target" / WASM / bundle.profile / "entlab.wasm"
        # Only the conda-forge toolchain brings wasm-opt.
        if shutil.which("wasm-opt"):
            run(BINDGEN, built, wasm.parent, "--keep-names")
            # Sorting puts alike functions side by side, and gzip gains a tenth. The -O levels add nothing to that.
            passes = ["--duplicate-function-elimination", "--reorder-functions-by-name", "--strip-debug"]
            run("wasm-opt", wasm, *passes, "--output", wasm)
        else:
            run(BINDGEN, built, wasm.parent)
        stamp_of(bundle).write_text(self.state(bundle))
        print(f"Built {bundle.name} after {time.monotonic() - self.started:.0f} s.", flush=True)

    def is_done(self, name: str) -> bool:
        outcome = self.outcomes.get(name)
        return not outcome or (outcome.done() and not outcome.exception())

    def wait(self, name: str | None = None) -> None:
        """For one bundle, or for all. A failure ends the script."""
        for outcome in as_completed(outcome for key, outcome in self.outcomes.items() if name in (key, None)):
            outcome.result()

"""scripts/serve in a copy of the checkout, with a compiler that finishes each bundle when the test says so."""

import json
import os
import shutil
import socket
import subprocess
import time
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

ROOT = Path(__file__).resolve().parents[2]

# Waits for a file named after the features, which holds its exit status.
CARGO = """
while [ "$1" != --features ]; do shift || exit; done
until [ -s "go-$2" ]; do sleep 0.05; done
exit "$(cat "go-$2")"
"""
TOOLS = {
    "cargo": f'[ "$1" = install ] && exit\n{CARGO}',
    "entlab-bindgen": 'mkdir -p "$2" && echo built >"$2/entlab_bg.wasm"',
    "wasm-opt": "",
}


class Lab:
    def __init__(self, folder):
        self.folder, programs = folder, folder / "toolchain/bin"
        for name in ["www", "scripts"]:
            shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("pkg"))
        for name in ["index.html", "LICENSE"]:
            shutil.copy(ROOT / name, folder)
        (folder / "target").mkdir()
        programs.mkdir(parents=True)
        for name, script in TOOLS.items():
            (programs / name).write_text(f"#!/bin/sh\n{script}\n")
            (programs / name).chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        variables = {**os.environ, "ENTLAB_TOOLS": str(folder), "PATH": f"{programs}:{os.environ['PATH']}"}
        variables.pop("LTO", None)
        # With a limit, so that a test which waits in vain fails.
        command = ["timeout", "100", folder / "scripts/serve", str(self.port)]
        self.process = subprocess.Popen(command, env=variables, stdout=subprocess.PIPE, text=True)
        self.finish("")
        self.wait_for("entlab is at")

    def finish(self, *features, status=0):
        for each in features:
            (self.folder / f"go-{each}").write_text(str(status))

    def wait_for(self, words):
        assert any(words in line for line in self.process.stdout)

    def get(self, path):
        with urlopen(f"http://127.0.0.1:{self.port}/{path}") as response:
            return response.status, response.read().decode()


@pytest.fixture
def lab(tmp_path):
    lab = Lab(tmp_path)
    yield lab
    lab.process.terminate()
    lab.process.communicate()


def test_the_page_is_served_after_the_core_and_becomes_the_site_when_all_is_built(lab):
    assert "building.js" in lab.get("")[1]
    assert lab.get("www/pkg/core/entlab_bg.wasm")[0] == 200
    assert lab.get("www/pkg/neural/entlab_bg.wasm")[0] == 202
    with pytest.raises(HTTPError):
        lab.get("www/../scripts/serve")

    lab.finish("neural")
    while "the neural networks" in json.loads(lab.get("building.json")[1]):
        time.sleep(0.05)
    assert "most of the studies" in lab.get("building.json")[1]
    assert lab.get("www/pkg/neural/entlab_bg.wasm")[0] == 200

    lab.finish("studies", "files", "neural,files", "gpu,files")
    lab.wait_for("Release")
    while "building.js" in lab.get("")[1]:
        time.sleep(0.05)
    assert lab.get("")[1] == (lab.folder / "dist/index.html").read_text()
    assert lab.get("www/pkg/gpu/entlab_bg.wasm")[0] == 200


def test_a_build_that_fails_ends_the_server_at_once(lab):
    lab.finish("neural", status=1)
    assert lab.process.wait(timeout=60) == 1

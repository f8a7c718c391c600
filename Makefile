# Tools that the machine lacks go here, outside the checkout, so that every clone shares them.
export ENTLAB_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/entlab
export PATH := $(ENTLAB_TOOLS)/toolchain/bin:$(ENTLAB_TOOLS)/venv/bin:$(CURDIR)/node_modules/.bin:$(PATH)
# Older versions of make search the exported PATH only when a recipe goes through a shell.
SHELL := /usr/bin/env sh

# Not 8000: the lab's service worker stays with its port, and other projects use that one.
PORT ?= 8220
BUNDLES := core studies neural files neural-files gpu
WASM := --target wasm32-unknown-unknown

.NOTPARALLEL:
.PHONY: run build bundles $(BUNDLES) native python dist test lint test-native test-python test-wasm test-browser test-webdriver \
	bench format setup-rust setup-checks

run: setup-rust
	@scripts/serve $(PORT)

build: bundles native

bundles: setup-rust
	scripts/build-bundles

$(BUNDLES): setup-rust
	scripts/build-bundles $@

native: setup-rust
	cargo build --release --locked

# For the tests. With the command line's features, it reuses all that `native` has compiled.
python: native setup-checks
	MATURIN_PEP517_ARGS="--features entlab/default" \
		pip install --quiet --no-deps --no-build-isolation --upgrade --target target/python .

dist: bundles
	scripts/make-dist

test: lint test-native test-python test-wasm test-browser test-webdriver

lint: setup-rust setup-checks
	cargo fmt --all --check
	rustfmt --check --edition 2024 scripts/bindgen/src/main.rs
	cargo clippy --release --locked --workspace --all-targets -- -D warnings
	cargo clippy --release --locked --lib --no-default-features --features files $(WASM) -- -D warnings
	prettier --check .
	eslint .
	tsc -p .
	ruff check .
	ruff format --check .
	mypy --strict --scripts-are-modules python/entlab $(filter-out %/bindgen %/__pycache__,$(wildcard scripts/*))

format: setup-rust setup-checks
	cargo fmt --all
	prettier --write .
	ruff format .

test-native: setup-rust
	cargo test --release --locked

test-python: python
	pytest -q tests/python

test-wasm: setup-checks
	@scripts/setup-rust --for-tests
	scripts/test-wasm

test-browser: build setup-checks
	playwright test

test-webdriver: bundles setup-checks
	pytest -q tests/webdriver

bench: build python
	node benches/index.js $(ONLY)

setup-rust:
	@scripts/setup-rust

setup-checks:
	@scripts/setup-checks

#!/bin/sh
# Makes sure of Rust with its Wasm target and clippy, for the Rust module template.
# With --optional, a machine that cannot get them is told so and goes on, except in CI.
set -eu
cd "$(dirname "$0")"
PATH=$PWD/.tools/rust/bin:$PATH

have_rust() {
  [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null)" ] && cargo clippy --version >/dev/null 2>&1
}

if ! have_rust && command -v micromamba >/dev/null; then
  echo "Installing Rust from conda-forge into build/.tools"
  micromamba create --yes --quiet --prefix "$PWD/.tools/rust" --override-channels --channel conda-forge \
    rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
  hash -r
fi
have_rust && exit
echo "Rust with clippy and the wasm32-unknown-unknown target is missing, so the Rust template cannot be checked." >&2
echo "To enable that, run 'rustup target add wasm32-unknown-unknown', or install micromamba and run this again." >&2
[ "${1:-}" = --optional ] && [ -z "${CI:-}" ]

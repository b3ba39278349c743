#!/bin/sh
# Makes sure of Node 24.16 or later, and of the packages pinned in build/node.
# With --optional, a machine that cannot get Node is told so and goes on, except in CI.
set -eu
cd "$(dirname "$0")"
PATH=$PWD/.tools/node/bin:$PATH

node_is_recent() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 24 || (major === 24 && minor >= 16) ? 0 : 1)' 2>/dev/null
}

if ! node_is_recent && command -v micromamba >/dev/null; then
  echo "Installing Node 24 from conda-forge into build/.tools"
  micromamba create --yes --quiet --prefix "$PWD/.tools/node" --override-channels --channel conda-forge 'nodejs>=24.16,<25'
  hash -r
fi
if ! node_is_recent; then
  echo "Node 24.16 or later is missing, so the OpenClaw and qmd suites cannot run." >&2
  echo "To enable them, put that Node on PATH, or install micromamba and run this again." >&2
  [ "${1:-}" = --optional ] && [ -z "${CI:-}" ]
  exit
fi

stamp=node/node_modules/.installed-$(cksum <node/package-lock.json | cut -d' ' -f1)
if [ ! -e "$stamp" ]; then
  (cd node && npm ci)
  touch "$stamp"
fi

#!/bin/sh
# Installs dist/plugin into the owner's OpenClaw. `make install` runs this.
set -eu

if ! command -v "$OPENCLAW" >/dev/null; then
	echo "make install: there is no $OPENCLAW command. Install OpenClaw, or name it: make install OPENCLAW=/path/to/openclaw" >&2
	exit 1
fi

"$OPENCLAW" plugins install ./dist/plugin --force --accept-capabilities

# An install replaces the list of tools, which had those of the added modules too.
"$OPENCLAW" rockpool sync --check 2>/dev/null || "$OPENCLAW" rockpool sync
"$OPENCLAW" rockpool warm
"$OPENCLAW" rockpool pull || echo "Search goes by words alone until \`openclaw rockpool pull\` succeeds." >&2
echo "Rockpool is installed. \`openclaw rockpool doctor\` checks the set-up."

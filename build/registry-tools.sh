#!/bin/sh
# Makes sure of docker-registry and minisign, which the distribution tests run against.
# Debian's packages are unpacked into dist/tools: installing the first would need root, and
# would start a registry on every interface. A machine without apt is told so and goes on, except in CI.
set -eu
tools=$(cd "$(dirname "$0")/.." && pwd)/dist/tools
PATH=$tools/usr/bin:$PATH

have_both() { command -v docker-registry >/dev/null && command -v minisign >/dev/null; }
download() { apt-get -qq -o APT::Sandbox::User="$(id -un)" download docker-registry minisign libsodium23; }

have_both && exit
if command -v apt-get >/dev/null; then
  echo "Unpacking docker-registry and minisign into dist/tools"
  rm -rf "$tools" "$tools.draft"
  mkdir -p "$tools.draft"
  cd "$tools.draft"
  if download || { apt-get -qq update && download; }; then
    for package in *.deb; do dpkg-deb --extract "$package" . && rm "$package"; done
    mv usr/bin/minisign usr/lib/
    cat >usr/bin/minisign <<'WRAPPER'
#!/bin/sh
lib=$(dirname "$0")/../lib
LD_LIBRARY_PATH=$(echo "$lib"/*-linux-*) exec "$lib/minisign" "$@"
WRAPPER
    chmod +x usr/bin/minisign
    mv "$tools.draft" "$tools"
  fi
fi
have_both && exit
echo "docker-registry or minisign is missing, so the registry and minisign tests are skipped." >&2
echo "To enable them, put both on PATH; on Debian, apt-get install docker-registry minisign." >&2
[ -z "${CI:-}" ]

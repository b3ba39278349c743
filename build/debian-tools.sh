#!/bin/sh
# Makes sure of the programs that tests run against: docker-registry and minisign, and strace and
# qemu to stand in for other systems. Debian's packages are unpacked into dist/tools: installing them
# would need root, and would start a registry on every interface. A machine without apt is told so
# and goes on, except in CI.
set -eu
tools=$(cd "$(dirname "$0")/.." && pwd)/dist/tools
PATH=$tools/usr/bin:$PATH
programs="docker-registry minisign strace qemu-aarch64-static"
packages="docker-registry minisign libsodium23 strace libunwind8 qemu-user-static"

have_all() { for program in $programs; do command -v "$program" >/dev/null || return 1; done; }
download() { apt-get -qq -o APT::Sandbox::User="$(id -un)" download $packages; }

have_all && exit
if command -v apt-get >/dev/null; then
  echo "Unpacking $programs into dist/tools"
  rm -rf "$tools" "$tools.draft"
  mkdir -p "$tools.draft"
  cd "$tools.draft"
  if download || { apt-get -qq update && download; }; then
    for package in *.deb; do dpkg-deb --extract "$package" . && rm "$package"; done
    find usr/bin -name 'qemu-*' ! -name 'qemu-aarch64*' -delete
    for program in minisign strace; do # these need the libraries that were unpacked with them
      mv "usr/bin/$program" usr/lib/
      cat >"usr/bin/$program" <<'WRAPPER'
#!/bin/sh
lib=${0%/*}/../lib
LD_LIBRARY_PATH=$(echo "$lib"/*-linux-*) exec "$lib/${0##*/}" "$@"
WRAPPER
      chmod +x "usr/bin/$program"
    done
    mv "$tools.draft" "$tools"
  fi
fi
have_all && exit
echo "One of $programs is missing, so the tests that need it are skipped." >&2
echo "To enable them, put those on PATH; on Debian, apt-get install $packages." >&2
[ -z "${CI:-}" ]

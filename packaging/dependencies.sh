# shellcheck shell=bash disable=SC2034
# What ./run needs from the system, by Debian's names, and how it gets them.

build_packages=(g++ cmake ninja-build pkg-config libasio-dev libcctz-dev libcli11-dev libfmt-dev libhttp-parser-dev
  libmimalloc-dev libre2-dev libreadline-dev libsodium-dev libsqlite3-dev libssl-dev libutf8proc-dev libwslay-dev
  libcrypt-dev nlohmann-json3-dev tzdata zlib1g-dev)
deb_packages=(dpkg-dev file)
test_packages=("${deb_packages[@]}" catch2 chromium chromium-driver firefox-esr groff-base nginx-light openssl
  prometheus python3 python3-websocket telnet tintin++ neovim)
lint_packages=(clang-19 clang-format-19 clang-tidy-19 flake8 git mypy npm shellcheck)

# Every installed package, and every name that one stands in for, one to a line.
installed_packages() {
  dpkg-query --show --showformat='${db:Status-Status} ${Package},${Provides}\n' |
    sed -n 's/^installed //p' | tr ',' '\n' | awk '{ print $1 }'
}

# need PACKAGE...: without apt nothing is installed, and `needed` names them if CMake finds one missing.
need() {
  needed=("$@")
  command -v apt-get >/dev/null || return 0
  local installed package missing=() as_root=()
  installed=$(installed_packages)
  for package; do
    grep -qxF "$package" <<<"$installed" || missing+=("$package")
  done
  [[ ${#missing[@]} -gt 0 ]] || return 0

  echo "Installing what is missing: ${missing[*]}" >&2
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  # One stale source fails the update, and the packages may well come from another.
  "${as_root[@]}" apt-get update -q >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends \
    "${missing[@]}" >&2 || {
    echo "That failed. As root, run: apt-get install ${missing[*]}" >&2
    exit 1
  }
}

# shellcheck shell=bash disable=SC2034  # the lists are for the scripts that source this file
# The Debian packages that each kind of work needs.

build_packages=(
  gcc libc6-dev meson ninja-build pkgconf gettext libxml2-utils shared-mime-info python3
  libglib2.0-dev libjson-glib-dev libgmp-dev libpcre2-dev zlib1g-dev libssl-dev libpango1.0-dev
  libmd4c-dev libgtk-4-dev libadwaita-1-dev libgtksourceview-5-dev
  erlang-base erlang-dev erlang-src erlang-eunit
  erlang-crypto erlang-asn1 erlang-public-key erlang-runtime-tools erlang-ssl erlang-inets
  erlang-mnesia
  adwaita-icon-theme librsvg2-common fonts-dejavu-core
)
test_packages=(
  xvfb xauth openbox dbus xdotool at-spi2-core python3-gi imagemagick
  appstream desktop-file-utils man-db bash-completion zsh locales rebar3 git
  strace elixir
)
lint_packages=(git clang-format clang-tidy shellcheck flake8 mypy erlang-dialyzer)
fuzz_packages=(clang libclang-rt-dev llvm bubblewrap)
bench_packages=(erlang-debugger)
package_packages=(git build-essential debhelper lintian)

# Installs those of the given packages that are missing. Off Debian it can only name them.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. If something is missing, install your system's equivalents of:" >&2
    echo "$*" | fold -s -w 76 | sed 's/^/  /' >&2
    return
  fi

  local installed package missing=() as_root=()
  # shellcheck disable=SC2016  # these are dpkg's variables
  installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
  for package; do
    [[ $'\n'$installed$'\n' == *$'\n'"installed $package"$'\n'* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}"
}

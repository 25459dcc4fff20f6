#!/bin/sh
# Installs one release of ccdial: sh install.sh [FOLDER]. The default folder is
# ~/.local/bin. The download must have the SHA-256 written below, and must run.
set -eu

fail() {
  echo "install.sh: $1" >&2
  exit 1
}

# All is inside a function, so that a script cut off in a pipe does nothing.
main() {
  folder=${1:-$HOME/.local/bin}
  platform=$(uname -s | tr '[:upper:]' '[:lower:]')/$(uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/')
  case $platform in
    # The release command puts each platform's line here.
    *) fail "this release has no binary for $platform" ;;
  esac

  mkdir -p "$folder"
  stage=$(mktemp "$folder/.ccdial.install-XXXXXX")
  trap 'rm -f "$stage"' EXIT
  trap 'exit 1' HUP INT TERM
  if command -v curl >/dev/null; then
    curl -fsSL --proto '=https' --max-time 600 -o "$stage" "$url" || fail "cannot download $url"
  else
    wget -q -T 30 -O "$stage" "$url" || fail "cannot download $url with curl or wget"
  fi

  sum=$(sha256sum <"$stage" 2>/dev/null || shasum -a 256 <"$stage")
  [ "${sum%% *}" = "$sha256" ] || fail "the download does not have the SHA-256 of this release"
  chmod 755 "$stage"
  version=$("$stage" version) || fail "the new binary cannot run here"
  [ ! -d "$folder/ccdial" ] || fail "$folder/ccdial is a folder"
  mv -f "$stage" "$folder/ccdial"

  echo "Installed $version as $folder/ccdial"
  case :$PATH: in
    *:"$folder":*) ;;
    *) echo "Add $folder to your PATH." ;;
  esac
}

main "$@"

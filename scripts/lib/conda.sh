# shellcheck shell=bash
# Programs from conda-forge, each in its own environment in the user's cache folder.

downloads=${XDG_CACHE_HOME:-${HOME:-}/.cache}/halocline

# Whether the environment NAME was installed to the end.
downloaded() {
  [[ -e $downloads/$1/.complete ]]
}

# download NAME PACKAGE...: makes sure of $downloads/NAME. Fails if there is no conda client.
download() {
  local name=$1 client
  shift
  downloaded "$name" && return
  client=$(type -P micromamba || type -P mamba || type -P conda) || return 1
  { mkdir -p "$downloads" && : >>"$downloads/$name.lock"; } 2>/dev/null ||
    refuse "cannot write to $downloads. Set XDG_CACHE_HOME to a folder of your own."
  {
    flock 8
    downloaded "$name" && return
    say "getting $name from conda-forge, into $downloads/$name"
    # An environment records its own path, so it cannot be made elsewhere and then renamed.
    rm -rf "${downloads:?}/$name"
    quietly "the download of $name" \
      "$client" create --yes --quiet --prefix "$downloads/$name" --override-channels --channel conda-forge "$@"
    : >"$downloads/$name/.complete"
  } 8>>"$downloads/$name.lock"
}

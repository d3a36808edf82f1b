# shellcheck shell=bash
# A .tar.xz made of layers. Both formats can be concatenated, so the large layers that seldom change are
# compressed once and kept.

# pack_layer FOLDER: prints FOLDER/halocline as an xz stream, less the two blocks that end a tar archive.
pack_layer() {
  tar --create --blocking-factor=1 --sort=name --owner=0 --group=0 --mode=u+w,go=rX --directory "$1" halocline |
    head --bytes=-1024 | xz -8
}

end_layers() {
  head --bytes=1024 /dev/zero | xz
}

# cached_layer CACHE KEY FILL ARGUMENT...: prints the layer that "FILL FOLDER ARGUMENT..." makes.
# CACHE keeps the layer of the latest KEY.
cached_layer() {
  local cache=$1 key=$2
  if [[ ! -e $cache/$key.xz ]]; then
    say "packing the bundle's ${cache##*/}, which later bundles will reuse"
    rm -rf "$cache"
    mkdir -p "$cache/stage/halocline"
    "$3" "$cache/stage/halocline" "${@:4}" >&2
    pack_layer "$cache/stage" >"$cache/stage/layer.xz"
    mv "$cache/stage/layer.xz" "$cache/$key.xz"
    rm -rf "$cache/stage"
  fi
  cat "$cache/$key.xz"
}

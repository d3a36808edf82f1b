# shellcheck shell=bash
# What the scripts tell the user. It all goes to standard error: standard output is the command's.

say() {
  printf 'halocline: %s\n' "$*" >&2
}

# Ends with the status of a refusal.
refuse() {
  say "$@"
  exit 2
}

# quietly WHAT COMMAND...: shows the command's output, and refuses to go on, only if it fails.
# It gets no input, which may be meant for the program that starts afterwards.
quietly() {
  local what=$1 log
  shift
  log=$("$@" 2>&1 </dev/null) && return
  printf '%s\n' "$log" >&2
  refuse "$what failed. Its log is above."
}

# Shared by the tests of the example programs, which run in a folder of their own.
# shellcheck shell=bash
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work" || exit

# prints TEXT COMMAND...: the command succeeds, and says so.
prints() {
  local output
  output=$("${@:2}" 2>&1) && [[ $output == *"$1"* ]] && return
  echo "Expected '$1' from ${*:2}, but got: $output" >&2
  exit 1
}

# refuses CAUSE COMMAND...: the command exits with one line that names the cause.
refuses() {
  local output status=0
  output=$("${@:2}" 2>&1) || status=$?
  [[ $status == [12] && $output == *"$1"* && $output != *$'\n'* ]] && return
  echo "Expected one line with '$1' from ${*:2}, but got status $status and: $output" >&2
  exit 1
}

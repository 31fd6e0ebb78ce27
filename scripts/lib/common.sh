# shellcheck shell=bash
# What every script starts from. Set-up never reads standard input and never writes standard output.

set -euo pipefail
shopt -s inherit_errexit

root=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")

# shellcheck source=packages.sh
source "$root/scripts/lib/packages.sh"
# shellcheck source=build.sh
source "$root/scripts/lib/build.sh"

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	say "$@"
	exit 1
}

# Prints the comment that opens the script, and exits with status $1.
usage() {
	sed -n '2,/^$/s/^# \?//p' "$0" >&$(($1 ? 2 : 1))
	exit "$1"
}

# Sets $scratch to a new folder, in $1 if given, that is removed when the script ends.
make_scratch() {
	scratch=$(mktemp -d -p "${1:-${TMPDIR:-/tmp}}" partrun.XXXXXX)
	trap 'rm -rf "$scratch"' EXIT
}

# Shows a command's output only if it fails.
quietly() {
	local output
	output=$("$@" 2>&1 </dev/null) && return
	printf '%s\n' "$output" >&2
	return 1
}

# shellcheck shell=bash

# shellcheck source=../support/cluster.bash
source "$ROOT/tests/cli/support/cluster.bash"

page_setup() {
	need_own_cluster
}

transcript() {
	with_own_cluster python3 "$ROOT/tests/cli/support/transcript.py" "$1"
}

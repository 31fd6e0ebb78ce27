# shellcheck shell=bash

# shellcheck source=../support/installed.bash
source "$ROOT/tests/cli/support/installed.bash"

page_setup() {
	install_privately
	cd call || return
}

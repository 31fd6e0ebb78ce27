# shellcheck shell=bash
# For tests of flows.

# tasks LINE...: writes the file `tasks`.
tasks() {
	printf '%s\n' "$@" >tasks
}

# flow OPTION...: runs it.
flow() {
	run --separate-stderr partrun flow "$@" tasks
}

# shellcheck shell=bash
# A real terminal for a test: a tmux server of its own, with an interactive shell whose prompt is "$ ".

terminal() {
	as_helper tmux -u -f /dev/null -S "$BATS_TEST_TMPDIR/tmux" "$@" 4>&-
}

# open_terminal [COLUMNS [ROWS]]
open_terminal() {
	terminal new-session -d -x "${1:-80}" -y "${2:-24}" env PS1='$ ' bash --norc --noprofile
	wait_until prints '$' screen
}

# enter LINE: types a line.
enter() {
	terminal send-keys -l "$1" \; send-keys Enter
}

# screen [OPTION...]: all that the terminal holds, its history included, with no spaces at the lines' ends.
screen() {
	terminal capture-pane -p -S - "$@" | sed 's/ *$//'
}

# shows REGEX...: each matches the screen, which is then left in $screen.
shows() {
	local pattern
	screen=$(screen)
	for pattern; do
		assert_matches "$screen" "$pattern" || return
	done
}

# wait_for_prompt: until the command is over.
wait_for_prompt() {
	wait_until shows $'(^|\n)\\$$'
}

#!/usr/bin/env bats
# An installed partrun, away from the checkout. `scripts/package --check` gives INSTALLED_PREFIX; without it the
# build is installed into a folder of the test's own.
# shellcheck disable=SC2016

load helpers

setup_file() {
	[[ -z ${INSTALLED_PREFIX-} ]] || return 0
	meson install -C "$BUILD" --no-rebuild --quiet --destdir "$BATS_FILE_TMPDIR/root"
	INSTALLED_PREFIX=$(dirname "$(find "$BATS_FILE_TMPDIR/root" -type d -name bin)")
	export INSTALLED_PREFIX
}

setup() {
	common_setup
	PATH=$INSTALLED_PREFIX/bin:/usr/bin:/bin
	share=$INSTALLED_PREFIX/share
}

# Prints every long option that any verb's help shows.
all_options() {
	local verb
	for verb in $(partrun --help | sed -nE 's/^  ([a-z]+)  +[A-Z].*/\1/p'); do
		partrun "$verb" --help
	done | sed -nE 's/^  (-., | {4})--(\[no-\])?([a-z0-9-]+).*/\3/p' | sort -u
}

page() {
	MANPATH=$share/man MANWIDTH=1000 LC_ALL=C man "$@"
}

@test "the main job runs, also through a link" {
	cp "$share"/doc/partrun/docs/examples/{sales.csv,total-sales} .
	ln -s "$INSTALLED_PREFIX/bin/partrun" linked
	run -0 ./linked run -k -j 2 -d Region -e North,South -- ./total-sales sales.csv
	assert_output North,10161.03 South,9591.15
}

@test "http works" {
	echo answer >a
	as_helper python3 -u -m http.server --bind 127.0.0.1 0 >said 2>&1 &
	wait_until grep -q 'port [0-9]' said
	prints answer partrun http -e a "http://127.0.0.1:$(grep -oP -m 1 'port \K[0-9]+' said)/{}"
}

@test "a function built with the installed header is called, also by a job that waited" {
	local include
	include=$(PKG_CONFIG_PATH=$share/pkgconfig pkg-config --define-prefix --variable=includedir partrun)
	printf '%s\n' '#include <partrun.h>' 'PARTRUN_FUNCTION(f) { partrun_count(task, "calls", 1); return 0; }' >f.c
	gcc -shared -fPIC -I "${include//\\/}" -o f.so f.c
	partrun each -e a,b --call ./f.so:f
	prints 2 response .counters.calls
	partrun submit --queue q --shell 'await go'
	partrun submit --queue q --call ./f.so:f
	touch go
	partrun wait --queue q
	prints 1 response .counters.calls
}

@test "the man pages have every option, setting and report" {
	local text name count=0
	text=$(page 1 partrun)
	for name in $(all_options); do
		assert_matches "$text" $'\n'" +(-., )?--${name}[ "$'\n]'
		count=$((count + 1))
	done
	((count > 80))
	text=$(page 5 partrun.ini)
	for name in $(partrun settings --json | jq -r 'keys[]'); do
		assert_contains "$text" " $name = "
	done
	text=$(page 7 partrun-protocol)
	for name in $(partrun notify --help | sed -nE 's/^  ([a-z]+) .*  [a-z].*/\1/p') \
		$(partrun each -e a -- sh -c env | grep -oP '^PARTRUN_(?!NOTIFY|FIELD)[A-Z_]+'); do
		assert_contains "$text" "$name"
	done
}

bash_offers() {
	bash -c 'source "$1"; shift; COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
		_partrun partrun "${*: -1}" "${*: -2:1}"; echo "${COMPREPLY[*]}"' \
		- "$share/bash-completion/completions/partrun" partrun "$@"
}

@test "bash completes verbs, a verb's own options and their choices" {
	prints 'response resume' bash_offers res
	prints '--retries --retry-delay --retry-on' bash_offers each --retr
	prints '' bash_offers pipe --retr
	prints 'block balanced' bash_offers run --allocate b
	prints '' bash_offers run -- ls --retr
}

fish_offers() {
	fish --no-config -c 'source $argv[1]; complete -C $argv[2]' "$share/fish/vendor_completions.d/partrun.fish" "$1" |
		cut -f 1 | sort | paste -sd ' '
}

@test "fish completes them too" {
	prints 'response resume' fish_offers 'partrun res'
	prints '--retries --retry-delay --retry-on' fish_offers 'partrun each --retr'
	prints 'balanced block' fish_offers 'partrun run --allocate b'
}

# Types the line and a tab into an interactive zsh, and prints what the line has become.
zsh_completes() {
	FOLDER=$(dirname "$share"/zsh/*/_partrun) zsh -f -c '
		zmodload zsh/zpty
		zpty shell zsh -f -i
		zpty -w shell "fpath=(\$FOLDER \$fpath); autoload compinit; compinit -u -D; partrun() { echo \$@ >line; exit }"
		zpty -w shell "$1"$'\''\t'\''
		while zpty -r shell ignored; do done
		cat line' - "$1"
}

@test "zsh completes them too" {
	prints 'history' zsh_completes 'partrun hist'
	prints 'each -j 2 --persistent' zsh_completes 'partrun each -j 2 --persi'
	prints 'run --allocate balanced' zsh_completes 'partrun run --allocate ba'
}

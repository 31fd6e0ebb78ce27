# shellcheck shell=bash
# The builds: release in build/, and asan, tsan, fuzz and lint in folders of those names inside it.
# PARTRUN_BUILD_ROOT puts them all somewhere else.

build_root=$(realpath -m "${PARTRUN_BUILD_ROOT:-$root/build}")

# For the small C programs under scripts/, which meson does not know.
# shellcheck disable=SC2034
helper_c_flags=(-std=gnu11 -D_GNU_SOURCE -O2 -Wall -Wextra)

build_folder() {
	if [[ $1 == release ]]; then
		echo "$build_root"
	else
		echo "$build_root/$1"
	fi
}

build_options() {
	case $1 in
	release) echo --buildtype=release -Db_lto=true ;;
	# As two shared libraries, GCC's runtimes send UBSan's reports to standard error whatever log_path says.
	asan) echo --buildtype=debug -Doptimization=1 -Db_sanitize=address,undefined \
		-Dc_link_args="['-static-libasan','-static-libubsan']" ;;
	tsan) echo --buildtype=debug -Doptimization=1 -Db_sanitize=thread ;;
	fuzz) echo --buildtype=plain -Doptimization=1 -Db_sanitize=address,undefined -Db_lundef=false -Dfuzz=true \
		-Dc_args="['-fsanitize=fuzzer-no-link','-fno-sanitize-recover=all','-gline-tables-only']" ;;
	lint) echo --buildtype=plain -Doptimization=2 -Dwerror=true ;;
	*) die "there is no build called $1" ;;
	esac
}

configure() {
	local folder=$1 options wanted
	read -ra options <<<"$2"
	# meson does not notice by itself that the optional cmocka has been installed since.
	wanted="$2 cmocka=$(pkg-config --modversion cmocka 2>/dev/null || true)"
	if [[ -f $folder/build.ninja ]]; then
		[[ -f $folder/configured && $(<"$folder/configured") == "$wanted" ]] && return
		options+=(--reconfigure)
	fi
	say "setting up $folder"
	quietly meson setup "${options[@]}" "$folder" "$root" && echo "$wanted" >"$folder/configured"
}

# build NAME [TARGET...] brings one build up to date.
build() {
	local folder options
	folder=$(build_folder "$1")
	options=$(build_options "$1") || return
	mkdir -p "$folder"
	# shellcheck disable=SC2094
	{
		# Both ends of a pipeline may be scripts/run.
		flock 9 && configure "$folder" "$options" && quietly ninja -C "$folder" "${@:2}"
	} 9<"$folder"
}

build_with_unit_tests() {
	build "$1" all meson-test-prereq
}

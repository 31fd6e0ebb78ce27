# shellcheck shell=bash disable=SC2034
# The Debian packages that the scripts need. A benchmark group names its own peers.

build_packages=(
	gcc libc6-dev meson ninja-build pkg-config scdoc
	libcsv-dev
	libcurl4-openssl-dev
	libglib2.0-dev
	libiniparser-dev
	libjansson-dev
	libsqlite3-dev
	libxxhash-dev
	zlib1g-dev
)

# A test that needs a server starts its own, on a private socket.
test_packages=(
	bats
	chromium
	fish
	g++
	iproute2
	jq
	libcmocka-dev
	man-db
	nginx-light
	openssl
	parallel
	postgresql
	procps
	python3
	slurm-client
	slurmctld
	slurmd
	sqlite3
	systemd
	tmux
	tzdata
	util-linux
	zsh
)

lint_packages=(clang-format clang-tidy libcmocka-dev mypy shellcheck)

bench_packages=(bsdextrautils hyperfine jq sqlite3)

missing_packages() {
	local installed package
	installed=$(dpkg-query --show --showformat '${Package}=${db:Status-Status} ' "$@" 2>/dev/null) || true
	for package; do
		[[ " $installed" == *" $package=installed "* ]] || echo "$package"
	done
}

apt_get() {
	local sudo=()
	((EUID == 0)) || sudo=(sudo)
	quietly "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@"
}

# Installs the build's packages and the named ones, where they are missing.
need_packages() {
	local missing
	set -- "${build_packages[@]}" "$@"
	if ! command -v apt-get >/dev/null; then
		say "this system needs its equivalents of these Debian packages: $*"
		return
	fi
	mapfile -t missing < <(missing_packages "$@")
	((${#missing[@]})) || return 0
	((EUID == 0)) || command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
	say "installing ${missing[*]}"
	apt_get update || say "could not refresh the package lists; trying those at hand"
	apt_get install --yes --no-install-recommends "${missing[@]}" || die "could not install ${missing[*]}"
}

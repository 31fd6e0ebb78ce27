# shellcheck shell=bash disable=SC2034
# The Debian packages that the scripts need. A benchmark group names its own peers.

build_packages=(
	gcc libc6-dev meson ninja-build pkg-config scdoc
	ca-certificates # without it, http trusts no server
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

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

apt_get() {
	quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 "$@"
}

enabled_services() {
	find /etc/systemd/system -path '*.wants/*' -printf '%f\n' 2>/dev/null | sort -u
}

# Tests start servers of their own, so the packages' services start neither now nor at the next boot. A policy
# that the machine has already stands.
install_without_services() (
	local policy=/usr/sbin/policy-rc.d before service
	before=$(enabled_services)
	if [[ ! -e $policy ]]; then
		trap 'as_root rm -f /usr/sbin/policy-rc.d' EXIT
		printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin "$policy" || exit
	fi
	apt_get install --yes --no-install-recommends "$@" || exit
	for service in $(comm -13 <(echo "$before") <(enabled_services) | grep -E '^(munge|nginx|postgresql|slurm|sysstat)'); do
		quietly as_root systemctl disable "$service" || exit
	done
)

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
	install_without_services "${missing[@]}" || die "could not install ${missing[*]}"
}

# shellcheck shell=bash

# Installs the build into a private folder, which pkg-config then searches.
install_privately() {
	export PKG_CONFIG_SYSROOT_DIR=$BATS_TEST_TMPDIR/installed
	as_helper meson install -C "$BUILD" --no-rebuild --quiet --tags runtime,devel --destdir "$PKG_CONFIG_SYSROOT_DIR"
	PKG_CONFIG_PATH=$(find "$PKG_CONFIG_SYSROOT_DIR" -name pkgconfig)
	export PKG_CONFIG_PATH
}

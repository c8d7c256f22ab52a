#!/bin/sh
# Unpacks the sprites of two real games into a folder outside the repository, and
# prints the value for SATCHEL_CORPUS. It needs Debian's or Ubuntu's apt-get, and no root.
#
#	SATCHEL_CORPUS=$(bench/corpus.sh) go test -bench Sprites ./bench
set -eu

dir=${1:-${XDG_CACHE_HOME:-$HOME/.cache}/satchel-corpus}
mkdir -p "$dir"
cd "$dir"
for package in pingus-data minetest-data; do
	[ -d "$package" ] && continue
	# The folder gets its name last, so that an interrupted run is not taken for a finished one.
	work=$(mktemp -d .unpack.XXXXXX)
	trap 'rm -rf "$work"' EXIT
	(cd "$work" && apt-get download "$package" && dpkg-deb --extract ./*.deb files) >&2
	mv "$work/files" "$package"
	rm -rf "$work"
done
pwd

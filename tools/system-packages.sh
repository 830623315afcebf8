#!/bin/sh
# Install what the tests need from the system, or print the line that does.
set -eu

has_program() { command -v "$1" >/dev/null; }
has_library() { PATH="$PATH:/sbin" ldconfig -p 2>/dev/null | grep -q "$1"; }

missing=""
has_program chromium || missing="$missing chromium"
has_program firefox-esr || has_program firefox || missing="$missing firefox-esr"
has_program pdftotext || missing="$missing poppler-utils"
has_program npm || missing="$missing nodejs npm"
for library in libEGL.so.1 libEGL_mesa libGL.so.1 libOpenGL.so.0; do
    if ! has_library "$library"; then
        missing="$missing libegl1 libgl1 libopengl0 libgl1-mesa-dri"
        break
    fi
done
has_library libvulkan.so.1 && has_library libvulkan_lvp || missing="$missing mesa-vulkan-drivers"
[ -n "$missing" ] || exit 0

install="apt-get install --yes --no-install-recommends$missing"
if [ "$(id -u)" = 0 ] && has_program apt-get; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive $install -qq >/dev/null
else
    echo "The tests need some system packages. On Debian, run:" >&2
    echo "    sudo apt-get update && sudo $install" >&2
    exit 1
fi

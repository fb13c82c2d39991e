#!/usr/bin/env bash
# Uses the app on a real GNOME Shell. Run it as root on Debian. root.sh says where it works.
set -euo pipefail
desktop=gnome
source "$(dirname "$0")/wayland.sh"
# With only local files, the folder dialog does not look for other computers.
check_desktop gnome-shell,gnome-control-center,xdg-desktop-portal-gnome \
    GIO_USE_VFS=local XDG_CURRENT_DESKTOP=GNOME GSK_RENDERER=cairo

#!/usr/bin/env bash
# Uses the app on a real GNOME Shell. It needs root: see root.sh.
set -euo pipefail
desktop=gnome
source "$(dirname "$0")/wayland.sh"
check_desktop gnome-shell,gnome-control-center,xdg-desktop-portal-gnome XDG_CURRENT_DESKTOP=GNOME GSK_RENDERER=cairo

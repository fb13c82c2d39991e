#!/usr/bin/env bash
# Uses the app on a real KWin, which draws into Xvfb. Run it as root on Debian, with xvfb.
set -euo pipefail
desktop=kde
source "$(dirname "$0")/wayland.sh"
start_screen
check_desktop kwin-wayland,libxtst6,plasma-workspace,xdg-desktop-portal-kde \
    XDG_CURRENT_DESKTOP=KDE KDE_SESSION_VERSION=6 XDG_MENU_PREFIX=plasma- QT_QUICK_BACKEND=software SCREEN="$DISPLAY"

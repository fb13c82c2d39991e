# shellcheck shell=bash disable=SC2154 # root.sh sets the folders
# What gnome.sh and kde.sh have in common.
source "$(dirname "${BASH_SOURCE[0]}")/root.sh"

# Takes the desktop's packages, and then variables for its session.
check_desktop() {
    build_root "dbus,python3,libgl1,libegl1,libwayland-cursor0,$1"
    install_dependencies --target "$share/linuxpy" --python-version 3.13 --python-platform "$(uname -m)-manylinux_2_39"
    copy_sources
    local home=$share/$desktop
    rm -rf "$home"
    mkdir "$home"
    echo "Screenshots and logs are in $home"
    # When the first process of a namespace ends, so does all that the session started.
    in_root HOME="$home" XDG_RUNTIME_DIR=/run/session XDG_SESSION_TYPE=wayland WAYLAND_DISPLAY=wayland-0 \
        PATH="$home/bin:/usr/bin" PYTHONPATH="$share/src:$share/linuxpy" "${@:2}" \
        setpriv --pdeathsig KILL unshare --pid --kill-child --mount-proc --propagation unchanged sh -ec \
        'mount -t tmpfs tmpfs /run; mkdir -m 700 /run/session; exec dbus-run-session -- "$@" 2>~/session.log' sh \
        python3 -u -m "tests.desktops.$desktop"
}

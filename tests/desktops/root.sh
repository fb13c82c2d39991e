# shellcheck shell=bash disable=SC2154 # the script that sources this sets $desktop
# A Debian 13 root for one desktop, and a folder that it shares with this machine. It needs root and apt.
# WORK names the folder for both, which is kept for the next run. ROOT names a root that is already built.
project=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
work=${WORK:-/var/tmp/desktop-search-desktops}
root=${ROOT:-$work/$desktop} share=$work/share
mkdir -p "$share"

# Takes the packages, with commas between them.
build_root() {
    [[ ! -d $root ]] || return 0
    local mirror
    # shellcheck disable=SC2016 # apt expands it
    mirror=${MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' | grep -v security | sed -n 1p)}
    [[ -d $work/mm ]] || (cd "$work" && apt-get -qq download mmdebstrap && dpkg -x mmdebstrap_*.deb mm)
    rm -rf --one-file-system "$root.new"
    unshare -m "$work/mm/usr/bin/mmdebstrap" --variant=apt --dpkgopt=force-unsafe-io \
        --include="fonts-dejavu-core,$1" trixie "$root.new" "deb $mirror trixie main"
    mv "$root.new" "$root"
}

# Takes variables and a command, as env does. The mounts are private, and go when it ends.
in_root() {
    mkdir -p "$root$share"
    # shellcheck disable=SC2016 # the inner shell expands them
    unshare -m sh -ec 'root=$1 share=$2; shift 2
        mount --rbind /dev "$root/dev"; mount -t proc proc "$root/proc"; mount --bind "$share" "$root$share"
        exec chroot "$root" env -i -C "$share" PATH=/usr/bin LANG=C.UTF-8 "$@"' sh "$root" "$share" "$@"
}

# Takes the options of uv that say for which Python, and where to put them.
install_dependencies() {
    [[ -d $work/tools ]] || { python3 -m venv "$work/tools" && "$work/tools/bin/pip" -q install uv cython; }
    "$work/tools/bin/uv" pip install -q --cache-dir "$work/uvcache" -r "$project/pyproject.toml" "$@"
}

# Copies the working tree to $share/src.
copy_sources() {
    rm -rf "$share/src"
    mkdir "$share/src"
    git -C "$project" ls-files -z --cached --others --exclude-standard |
        tar -C "$project" --null --ignore-failed-read -cT - | tar -x -C "$share/src"
    cp -r "$share/src/resources" "$share/src/desktop_search"
}

# Sets DISPLAY to a screen of its own, which ends with the script.
start_screen() {
    local number numbers
    exec {numbers}< <(exec Xvfb -displayfd 1 -screen 0 1280x900x24 -nolisten tcp -noreset)
    screen=$!
    trap 'kill $screen' EXIT
    read -ru "$numbers" number
    export DISPLAY=:$number
}

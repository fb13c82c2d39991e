#!/usr/bin/env bash
# Uses the Windows app under Wine 10, with compiled loops. Screenshots land in $WORK/share.
#
#     tests/desktops/wine.sh [window] [saving] [installer] [suite]
#
# Run it as root on Debian, with micromamba, binutils, xvfb, openbox, xdotool and imagemagick. With no part named it runs all.
set -euo pipefail
(($#)) || set -- window saving installer suite
source "$(dirname "$0")/wine_root.sh"
drive=$share/winhome/.wine/drive_c
python=winpy/python.exe

expect() {
    local claim=$1 deadline=$((SECONDS + 90))
    shift
    until "$@" >/dev/null; do
        ((SECONDS < deadline)) || { screenshot failed; echo "FAILED: $claim"; exit 1; }
        sleep 0.5
    done
    echo "ok: $claim"
}
screenshot() { sleep 2; import -window root "$share/$1.png"; }
is_in_front() {
    windows "$python" -c 'from ctypes import *; user = windll.user32; title = create_unicode_buffer(200)
user.GetWindowTextW(user.GetForegroundWindow(), title, 200); print(ascii(title.value)[1:-1], end="")' | grep "$1"
}
end_programs() { in_wine_root wineserver -k || true; in_wine_root wineserver -w; }

# Given the program that opens the window and the one that runs commands, and a name for the screenshots.
use_window() {
    local -n opener=$1 commands=$2
    rm -rf "$drive/home" "$drive/docs"
    mkdir "$drive/docs"
    cp "$project"/tests/readers/samples/{letter,sheet}.* "$drive/docs"
    windows "${opener[@]}" &
    expect "the first run opens the window" is_in_front '^Desktop Search$'
    screenshot "$3-first-run"
    xdotool key ctrl+o
    expect "a folder is asked for" is_in_front '[Ff]older'
    xdotool sleep 2 type 'C:\docs'
    xdotool key Return
    expect "the folder is indexed" windows "${commands[@]}" search warranty
    expect "the loops are compiled" grep '"compiled": true' <(windows "${commands[@]}" status --json)
    windows cmd /c 'echo The heron stood in the weir.> C:\docs\saved.txt'
    expect "a saved file is found" windows "${commands[@]}" search '"weir"'

    windows notepad &
    expect "another program is in front" is_in_front Untitled
    xdotool sleep 1 key ctrl+alt+space
    expect "the hotkey brings the window to the front" is_in_front 'Desktop Search$'
    xdotool sleep 1 type --delay 80 heron
    screenshot "$3-typed"
    xdotool key Return
    expect "Enter opens the file" is_in_front 'saved.*Notepad'
    screenshot "$3-opened"
    end_programs
}

window() {
    local app=("$python" -m desktop_search)
    use_window app app source
}

saving() { windows "$python" src/tests/desktops/wine_saving.py; }

installer() {
    local bundle=$share/src/build/bundle folder='C:\users\root\AppData\Local\Programs\Desktop Search'
    windows "$python" src/tests/desktops/wine_bundle.py
    # This Wine runs no 32-bit program, and LZMA would take ten minutes.
    in_root makensis -V1 -X'Target amd64-unicode' -X'SetCompressor /FINAL zlib' \
        -DAPP="$bundle/desktop-search" -DADD_ON="$bundle/desktop-search-ocr" -DICON="$bundle/icon.ico" \
        -DVERSION="$(basename "$bundle"/desktop-search-ocr/for-* | cut -c5-)" -DINSTALLER="$share/setup.exe" \
        src/packaging/windows/installer.nsi
    cp "$share"/winpy/{icu*,mscms}.dll "$drive/windows/system32"
    windows setup.exe /S
    local installed="$drive/users/root/AppData/Local/Programs/Desktop Search"
    cp "$share/winpy/ucrtbase.dll" "$installed" # Wine's own lacks functions that NumPy calls.
    local gui=("$folder\\desktop-search-gui.exe") console=("$folder\\desktop-search.exe")
    use_window gui console installed
    windows "$python" src/packaging/checks/main_job.py "${console[0]}"
    rm "$installed/ucrtbase.dll"
    windows "$folder\\uninstall.exe" /S
    expect "it uninstalls" test ! -e "$installed"
}

# A folder at a time, so that failures show early.
suite() {
    local status=0 tests
    cd "$share"
    cp "$root"/usr/share/fonts/truetype/dejavu/* "$drive/windows/Fonts"
    for tests in ${TESTS:-src/tests/*/ src/tests/test_*.py}; do
        [[ $tests != */desktops/ ]] || continue
        echo "== $tests"
        windows "$python" -m pytest -q --tb=short --show-capture=no -p no:cacheprovider --timeout 600 "$tests" || (($? == 5)) || status=1
    done
    return $status
}

mkdir -p "$share/winhome"
build_root wine,wine64,gcc-mingw-w64-x86-64-win32,nsis
install_python
supply_system_libraries
copy_project

start_screen
trap 'end_programs; kill "$screen"' EXIT
openbox &>/dev/null & # It ends with the display.
windows wineboot -i
# In a desktop of its own, Wine moves the focus as Windows does, without asking an X window manager.
windows reg add 'HKCU\Software\Wine\Explorer\Desktops' /v Default /d 1280x900 /f
windows reg add 'HKCU\Software\Wine\Explorer' /v Desktop /d Default /f
windows reg add 'HKCR\.txt' /ve /d txtfile /f
end_programs
for part; do "$part"; done

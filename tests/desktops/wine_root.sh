# shellcheck shell=bash
# Adds Wine 10 and a Windows Python to root.sh, and runs programs there.
desktop=wine
source "$(dirname "${BASH_SOURCE[0]}")/root.sh"

in_wine_root() { in_root HOME="$share/winhome" "$@"; }

# Wine takes pipes as a console, but not a file or a terminal. A killed worker's console keeps the pipe open.
windows() {
    : | in_wine_root DISPLAY="$DISPLAY" WINEDEBUG=-all DESKTOP_SEARCH_HOME='C:\home' \
        WINEDLLOVERRIDES='ucrtbase,mscms=n,b;mscoree=;mshtml=;winedbg.exe=d' wine "$@" &> >(cat)
}

compile() { in_root x86_64-w64-mingw32-gcc -shared -s "$@"; }

install_python() {
    [[ -d $share/winpy ]] ||
        micromamba create -q -y -r "$work/mamba" -p "$share/winpy" --platform win-64 -c conda-forge python=3.11 icu=78
    install_dependencies --target "$share/winpy/Lib/site-packages" \
        --python-version 3.11 --python-platform x86_64-pc-windows-msvc \
        --extra meaning --extra ocr --extra bundle \
        hypothesis pytest pytest-qt pytest-timeout rank-bm25
    echo "Z:$share/src" >"$share/winpy/Lib/site-packages/project.pth"
}

# Qt needs two DLLs of Windows itself: Wine 10 has no icuuc, and its mscms lacks a function.
supply_system_libraries() (
    cd "$share"
    [[ ! -e winpy/mscms.dll ]] || return 0
    cp winpy/Library/bin/icu{uc,dt}78.dll winpy
    rm winpy/Library/bin/icuuc.dll
    echo EXPORTS >icuuc.def
    objdump -p winpy/Lib/site-packages/PySide6/Qt6Core.dll | grep -oE '\bucnv_\w+|\bUCNV_\w+' |
        sed 's/.*/& = icuuc78.&_78/' >>icuuc.def
    compile -nostdlib -Wl,-e0 icuuc.def -o winpy/icuuc.dll
    for name in OpenColorProfileW GetColorProfileFromHandle WcsCreateIccProfile CloseColorProfile; do
        echo "void *$name(void) { return 0; }"
    done >mscms.c
    compile mscms.c -o winpy/mscms.dll
)

# The working tree, with each loop compiled again only if the loops have changed.
copy_project() (
    cd "$share"
    copy_sources
    mkdir -p compiled
    loops=src/desktop_search/loops
    for declarations in "$loops"/*.pxd; do
        name=$(basename "$declarations" .pxd)
        [[ $name != views ]] || continue
        library=compiled/$name-$(cat "$loops"/{"$name",layout}.py "$loops"/*.pxd | sha256sum | cut -c-16).pyd
        if [[ ! -e $library ]]; then
            "$work/tools/bin/cython" -3 -X show_performance_hints=False "$loops/$name.py" -o "compiled/$name.c"
            compile -O2 -DMS_WIN64 -Iwinpy/include "compiled/$name.c" winpy/python311.dll -o "$library"
        fi
        cp "$library" "$loops/$name.pyd"
    done
)

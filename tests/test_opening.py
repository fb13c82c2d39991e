"""Which program a file goes to, and with which arguments."""

import sys
from pathlib import PureWindowsPath

import pytest

from desktop_search.errors import SettingError
from desktop_search.opening.desktop import OpeningError
from desktop_search.opening.files import OpenOutcome, handlers_for, open_file
from desktop_search.opening.places import Place, arguments_at
from desktop_search.settings.values import Settings
from tests.stand_ins import StandIns
from tests.support import write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the stand-ins are desktop entries")
AWKWARD = "-n $(x) 'a\" {page} %U #1 caf\udce9"


@pytest.fixture
def system(tmp_path, monkeypatch):
    monkeypatch.setattr("desktop_search.opening.desktop._REFUSAL_SECONDS", 60)  # so each has ended
    return StandIns(tmp_path / "desktop", monkeypatch)


@pytest.fixture
def pdf(folder):
    return write_files(folder, {f"{AWKWARD}.PDF": "%PDF\0"}) / f"{AWKWARD}.PDF"


@pytest.fixture
def note(folder):
    return write_files(folder, {f"{AWKWARD}.md": "text"}) / f"{AWKWARD}.md"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("okular %U", "okular --page 7 PDF"),
        ("evince %U", "evince --page-index=7 PDF"),
        ("papers %U", "papers --page-index=7 PDF"),
        ("xreader %U", "xreader --page-index=7 PDF"),
        ("zathura %i -- %f", "zathura --page=7 -- PDF"),
        ("firefox-esr %u", "firefox-esr ADDRESS#page=7"),
        ("google-chrome-stable %U", "google-chrome-stable ADDRESS#page=7"),
        ("code --new-window %F", "code --new-window --goto NOTE:12"),
        ("sublime_text %F", "sublime_text NOTE:12"),
        ("kate -b %U", "kate -b --line 12 NOTE"),
        ("gedit", "gedit +12 NOTE"),
        ('"idea.sh" %f', "idea.sh --line 12 NOTE"),
        ("snap run pycharm-community %f", "snap run pycharm-community --line 12 NOTE"),
        (
            "flatpak run --command=okular --file-forwarding org.kde.okular @@u %U @@",
            "flatpak run --command=okular --file-forwarding org.kde.okular --page 7 @@u PDF @@",
        ),
    ],
)
def test_the_default_program_is_told_the_place(system, pdf, note, command, expected):
    system.program(expected.split()[0])
    system.entry("chosen", command)
    system.associate(pdf="chosen", plain="chosen")
    path, place = (note, Place(line=12)) if "NOTE" in expected else (pdf, Place(page=7))
    assert open_file(path, place) is OpenOutcome.AT_PLACE
    words = [word.replace("PDF", str(pdf)).replace("NOTE", str(note)) for word in expected.split()]
    assert system.calls == [[word.replace("ADDRESS", pdf.as_uri()) for word in words]]


@pytest.mark.parametrize(
    ("program", "expected"),
    [
        (r"C:\Program Files\SumatraPDF\SumatraPDF.exe", ["-page", "7", r"C:\a b\c"]),
        (r"C:\Adobe\AcroRd32.exe", ["/A", "page=7", r"C:\a b\c"]),
        (r"C:\Edge\msedge.exe", ["file:///C:/a%20b/c#page=7"]),
        (r"C:\Notepad++\notepad++.exe", ["-n12", r"C:\a b\c"]),
        (r"C:\VS Code\Code - Insiders.exe", ["--goto", r"C:\a b\c:12"]),
        (r"C:\JetBrains\idea64.exe", ["--line", "12", r"C:\a b\c"]),
        (r"C:\Windows\notepad.exe", None),
        ("com.jetbrains.pycharm", ["--line", "12", r"C:\a b\c"]),
        ("com.apple.Preview", None),
    ],
)
def test_programs_of_windows_and_macos_are_known(program, expected):
    assert arguments_at(program, PureWindowsPath(r"C:\a b\c"), Place(7, 12)) == expected


def test_the_default_is_found_as_the_desktop_finds_it(system, pdf, monkeypatch):
    def chosen():
        open_file(pdf, Place(page=2))
        return system.calls[-1][0]

    for name in ("okular", "evince", "zathura", "atril", "xreader", "unknown"):
        system.program(name)
        system.entry(name, f"{name} %U", "InitialPreference=8" * (name == "okular"))
    assert chosen() == "xdg-open"
    system.associate("system/applications/mimeinfo.cache", "MIME Cache", pdf="evince okular")
    assert chosen() == "evince"
    monkeypatch.setenv("XDG_CURRENT_DESKTOP", "plasma:KDE")
    assert chosen() == "okular"
    system.associate(group="Removed Associations", pdf="okular")
    assert chosen() == "evince"
    system.associate("etc/mimeapps.list", **{"x-pdf": "zathura"})
    assert chosen() == "zathura"
    system.entry("gone", "uninstalled %U")
    system.entry("snap/viewer", f"env BAMF_DESKTOP_FILE_HINT=/x {system.root}/bin/atril %U")
    system.associate(pdf="absent gone snap-viewer")
    assert chosen() == "atril"
    system.associate("config/kde-mimeapps.list", pdf="xreader")
    assert chosen() == "xreader"
    assert [each.name for each in handlers_for(pdf)] == [
        "xreader",
        "snap/viewer",
        "zathura",
        "okular",
        "evince",
    ]
    system.entry("xreader", "xreader %U", "Hidden=true", folder="own")
    assert chosen() == "atril"
    # A default that cannot be told is still the default.
    for command, more in (("unknown %U", ""), ("okular %U", "Terminal=true"), ('okular -c "x %f"', "")):
        system.entry("xreader", command, more, folder="own")
        assert chosen() == "xdg-open"
    system.entry("xreader", "xreader %U", folder="own")
    system.program("xreader", status=1)
    assert chosen() == "xdg-open" and system.calls[-2][0] == "xreader"


def test_text_goes_to_the_editor_whatever_its_name(system, folder):
    system.install(plain="code", mp2t="player")
    write_files(folder, {"app.ts": "let x", "NOTES": "text", "10:30:00.txt": "text"})
    for name in ("app.ts", "NOTES", "10:30:00.txt"):
        open_file(folder / name, Place(line=3))
    assert system.calls == [
        ["code", "--goto", f"{folder}/app.ts:3"],
        ["code", "--goto", f"{folder}/NOTES:3"],
        ["xdg-open", f"{folder}/10:30:00.txt"],
    ]


def test_a_script_goes_only_to_an_editor(system, folder):
    write_files(folder, {"tool.py": "print()", "setup.exe": "MZ\0"})
    script, place = folder / "tool.py", Place(line=3)
    system.install(**{"x-python": "python3 kate"})
    assert open_file(script, place) is OpenOutcome.REFUSED
    assert open_file(script, place, {"code": ["python3", "{path}"]}) is OpenOutcome.REFUSED
    assert open_file(folder / "setup.exe", place, {"exe": ["kate", "{path}"]}) is OpenOutcome.REFUSED
    assert [each.name for each in handlers_for(script)] == ["kate"] and system.calls == []
    system.install(plain="gedit")
    open_file(script, place)
    open_file(script)
    assert system.calls == [["gedit", "+3", str(script)], ["gedit", str(script)]]
    system.install(plain="gnome-text-editor")
    assert open_file(script, place) is OpenOutcome.AS_USUAL
    assert system.calls[-1] == ["gnome-text-editor", str(script)]
    system.program("gnome-text-editor", status=1)
    with pytest.raises(OpeningError, match="editor could not open"):
        open_file(script, place)
    assert "xdg-open" not in [call[0] for call in system.calls]


def test_open_with_comes_first_and_an_extension_before_a_type(system, pdf, note, monkeypatch):
    system.install(pdf="okular mine", plain="gedit")
    commands = {
        "text": ["mine", "{path}"],
        "*.MD": ["mine", "{path}:{line}"],
        "pdf": ["mine", "-p{page}", "{path}"],
    }
    monkeypatch.chdir(pdf.parent)
    assert open_file(pdf.relative_to(pdf.parent), Place(page=7), commands) is OpenOutcome.AT_PLACE
    assert open_file(note, open_with=commands) is OpenOutcome.AS_USUAL
    assert system.calls == [["mine", "-p7", str(pdf)], ["mine", f"{note}:1"]]
    for command, reason in ((["absent", "{path}"], "not installed"), (["sh", "-c", "x {path}"], "a shell")):
        with pytest.raises(OpeningError, match=reason):
            open_file(pdf, open_with={"pdf": command})


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"pdf": "viewer {path}"}', "a table of lists"),
        ("viewer", "a table of lists"),
        ('{"pdf": ["viewer", 7]}', "a table of lists"),
        ('{"pdf": []}', "must start with a program"),
        ('{"pdf": ["viewer {path}"]}', "each argument by itself"),
        ('{"pdf": ["viewer"]}', "has no {path}"),
        ('{"pdf": ["viewer", "{pgae}", "{path}"]}', "has {pgae}"),
        ('{"application/pdf": ["viewer", "{path}"]}', "neither one extension"),
        ('{"pdf": ["a", "{path}"], ".PDF": ["b", "{path}"]}', "the same files"),
        ('{"pdf": ["xterm", "-e", "/bin/bash", "-lc", "less {path}"]}', "through a shell"),
        ('{"pdf": ["cmd.exe", "/c", "start", "{path}"]}', "through a shell"),
        ('{"pdf": ["code.cmd", "{path}"]}', "through a shell"),
    ],
)
def test_a_bad_command_is_refused_with_its_cause(engine, text, reason):
    with pytest.raises(SettingError) as refusal:
        engine.configure("open_with", text)
    assert reason in str(refusal.value)


def test_commands_are_stored_and_settings_without_them_open(engine):
    text = '{"pdf": ["sh", "-c", "viewer \\"$1\\"", "sh", "{path}"]}'
    engine.configure("open_with", text)
    assert type(engine)(engine.home).settings.as_text("open_with") == text
    engine.home.settings.write_text('{"format": 1, "theme": "dark"}')
    assert engine.settings == Settings(theme="dark")

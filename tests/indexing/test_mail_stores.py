"""Mail is found where its program keeps it, and nothing beside it is taken."""

import os

import pytest

from desktop_search.folders.mail_stores import mail_stores
from tests.readers.making import mail_of, mbox_of, zip_of
from tests.stepped_indexer import SteppedIndexer
from tests.support import found, write_files

MESSAGE = mail_of("heron").decode()


@pytest.fixture
def user(tmp_path, monkeypatch):
    user = tmp_path.resolve() / "user"
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(user))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return user


def test_each_programs_folders_are_found(user):
    expected = {
        "Thunderbird": [
            ".thunderbird/a.default/ImapMail",
            ".thunderbird/a.default/Mail",
            ".var/app/org.mozilla.Thunderbird/.thunderbird/b/Mail",
            "AppData/Roaming/Thunderbird/Profiles/c/Mail",
            "Library/Thunderbird/Profiles/d/Mail",
            "moved 100%/Mail",
            "snap/thunderbird/common/.thunderbird/e/Mail",
        ],
        "Apple Mail": ["Library/Mail"],
        "Evolution": [".cache/evolution/mail/1/folders", ".local/share/evolution/mail/local"],
        "Outlook": ["AppData/Local/Microsoft/Outlook", "Documents/Outlook-Dateien"],
    }
    listing = f"[Profile0]\nPath=a.default\n[Profile1]\nIsRelative=0\nPath={user / 'moved 100%'}\n"
    files = {f"{folder}/a.PST": "" for folders in expected.values() for folder in folders}
    files |= {".thunderbird/profiles.ini": listing, "Library/Thunderbird/profiles.ini": "no sections"}
    write_files(user, files | {"Documents/Outlook tips/a.txt": "", ".cache/evolution/mail/trash/a": ""})

    assert mail_stores(user / "Documents") == {
        program: [str(user / folder) for folder in folders] for program, folders in expected.items()
    }


def test_only_the_mail_is_taken_from_a_programs_folder(engine, home, user):
    mail = {
        ".thunderbird/a/ImapMail/host/INBOX": mbox_of(mail_of("heron")).decode(),
        "AppData/Local/Microsoft/Outlook/a.ost": "heron",
        "Library/Mail/V10/id/INBOX.mbox/Messages/1.emlx": f"{len(MESSAGE)}\n{MESSAGE}",
        "project/Mail/prefs.js": "heron",
        "project/prefs.js": "heron",
    }
    beside = [
        *(
            f".thunderbird/a/{name}"
            for name in ("prefs.js", "times.json", "cache2/a", "ImapMail/host/INBOX.msf")
        ),
        *(f"AppData/Local/Microsoft/Outlook/{name}" for name in ("RoamCache/a.dat", "account.xml")),
        *(f"Library/Mail/V10/{name}" for name in ("MailData/Rules.plist", "id/INBOX.mbox/Info.plist")),
    ]
    write_files(user, mail | dict.fromkeys(beside, "heron"))
    index = SteppedIndexer(home)
    for root in (".", ".thunderbird/a", "AppData/Local/Microsoft/Outlook"):
        index.catch_up(user / root)

    assert {hit.path for hit in engine.search("heron").hits} == {str(user / name) for name in mail}
    assert "only the mail" in engine.why(user / ".thunderbird/a/prefs.js").sentence


def test_a_maildir_message_goes_when_it_is_flagged_and_comes_back(engine, home, folder):
    mark = "!" if os.name == "nt" else ":"
    write_files(folder, {f"cur/1.host{mark}2,S": MESSAGE, f"cur/2.host{mark}2,Sat": MESSAGE})
    (folder / "old.zip").write_bytes(zip_of({"cur/3.host:2,RST": MESSAGE}))
    index, path = SteppedIndexer(home), folder / f"cur/1.host{mark}2,S"
    for flags, count in (("S", 2), ("ST", 1), ("FS", 2)):
        path = path.rename(folder / f"cur/1.host{mark}2,{flags}")
        index.catch_up(folder)
        assert len(found(engine, "heron")) == count

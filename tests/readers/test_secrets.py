import json
import textwrap

import pytest

from desktop_search.readers import Privacy
from desktop_search.readers.formats import text
from tests.readers.making import documents, problems_of, text_of, zip_of
from tests.secrets import (
    CANARY,
    CHROME_EXPORT,
    KEY_LINES,
    KUBECONFIG,
    SECRET_FILES,
    SETTINGS_WITH_A_SECRET,
    armoured,
)

KEY = armoured()


def assert_no_key_in(found):
    kept = " ".join(" ".join([each.text, each.title, *each.headings, *each.emphasis]) for each in found)
    assert not any(line[-12:] in kept for line in KEY_LINES)


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("a.txt", KEY),
        ("a.txt", KEY.replace("\n", "\r\n")),
        ("a.txt", KEY.replace("\n", " ")),
        ("a.txt", KEY.rpartition("-----END")[0]),
        ("a.txt", textwrap.indent(KEY, "> > ")),
        ("a.txt", armoured("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,0A1B\n\n")),
        ("a.txt", armoured("PGP PRIVATE KEY BLOCK", "Comment: for backups\n\n")),
        ("a.txt", KEY + KEY),
        ("a.log", textwrap.indent(KEY, "2026-01-01 runner-7 [INFO] " * 4)),
        ("a.log", textwrap.indent(KEY, "2026-01-01 runner-7 [INFO] " * 30)),
        ("a.log", textwrap.indent("\n".join(KEY.splitlines()[:-2]), "2026-01-01 runner-7 [INFO] " * 4)),
        ("a.yaml", textwrap.indent(KEY, "    ")),
        ("a.py", repr(KEY)),
        ("a.java", " +\n".join(f'        "{line}\\n"' for line in KEY.splitlines())),
        ("a.json", json.dumps(KEY).replace("/", "\\/")),
        ("a.md", f"```\n{KEY}```"),
        ("a.html", f"<pre><b>{KEY}</b></pre>"),
    ],
)
def test_a_private_key_is_dropped_and_the_rest_is_kept(name, key):
    content = f"How to deploy\n{key}\nand then restart".encode()
    found = documents(name, content)

    assert_no_key_in(found)
    assert found[0].text.startswith("How to deploy") and found[0].text.endswith("and then restart")
    assert problems_of(name, content) == {None: "secret"}
    if name != "a.html":
        assert found[0].text.count("\n") == content.count(b"\n")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16"])
def test_a_key_is_dropped_wherever_a_long_file_is_cut(monkeypatch, codec):
    monkeypatch.setattr(text, "PART_LENGTH", 8000)
    for lines in range(0, 500, 9):
        found = documents("a.log", ("an ordinary line\n" * lines + KEY + "the end\n" * 900).encode(codec))
        assert_no_key_in(found)
        assert sum(part.text.count("the end") for part in found) == 900


@pytest.mark.parametrize("name", SECRET_FILES)
@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16"])
def test_exports_and_credential_files_keep_only_their_names(name, codec):
    content = SECRET_FILES[name].encode(codec)

    assert (text_of(name, content), problems_of(name, content)) == ("", {None: "secret"})
    assert problems_of("a.zip", zip_of({name: content})) == {name: "secret"}


@pytest.mark.parametrize("name", SETTINGS_WITH_A_SECRET)
def test_other_settings_lose_only_the_secret(name):
    content = SETTINGS_WITH_A_SECRET[name].encode()
    kept = text_of(name, content)

    assert CANARY not in kept and "heron" in kept and kept.count("\n") == content.count(b"\n")
    assert problems_of(name, content) == {None: "secret"}


@pytest.mark.parametrize("line_end", ["\r", "\r\n", "\r\r\n"])
def test_line_ends_hide_no_secret(line_end):
    for name, content in (SECRET_FILES | SETTINGS_WITH_A_SECRET).items():
        assert CANARY not in text_of(name, content.replace("\n", line_end).encode()), name


def test_the_later_parts_of_a_long_export_are_left_out_too(monkeypatch):
    monkeypatch.setattr(text, "PART_LENGTH", 1000)
    assert text_of("a.csv", (CHROME_EXPORT + f"shop,,me,{CANARY},\n" * 500).encode()) == ""


@pytest.mark.parametrize(
    "content",
    [
        "Username, password, and why you need a better one\nChoose long ones, and never reuse them.",
        f"Setting up the cluster\n\nYour file should look like this:\n\n{KUBECONFIG}",
        "Chrome exports a file with this header:\nname,url,username,password,note\n\nKeep it safe.",
        "Paste it between -----BEGIN PRIVATE KEY----- and -----END PRIVATE KEY----- as it is.",
        'FIRST = "-----BEGIN RSA PRIVATE KEY-----"\nLAST = "-----END RSA PRIVATE KEY-----"\nparse(FIRST)',
        armoured("CERTIFICATE") + armoured("PUBLIC KEY"),
        "id,username,password_changed\n1,me,2024-03-01\n",
        '{"properties": {"client_id": {"type": "string"}, "client_secret": {"type": "string"}}}',
        "[default]\naws_secret_access_key = <your key>\n",
        "[default]\naws_access_key_id = YOUR_ID\naws_secret_access_key = YOUR_KEY\n",
        "[2026-01-01] start\n[2026-01-01] refresh access_token=*** refresh_token=***\n",
        "# Sign-up\n\nemail,password\nAsk for both, then submit.",
        "Form\nemail,password,remember me\nValidate all three, then submit.\n",
        "# Todo\n- ask for client_id: and client_secret: by Friday\n",
        '{"client_id":"Client ID","client_secret":"Client secret","password":"Passwortbestaetigung"}',
        "example:\n  access_token: string\n  refresh_token: string\n",
        'client_id = os.environ["ID"]\nclient_secret = os.environ["SECRET"]\n',
        "token = settings.OAuth2AccessTokenForS3\nkey = base64url_decode_v2(text)\n",
        "environment:\n  AWS_ACCESS_KEY_ID: test\n  AWS_SECRET_ACCESS_KEY: test\n",
        "public_key: k7Qz9a3fX8bW2m0p1L5\ncache-key: 9f8e7d6c5b4a39281706\n",
        "Demo\nUsername: admin\nPassword: admin\n",
        "Signing in\nUsername: guest\nPassword: welcome\n" + "Then choose a course from the list.\n" * 20,
    ],
)
def test_files_about_secrets_are_ordinary(content):
    (document,) = documents("page", content.encode())
    assert (document.text, document.problem) == (content, None)


def test_secrets_can_be_asked_for():
    class Trusting(Privacy):
        def allows_secrets(self, member):
            return member == "wanted"

    found = documents("a.zip", zip_of({"wanted": KEY, "other": KEY}), privacy=Trusting())
    assert [(CANARY in each.text, each.holds_secret) for each in found[1:]] == [(True, True), (False, False)]

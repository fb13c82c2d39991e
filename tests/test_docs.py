"""The manual's examples are true. Each is read from its page, and is either run or named in `NOT_RUN`."""

import doctest
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from desktop_search.cli.arguments import build_parser, parse_arguments
from desktop_search.cli.commands import run
from desktop_search.settings.actions import ACTIONS
from desktop_search.settings.values import Settings
from tests.readers.making import zip_of
from tests.support import found, write_files
from tests.ui.driving import pdf_of

ROOT = Path(__file__).parents[1]
PAGES = {path: path.read_text("utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
NOT_RUN = {
    r"(sudo|pipx|uv|xcode-select) |python3 packaging/(build\.py|run\.py( setup.*)?$)": "It installs",
    r"python3 packaging/run\.py test|\.ci/run|.* -m pytest": "It runs these tests",
    r"python -m benchmarks\.": "A benchmark takes minutes, and needs corpora and other engines",
    r"tests/desktops/": "It needs Wine, or a whole desktop",
    r"desktop-search config (meaning|meaning_model|ocr) ": "It needs an extra and a model: tests/meaning",
    r"desktop-search(-gui)?($| --)": "It opens the window: tests/ui/test_command.py",
    r"desktop-search (mcp|search-provider|install-menu-entry)|set grepprg|fzf ": (
        "It needs another program: tests/cli/test_integrations.py, which reads Vim's and fzf's from the page"
    ),
    r"value += ": "It is a formula: tests/search/test_stretches.py",
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```|(?<=\n\n)((?:    [^\n]+\n)+)", re.MULTILINE | re.DOTALL)
PROGRAM = r"(?:desktop-search|python3 packaging/run\.py)"


def examples(page):
    """Each fenced block, each line of an indented one, and each command in a sentence, with its language."""
    for language, fenced, indented in BLOCK.findall(page):
        if fenced:
            yield language, fenced
        yield from (("sh", line.partition(" # ")[0].strip()) for line in indented.splitlines())
    for code in re.findall(r"`([^`\n]+)`", BLOCK.sub("", page)):
        if command := re.search(r"(?:^|<\()((?:desktop-search|python3?|sudo|pipx|uv) [^)\\]+)", code):
            yield "sh", command[1]


def rows(page, heading):
    """The cells of the tables whose row of headings starts so."""
    tables = re.findall(rf"^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", page, re.MULTILINE)
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in "".join(tables).splitlines()]


def files_of(page):
    return {name.strip("`"): text for name, text in rows(page, "File | Text")}


def is_within(shown, real):
    """Whether real JSON has all that an example shows, but for the values that depend on the machine."""
    if isinstance(shown, dict):
        return all(
            key in real and (key in ("path", "score") or is_within(shown[key], real[key])) for key in shown
        )
    if isinstance(shown, list):
        return len(shown) == len(real) and all(map(is_within, shown, real))
    return shown == real


class ExampleRunner:
    """A runner of examples, with a method for each language."""

    def __init__(self, engine, capsys):
        self.engine, self.capsys = engine, capsys

    def output(self, words):
        status = run(parse_arguments(words))
        printed = self.capsys.readouterr()
        assert status == 0, (words, printed)
        return printed.out

    def sh(self, line):
        command, _, consumer = line.partition(" | ")
        assert re.match(PROGRAM, command), f"Run it, or name it in NOT_RUN: {line}"
        words = shlex.split(re.sub(PROGRAM, "", command, count=1))
        printed = self.output(
            [str(Path(word).expanduser()) if f" {word}" in line else word for word in words]
        )
        if consumer and shutil.which(consumer.split()[0]):
            assert subprocess.run(
                shlex.split(consumer), input=printed.encode(), capture_output=True, check=True
            ).stdout

    def python(self, session):
        test = doctest.DocTestParser().get_doctest(session, {}, "the example", None, 0)
        failed, attempted = doctest.DocTestRunner().run(test)
        assert attempted and not failed, self.capsys.readouterr().out

    def json(self, text):
        shown = json.loads(text)
        for server in shown.get("mcpServers", {}).values():
            assert (server["command"], parse_arguments(server["args"]).command) == ("desktop-search", "mcp")
        if "mcpServers" not in shown:
            real = json.loads(self.output(["search", "--json", "deposit"]))
            assert is_within(shown, real), real

    def synonyms(self, text):
        pairs = [line.split(", ") for line in text.splitlines()]
        assert not any(found(self.engine, second) for _, second in pairs)
        self.engine.home.synonyms.write_text(text)
        assert [found(self.engine, second) for _, second in pairs] == [["invoice.pdf"]] * len(pairs)


def test_every_example_works(engine, folder, monkeypatch, capsys):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.chdir(folder)
    shutil.copytree(ROOT / "tests/evaluation/household", "DIR")
    write_files(folder / ".mail", {"cur/1": "Subject: Lunch\n\nAt noon?"})
    write_files(
        folder / "Documents",
        files_of(PAGES[ROOT / "docs/searching.md"])
        | {
            "invoice.pdf": pdf_of(["Boiler warranty, NYC"]) + b"\n" * 90_000,
            "mail.zip": zip_of(
                {"2024/lease.pdf": pdf_of(["Lease", "Rent", "must return the deposit within"])}
            ),
        },
    )
    engine.watch()  # so that the commands share its workers
    runner, languages = ExampleRunner(engine, capsys), set()
    for page in PAGES.values():
        for language, example in dict.fromkeys(examples(page)):
            if not any(re.match(pattern, example) for pattern in NOT_RUN):
                getattr(runner, language)(example)
                languages.add(language)

    assert languages == {"sh", "python", "json", "synonyms"}


@pytest.mark.parametrize(
    "path", [path for path in PAGES if rows(PAGES[path], "Query")], ids=lambda path: path.name
)
def test_the_queries_find_what_their_tables_say(path, engine, folder):
    engine.add_folder(write_files(folder, files_of(PAGES[path])))
    shown = {query.strip("`"): names for query, names, _ in rows(PAGES[path], "Query")}

    assert {query: ", ".join(found(engine, query)) for query in shown} == shown


def test_the_filters_in_sentences_are_understood(engine):
    filters = set(
        re.findall(
            r"`((?:ext|type|in|date|modified|size|has|from|to|subject|after|before):[^`]+)`",
            "".join(PAGES.values()),
        )
    )

    assert filters
    assert [query for query in filters if engine.search(query).has_bad_filter] == []


def test_every_command_and_every_option_of_search_is_listed(capsys):
    page = PAGES[ROOT / "docs/commands.md"]
    commands = {row[0].strip("`").split()[0] for row in rows(page, "Command")}
    options = re.findall(r"`(-[\w-]+)", " ".join(row[0] for row in rows(page, "`search` option")))
    with pytest.raises(SystemExit):
        parse_arguments(["search", "--help"])
    real_options = re.findall(r"(?:^  |, )(--?\w[\w-]*)", capsys.readouterr().out, re.MULTILINE)

    assert commands == {
        "desktop-search",
        *re.findall(r"^    (\w[\w-]*)", build_parser().format_help(), re.MULTILINE),
    }
    assert {*options, "-h", "--help"} == set(real_options)


def test_every_setting_is_listed_with_its_default():
    shown = {}
    for names, defaults, _ in rows(PAGES[ROOT / "docs/commands.md"], "Setting"):
        shown |= zip(re.findall("`(.+?)`", names), re.findall("`(.+?)`", defaults) or [""], strict=True)
    real = {name: Settings().as_text(name) for name in vars(Settings()) if name != "folders"}

    assert shown == real | {"hotkey": ""}  # which differs by system


def test_the_tables_of_keys_list_the_real_ones():
    cells = ", ".join(row[0] for page in PAGES.values() for row in rows(page, "Key"))
    shown = set(re.sub(r" \(.*?\)", "", cells).replace("Enter", "Return").split(", "))
    real = {action.key.replace(",", "comma") for action in ACTIONS if action.name != "complete"}

    assert shown - {"Tab", "Ctrl+Space"} == real - {"", "Ctrl+K", "F1"}


def test_the_architecture_introduces_every_package():
    packages = {
        ".".join(path.parent.parts[len(ROOT.parts) + 1 :])
        for path in ROOT.glob("desktop_search/*/**/__init__.py")
    }

    assert {name for name in packages if f"| `{name}` |" not in PAGES[ROOT / "docs/architecture.md"]} == set()


def test_links_and_source_files_exist():
    for path, page in PAGES.items():
        for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page):
            target = (path.parent / name).resolve() if name else path
            assert target.exists(), f"{path.name} links to {name}"
            headings = re.findall(r"^#+ (.*)", PAGES.get(target, "").lower(), re.MULTILINE)
            anchors = ["", *(re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings)]
            assert anchor in anchors, f"{path.name} links to {name}#{anchor}"
        for name in set(re.findall(r"`(\w+/[a-z0-9_/]+\.(?:py|sh))`", page)) - set(files_of(page)):
            assert (ROOT / name).exists() or (ROOT / "desktop_search" / name).exists(), (
                f"{path.name} names {name}"
            )

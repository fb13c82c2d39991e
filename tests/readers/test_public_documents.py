"""Real files from other projects' test sets, read where they lie."""

import json
import re
import unicodedata
from pathlib import Path

import pytest

from desktop_search import Engine
from tests.readers.making import documents
from tests.stepped_indexer import SteppedIndexer
from tests.support import TOO_SHORT_TO_DETECT

FOLDER = Path(__file__).parents[3] / "shared" / "documents"
if not FOLDER.is_dir():
    pytest.skip("../shared/documents is absent", allow_module_level=True)

CASES = [json.loads(line) for line in (FOLDER / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
FIRST_UNSPACED_SCRIPT = "\u2e80"


@pytest.mark.parametrize(
    "case", [case for case in CASES if "needs" not in case], ids=lambda case: case["file"]
)
def test_expected_words_and_problems(case, request):
    if case["file"] in TOO_SHORT_TO_DETECT:
        request.applymarker(pytest.mark.xfail(strict=True, reason="an older encoding in under 100 bytes"))
    path = FOLDER / "files" / case["file"]
    found = documents(path.name, path.read_bytes())
    text = unicodedata.normalize("NFKC", "\n".join(each.text for each in found)).casefold()
    words = set(re.findall(r"\w+", text + " " + text.replace("-\n", "")))
    for word in case["words"]:
        assert word.casefold() in (words if word < FIRST_UNSPACED_SCRIPT else text)
    reasons = [each.problem.category for each in found if each.problem]
    assert reasons == ([case["problem"]] if "problem" in case else [])


def test_the_harder_documents_are_found_by_all_their_words(home):
    folder = FOLDER.with_name("more-documents").resolve()
    cases = map(json.loads, (folder / "expected.jsonl").read_text(encoding="utf-8").splitlines())
    SteppedIndexer(home).catch_up(folder / "files")
    with Engine.open(home) as engine:

        def files_with(words):
            return {Path(hit.path).name for hit in engine.search(words, 100, near_misses=False).hits}

        missed = {
            case["file"]: lost
            for case in cases
            if (lost := [words for words in case["words"] if case["file"] not in files_with(words)])
        }
    # Its fonts do not name their letters, so it is reported as a scan.
    assert set(missed) <= {"m26.pdf"}, str(missed)

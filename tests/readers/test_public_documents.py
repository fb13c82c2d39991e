"""Real files from other projects' test sets, read where they lie."""

import json
import re
import unicodedata
from pathlib import Path

import pytest

from tests.readers.making import documents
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

"""With the real model, which is downloaded once and kept in pytest's cache."""

import os
import subprocess
import sys
from unittest import mock

import pytest

from desktop_search import Engine
from desktop_search.errors import ModelError
from desktop_search.indexing.embedding import Embedder
from desktop_search.indexing.enriching import Enricher
from desktop_search.semantic.install import download
from desktop_search.semantic.model import Model
from desktop_search.store.directory import new_batch
from tests.stepped_indexer import SteppedIndexer, snapshot_of
from tests.support import eventually, run_command, write_files

pytest.importorskip("tokenizers")
NOTES = {
    "garage.txt": "My automobile needs new brakes and an oil change before winter.",
    "cat.txt": "The cat sleeps all day on the sofa and eats far too much.",
    "bread.txt": "Mix flour, water and salt, then bake the loaf in a hot oven.",
    "tax.txt": "Collect the payslips before filing the return in January.",
    "garden.txt": "Sow tomatoes indoors in March and water them evenly.",
    "russian.txt": "Купили новые телефоны с доставкой.",
}


@pytest.fixture(scope="session")
def model(request):
    folder = request.config.cache.mkdir("model")
    try:
        download(folder, lambda share: None)
    except ModelError:
        if os.environ.get("CI"):
            raise
        pytest.skip("the model cannot be downloaded")
    return folder


@pytest.fixture
def notes(engine, folder, model):
    engine.configure("meaning_model", str(model))
    engine.configure("meaning", "on")
    engine.add_folder(write_files(folder, NOTES))
    return engine


def listed(engine, query, **options):
    return [(hit.name, hit.match) for hit in engine.search(query, **options).hits]


def index_words_only(home, folder):
    with mock.patch.object(Enricher, "step"):
        (index := SteppedIndexer(home)).catch_up(folder)
    return index


def vector_count(home):
    return sum(len(entry.live) for entry in snapshot_of(home).manifest.vectors)


def test_car_finds_the_automobile_and_nothing_else(notes, folder):
    (hit,) = notes.search("car", explain=True).hits

    assert (hit.name, hit.match, hit.missing, hit.snippet.text) == (
        "garage.txt",
        "meaning",
        [],
        NOTES["garage.txt"],
    )
    assert (
        sum(hit.explanation.values()) == pytest.approx(hit.score)
        and notes.preview(hit, "car").match_count == 1
    )
    assert listed(notes, "quantum chromodynamics") == []
    assert ("garage.txt", "meaning") not in listed(notes, "car", meaning=False)


def test_phrases_exclusions_and_filters_still_hold(notes):
    assert [listed(notes, query) for query in ("car -brakes", "car ext:pdf", '"car"')] == [[], [], []]
    assert listed(notes, 'car "oil change" ext:txt') == [("garage.txt", "meaning")]
    assert listed(notes, "телефон") == [("russian.txt", "full")]


def test_the_passage_that_matched_is_shown_and_like_uses_vectors(notes, folder):
    write_files(
        folder,
        {
            "diary.txt": (NOTES["bread.txt"] + "\n") * 40
            + "Sedan tyres wear out, so mechanics rotate them.\n" * 20
        },
    )
    notes.index()
    hit = next(hit for hit in notes.search("vehicle maintenance").hits if hit.name == "diary.txt")

    assert "Sedan" in hit.snippet.text and hit.snippet.line > 30
    write_files(folder, {"van.txt": "That truck requires servicing: its gearbox leaks."})
    notes.index()
    assert listed(notes, f'like:"{folder / "van.txt"}"')[0][0] in ("garage.txt", "diary.txt")


def test_a_file_that_is_not_embedded_keeps_its_place(notes, home, folder):
    write_files(
        folder, {f"{number}.txt": "oven " + "and other things in the kitchen " * number for number in (1, 5)}
    )
    notes.index()
    index_words_only(home, write_files(folder, {"new.txt": "oven oven oven"}))

    assert listed(notes, "oven")[0] == listed(notes, "oven", meaning=False)[0] == ("new.txt", "full")


def test_unchanged_text_is_not_embedded_again(notes, home, folder, model, monkeypatch):
    write_files(
        folder, {"long.txt": "".join(f"Sentence number {number} is about herons. " for number in range(200))}
    )
    notes.index()
    before = snapshot_of(home).manifest.vectors
    (folder / "garage.txt").rename(folder / "moved.txt")
    notes.index()
    assert [entry.name for entry in snapshot_of(home).manifest.vectors] == [entry.name for entry in before]
    assert listed(notes, "car") == [("moved.txt", "meaning")]

    with open(folder / "long.txt", "a") as file:
        file.write("One more sentence.")
    index, loaded, embedded = index_words_only(home, folder), Model(model), []
    monkeypatch.setattr(
        loaded, "embed", lambda text, embed=loaded.embed: embedded.append(text) or embed(text)
    )
    document = index.snapshot.find(str(folder / "long.txt"))
    entry = Embedder(index.snapshot, loaded).write([document], index.directory, new_batch(), 60)
    assert len(entry.live) > 5 and len(embedded) == 1


def test_vectors_are_erased_with_their_text(notes, home, folder):
    assert vector_count(home) == 6
    notes.configure("exclude", ["garage.txt"])
    assert (vector_count(home), listed(notes, "automobile")) == (5, [])

    notes.remove_folder(folder)
    assert list((home / "index/segments").iterdir()) == []


def test_lost_vectors_are_made_again(notes, home):
    notes.close()
    name = snapshot_of(home).manifest.vectors[0].name
    (home / "index/segments" / name).write_bytes(b"spoilt")

    assert notes.index() and listed(notes, "car") == [("garage.txt", "meaning")]


def test_a_watching_app_embeds_by_itself_unless_paused(engine, folder, model):
    engine.watch()
    engine.add_folder(write_files(folder, NOTES))
    for key, value in {"paused": True, "meaning_model": str(model), "meaning": True}.items():
        engine.configure(key, value)
    assert ("garage.txt", "meaning") not in listed(engine, "car")

    engine.configure("paused", False)
    eventually(lambda: "Learning meaning: 0 of 6" in (engine.progress().activity or ""))
    eventually(lambda: listed(engine, "car") == [("garage.txt", "meaning")])


def test_a_failed_download_leaves_word_search_alone(engine, home, folder, monkeypatch):
    engine.add_folder(write_files(folder, NOTES))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = run_command(home, "config", "meaning", "on")

    assert result.returncode == 2 and "could not be downloaded" in result.stderr
    assert not engine.settings.meaning and listed(engine, "brakes") == [("garage.txt", "full")]
    with pytest.raises(ModelError, match="not a model's folder"):
        engine.configure("meaning_model", str(folder))


def test_without_the_extras_the_app_says_how_to_get_them(engine, monkeypatch):
    for module, key in (("semantic.install", "meaning"), ("readers.recognition", "ocr")):
        monkeypatch.setattr(f"desktop_search.{module}.find_spec", lambda name: None)
        with pytest.raises(ValueError, match=f"run.py setup {key}"):
            engine.configure(key, True)


def test_with_both_off_nothing_is_loaded_and_no_connection_is_made(home, folder):
    script = (
        "import sys\nconnections = []\n"
        "sys.addaudithook(lambda event, arguments: event == 'socket.connect' and "
        "connections.append(arguments[0].family.name))\n"
        "from desktop_search import Engine\n"
        "with Engine.open() as engine:\n    engine.watch(); "
        f"engine.add_folder({str(write_files(folder, NOTES))!r}); engine.search('car')\n"
        "print(set(connections) - {'AF_UNIX'}, "
        "{'onnxruntime', 'tokenizers', 'huggingface_hub', 'rapidocr'} & sys.modules.keys())"
    )

    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set() set()"
    assert Engine.open(home).status().files == 6

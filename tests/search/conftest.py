import pytest

from tests.stepped_indexer import SteppedIndexer
from tests.support import write_files


@pytest.fixture
def index(engine, home, folder):
    def build(files):
        SteppedIndexer(home).catch_up(write_files(folder, files))
        return engine

    return build

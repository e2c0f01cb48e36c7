from pathlib import Path

import pytest
from starlette.testclient import TestClient

from likelier.checker.workspace import Workspace
from likelier.servers.web.app import application
from likelier.servers.web.guard import Access
from likelier.servers.web.review import Reviewer
from likelier.servers.web.texts import Texts


@pytest.fixture
def serve(scratch_folder):
    """A client that has the key of a server in this process."""

    def start(path=None, columns=(), classifying=None, origins=(), **options):
        access, texts = Access(origins=origins), Texts(Workspace(**options), Path.cwd())
        app = application(access, texts, path and Reviewer(texts, Path(path), columns), classifying)
        headers = {"Authorization": f"Bearer {access.key}"}
        return TestClient(app, "http://127.0.0.1:8081", headers=headers)

    return start


@pytest.fixture
def client(serve):
    return serve()

"""Fixtures for the labs. The OpenStack tests have the project `beta` to themselves, and put it back as it was."""

import pytest

pytest.register_assert_rewrite("client", "inventory", "portable", "project")

from client import Client
from program import Earmark
from project import Project
from proxy import Proxy


@pytest.fixture(scope="session")
def client(tmp_path_factory):
    client = Client("beta", tmp_path_factory.mktemp("client"))
    yield client
    client.close()


@pytest.fixture(scope="session")
def admin(tmp_path_factory):
    client = Client("admin", tmp_path_factory.mktemp("admin"))
    yield client
    client.close()


@pytest.fixture(scope="session")
def beta(client):
    return Project(client)


@pytest.fixture
def earmark(tmp_path):
    earmark = Earmark(tmp_path)
    yield earmark
    earmark.kill()


@pytest.fixture
def project(beta, earmark):
    """The project, with earmark logged in to it."""
    earmark.use_login(beta.client.login)
    yield beta
    earmark.kill()
    beta.restore()


@pytest.fixture
def proxy(project, earmark):
    """A proxy through which earmark reaches the project."""
    with Proxy(project.client, earmark.kill) as proxy:
        earmark.use_login(proxy.login(project.client.login))
        yield proxy

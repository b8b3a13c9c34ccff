"""A cloud whose certificate comes from a private CA."""

import ssl
import subprocess

import pytest

from pieces import NETWORK
from proxy import Proxy


def certificate(home, name, *options):
    new = ["openssl", "req", "-x509", "-config", "/dev/null", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
    files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
    subprocess.run([*new, *files, *options], cwd=home, check=True, capture_output=True)
    return str(home / f"{name}.pem")


def authority(home, name):
    return certificate(home, name, "-addext", "basicConstraints=critical,CA:true")


@pytest.fixture
def proxy(earmark, project):
    home = earmark.home
    signed = ["-CA", authority(home, "ca"), "-CAkey", "ca.key", "-addext", "subjectAltName=IP:127.0.0.1"]
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate(home, "cloud", *signed), home / "cloud.key")
    with Proxy(project.client, earmark.kill, tls) as proxy:
        earmark.use_login(proxy.login(project.client.login))
        earmark.stack(NETWORK)
        yield proxy


@pytest.mark.parametrize("setting", ["ca_file", "cacert", "OS_CACERT"])
def test_the_ca_is_trusted_where_it_is_named(earmark, project, proxy, setting):
    ca = str(earmark.home / "ca.pem")
    entry = proxy.login(project.client.login)
    match setting:
        case "ca_file":
            earmark.use_provider(driver="openstack", credentials={"cloud": "lab"}, ca_file=ca)
        case "cacert":
            earmark.use_login(entry | {"cacert": ca})
        case "OS_CACERT":
            del earmark.environment["OS_CLOUD"]
            earmark.environment |= {
                f"OS_{key.upper()}": value for key, value in (entry["auth"] | {"cacert": ca}).items()
            }
    earmark.apply().exits(0)
    assert project.added().addresses() == ["network.main"]
    assert [call.status for call in proxy.mutations()] == [201]


@pytest.mark.parametrize("other", [False, True], ids=["no_ca", "another_ca"])
def test_no_password_goes_to_a_server_that_is_not_trusted(earmark, proxy, other):
    if other:
        earmark.use_provider(driver="openstack", credentials={"cloud": "lab"}, ca_file=authority(earmark.home, "other"))
    earmark.apply("--settle 2s").exits(1).says("certificate")
    assert proxy.calls == []

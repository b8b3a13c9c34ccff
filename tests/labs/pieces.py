"""Parts of the small stacks that the lab's tests put together."""

NETWORK = "[network.main]\n"
SUBNET = NETWORK + '[subnet.main]\nnetwork = "main"\ncidr = "10.10.0.0/24"\n'
DISK = "[disk.data]\nsize_gib = 1\n"
GROUP = '[security_group.web]\nnetwork = "main"\negress = [{ protocol = "any", cidrs = ["0.0.0.0/0"] }]\n'


def server(settings='flavor = "lab.small"'):
    return f"""
[instance.web]
subnet = "main"
security_groups = ["web"]
boot_disk = {{ image_family = "tiny", size_gib = 1 }}
{settings}
"""


SERVER = SUBNET + GROUP + server()

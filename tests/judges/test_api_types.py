"""What the simulator prints must parse strictly into the message types of Yandex's own SDK."""

import pytest
from google.protobuf import empty_pb2, json_format
from yandex.cloud.access import access_pb2
from yandex.cloud.compute.v1 import (
    disk_pb2,
    disk_service_pb2,
    image_pb2,
    image_service_pb2,
    instance_pb2,
    instance_service_pb2,
    snapshot_pb2,
    snapshot_service_pb2,
)
from yandex.cloud.dns.v1 import dns_zone_pb2, dns_zone_service_pb2
from yandex.cloud.iam.v1 import service_account_pb2, service_account_service_pb2
from yandex.cloud.loadbalancer.v1 import (
    network_load_balancer_pb2,
    network_load_balancer_service_pb2,
    target_group_pb2,
    target_group_service_pb2,
)
from yandex.cloud.operation.operation_pb2 import Operation
from yandex.cloud.resourcemanager.v1.folder_pb2 import Folder
from yandex.cloud.vpc.v1 import (
    address_pb2,
    address_service_pb2,
    gateway_pb2,
    gateway_service_pb2,
    network_pb2,
    network_service_pb2,
    route_table_pb2,
    route_table_service_pb2,
    security_group_pb2,
    security_group_service_pb2,
    subnet_pb2,
    subnet_service_pb2,
)

from conftest import SERVICES

# Each kind's message, and the module that holds its operations' metadata.
TYPES = {
    "network": (network_pb2.Network, network_service_pb2),
    "subnet": (subnet_pb2.Subnet, subnet_service_pb2),
    "security-group": (security_group_pb2.SecurityGroup, security_group_service_pb2),
    "address": (address_pb2.Address, address_service_pb2),
    "disk": (disk_pb2.Disk, disk_service_pb2),
    "instance": (instance_pb2.Instance, instance_service_pb2),
    "gateway": (gateway_pb2.Gateway, gateway_service_pb2),
    "route-table": (route_table_pb2.RouteTable, route_table_service_pb2),
    "snapshot": (snapshot_pb2.Snapshot, snapshot_service_pb2),
    "image": (image_pb2.Image, image_service_pb2),
    "target-group": (target_group_pb2.TargetGroup, target_group_service_pb2),
    "network-load-balancer": (network_load_balancer_pb2.NetworkLoadBalancer, network_load_balancer_service_pb2),
    "zone": (dns_zone_pb2.DnsZone, dns_zone_service_pb2),
    "service-account": (service_account_pb2.ServiceAccount, service_account_service_pb2),
}
INSTANCE_FLAGS = "--network-interface subnet-name=base,nat-ip-version=ipv4 --create-boot-disk size=10"
CREATE_FLAGS = {
    "network": "",
    "subnet": "--network-name base --zone ru-central1-a --range 10.2.0.0/24",
    "security-group": "--network-name base --rule direction=ingress,protocol=tcp,port=22,v4-cidrs=[10.0.0.0/8]",
    "address": "--external-ipv4 zone=ru-central1-a",
    "disk": "--size 10",
    "instance": INSTANCE_FLAGS,
    "gateway": "",
    "route-table": "--network-name base --route destination=0.0.0.0/0,next-hop=10.1.0.5",
    "snapshot": "--disk-name base",
    "image": "--source-image-id fd8image00000000001a",
    "target-group": "--target subnet-name=base,address=10.1.0.5",
    "network-load-balancer": "--listener name=web,port=80",
    "zone": "--zone it.example. --public-visibility",
    "service-account": "",
}


def parse(document, message_type):
    """Refuses unknown fields, and anything that the real API would spell differently or leave out."""
    message = json_format.ParseDict(document, message_type(), ignore_unknown_fields=False)
    assert json_format.MessageToDict(message, preserving_proto_field_name=True) == document
    return message


def parse_operation(document, noun, metadata_name):
    operation = parse(document, Operation)
    metadata = getattr(TYPES[noun][1], metadata_name)()
    assert operation.metadata.Unpack(metadata)
    return operation, getattr(metadata, {"zone": "dns_zone"}.get(noun, noun).replace("-", "_") + "_id")


@pytest.fixture
def base(cloud):
    cloud.yc("vpc network create --name base")
    cloud.yc("vpc subnet create --name base --network-name base --zone ru-central1-a --range 10.1.0.0/24")
    cloud.yc("compute disk create --name base")


def test_every_object_of_a_full_stack(cloud):
    cloud.earmark("apply", "tests/fixtures/everything.toml")
    cloud.earmark("apply", "tests/fixtures/services.toml")

    for noun, listed in cloud.inventory().items():
        assert listed, f"the stack has no {noun}"
        for item in listed:
            full = "--full" if noun == "instance" else ""
            assert parse(item, TYPES[noun][0]).id
            assert parse(cloud.yc(f"{SERVICES[noun]} {noun} get --id {item['id']} {full}"), TYPES[noun][0]).id


def test_records_and_bindings(cloud):
    cloud.yc("dns zone create --name it --zone it.example. --public-visibility")
    account = cloud.yc("iam service-account create it")["id"]
    added = cloud.run("yc", "dns", "zone", "add-records", "it", "--record", "a A 10.0.0.1", "--async", "--format=json")
    granted = cloud.yc(
        f"resource-manager folder add-access-binding {cloud.folder} --role viewer --service-account-id {account} --async"
    )

    assert parse(added, Operation).metadata.Unpack(dns_zone_service_pb2.UpsertRecordSetsMetadata())
    assert parse(granted, Operation).metadata.Unpack(access_pb2.UpdateAccessBindingsMetadata())
    (finished,) = cloud.yc(f"resource-manager folder list-operations {cloud.folder}")
    result = access_pb2.AccessBindingsOperationResult()
    assert parse(finished, Operation).response.Unpack(result)
    assert [(it.action, it.access_binding.subject.id) for it in result.effective_deltas] == [(access_pb2.ADD, account)]
    page = parse(cloud.yc("dns zone list-records it --limit 2"), dns_zone_service_pb2.ListDnsZoneRecordSetsResponse)
    assert (page.record_sets[0].name, bool(page.next_page_token)) == ("a.it.example.", True)
    (binding,) = cloud.yc(f"resource-manager folder list-access-bindings {cloud.folder}")
    assert parse(binding, access_pb2.AccessBinding).subject.id == account


def test_the_folder(cloud):
    assert parse(cloud.yc(f"resource-manager folder get --id {cloud.folder}"), Folder).id == cloud.folder


@pytest.mark.parametrize("noun", TYPES)
@pytest.mark.usefixtures("base")
def test_finished_operations(cloud, noun):
    message_type = TYPES[noun][0]
    for verb, flags, response_type in [
        ("create", CREATE_FLAGS[noun], message_type),
        ("update", "--labels a=b", message_type),
        ("delete", "", empty_pb2.Empty),
    ]:
        started = cloud.yc(f"{SERVICES[noun]} {noun} {verb} --name it {flags} --async")
        finished = cloud.yc(f"operation get {started['id']}")

        operation, target = parse_operation(finished, noun, f"{verb.title()}{message_type.__name__}Metadata")
        assert target
        assert operation.done
        assert operation.response.Unpack(response_type())


@pytest.mark.parametrize("noun", TYPES)
@pytest.mark.usefixtures("base")
def test_a_running_create_and_its_unfinished_object(cloud, noun):
    cloud.slow_down()

    started = cloud.yc(f"{SERVICES[noun]} {noun} create --name it {CREATE_FLAGS[noun]} --async")

    operation, target = parse_operation(started, noun, f"Create{TYPES[noun][0].__name__}Metadata")
    assert not operation.done
    assert parse(cloud.yc(f"{SERVICES[noun]} {noun} get --id {target}"), TYPES[noun][0]).name == "it"


@pytest.mark.usefixtures("base")
def test_operations_on_an_instance(cloud):
    instance = cloud.yc(f"compute instance create --name it {INSTANCE_FLAGS}")
    cloud.yc("compute disk create --name extra --size 10")

    for line, metadata_name, status in [
        ("stop", "StopInstanceMetadata", "STOPPED"),
        ("start", "StartInstanceMetadata", "RUNNING"),
        ("attach-disk --disk-name extra", "AttachInstanceDiskMetadata", "RUNNING"),
    ]:
        started = cloud.yc(f"compute instance {line} --name it --async")

        _, target = parse_operation(cloud.yc(f"operation get {started['id']}"), "instance", metadata_name)
        assert target == instance["id"]
        after = parse(cloud.yc("compute instance get --name it"), instance_pb2.Instance)
        assert after.status == instance_pb2.Instance.Status.Value(status)


@pytest.mark.parametrize("flaw", [{"colour": "red"}, {"status": "FINE"}, {"size": 10}, {"description": ""}])
def test_the_judge_notices_a_flaw(cloud, flaw):
    disk = cloud.yc("compute disk create --size 10")
    parse(disk, disk_pb2.Disk)

    with pytest.raises((json_format.ParseError, AssertionError)):
        parse(disk | flaw, disk_pb2.Disk)


@pytest.mark.usefixtures("base")
def test_operations_on_a_live_instance(cloud):
    cloud.yc(f"compute instance create --name it {INSTANCE_FLAGS}")
    subnet = cloud.yc("vpc subnet get --name base")["id"]
    for command, metadata_name in [
        ("stop", "StopInstanceMetadata"),
        ("attach-disk --disk-name base", "AttachInstanceDiskMetadata"),
        ("detach-disk --disk-name base", "DetachInstanceDiskMetadata"),
        ("add-metadata --metadata a=b", "UpdateInstanceMetadataMetadata"),
        ("remove-one-to-one-nat --network-interface-index 0", "RemoveInstanceOneToOneNatMetadata"),
        ("add-one-to-one-nat --network-interface-index 0", "AddInstanceOneToOneNatMetadata"),
        (
            f"attach-network-interface --network-interface-index 1 --subnet-id {subnet}",
            "AttachInstanceNetworkInterfaceMetadata",
        ),
        (
            "update-network-interface --network-interface-index 1 --ipv4-address auto",
            "UpdateInstanceNetworkInterfaceMetadata",
        ),
        ("detach-network-interface --network-interface-index 1", "DetachInstanceNetworkInterfaceMetadata"),
    ]:
        started = cloud.yc(f"compute instance {command} --name it --async")

        operation, target = parse_operation(cloud.yc(f"operation get {started['id']}"), "instance", metadata_name)
        assert operation.done
        assert parse(cloud.yc(f"compute instance get --id {target} --full"), instance_pb2.Instance).id

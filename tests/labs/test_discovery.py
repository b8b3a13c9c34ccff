"""`discover` gives what the real client gives."""


def discover(earmark, what):
    return earmark.json(f"discover {what}")[what.split()[0]]


def test_regions(earmark, project):
    regions = [(row["Region"], True) for row in project.client.json("region list")]
    assert [(it["name"], it["current"]) for it in discover(earmark, "regions")] == regions


def test_zones(earmark, project):
    rows = project.client.json("availability zone list --compute")
    zones = [(row["Zone Name"], row["Zone Status"] == "available") for row in rows]
    assert [(it["name"], it["available"]) for it in discover(earmark, "zones")] == zones


def test_flavors_over_several_pages(earmark, project, proxy):
    proxy.page_size = 2
    rows = project.client.json("flavor list --long")
    flavors = {
        row["ID"]: (row["Name"], row["VCPUs"], row["RAM"] / 1024, int(row["Properties"].get("resources:VGPU", 0)))
        for row in rows
    }
    found = discover(earmark, "flavors")
    assert {it["id"]: (it["name"], it["cores"], it["memory_gib"], it["gpus"]) for it in found} == flavors
    assert len(found) == len(rows) > proxy.page_size


def test_images_are_those_that_a_disk_can_be_made_from(earmark, project):
    content = earmark.write("content.raw", "\0" * 512)
    _, withdrawn = (project.client.create("image", f"{name} --file {content}") for name in ("private", "withdrawn"))
    project.client.run(f"image set {withdrawn} --deactivate")
    rows = project.client.json("image list --long --status active")
    images = sorted((row["ID"], row["Name"], row["Visibility"] == "public") for row in rows)
    assert sorted((it["id"], it["family"], it["public"]) for it in discover(earmark, "images")) == images

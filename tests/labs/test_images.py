"""Images that a stack makes, and the choice among those of one name."""

import time

from program import IDENTITY


def test_an_image_is_copied_marked_used_and_deleted(earmark, project):
    earmark.stack(
        '[image.base]\nimage_family = "tiny"\nlabels = { team = "web" }\n[disk.root]\nimage = "base"\nsize_gib = 1'
    )
    earmark.apply().exits(0)
    ours = project.added()
    image = ours.the("image.base")
    assert (image.identity, image.labels["team"], image["status"]) == (IDENTITY, "web", "active")
    assert image["checksum"] == project.client.json("image show tiny")["checksum"]
    assert image["visibility"] in ("private", "shared")
    assert ours.the("disk.root")["volume_image_metadata"]["image_id"] == image.id
    earmark.has_nothing_to_do()
    earmark.destroy().exits(0)
    project.is_as_it_began()


def test_an_image_of_a_disk_is_marked_and_deleted(earmark, project):
    earmark.stack('[disk.root]\nimage_family = "tiny"\n[image.golden]\ndisk = "root"\nlabels = { team = "web" }')
    earmark.apply().exits(0)
    image = project.added().the("image.golden")
    assert (image.identity, image.labels["team"], image["status"]) == (IDENTITY, "web", "active")
    earmark.has_nothing_to_do()
    earmark.destroy().exits(0)
    project.is_as_it_began()


def test_a_family_is_the_newest_active_image_of_that_name_and_a_newer_one_is_no_change(earmark, project):
    content = earmark.write("content.raw", "\0" * 512)

    def publish():
        # Glance tells time in whole seconds.
        time.sleep(1.1)
        return project.client.create("image", f"family --file {content}")

    _, newest, withdrawn = publish(), publish(), publish()
    project.client.run(f"image set {withdrawn} --deactivate")
    earmark.stack('[disk.root]\nimage_family = "family"\nsize_gib = 1')
    earmark.apply().exits(0)
    assert project.added().the("disk.root")["volume_image_metadata"]["image_id"] == newest
    publish()
    earmark.has_nothing_to_do()

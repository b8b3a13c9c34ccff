//! `discover` on the Yandex driver, and the cache of images.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value as Json, json};
use sha2::{Digest, Sha256};

use crate::lab::{BASE, Lab, MACHINE, stack};
use crate::providers::{column, configure, with_provider};

pub fn discover(lab: &Lab, line: &str) -> Json {
    let topic = line.split(' ').next().unwrap();
    lab.run(&format!("discover {line} --format json")).exits(0).json()[topic].take()
}

fn is_a_hit(lab: &Lab, flags: &str) -> bool {
    lab.take_calls();
    let hit = lab.run(&format!("discover images --format json {flags}")).exits(0).json()["cache"]["hit"] == true;
    assert_eq!(lab.take_verbs().contains(&"image list".to_owned()), !hit);
    hit
}

fn cache_file(lab: &Lab) -> PathBuf {
    fs::read_dir(lab.path("home/cache/images")).unwrap().next().unwrap().unwrap().path()
}

#[test]
fn regions_and_zones_come_from_the_cloud_in_every_format() {
    let lab = Lab::new("");
    assert_eq!(discover(&lab, "regions"), json!([{ "name": "ru-central1", "current": true }]));
    assert_eq!(column(&discover(&lab, "zones --name '*1-D'"), "name"), json!(["ru-central1-d"]));
    lab.run("discover zones --limit 1").exits(0).says("ru-central1-a  ru-central1  true\n").says("1 of 4 zones");
    lab.run("discover zones --format markdown").exits(0).says("```text\nNAME");
    lab.run("discover zones --region kz1").exits(1).says("no region \"kz1\"");
    lab.write(
        "zones",
        json!([{ "id": "=up", "status": "UP" }, { "id": "down\u{1b}[2J", "status": "DOWN" }]).to_string(),
    );
    lab.hook("*'zone list'*) /bin/cat \"$LAB/zones\"; exit ;;");
    assert_eq!(lab.run("discover zones --available --format csv").stdout, "name,region,available\n'=up,,true\n");
    lab.run("discover zones --color always").exits(0).says("down\\u{1b}[2J");
    lab.write("zones", "[{\"id\": 1}]");
    assert_eq!(lab.run("discover zones --format json").exits(1).says("unreadable").json()["zones"], json!([]));
}

#[test]
fn a_flavor_is_a_shape_that_a_stack_file_may_ask_for() {
    let lab = Lab::new("");
    let found = discover(
        &lab,
        "flavors --name standard-v3 --min-cores 3 --min-memory-gib 15 --max-memory-gib 16 --max-cores 4",
    );
    let names = [100, 20, 50].map(|fraction| format!("standard-v3-4cores-{fraction}pct-16gib"));
    assert_eq!(column(&found, "name"), json!(names));
    assert_eq!(discover(&lab, "flavors --min-gpus 1"), json!([]));
    lab.run("discover flavors --min-cores NaN").exits(2);

    let mut file = stack(BASE);
    for (position, flavor) in discover(&lab, "flavors").as_array().unwrap().iter().enumerate() {
        let parts: Vec<_> = flavor["name"].as_str().unwrap().rsplitn(4, '-').collect();
        let (platform, fraction) = (parts[3], parts[1].trim_end_matches("pct"));
        file += &format!("[instance.m{position}]\n{MACHINE}platform = \"{platform}\"\ncore_fraction = {fraction}\n");
        file += &format!("cores = {}\nmemory_gib = {}\n", flavor["cores"], flavor["memory_gib"]);
    }
    lab.write("stack.toml", file);
    lab.run("validate stack.toml").exits(0);
}

#[test]
fn the_latest_image_of_a_family_is_the_one_that_a_disk_gets() {
    let lab = Lab::applied(&stack("[disk.boot]\nimage_family = \"debian-12\"\n"));
    let latest = discover(&lab, "images --family Debian-12 --latest");
    assert_eq!(column(&latest, "id"), json!([lab.the("compute disk", "boot")["source_image_id"]]));
    assert_eq!(latest[0]["min_disk_gib"], 10);
    assert_eq!(discover(&lab, "images --name debian --os linux --public").as_array().unwrap().len(), 4);
}

#[test]
fn images_are_cached_and_a_miss_asks_again() {
    let lab = Lab::new("");
    lab.run("discover images").exits(0).says("From the cloud, just now. The cache lasts 1h");
    lab.run("discover images --format csv").exits(0).says("From the cache, ");
    assert!(is_a_hit(&lab, "--name ubuntu"));
    lab.yc("compute image create --name golden --source-image-id fd8base");
    assert_eq!(column(&discover(&lab, "images --name golden --private"), "public"), json!([false]));
    assert!(is_a_hit(&lab, "--name golden"));
    assert!(!is_a_hit(&lab, "--name nothing"));
    assert!(!is_a_hit(&lab, "--refresh"));

    lab.hook("*'image list'*standard-images*) rpc Unavailable down ;;");
    lab.run("discover images --refresh").exits(1);
    assert!(is_a_hit(&lab, "--name ubuntu"), "a failed listing replaced the cache");
}

#[test]
fn a_cache_serves_one_provider_scope_region_and_login() {
    let lab = with_provider("", "");
    for flags in ["", "--provider yandex", "--scope b1gother", "--region ru-central1"] {
        assert_eq!([is_a_hit(&lab, flags), is_a_hit(&lab, flags)], [false, true], "{flags}");
    }
    configure(&lab, "[provider.work]\ndriver = \"yandex\"\ncredentials.profile = \"other\"\n");
    assert!(!is_a_hit(&lab, ""));
}

#[test]
fn a_cache_that_is_old_damaged_or_unwritable_is_passed_over() {
    let lab = Lab::new("");
    assert!(!is_a_hit(&lab, ""));
    let (path, whole) = (cache_file(&lab), fs::read_to_string(cache_file(&lab)).unwrap());
    for damaged in ["", "\u{0}", &whole[..whole.len() / 2], &whole.replace("debian", "damage")] {
        fs::write(&path, damaged).unwrap();
        assert_eq!([is_a_hit(&lab, ""), is_a_hit(&lab, "")], [false, true]);
    }
    let age_by = |seconds: i64| {
        let mut body: Json = serde_json::from_str(whole.split_once('\n').unwrap().1).unwrap();
        body["seconds"] = json!(jiff::Timestamp::now().as_second() - seconds);
        let digest = Sha256::digest(format!("{}{body}", path.to_str().unwrap().rsplit('-').next().unwrap()));
        let checksum: String = digest[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        fs::write(&path, format!("{checksum}\n{body}")).unwrap();
    };
    age_by(3000);
    lab.run("discover images").exits(0).says("From the cache, 50m");
    for seconds in [3601, -3000] {
        age_by(seconds);
        assert!(!is_a_hit(&lab, ""), "{seconds}");
    }
    fs::remove_dir_all(lab.path("home/cache")).unwrap();
    lab.write("home/cache", "");
    lab.run("discover images").exits(0).says("could not be cached").says("debian-12");
}

use super::*;
use crate::snapshot;

const PLAN: &str = include_str!("../../judges/f-layer-plan.toml");
const SOURCE: &str = "--flayer-plan plan.toml";
const DATA: &str = "#cloud-config\n{\"runcmd\": [\"echo yc-user swordfish\"]}\n";

/// The instance's parameters end the plan.
fn plan_with_user_data() -> String {
    use sha2::Digest;
    let digest: String = sha2::Sha256::digest(DATA).iter().map(|byte| format!("{byte:02x}")).collect();
    format!("{PLAN}user_data_file = \"init.json\"\nuser_data_sha256 = \"{digest}\"\n")
}

fn with_plan(plan: &str) -> Lab {
    let lab = Lab::new("");
    lab.write("plan.toml", plan);
    lab.write("init.json", DATA);
    lab
}

/// The plan's objects, with F-Layer's labels.
fn created() -> Lab {
    let lab = with_plan(&plan_with_user_data());
    import(&lab, &format!("{SOURCE} --out scaffold.toml")).exits(0);
    lab.run("apply scaffold.toml --yes").exits(0);
    lab.tamper(|records| {
        for labels in records.iter_mut().filter_map(|it| it["body"].get_mut("labels")) {
            if let Some(name) = labels["earmark-resource"].as_str() {
                *labels = serde_json::json!({
                    "managed-by": "f-layer", "flayer-project": "judge", "flayer-stack": "gateway",
                    "flayer-owner": "tests", "flayer-resource": name,
                });
            }
        }
    });
    lab
}

#[test]
fn a_plan_becomes_a_valid_file_offline() {
    let lab = with_plan(&plan_with_user_data());

    let report = import(&lab, &format!("{SOURCE} --format json")).exits(0).json();

    snapshot!("file", read(&lab, "prod.toml"));
    assert!(report["resources"][0]["id"].is_null());
    assert_eq!(read(&lab, "prod.instance.user-data"), DATA);
    assert_eq!(lab.take_verbs(), [""; 0]);
    lab.run("validate prod.toml").exits(0);
}

#[test]
fn user_data_that_misses_its_digest_is_not_copied() {
    let lab = with_plan(&plan_with_user_data());
    lab.write("init.json", "#cloud-config\n{}");
    let report = import(&lab, &format!("{SOURCE} --format json")).exits(0).json();
    assert_unexpressed(&report, "instance.instance", "does not match its digest");
    assert!(!lab.path("prod.instance.user-data").exists());
}

#[test]
fn a_broken_plan_is_refused() {
    let cases = [
        ("schema_version = 1", "schema_version = 2", "`schema_version` 1"),
        ("owner_id = \"tests\"", "", "missing field `owner_id`"),
        ("size_gib = 20", "size_gib = \"swordfish\"", "the resource \"disk\""),
        ("logical_id = \"group\"", "logical_id = \"subnet\"", "the resource \"subnet\""),
        ("address_dependency = \"address\"", "address_dependency = \"disk\"", "address \"disk\", and has none"),
        ("[identity]", "[identity", "at line 4"),
    ];
    for (old, new, why) in cases {
        import(&with_plan(&PLAN.replace(old, new)), SOURCE).exits(2).says(why);
    }
    import(&with_plan(PLAN), &format!("{SOURCE} --scope b1gother")).exits(2).says("b1gsimulatedfolder01");
}

#[test]
fn adoption_finds_objects_by_label_alone() {
    let lab = created();
    lab.alter("subnet", |subnet| subnet["name"] = "renamed".into());
    lab.alter("disk", |disk| disk["labels"] = serde_json::json!({}));
    lab.alter("address", |address| address["labels"]["flayer-stack"] = "another".into());
    lab.alter("security-group", |group| group["labels"]["managed-by"] = "terraform".into());

    let report = adopt(&lab, SOURCE);

    assert_eq!(resources(&report, false), ["network.network", "subnet.subnet", "instance.instance"]);
    for subject in ["address address", "disk disk", "security-group group"] {
        assert_unexpressed(&report, subject, "but not its F-Layer labels");
    }
    assert_unexpressed(&report, "subnet.subnet", "differs from the source in name");
    assert_unexpressed(&report, "network.network", "managed-by=f-layer");
}

#[test]
fn namesakes_of_strangers_are_not_adopted() {
    let lab = with_plan(PLAN);
    lab.yc("vpc network create --name judge-network --labels managed-by=terraform");
    let disk = lab.yc("compute disk create --name judge-disk --zone ru-central1-b --size 500");
    let before = lab.stored();

    import(&lab, &format!("{SOURCE} --adopt --yes")).exits(1).says(&format!("adopt STACK RESOURCE {}", id(&disk)));

    assert_eq!(lab.stored(), before);
    assert!(!lab.path("prod.toml").exists());
}

#[test]
fn a_killed_adoption_is_finished_by_a_rerun() {
    sweep(&created(), SOURCE, &[("plan.toml", &plan_with_user_data())]);
}

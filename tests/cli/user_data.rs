use std::fs;

use serde_json::Value as Json;

use crate::lab::{GATEWAY, Lab, id};

const SCRIPT: &str = include_str!("../fixtures/boot.sh");
const TOKEN: &str = "tok-5ecret-9f2c";

fn with_script() -> Lab {
    let mut lab = Lab::new(&format!("{GATEWAY}user_data_file = \"boot.sh\""));
    lab.set("CANARY", "from-the-environment");
    lab
}

fn metadata(lab: &Lab) -> Json {
    lab.yc(&format!("compute instance get --full --id {}", id(&lab.the("compute instance", "gateway"))))["metadata"]
        .take()
}

#[test]
fn it_arrives_byte_for_byte() {
    for text in [SCRIPT, "no newline $", "#!/bin/sh\r\n$$$CANARY\r\n", &"$".repeat(256 * 1024)] {
        let lab = with_script();
        lab.write("boot.sh", text);
        lab.apply().exits(0);
        assert!(metadata(&lab)["user-data"] == text);
        lab.run("plan stack.toml --check").exits(0);
        lab.write("boot.sh", text.replacen('$', "S", 1));
        lab.run("plan stack.toml --check").exits(4).says("user_data: (hidden");
    }
}

#[test]
fn it_is_read_back() {
    let lab = with_script();
    lab.hook(r#"*"instance create"*) set -- "$@" --metadata-from-file user-data=boot.sh;;"#);
    lab.apply().exits(1).says("differs in user_data").never_says("from-the-environment");
}

#[test]
fn its_file_is_private() {
    let lab = with_script();
    lab.hook(r#"*"instance create"*) for word; do case $word in user-data=*) /bin/ls -lL "${word#*=}" >"$LAB/mode";; esac; done;;"#);
    lab.apply().exits(0);
    assert!(fs::read_to_string(lab.path("mode")).unwrap().starts_with("-rw-------"));
}

#[test]
fn it_reaches_no_output_argument_or_label() {
    let lab = with_script();
    for format in ["table", "json", "csv"] {
        lab.run(&format!("plan stack.toml -v --format {format}")).exits(0).never_says(TOKEN);
    }
    for quote in [format!("bad line: register --token {TOKEN} $"), format!("\"{TOKEN}\" is wrong")] {
        lab.hook(&format!("*\"instance create\"*) rpc InvalidArgument '{quote}';;"));
        lab.run("apply stack.toml --yes -v --format json").exits(1).says("***").never_says(TOKEN);
    }
    lab.unhook();
    lab.run("apply stack.toml --yes -v").exits(0).says("$ yc compute v0 instance create").never_says(TOKEN);
    lab.write("stack.toml", GATEWAY);
    lab.run("plan stack.toml --format json").exits(0).says("user_data").never_says(TOKEN);
    assert!(!format!("{:?}{:?}", lab.take_calls(), lab.inventory()).contains(TOKEN));
}

#[test]
fn every_type_of_key_logs_in_as_the_chosen_user() {
    for name in ["rsa", "ecdsa", "ed25519"] {
        let lab = Lab::new(&format!("{GATEWAY}ssh_username = \"no\"\nssh_public_key_file = \"~/key.pub\""));
        let line = fs::read_to_string(lab.path(&format!("keys/{name}.pub"))).unwrap();
        lab.write("key.pub", format!("\u{feff}{}", line.replace('\n', "\r\n")));
        lab.apply().exits(0);

        let (metadata, key) = (metadata(&lab), line.split(' ').take(2).collect::<Vec<_>>().join(" "));
        assert_eq!(metadata["ssh-keys"], format!("no:{key}"));
        // Live instances are compared with this text, so it must never change.
        let expected = format!(
            "#cloud-config\nssh_pwauth: false\nusers:\n  - name: \"no\"\n    shell: /bin/bash\n    \
             sudo: \"ALL=(ALL) NOPASSWD:ALL\"\n    ssh_authorized_keys:\n      - \"{key}\"\n"
        );
        assert_eq!(metadata["user-data"], expected);
        assert_eq!(serde_saphyr::from_str::<Json>(&expected).unwrap()["users"][0]["ssh_authorized_keys"][0], key);
    }
}

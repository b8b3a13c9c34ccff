//! A digest of a playbook and of the files that it uses, alike on every machine that has the same ones.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use super::playbook_references::{self as references, Reference};
use crate::model::Flaw;
use crate::model::guest::{Playbook, short_digest};
use crate::source;

const MOST_FILES: usize = 20_000;
const LARGEST_TEXT: usize = 4 * 1024 * 1024;
const CONFIGURATION: &str = "ansible.cfg";
/// Ansible loads these from beside a playbook without being told.
const IMPLICIT: [&str; 8] = [
    "group_vars",
    "host_vars",
    "library",
    "module_utils",
    "action_plugins",
    "filter_plugins",
    "lookup_plugins",
    "test_plugins",
];
/// Where it looks for a file that a task names.
const SEARCHED: [&str; 4] = ["files", "templates", "vars", "tasks"];

/// `top` is the highest directory whose `ansible.cfg` counts. `files` are more to go by, each with its name.
pub fn read(name: &str, path: &Path, top: &Path, files: &[(String, PathBuf)]) -> Result<Playbook, Flaw> {
    let text = source::read_text(path, LARGEST_TEXT)
        .map_err(|error| Flaw::new(format!("cannot read the playbook {}: {error}", path.display()), error.fix()))?;
    references::check(&text).map_err(|why| {
        let fix = "make it a list of plays; `ansible-playbook --syntax-check` says more";
        Flaw::new(format!("the playbook {} {why}", path.display()), fix)
    })?;
    let absolute = |path: &Path| std::path::absolute(Path::new(".").join(path)).map_err(|it| unreadable(path, &it));
    let (path, top) = (absolute(path)?, absolute(top)?);
    let home = path.parent().unwrap_or(&path);
    let mut candidates = home.ancestors().take_while(|it| it.starts_with(&top));
    let directory = candidates.find(|it| it.join(CONFIGURATION).is_file()).unwrap_or(home);

    let (seen, digests, pending) = Default::default();
    let mut walk = Walk { home, directory, seen, digests, pending };
    walk.pending.extend(files.iter().cloned());
    IMPLICIT.iter().for_each(|name| walk.follow(home, name));
    walk.follow(directory, CONFIGURATION);
    walk.pending.push((String::new(), path.clone()));
    walk.finish()?;
    let digest = short_digest(&serde_json::json!(walk.digests).to_string());
    Ok(Playbook { name: name.to_owned(), directory: directory.to_owned(), path, digest })
}

fn unreadable(path: &Path, error: &io::Error) -> Flaw {
    Flaw::new(format!("cannot read {}, which the playbook uses: {error}", path.display()), "check its permissions")
}

struct Walk<'a> {
    /// The playbook's own directory.
    home: &'a Path,
    /// Where Ansible runs.
    directory: &'a Path,
    seen: HashSet<PathBuf>,
    /// By the name under which the file was reached, which does not tell where the project lies.
    digests: BTreeMap<String, Vec<String>>,
    pending: Vec<(String, PathBuf)>,
}

impl Walk<'_> {
    fn finish(&mut self) -> Result<(), Flaw> {
        while let Some((name, path)) = self.pending.pop() {
            // What is not there, Ansible does not use either.
            let Some(real) = path.canonicalize().ok().filter(|real| self.seen.insert(real.clone())) else { continue };
            if self.seen.len() > MOST_FILES {
                let message = format!("the playbook uses over {MOST_FILES} files, among them {}", path.display());
                return Err(Flaw::new(message, "have it copy an archive, or a smaller directory"));
            }
            let result = match real.metadata() {
                Ok(it) if it.is_dir() => self.add_directory(&name, &path),
                Ok(it) if it.is_file() => self.add_file(name, &path),
                other => other.map(drop),
            };
            result.map_err(|error| unreadable(&path, &error))?;
        }
        Ok(())
    }

    fn add_directory(&mut self, name: &str, path: &Path) -> io::Result<()> {
        let mut entries = fs::read_dir(path)?.map(|it| Ok(it?.file_name())).collect::<io::Result<Vec<_>>>()?;
        entries.retain(|entry| !is_litter(&entry.to_string_lossy()));
        entries.sort();
        self.pending.extend(entries.iter().map(|it| (format!("{name}/{}", it.display()), path.join(it))));
        Ok(())
    }

    fn add_file(&mut self, name: String, path: &Path) -> io::Result<()> {
        let digest = match source::read_text(path, LARGEST_TEXT) {
            Ok(text) => {
                // Git gives one commit other line endings on another system.
                let text = text.replace("\r\n", "\n");
                let is_yaml = name.is_empty() || path.extension().is_some_and(|it| it == "yml" || it == "yaml");
                let found = if is_yaml { references::in_yaml(&text) } else { references::in_template(&text) };
                found.iter().for_each(|it| self.resolve(it, path.parent().unwrap_or(path)));
                short_digest(&text)
            }
            Err(_) => digest_of_bytes(path)?,
        };
        self.digests.entry(name).or_default().push(digest);
        Ok(())
    }

    fn resolve(&mut self, reference: &Reference, beside: &Path) {
        let (home, directory) = (self.home, self.directory);
        match reference {
            Reference::Role(name) => {
                for base in [beside, home, directory] {
                    self.follow(base, &format!("roles/{name}"));
                    if base.join(name).join("tasks").is_dir() {
                        self.follow(base, name);
                    }
                }
            }
            Reference::Path(name) | Reference::Guess(name) => {
                let places = SEARCHED.iter().map(|place| format!("{place}/{name}")).chain([name.clone()]);
                for (base, name) in places.flat_map(|name| [(beside, name.clone()), (home, name)]) {
                    if matches!(reference, Reference::Path(_)) || base.join(&name).is_file() {
                        self.follow(base, &name);
                    }
                }
            }
            Reference::AnyRole => [home, directory].into_iter().for_each(|base| self.follow(base, "roles")),
            Reference::AnyFile => SEARCHED.iter().for_each(|name| self.follow(home, name)),
        }
    }

    fn follow(&mut self, base: &Path, name: &str) {
        self.pending.push((name.to_owned(), base.join(name)));
    }
}

/// What tools and editors leave beside the files that matter.
fn is_litter(name: &str) -> bool {
    [".git", ".ansible", ".DS_Store", "__pycache__"].contains(&name)
        || ["~", ".swp", ".pyc", ".retry"].iter().any(|end| name.ends_with(end))
}

fn digest_of_bytes(path: &Path) -> io::Result<String> {
    let (mut file, mut digest, mut buffer) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut buffer)? {
            0 => return Ok(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()),
            length => digest.update(&buffer[..length]),
        }
    }
}

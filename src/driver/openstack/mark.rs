//! The labels of ownership as one line of 255 characters at most, for a create call that takes no labels.
//!
//! It is stored in the cloud, so what this reads never changes. docs/ownership.md has the format.

use crate::model::mark::{self, EXPIRES, FORMAT, OPERATION, OWNER, PROJECT, PROTECT, RESOURCE, STACK};
use crate::model::{Identity, Labels, is_slug};

pub const LONGEST: usize = 255;
const PREFIX: &str = "earmark:";
const BEFORE_TEXT: &str = " | ";
const PLAIN_DIGITS: &[u8] = b"/0123456789abcdefghijklmnopqrstuvwxyz_-";
/// Printable ASCII without the space, the quotes, the backslash and the bar.
const PACKED_DIGITS: &[u8] =
    b"!#$%&()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{}~";

/// Whether the line is where this label lives.
pub fn holds(key: &str) -> bool {
    key == "managed-by" || [FORMAT, PROJECT, STACK, OWNER, RESOURCE, OPERATION, EXPIRES, PROTECT].contains(&key)
}

/// The mark, if the labels name an owner, and then `text`. `None` where the two do not fit.
pub fn write(labels: &Labels, text: &str) -> Option<String> {
    let Some(names) =
        [PROJECT, STACK, OWNER, RESOURCE].iter().map(|key| labels.get(*key).cloned()).collect::<Option<Vec<_>>>()
    else {
        return Some(text.to_owned());
    };
    let (names, is_protected) = (names.join("/"), labels.get(PROTECT).is_some_and(|value| value != "false"));
    let word = |name: &str, key| labels.get(key).map(|value| format!(" {name}={value}")).unwrap_or_default();
    let protect = if is_protected { " protect" } else { "" };
    let readable = format!("{PREFIX}1 {names}{}{}{protect}", word("op", OPERATION), word("exp", EXPIRES));
    let packed = || {
        let number = |key, radix| {
            labels.get(key).map_or(Some(String::new()), |it| u128::from_str_radix(it, radix).ok().map(base36))
        };
        let plain = format!(
            "{names}/{}/{}/{}",
            number(OPERATION, 16)?,
            number(EXPIRES, 10)?,
            &protect.trim()[..usize::from(is_protected)]
        );
        Some(format!("{PREFIX}1z {}", convert(&plain, PLAIN_DIGITS, PACKED_DIGITS)?))
    };
    let fitting = |mark: String| {
        let line = if text.is_empty() { mark } else { format!("{mark}{BEFORE_TEXT}{text}") };
        Some(line).filter(|line| line.chars().count() <= LONGEST)
    };
    fitting(readable).or_else(|| fitting(packed()?))
}

/// Whether `text` fits beside the longest mark that a resource can come to have.
pub fn has_room(identity: &Identity, resource: &str, text: &str) -> bool {
    let mut labels = mark::naming(identity, resource, &"f".repeat(32), true);
    labels.insert(EXPIRES.to_owned(), "9".repeat(11));
    write(&labels, text).is_some()
}

/// The labels that a line holds, and the rest of it.
pub fn read(line: &str) -> (Labels, &str) {
    let marked = line.trim_start().strip_prefix(PREFIX).filter(|_| line.chars().count() <= LONGEST).and_then(|rest| {
        let (version, rest) = first_word(rest);
        let (names, rest) = first_word(rest);
        if version == "1z" { Some((unpack(names)?, rest)) } else { read_words(version, names, rest) }
    });
    marked.map_or((Labels::new(), line), |(labels, rest)| (labels, rest.strip_prefix("| ").unwrap_or(rest)))
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Any later version names its stack in the same way, so that it is listed, and left alone.
fn read_words<'a>(version: &str, names: &str, mut rest: &'a str) -> Option<(Labels, &'a str)> {
    let mut labels = naming(&names.split('/').collect::<Vec<_>>())?;
    labels.insert(FORMAT.to_owned(), version.to_owned());
    loop {
        let (word, after) = first_word(rest);
        let (key, value) = match word.split_once('=') {
            Some(("op", value)) => (OPERATION, value),
            Some(("exp", value)) => (EXPIRES, value),
            Some(("protect", value)) => (PROTECT, value),
            None if word.eq_ignore_ascii_case("protect") => (PROTECT, "true"),
            _ => return Some((labels, rest)),
        };
        labels.insert(key.to_owned(), value.to_owned());
        rest = after;
    }
}

fn unpack(packed: &str) -> Option<Labels> {
    let plain = convert(packed, PACKED_DIGITS, PLAIN_DIGITS)?;
    let [ref names @ .., operation, expires, protect @ ("" | "p")] = plain.split('/').collect::<Vec<_>>()[..] else {
        return None;
    };
    let mut labels = naming(names).filter(|_| names.len() == 4)?;
    let number = |digits| u128::from_str_radix(digits, 36).ok();
    labels.extend(number(operation).map(|it| (OPERATION.to_owned(), format!("{it:032x}"))));
    labels.extend(number(expires).map(|it| (EXPIRES.to_owned(), it.to_string())));
    labels.extend((protect == "p").then(|| (PROTECT.to_owned(), "true".to_owned())));
    Some(labels)
}

/// Without a usable resource, it still tells whose the object is.
fn naming(names: &[&str]) -> Option<Labels> {
    let (&[project, stack, owner], resource) =
        names.split_first_chunk().filter(|(it, _)| it.iter().all(|it| is_slug(it)))?;
    let identity = Identity { project: project.to_owned(), stack: stack.to_owned(), owner: owner.to_owned() };
    let mut labels = mark::naming(&identity, &resource.join("/"), "", false);
    labels.remove(OPERATION);
    Some(labels)
}

fn base36(number: u128) -> String {
    let digits = std::iter::successors(Some(number), |rest| Some(rest / 36).filter(|rest| *rest > 0));
    let digits: Vec<_> = digits.filter_map(|rest| char::from_digit((rest % 36) as u32, 36)).collect();
    digits.into_iter().rev().collect()
}

/// One number, from the digits of one radix to those of another.
fn convert(text: &str, from: &[u8], to: &[u8]) -> Option<String> {
    let mut lowest_first: Vec<usize> = Vec::new();
    for byte in text.bytes() {
        let mut carry = from.iter().position(|digit| *digit == byte)?;
        for digit in &mut lowest_first {
            carry += *digit * from.len();
            (*digit, carry) = (carry % to.len(), carry / to.len());
        }
        while carry > 0 {
            lowest_first.push(carry % to.len());
            carry /= to.len();
        }
    }
    Some(lowest_first.into_iter().rev().map(|digit| char::from(to[digit])).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn labels(names: [&str; 4], operation: u128, expires: Option<u64>, protect: bool) -> Labels {
        let [project, stack, owner, resource] = names.map(str::to_owned);
        let identity = Identity { project, stack, owner };
        let mut labels = mark::naming(&identity, &resource, &format!("{operation:032x}"), protect);
        labels.extend(expires.map(|time| (EXPIRES.to_owned(), time.to_string())));
        labels
    }

    #[test]
    fn both_forms_are_pinned_for_good() {
        let short = labels(["shop", "pr-7", "ci", "main"], 0xabc, Some(1_800_000_000), true);
        let readable = "earmark:1 shop/pr-7/ci/main op=00000000000000000000000000000abc exp=1800000000 protect | Web";
        assert_eq!((write(&short, "Web").as_deref(), read(readable)), (Some(readable), (short.clone(), "Web")));
        let (text, packed) = ("x".repeat(200), "earmark:1z (-&#gu$&c7jwUMX~gk:J8EN*=");
        assert_eq!((write(&short, &text), read(packed)), (Some(format!("{packed} | {text}")), (short, "")));
    }

    #[test]
    fn a_later_version_names_its_stack_and_is_not_taken_for_this_one() {
        let (later, _) = read("earmark:2 shop/pr-7/ci/main whatever");
        assert_eq!([&later[FORMAT], &later[STACK]], ["2", "pr-7"]);
        for foreign in ["", "earmark:", "earmark:1 shop/pr-7", "earmark:1z \u{e9}", "see earmark:1 shop/pr-7/ci/main"] {
            assert_eq!(read(foreign), (Labels::new(), foreign));
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_identity_fits_and_comes_back(
            names in prop::array::uniform4("[a-z0-9][a-z0-9_-]{0,62}|z-{62}"),
            operation in prop_oneof![any::<u128>(), Just(0), Just(u128::MAX)],
            expires in prop::option::of(0..253_402_207_200_u64),
            protect: bool,
        ) {
            let labels = labels(names.each_ref().map(String::as_str), operation, expires, protect);
            let line = write(&labels, "").unwrap();
            prop_assert!(line.len() <= LONGEST && line.is_ascii());
            prop_assert_eq!(read(&line), (labels, ""));
        }
    }
}

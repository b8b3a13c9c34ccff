//! Seeded property tests, and the vectors that pin what is stored in the cloud.

use earmark::model::{Identity, graph, is_slug, slug};
use earmark::report::Validation;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unicode_normalization::UnicodeNormalization;

fn identity(project: &str, stack: &str, owner: &str) -> Identity {
    Identity { project: slug(project).unwrap(), stack: slug(stack).unwrap(), owner: slug(owner).unwrap() }
}

/// The hashes were computed with `sha256sum`. Changing one would orphan every stack that has it.
#[test]
fn both_hashes_are_pinned() {
    assert_eq!(slug(" pr-12_a ").unwrap(), "pr-12_a");
    assert_eq!(slug("Feature/Login").unwrap(), "feature-login-1ce27709f2ada8c3");
    assert_eq!(slug("ветка").unwrap(), "d3638b68dbf17106");
    assert_eq!(slug(&"a".repeat(64)).unwrap(), format!("{}-ffe054fe7ae0cb6d", "a".repeat(46)));
    assert_eq!(slug("cafe\u{301}"), slug("caf\u{e9}"));
    assert_eq!(slug(" \t"), None);
    assert_eq!(identity("shop", "pr_1", "ci").default_name("main"), "shop-pr-1-main-01ba7ab8");
    assert_eq!(identity("1c", &"s".repeat(63), "ci").default_name("main"), format!("x1c-{}-1bc1b885", "s".repeat(50)));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_makes_valid_labels_and_names(project in "\\S\\PC{0,90}", other in "\\S\\PC{0,90}", name in "[a-z0-9][a-z0-9_-]{0,62}") {
        let identity = identity(&project, &other, "ci");
        prop_assert!(is_slug(&identity.project));
        prop_assert_eq!(&slug(&identity.project).unwrap(), &identity.project);
        prop_assert_eq!(identity.project == identity.stack, project.trim().nfc().eq(other.trim().nfc()));
        let name = identity.default_name(&name);
        prop_assert!(earmark::kinds::grammar::is_word(&name, "-", 63) && !name.ends_with('-'), "{}", name);
    }

    #[test]
    fn a_graph_is_ordered_or_has_a_real_cycle(needs in prop::collection::vec(prop::collection::vec(0..8_usize, 0..2), 8)) {
        let sorted = graph::sort(&needs);
        let place = |node: usize| sorted.order.iter().position(|it| *it == node).unwrap();
        let is_ordered = (0..8).all(|node| needs[node].iter().all(|&needed| place(needed) < place(node)));
        prop_assert_eq!((sorted.order.len(), is_ordered), (8, sorted.cycles.is_empty()));
        for cycle in &sorted.cycles {
            prop_assert!(cycle.iter().zip(cycle.iter().cycle().skip(1)).all(|(node, next)| needs[*node].contains(next)));
        }
    }

    #[test]
    fn a_mangled_file_is_valid_or_explained(
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12_usize, "[]\\[{}\"=.,\n\r0-9a-cЯ-]{0,3}"), 1..3),
    ) {
        let mut text: Vec<char> = include_str!("../fixtures/everything.toml").chars().collect();
        for (at, length, insert) in edits {
            let start = at.index(text.len());
            text.splice(start..(start + length).min(text.len()), insert.chars());
        }
        let lab = crate::lab::Lab::new(&String::from_iter(text));
        let (stack, findings) = earmark::stack::load(&lab.path("stack.toml"), &Default::default());
        prop_assert_eq!(stack.is_none(), Validation(&[findings]).excerpts().contains("error"));
    }
}

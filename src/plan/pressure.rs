//! What one round of planning learns that the next must start from.

use std::collections::{HashMap, HashSet};

use crate::model::{Key, Stack};

/// What must happen to a live object, whatever its own fields say.
#[derive(Default)]
pub struct Pressures {
    /// Each with why, unless its fields tell.
    pub replaced: HashMap<Key, Option<String>>,
    /// Those of them that only follow the resource that they are written in.
    pub followers: HashSet<Key>,
    pub stopped: HashSet<Key>,
}

impl Pressures {
    pub fn asked_for(stack: &Stack) -> Self {
        let asked = stack.to_replace.iter().map(|key| (key.clone(), Some("--replace asks for it".to_owned())));
        let outgrown = stack.outgrown.iter().map(|(key, why)| (key.clone(), Some(why.clone())));
        Self { replaced: asked.chain(outgrown).collect(), ..Self::default() }
    }

    pub fn replace(&mut self, key: &Key, why: Option<String>) {
        self.replaced.entry(key.clone()).or_insert(why);
    }

    pub fn stop(&mut self, key: &Key) {
        self.stopped.insert(key.clone());
    }

    pub fn into_replaced(self) -> HashSet<Key> {
        self.replaced.into_keys().collect()
    }

    pub fn len(&self) -> usize {
        self.replaced.len() + self.stopped.len()
    }
}

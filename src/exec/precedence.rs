//! Which changes wait for which, and which may start now.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::graph;
use crate::plan::Change;

/// The first nodes are the changes, by position. Each of the rest is a gate, passed as soon as all that it needs is.
pub struct Precedence {
    pub changes: usize,
    pub needs: Vec<Vec<usize>>,
    pub dependents: Vec<Vec<usize>>,
}

impl Precedence {
    /// Deletions free quota, ranges and attachments, so the creates of a kind wait for them, however they end. A deletion
    /// that itself waits for a create holds none back.
    pub fn of(changes: &[Change]) -> Self {
        let mut needs: Vec<_> = changes.iter().map(|change| change.needs.clone()).collect();
        let mut follows_a_create = vec![false; changes.len()];
        let mut deletions = BTreeMap::<_, Vec<_>>::new();
        for (position, change) in changes.iter().enumerate() {
            follows_a_create[position] = change.work.creates() || change.needs.iter().any(|&it| follows_a_create[it]);
            if change.work.deletes() && !follows_a_create[position] {
                deletions.entry(change.resource.kind).or_default().push(position);
            }
        }
        for (kind, deletions) in deletions {
            let gate = needs.len();
            let creates =
                changes.iter().zip(&mut needs).filter(|(it, _)| it.work.creates() && it.resource.kind == kind);
            creates.for_each(|(_, needs)| needs.push(gate));
            needs.push(deletions);
        }
        Self::new(changes.len(), needs)
    }

    pub fn new(changes: usize, needs: Vec<Vec<usize>>) -> Self {
        Self { changes, dependents: graph::reversed(&needs), needs }
    }
}

/// The changes that wait for nothing more, lowest rank first.
pub struct Ready<'a> {
    precedence: &'a Precedence,
    ranks: &'a [usize],
    /// How many things each node still waits for.
    waiting: Vec<usize>,
    ready: BTreeSet<(usize, usize)>,
}

impl<'a> Ready<'a> {
    pub fn new(precedence: &'a Precedence, ranks: &'a [usize]) -> Self {
        let waiting: Vec<_> = precedence.needs.iter().map(Vec::len).collect();
        let ready = (0..precedence.changes).filter(|&it| waiting[it] == 0).map(|it| (ranks[it], it)).collect();
        Self { precedence, ranks, waiting, ready }
    }

    pub fn pop(&mut self) -> Option<usize> {
        self.ready.pop_first().map(|(_, position)| position)
    }

    pub fn finish(&mut self, node: usize) {
        for &dependent in &self.precedence.dependents[node] {
            self.waiting[dependent] -= 1;
            match self.waiting[dependent] {
                0 if dependent < self.precedence.changes => _ = self.ready.insert((self.ranks[dependent], dependent)),
                0 => self.finish(dependent),
                _ => {}
            }
        }
    }
}

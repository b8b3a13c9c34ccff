//! Which change goes first, where more are ready than the cloud takes at once.
//!
//! The longest chains start first. Alone, that rule would fill every slot with disks, while the network that all their
//! instances need waits. So some chains get a head start, with all that they need, and a rehearsal on typical times says
//! how many.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::precedence::{Precedence, Ready};
use crate::model::graph;

/// Enough for a chain in each slot.
const MOST_AHEAD_PER_SLOT: usize = 4;

/// For each node; the lowest goes first. `seconds` is what each change typically takes.
pub fn ranks(precedence: &Precedence, seconds: &[u64], slots: usize) -> Vec<usize> {
    let nodes = 0..precedence.needs.len();
    // One at a time, every order takes as long, and the plan's own is the easiest to follow.
    if slots == 1 {
        return nodes.collect();
    }
    let longest = graph::places(&longest_first(nodes.clone(), &chain_lengths(&precedence.dependents, seconds)));
    let in_turn = graph::places(&chain_by_chain(precedence, seconds));
    let with_head_start = |count: usize| -> Vec<_> {
        nodes.clone().map(|node| if in_turn[node] < count { in_turn[node] } else { count + longest[node] }).collect()
    };
    let candidates = (0..=nodes.end.min(MOST_AHEAD_PER_SLOT * slots)).map(with_head_start);
    candidates.min_by_key(|ranks| rehearse(precedence, ranks, seconds, slots)).unwrap_or_default()
}

/// All that the end of the longest chain needs, then all that the next needs, and so on.
fn chain_by_chain(precedence: &Precedence, seconds: &[u64]) -> Vec<usize> {
    let lengths = &chain_lengths(&precedence.needs, seconds);
    // A search from a new node zero, which needs every other.
    let shifted = |nodes: Vec<usize>| longest_first(nodes, lengths).into_iter().map(|node| node + 1).collect();
    let all = (0..precedence.needs.len()).collect();
    let needs: Vec<_> = [all].into_iter().chain(precedence.needs.iter().cloned()).map(shifted).collect();
    graph::sort(&needs).order.into_iter().filter_map(|node| node.checked_sub(1)).collect()
}

/// Of the longest way from each node along `edges`, its own time included.
fn chain_lengths(edges: &[Vec<usize>], seconds: &[u64]) -> Vec<u64> {
    let mut lengths = vec![0; edges.len()];
    for node in graph::sort(edges).order {
        let onward = edges[node].iter().map(|&next| lengths[next]).max();
        lengths[node] = seconds.get(node).unwrap_or(&0) + onward.unwrap_or(0);
    }
    lengths
}

fn longest_first(nodes: impl IntoIterator<Item = usize>, lengths: &[u64]) -> Vec<usize> {
    let mut nodes: Vec<_> = nodes.into_iter().collect();
    nodes.sort_by_key(|&node| (Reverse(lengths[node]), node));
    nodes
}

/// When the last change would end.
fn rehearse(precedence: &Precedence, ranks: &[usize], seconds: &[u64], slots: usize) -> u64 {
    let (mut ready, mut running, mut now) = (Ready::new(precedence, ranks), BinaryHeap::new(), 0);
    loop {
        while running.len() < slots
            && let Some(position) = ready.pop()
        {
            running.push(Reverse((now + seconds[position], position)));
        }
        let Some(Reverse((end, position))) = running.pop() else { return now };
        now = end;
        ready.finish(position);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A network and a subnet; twenty disks, addresses and instances; and a balancer for them all, if it has a time.
    fn fleet([brief, disk, instance, balancer]: [u64; 4]) -> (Precedence, Vec<u64>) {
        let (mut needs, mut seconds) = (vec![vec![], vec![0]], vec![brief; 2]);
        for first in (2..).step_by(3).take(20) {
            needs.extend([vec![], vec![], vec![1, first, first + 1]]);
            seconds.extend([brief, disk, instance]);
        }
        if balancer > 0 {
            needs.push((4..).step_by(3).take(20).collect());
            seconds.push(balancer);
        }
        (Precedence::new(needs.len(), needs), seconds)
    }

    #[test]
    fn a_fleet_meets_its_bound_although_the_typical_times_are_wrong() {
        for balancer in [0, 5] {
            let (precedence, typical) = fleet([3, 20, 60, 2 * balancer]);
            let ranks = ranks(&precedence, &typical, 15);
            for (brief, disk, instance) in [(3, 20, 60), (2, 10, 35), (1, 10, 90), (5, 30, 100)] {
                let (_, real) = fleet([brief, disk, instance, balancer]);
                assert_eq!(rehearse(&precedence, &ranks, &real, 15), disk + 2 * instance + balancer, "{real:?}");
            }
        }
    }

    #[test]
    fn a_long_chain_does_not_wait_behind_short_steps_that_come_earlier() {
        let needs = (0..43).map(|node| if node > 40 { vec![node - 1] } else { vec![] }).collect();
        let (precedence, seconds) = (&Precedence::new(43, needs), &[10; 43]);
        assert_eq!(rehearse(precedence, &ranks(precedence, seconds, 15), seconds, 15), 30);
    }
}

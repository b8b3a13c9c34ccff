//! Dependency order over nodes numbered from zero.

pub struct Sorted {
    /// Every node once. Each follows what it needs, except across the edge that closes a cycle.
    pub order: Vec<usize>,
    /// Each node of a cycle needs the next one, and the last needs the first. Overlapping cycles are given once.
    pub cycles: Vec<Vec<usize>>,
}

#[derive(Clone, Copy)]
enum Visit {
    Pending,
    OnPathAt(usize),
    Finished,
}

/// Depth first with its own stack, since a long chain must not overflow the thread's.
pub fn sort(needs: &[Vec<usize>]) -> Sorted {
    let mut visits = vec![Visit::Pending; needs.len()];
    let mut in_cycle = vec![false; needs.len()];
    let mut sorted = Sorted { order: Vec::with_capacity(needs.len()), cycles: Vec::new() };
    for root in 0..needs.len() {
        if !matches!(visits[root], Visit::Pending) {
            continue;
        }
        visits[root] = Visit::OnPathAt(0);
        let mut path = vec![(root, needs[root].iter())];
        while let Some((node, rest)) = path.last_mut() {
            let node = *node;
            match rest.next().map(|&next| (next, visits[next])) {
                Some((next, Visit::Pending)) => {
                    visits[next] = Visit::OnPathAt(path.len());
                    path.push((next, needs[next].iter()));
                }
                Some((next, Visit::OnPathAt(depth))) if !in_cycle[next] && !in_cycle[node] => {
                    let cycle: Vec<_> = path[depth..].iter().map(|(member, _)| *member).collect();
                    cycle.iter().for_each(|&member| in_cycle[member] = true);
                    sorted.cycles.push(cycle);
                }
                Some(_) => {}
                None => {
                    visits[node] = Visit::Finished;
                    sorted.order.push(node);
                    path.pop();
                }
            }
        }
    }
    sorted
}

/// For each node, where it stands in `order`.
pub fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
    places
}

/// For each node, those that need it directly.
pub fn reversed(needs: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut needed_by = vec![Vec::new(); needs.len()];
    for (node, needed) in needs.iter().enumerate() {
        needed.iter().for_each(|&other| needed_by[other].push(node));
    }
    needed_by
}

/// For each node, whether it needs `root`, directly or not.
pub fn dependents(needs: &[Vec<usize>], root: usize) -> Vec<bool> {
    let needed_by = reversed(needs);
    let (mut found, mut pending) = (vec![false; needs.len()], needed_by[root].clone());
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut found[node], true) {
            pending.extend(&needed_by[node]);
        }
    }
    found
}

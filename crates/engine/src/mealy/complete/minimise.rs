//! Which states of a table behave alike, by partition refinement.

use rustc_hash::FxHashMap;

/// Splits the classes until the members of each lead to the same classes. `successors` has a row
/// of `inputs` entries for each state, and `classes` are numbered from zero without gaps.
pub(crate) fn refine(classes: &mut [usize], successors: &[Option<u32>], inputs: usize) {
    let mut sizes = vec![0; classes.len()];
    classes.iter().for_each(|&class| sizes[class] += 1);
    sizes.retain(|&size| size > 0);
    let mut sources = vec![Vec::new(); classes.len()];
    for (slot, successor) in successors.iter().enumerate() {
        successor.inspect(|&target| sources[target as usize].push((slot / inputs) as u32));
    }
    // Only a state whose successor has changed class can differ from the rest of its own.
    let mut suspects: Vec<_> = (0..classes.len()).collect();
    while !suspects.is_empty() {
        let mut groups = FxHashMap::<_, Vec<_>>::default();
        for state in suspects.drain(..) {
            let row = successors[state * inputs..][..inputs].iter().flatten();
            let signature: Vec<_> = row.map(|&target| classes[target as usize] as u32).collect();
            groups.entry((classes[state], signature)).or_default().push(state);
        }
        let mut groups: Vec<_> = groups.into_values().collect();
        // The largest group goes last, and so keeps its class if no other member is left.
        groups.sort_unstable_by_key(|group| (group.len(), group[0]));
        for group in groups {
            let size = &mut sizes[classes[group[0]]];
            if *size > group.len() {
                *size -= group.len();
                for &state in &group {
                    classes[state] = sizes.len();
                    suspects.extend(sources[state].iter().map(|&source| source as usize));
                }
                sizes.push(group.len());
            }
        }
        suspects.sort_unstable();
        suspects.dedup();
    }
}

//! The mutated code that each unit of tests depends on. After an edit elsewhere, its verdicts hold.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;

use super::OwnLab;
use crate::change::covers;
use crate::dialect::Outline;
use crate::harness::Plan;
use crate::placer::{Probe, ProbeKind, SourceFile};

/// What the verdicts of a test depend on, among the mutated files.
#[derive(Clone)]
pub struct Dependence {
    /// The name of its unit.
    pub unit: String,
    /// A hash of the code.
    pub code: String,
}

/// A named function in no other, of which probes tell whether it runs.
struct Function<'a> {
    file: usize,
    name: String,
    text: &'a str,
}

/// The mutated files, as their functions and the rest.
struct Code<'a> {
    functions: Vec<Function<'a>>,
    /// For each probe that is inside a function, that function.
    owners: HashMap<usize, usize>,
    /// For each function, those whose names it holds.
    named: Vec<BTreeSet<usize>>,
    rest: blake3::Hasher,
}

impl OwnLab<'_> {
    /// For each test. `None` unless each unit has passed by itself, with probes.
    pub fn dependence(&self) -> Option<Vec<Dependence>> {
        let Plan { is_isolated, is_brief, .. } = self.plan;
        let baseline =
            Some(&self.baseline).filter(|it| it.can_select && !is_isolated && !is_brief)?;
        let (columns, code) = (&baseline.columns, Code::of(&self.mutants.files, self.probes()));
        let of_unit = |unit| {
            let hits = baseline.reach.of_unit(unit).chain(baseline.built_in.iter().copied());
            Dependence { unit: columns.units[unit].name.clone(), code: code.hash_of(hits) }
        };
        let units = Vec::from_iter((0..columns.units.len()).map(of_unit));
        Some((0..columns.len()).map(|test| units[columns.unit_of(test)].clone()).collect())
    }
}

impl<'a> Code<'a> {
    fn of(files: &'a [SourceFile], probes: &[Probe]) -> Self {
        let mut by_file = vec![Vec::new(); files.len()];
        probes.iter().enumerate().for_each(|(number, it)| by_file[it.file].push((number, it)));
        let (mut functions, mut owners) = (Vec::new(), HashMap::new());
        let mut rest = blake3::Hasher::new();
        for ((file, source), own) in files.iter().enumerate().zip(by_file) {
            let mut end = 0;
            for (name, range) in functions_in(source) {
                // A definition may be a statement itself, which runs as its file loads.
                let inside =
                    own.iter().filter(|(_, it)| covers(&range, &it.range) && it.range != range);
                if range.start < end || inside.clone().all(|it| it.1.kind != ProbeKind::Statement) {
                    continue;
                }
                add_lines(&mut rest, &source.text[end..range.start]);
                owners.extend(inside.map(|&(probe, _)| (probe, functions.len())));
                end = range.end;
                functions.push(Function { file, name, text: &source.text[range] });
            }
            add_lines(&mut rest, &source.text[end..]);
            rest.update(b"\0");
        }
        let mut by_name = HashMap::<_, Vec<_>>::new();
        functions
            .iter()
            .zip(0..)
            .for_each(|(it, at)| by_name.entry(&*it.name).or_default().push(at));
        let named_in = |function: &Function<'_>| {
            let words =
                function.text.split(|it: char| !it.is_alphanumeric() && !"_$#".contains(it));
            words.filter_map(|word| by_name.get(word)).flatten().copied().collect()
        };
        let named = functions.iter().map(named_in).collect();
        Self { functions, owners, named, rest }
    }

    /// Of the rest, the functions that were run, and those to which a mutant might lead from them.
    fn hash_of(&self, hits: impl Iterator<Item = usize>) -> String {
        let mut found = BTreeSet::from_iter(hits.filter_map(|it| self.owners.get(&it)).copied());
        let mut open = Vec::from_iter(found.iter().copied());
        while let Some(function) = open.pop() {
            open.extend(self.named[function].iter().filter(|&&other| found.insert(other)));
        }
        let mut hasher = self.rest.clone();
        for Function { file, text, .. } in found.into_iter().map(|it| &self.functions[it]) {
            hasher.update(format!("{file}\0{text}\0").as_bytes());
        }
        hasher.finalize().to_hex()[..32].to_owned()
    }
}

/// In the order in which they start.
fn functions_in(file: &SourceFile) -> Vec<(String, Range<usize>)> {
    let Ok(source) = file.parse() else { return Vec::new() };
    let outline = Outline::of(file.dialect, &source);
    let functions = source.root().descendants().filter(|&node| outline.is_named_function(node));
    functions.map(|node| (outline.label(node).to_owned(), node.range())).collect()
}

/// Without blank lines, which come and go with functions.
fn add_lines(hasher: &mut blake3::Hasher, text: &str) {
    for line in text.split_inclusive('\n').filter(|line| !line.trim().is_empty()) {
        hasher.update(line.as_bytes());
    }
}

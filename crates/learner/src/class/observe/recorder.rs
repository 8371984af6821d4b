//! Runs sequences of inputs, and looks at the object after each.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use sneakpath_connect::calls::{Blame, Catalogue, Datum, Run, Script, Sort, Step};
use sneakpath_explorer::{Budget, Sample, sample};
use sneakpath_mutate::{CallLab, ProbeKind, Version};

use super::{Input, Subject};
use crate::class::Result;
use crate::class::value::Val;

/// Of a sequence that the explorer has made.
const MAX_MOVES: usize = 40;
const SCRIPTS_OF_A_BATCH: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    /// The first of each sequence.
    Make(Vec<Val>),
    Send(usize, Vec<Val>),
    Wait(u64),
}

pub type Sequence = Vec<Move>;

/// What one move gave, and left.
pub struct Moment {
    pub result: Datum,
    pub fields: Datum,
    /// By the observer.
    pub observed: Vec<Datum>,
    /// By the probe, for each of its arguments.
    pub probed: Vec<Vec<Datum>>,
}

/// It may have fewer moments than moves, since a script ends at a crash.
pub struct Trace {
    pub moves: Sequence,
    pub moments: Vec<Moment>,
}

/// It counts all that is sent.
pub struct Recorder<'a, 'l> {
    pub lab: &'a mut CallLab<'l>,
    pub seed: u64,
    pub steps: u64,
    pub resets: u64,
    /// The probes that [`Self::run`] has hit.
    pub hit: FxHashSet<usize>,
}

impl Recorder<'_, '_> {
    pub fn catalogue(&self) -> Rc<Catalogue> {
        self.lab.catalogue().clone()
    }

    pub fn run(&mut self, scripts: &[Script]) -> Result<Vec<Run>> {
        let mut runs = Vec::new();
        for batch in scripts.chunks(SCRIPTS_OF_A_BATCH) {
            let all = self.lab.run(Version::Original, &Vec::from_iter(batch))?;
            self.hit.extend(all.iter().flat_map(|it| it.trace.hits.keys()));
            runs.extend(all.into_iter().map(|it| it.run));
        }
        self.steps += runs.iter().map(|it| it.results.len() as u64).sum::<u64>();
        self.resets += runs.len() as u64;
        Ok(runs)
    }

    /// Each file with statements that nothing has run, and their lines.
    pub fn unreached(&self) -> Vec<(String, BTreeSet<usize>)> {
        let probes = self.lab.probes().iter().enumerate().filter(|(place, it)| {
            it.kind == ProbeKind::Statement
                && !self.hit.contains(place)
                && !self.lab.is_hit_at_load(*place)
        });
        let files = self.lab.mutants().files.iter().enumerate().map(|(number, file)| {
            let own = probes.clone().filter(|it| it.1.file == number);
            let lines = own.map(|it| file.text[..it.1.range.start].matches('\n').count() + 1);
            (
                file.path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
                BTreeSet::from_iter(lines),
            )
        });
        files.filter(|it| !it.1.is_empty()).collect()
    }

    pub fn sample(&mut self, calls: (Catalogue, &[usize]), steps: u64) -> Result<Vec<Sample>> {
        let budget = &Budget::new(Some(steps), None, true);
        let samples = sample(self.lab, calls, self.seed, budget)?;
        (self.steps, self.resets) =
            (self.steps + budget.calls(), self.resets + samples.len() as u64);
        Ok(samples)
    }

    /// Has the explorer call just these inputs, within their domains.
    pub fn explore(&mut self, subject: &Subject, steps: u64) -> Result<Vec<Sequence>> {
        let (mut catalogue, mut wanted) = (Catalogue::clone(&self.catalogue()), Vec::new());
        for Input { callable, fixed, parameters, .. } in
            subject.inputs.iter().chain([&subject.constructor])
        {
            wanted.push(*callable);
            for (place, input) in catalogue.callables[*callable].inputs.iter_mut().enumerate() {
                let own = parameters.iter().find(|it| it.place == place).map(|it| it.domain.sort());
                input.sort = own.unwrap_or_else(|| Sort::Among(vec![fixed[place].clone()]));
                input.is_optional = false;
            }
        }
        let samples = self.sample((catalogue, &wanted), steps)?;
        let sequences = samples.iter().filter_map(|it| sequence_in(subject, &it.script));
        Ok(indexmap::IndexSet::<_>::from_iter(sequences).into_iter().collect())
    }

    pub fn record(&mut self, subject: &Subject, sequences: Vec<Sequence>) -> Result<Vec<Trace>> {
        let probe = |&place: &usize| {
            let input = &subject.inputs[place];
            let values = input.parameters[0]
                .domain
                .values()
                .into_iter()
                .filter(|it| it.int().is_none_or(|it| (0..=15).contains(&it)));
            Vec::from_iter(values.filter_map(|it| input.call(true, &[it])))
        };
        let probes = Vec::from_iter(subject.probes.iter().map(probe));
        let observers = subject.observers.iter().filter_map(|it| it.call(true, &[]));
        let looks =
            Vec::from_iter([Step::Inspect(0)].into_iter().chain(observers).chain(probes.concat()));
        let script = |moves: &Sequence| {
            let steps = moves.iter().map_while(|it| match it {
                Move::Make(values) => subject.constructor.call(false, values),
                Move::Send(input, values) => subject.inputs[*input].call(true, values),
                Move::Wait(time) => Some(Step::Wait(*time)),
            });
            steps.flat_map(|it| [it].into_iter().chain(looks.iter().cloned())).collect()
        };
        let runs = self.run(&Vec::from_iter(sequences.iter().map(script)))?;
        let moment = |results: &[Datum]| {
            let mut rest = results.iter().cloned();
            let (result, fields) = (rest.next()?, rest.next().unwrap_or(Datum::Void()));
            let is_crash = result.raised().is_some_and(|it| it.blame == Blame::Crash);
            (results.len() > looks.len() || is_crash).then(|| Moment {
                observed: rest.by_ref().take(subject.observers.len()).collect(),
                probed: probes.iter().map(|it| rest.by_ref().take(it.len()).collect()).collect(),
                result,
                fields,
            })
        };
        let trace = |(moves, run): (Sequence, Run)| {
            let is_made = run.results.first().is_some_and(|it| it.raised().is_none());
            let moments = run.results.chunks(looks.len() + 1).map_while(moment);
            let mut moments = Vec::from_iter(moments);
            moves
                .iter()
                .zip(&mut moments)
                .for_each(|(sent, it)| subject.unsteady.remove_from(sent, it));
            is_made.then_some(Trace { moves, moments })
        };
        Ok(sequences.into_iter().zip(runs).filter_map(trace).collect())
    }
}

impl Moment {
    /// After a crash, the caller goes no further.
    pub fn is_last(&self) -> bool {
        self.fields == Datum::Void()
    }
}

/// What the script does to its first object.
fn sequence_in(subject: &Subject, script: &Script) -> Option<Sequence> {
    let is_making =
        |it: &Step| it.call().is_some_and(|it| it.callable == subject.constructor.callable);
    let start = script.iter().position(is_making)?;
    let first = Move::Make(subject.constructor.values_in(script[start].call()?)?);
    let others = script[start + 1..].iter().filter_map(|step| match step {
        Step::Wait(time) => Some(Move::Wait(*time)),
        Step::Call(call) if call.receiver == Some(start) => {
            let input = subject.inputs.iter().position(|it| it.callable == call.callable)?;
            Some(Move::Send(input, subject.inputs[input].values_in(call)?))
        }
        _ => None,
    });
    Some([first].into_iter().chain(others).take(MAX_MOVES).collect())
}

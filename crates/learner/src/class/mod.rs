//! Learns a model with variables and guards from a class, whose fields can be seen.
//!
//! `observe` runs the class on what the explorer proposes. `infer` makes a chart that gives all that
//! was seen, and `write` spells it. The chart's own tests then run on the class, and what they show
//! starts the next round.

mod infer;
mod observe;
mod refute;
mod spellings;
mod term;
mod value;
mod write;

use sneakpath_connect::Settings;
use sneakpath_engine::{Failure, Progress};
use sneakpath_model::{Model, counted};
use sneakpath_mutate::{CallLab, HarnessError};
use tracing::debug;

use self::infer::{CAPACITY, Chart, Context, Explanation, Verdicts};
use self::observe::{Clocks, Evidence, Move, Recorder, Sequence, Source, Subject, Trace, survey};
use self::spellings::Spellings;
use self::write::Writer;

/// The steps that the first rows may take, with all the looks at the object.
const FIRST_STEPS: usize = 90_000;
const MAX_FIRST_MOVES: usize = 9_000;
const MAX_ROUNDS: usize = 60;
/// After so many mends, an input's terms are taken to fit only by chance.
const MAX_MENDS: usize = 8;
/// Of the rows that one chart gets wrong for one input.
const MAX_PINNED: usize = 40;
/// Of the lines or the reasons in one message.
const LISTED: usize = 12;

type Result<T> = std::result::Result<T, ClassError>;

#[derive(Debug, thiserror::Error)]
pub enum ClassError {
    /// The code is not of a kind that can be learned so.
    #[error("{0}")]
    Unfit(String),
    #[error("the model that was learned does not load:\n{0}")]
    Unwritable(String),
    #[error("the model that was learned could not be tested")]
    Untested,
    #[error(transparent)]
    Harness(#[from] HarnessError),
}

pub struct Task<'a> {
    /// Or the function that makes its objects. With none, the code must have just one.
    pub class: Option<&'a str>,
    /// For the constructor's arguments, and the names of `[methods]`.
    pub settings: &'a Settings,
    pub seed: u64,
    /// Runs a model as `test` would, if it can.
    pub judge: &'a dyn Fn(&str) -> Option<Judged>,
    pub progress: &'a dyn Progress,
}

#[derive(Default)]
pub struct Judged {
    pub failures: Vec<Failure>,
    /// The way to an error in the model, if a test came upon one.
    pub fault: Option<Vec<sneakpath_model::Stimulus>>,
    pub steps: u64,
    pub tests: u64,
}

#[derive(Clone)]
pub struct LeftOpen {
    pub name: String,
    pub why: String,
}

/// The states of a hypothesis, and the steps and resets that were sent when it was made.
pub type Round = (usize, u64, u64);

pub struct LearnedClass {
    pub text: String,
    pub model: Model,
    pub left_open: Vec<LeftOpen>,
    pub rounds: Vec<Round>,
    pub steps: u64,
    pub resets: u64,
    /// Those of `test` that the model has passed.
    pub steps_passed: u64,
}

struct Learner<'a, 'l> {
    task: &'a Task<'a>,
    recorder: Recorder<'a, 'l>,
    subject: &'a Subject,
    source: &'a Source,
    clocks: Clocks,
    traces: Vec<Trace>,
    spellings: Spellings,
    verdicts: Verdicts,
    /// By the table: the rows that have refuted a chart, and how often that has happened.
    pinned: Vec<Vec<usize>>,
    mends: Vec<usize>,
    rounds: Vec<Round>,
}

pub fn learn(lab: &mut CallLab<'_>, task: &Task<'_>) -> Result<LearnedClass> {
    let source = &Source::of(&lab.mutants().files);
    let mut recorder =
        Recorder { lab, seed: task.seed, steps: 0, resets: 0, hit: Default::default() };
    task.progress.begin("exploring the class", None);
    let (mut subject, mut sequences) = survey(&mut recorder, source, task)?;
    let clocks = Clocks::find(&mut recorder, &subject, &sequences)?;
    if !clocks.has_timers() {
        sequences.iter_mut().for_each(|it| it.retain(|it| !matches!(it, Move::Wait(_))));
        if clocks.runs_by_itself || !clocks.fields.is_empty() {
            let why =
                "no timer gives what the code does as time passes, so the model lets none pass";
            subject.left_open.push(LeftOpen { name: "time".to_owned(), why: why.to_owned() });
        }
    }
    let looks = 2 + subject.observers.len() + 8 * subject.probes.len();
    let mut left = (FIRST_STEPS / looks).min(MAX_FIRST_MOVES);
    sequences.retain(|it| left.checked_sub(it.len()).map(|rest| left = rest).is_some());
    // The survey has also called what the model leaves out.
    recorder.hit.clear();
    let traces = recorder.record(&subject, sequences)?;
    let tables = subject.inputs.len() + subject.observers.len();
    let (pinned, mends) = (vec![Vec::new(); tables], vec![0; tables]);
    let mut learner = Learner {
        task,
        recorder,
        subject: &subject,
        source,
        clocks,
        traces,
        pinned,
        mends,
        spellings: Spellings::default(),
        verdicts: Verdicts::default(),
        rounds: Vec::new(),
    };
    task.progress.begin("learning", None);
    for _ in 0..MAX_ROUNDS {
        if let Some(learned) = learner.round()? {
            return Ok(learned);
        }
    }
    Err(ClassError::Unfit(
        "no model stood up to its own tests; `--input` learns a plain machine".to_owned(),
    ))
}

impl Learner<'_, '_> {
    /// Gives the model if nothing refutes it.
    fn round(&mut self) -> Result<Option<LearnedClass>> {
        let evidence = Evidence::of(self.subject, &self.clocks, &self.traces);
        let (subject, source, pinned) = (self.subject, self.source, &self.pinned.clone());
        let context = Context { subject, source, evidence: &evidence, pinned };
        let explanation = &Explanation::of(context, &self.verdicts);
        self.verdicts = explanation.verdicts.clone();
        debug!("explained with {} variables", explanation.needed.len());
        let chart = &match Chart::of(explanation) {
            Ok(chart) => chart,
            Err(input) => {
                self.verdicts.dropped.insert(input, "it has too many cases".to_owned());
                return Ok(None);
            }
        };
        if self.note_mistakes(explanation, chart) {
            return Ok(None);
        }
        if !chart.predicts_anything(explanation) {
            let open = self.left_open().into_iter().take(LISTED);
            let reasons = String::from_iter(open.map(|it| format!("\n  {}: {}", it.name, it.why)));
            let name = &self.subject.name;
            return Err(ClassError::Unfit(format!(
                "nothing that `{name}` shows could be explained; `--input` learns a plain machine{reasons}"
            )));
        }
        let writer = Writer::new(explanation, chart);
        let loose = writer.text(false);
        debug!("the hypothesis is:\n{loose}");
        let model = refute::load(&loose)?;
        self.rounds.push((chart.modes.count, self.recorder.steps, self.recorder.resets));
        let (challenges, are_faults) =
            refute::challenges(&model, self.subject, self.task.seed + self.rounds.len() as u64);
        let culprits = Vec::from_iter(
            challenges.iter().filter(|_| are_faults).filter_map(|it| refute::last_input(it)),
        );
        if self.is_refuted_by(challenges, explanation, chart, &loose)? {
            return Ok(None);
        }
        if are_faults {
            self.give_up(culprits, "its transitions meet an error in the model");
            return Ok(None);
        }
        let tight = writer.text(true);
        let text = if tight != loose
            && refute::load(&tight).is_ok_and(|it| refute::keeps_its_ranges(&it))
        {
            tight
        } else {
            loose.clone()
        };
        self.judge(text, explanation, chart, &loose)
    }

    /// The driver has the last word, since it is what `test` uses.
    fn judge(
        &mut self,
        text: String,
        explanation: &Explanation<'_>,
        chart: &Chart,
        loose: &str,
    ) -> Result<Option<LearnedClass>> {
        let (model, judged) =
            (refute::load(&text)?, (self.task.judge)(&text).ok_or(ClassError::Untested)?);
        (self.recorder.steps, self.recorder.resets) =
            (self.recorder.steps + judged.steps, self.recorder.resets + judged.tests);
        let ways = judged.failures.iter().map(|it| &it.steps).chain(&judged.fault);
        let sequences = Vec::from_iter(ways.map(|it| refute::sequence(&model, self.subject, it)));
        if sequences.is_empty() {
            let left_open = [self.left_open(), self.unseen(explanation, chart)].concat();
            let rounds = std::mem::take(&mut self.rounds);
            let Recorder { steps, resets, .. } = self.recorder;
            return Ok(Some(LearnedClass {
                text,
                model,
                left_open,
                rounds,
                steps,
                resets,
                steps_passed: judged.steps,
            }));
        }
        let culprits = refute::culprits(&model, self.subject, &judged.failures, &sequences);
        judged.failures.iter().for_each(|it| {
            debug!("`test` fails after {}: {:?}", model.show_steps(&it.steps), it.symptom)
        });
        if !self.is_refuted_by(sequences, explanation, chart, loose)? {
            if self.spellings.note(&model, &judged.failures) {
                self.spellings.apply_to(&mut self.traces);
            } else {
                self.give_up(culprits, "it depends on something that the fields do not show");
            }
        }
        Ok(None)
    }

    /// Runs them, and tells whether they show anything that calls for another model than `loose`.
    fn is_refuted_by(
        &mut self,
        sequences: Vec<Sequence>,
        explanation: &Explanation<'_>,
        chart: &Chart,
        loose: &str,
    ) -> Result<bool> {
        let mut traces = self.recorder.record(self.subject, sequences)?;
        self.spellings.apply_to(&mut traces);
        self.traces.extend(traces);
        let evidence = &Evidence::of(self.subject, &self.clocks, &self.traces);
        if evidence.variables != explanation.context.evidence.variables {
            return Ok(true);
        }
        let newer = &explanation.seen_with(evidence);
        Ok(self.note_mistakes(newer, chart) || Writer::new(newer, chart).text(false) != loose)
    }

    /// Tells whether there are any.
    fn note_mistakes(&mut self, explanation: &Explanation<'_>, chart: &Chart) -> bool {
        let mut has_any = false;
        for table in 0..self.pinned.len() {
            let wrong = chart.mistakes(explanation, table);
            if wrong.is_empty() {
                continue;
            }
            debug!("{} rows of the table {table} refute the chart", wrong.len());
            has_any = true;
            self.pinned[table].extend(wrong.iter().step_by(wrong.len().div_ceil(MAX_PINNED)));
            self.mends[table] += 1;
            if self.mends[table] > MAX_MENDS {
                self.mends[table] = MAX_MENDS - 2;
                self.give_up(vec![table], "each explanation of it was refuted");
            }
        }
        has_any
    }

    /// An input's result goes first, and only then the input.
    fn give_up(&mut self, mut tables: Vec<usize>, why: &str) {
        tables.sort_unstable();
        tables.dedup();
        for table in tables {
            if table >= self.subject.inputs.len() || !self.verdicts.unpredicted.insert(table) {
                self.verdicts.dropped.insert(table, why.to_owned());
            }
        }
    }

    /// What the code may do beyond all that was tried.
    fn unseen(&self, explanation: &Explanation<'_>, chart: &Chart) -> Vec<LeftOpen> {
        let variables =
            chart.variables.iter().map(|&it| &explanation.context.evidence.variables[it]);
        let large = variables.filter(|it| it.is_unbounded).map(|it| LeftOpen {
            name: it.name.clone(),
            why: format!("no bound was seen, and tests take it only to {CAPACITY} items"),
        });
        let unreached = self.recorder.unreached().into_iter().map(|(name, lines)| {
            let listed = Vec::from_iter(lines.iter().take(LISTED).map(usize::to_string)).join(", ");
            let rest = if lines.len() > LISTED { " and more" } else { "" };
            LeftOpen {
                name,
                why: format!(
                    "no test has reached {}: {listed}{rest}",
                    counted(lines.len(), "line")
                ),
            }
        });
        large.chain(unreached).collect()
    }

    fn left_open(&self) -> Vec<LeftOpen> {
        let Verdicts { dropped, unpredicted, .. } = &self.verdicts;
        let members = self.subject.inputs.iter().chain(&self.subject.observers).enumerate();
        let own = members.filter_map(|(table, member)| {
            let why = match dropped.get(&table) {
                Some(why) => why.clone(),
                None => unpredicted
                    .contains(&table)
                    .then(|| "its result is not predicted".to_owned())?,
            };
            Some(LeftOpen { name: member.name.clone(), why })
        });
        own.chain(self.subject.left_open.clone()).collect()
    }
}

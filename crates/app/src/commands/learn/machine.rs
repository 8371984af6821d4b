//! One run over given inputs: from starting the implementation to the text of its model.

use sneakpath_connect::{Secrets, Target};
use sneakpath_learner::machine::{self, LearnError, Task, Trace};

use super::alphabet::Alphabet;
use super::findings::Findings;
use super::identity::Identity;
use super::journal::Journal;
use super::older::Older;
use super::probe::{Account, Probe, Reader, Test, batch_of};
use super::result::{Conflict, MachineFacts};
use super::{Job, Learned, effort, findings, inputs, leftovers, write};
use crate::error::{Error, Result};
use crate::files::output::LEARNED_SIGNATURE;
use crate::project::config::Config;
use crate::project::implementation::{Built, Typed};
use crate::project::subject::{Cost, Subject};
use crate::project::{Project, secrets};
use crate::runs::store::{Notebook, Store};

/// Arguments that the commands of `[server]` often have, and that are no secrets.
const COMMON_ARGUMENTS: &str = "start reset stop localhost 127.0.0.1 true false";

pub fn run(job: &Job<'_>) -> Result<Learned> {
    let Job { request, config, progress, .. } = *job;
    if job.subject.cost(&config.run) == Cost::Page {
        return Err(Error::Input(
            "a page gives no replies to learn from: use `sneakpath rip`, or for an API add an \
             [http] table to sneakpath.toml"
                .to_owned(),
        ));
    }
    let (mut alphabet, left_open) = inputs::chosen(job)?;
    let project = project_with(job, &alphabet)?;
    let built = request.implementation.build(&project, None, Typed::default())?;
    let mut implementation = built.start(&project.model)?;
    let batch = batch_of(alphabet.symbols.iter().map(|symbol| symbol.call()).collect());
    let mut exceptions = None;
    match &built {
        Built::Model(model) => exceptions = Some(&model.exceptions[..]),
        Built::Program { program, .. } => {
            program.binding().into_iter().for_each(|binding| alphabet.name_parameters(binding));
        }
    }

    let keys = Vec::from_iter(alphabet.symbols.iter().map(|symbol| symbol.key()));
    let store = Store::if_writable(config.folder(), progress)?;
    let (notebook, stored) = store.as_ref().map(|it| open(job, it, &keys)).transpose()?.unzip();
    let known = notebook.map(|it| traces_in(it, &keys)).transpose()?.unwrap_or_default();
    let reused_steps = known.iter().map(|trace| trace.inputs.len() as u64).sum();
    let older = Older::find(job, &alphabet.symbols, stored.flatten().as_deref())?;
    let hint = older.as_ref().filter(|_| !request.is_fresh || request.from.is_some());
    let (limit, effort) = effort::of(job);
    let hint = hint.filter(|older| older.machine.states() <= effort.most_states);
    let task = |known| Task {
        inputs: keys.len(),
        seed: job.seed,
        known,
        older: hint.map(|older| older.machine.clone()),
        effort,
    };

    let reader =
        Reader { secrets: secrets_of(job, &alphabet), exceptions, gapped: Default::default() };
    progress.begin("learning; steps:", None);
    let (outcome, mut account) = Journal::during((notebook, &keys), progress, |journal| {
        let (implementation, reader) = (&mut *implementation, &reader);
        let (test, doubtful, account) = (Test::None, Vec::new(), Account::from_now());
        let mut probe = Probe {
            implementation,
            journal,
            reader,
            progress,
            limit,
            batch,
            test,
            doubtful,
            account,
        };
        (leftovers::learn(&mut probe, known, task), probe.account)
    });
    account.failed_clean_up = account.failed_clean_up.or(implementation.close().err());

    let shown = Vec::from_iter(alphabet.symbols.iter().map(|symbol| symbol.shown()));
    let reused_steps = if account.was_outdated { 0 } else { reused_steps };
    let facts = MachineFacts { inputs: shown.clone(), reused_steps, ..MachineFacts::default() };
    let (steps, resets, rounds) = (account.steps.count, account.resets.count, account.rounds);
    let spent = Learned { steps, resets, rounds, left_open, ..Learned::default() };
    let learned = match outcome {
        Ok(learned) => learned,
        Err(LearnError::Conflict(conflict)) => {
            let conflict = Some(Conflict::of(&conflict, &shown));
            return Ok(Learned { machine: Some(MachineFacts { conflict, ..facts }), ..spent });
        }
        Err(LearnError::Implementation { inputs, error }) => {
            return Err(Error::Harness(findings::after(&inputs, &shown, &error)));
        }
        Err(other @ LearnError::NoInputs) => return Err(Error::Input(other.to_string())),
    };
    let findings = Findings {
        job,
        alphabet: &alphabet,
        gapped: &reader.gapped.borrow(),
        older: older.as_ref(),
        failed_clean_up: account.failed_clean_up,
    };
    let result = findings.of(&learned, spent, facts);
    if matches!(learned.ending, machine::Ending::Complete { .. }) {
        let text = result.as_ref().ok().map(|it| it.text.as_str());
        notebook.map(|notebook| notebook.finish(text)).transpose()?;
    }
    result
}

/// The implementation is built and started just as `test` will do it for the learned model.
fn project_with(job: &Job<'_>, alphabet: &Alphabet) -> Result<Project> {
    let model = job.load(&format!("# {LEARNED_SIGNATURE}\n{}", write::interface(alphabet)))?;
    let mut config = Config::of_folder(job.config.folder())?;
    config.run.resets_early = false;
    Ok(Project { model, config, progress: job.progress })
}

/// With the model that the last finished run has left there.
fn open<'s>(
    job: &Job<'_>,
    store: &'s Store,
    keys: &[String],
) -> Result<(Notebook<'s>, Option<String>)> {
    let identity = Identity::of(job);
    let earlier = store.earlier(&identity.name)?.filter(|_| !job.request.is_fresh);
    let goes_on = earlier.as_ref().is_some_and(|earlier| identity.goes_on_from(earlier, keys));
    let notebook = store.notebook((&identity.name, &identity.version), keys, goes_on)?;
    Ok((notebook, earlier.and_then(|earlier| earlier.model)))
}

fn traces_in(notebook: Notebook<'_>, keys: &[String]) -> Result<Vec<Trace>> {
    let mut traces = Vec::new();
    notebook.read(keys, |steps| {
        let (inputs, outputs) = steps.iter().map(|&(input, it)| (input, it.to_owned())).unzip();
        traces.extend((!steps.is_empty()).then_some(Trace { inputs, outputs }));
    })?;
    Ok(traces)
}

fn secrets_of(job: &Job<'_>, alphabet: &Alphabet) -> Secrets {
    let mut secrets = secrets::of_run(job.config, Some(job.subject), &[]);
    secrets.allow(COMMON_ARGUMENTS);
    alphabet.symbols.iter().for_each(|symbol| secrets.allow(&symbol.shown()));
    if let Subject::Program { target: Target::Command(words), .. } = job.subject {
        // An argument that speaks the protocol is the adapter's source, and has all its outputs.
        let sources = words.iter().filter(|it| it.contains("protocol") && it.contains("outputs"));
        sources.for_each(|source| secrets.allow(source));
    }
    secrets
}

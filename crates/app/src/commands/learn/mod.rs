//! `sneakpath learn`: a model of a program, made by running it.
//!
//! From a `class` alone it learns variables and guards. Over given inputs it learns a Mealy
//! `machine` of any implementation:
//!
//! | module | job |
//! | --- | --- |
//! | `inputs`, `alphabet` | which inputs there are, and what their texts mean |
//! | `probe`, `answer`, `effort` | the implementation as the learner sees it, and how much it is asked |
//! | `leftovers` | learning again where a server keeps what earlier tests did |
//! | `identity`, `journal` | which stored observations still hold, and storing new ones |
//! | `table`, `findings`, `older` | the result, what it leaves open, and how it differs from an older model |
//! | `write`, `names`, `types` | the result as a file |

mod alphabet;
mod answer;
mod class;
mod effort;
mod findings;
mod identity;
mod inputs;
mod journal;
mod leftovers;
mod machine;
mod names;
mod older;
mod probe;
mod result;
mod table;
mod types;
mod write;

use std::path::{Path, PathBuf};

pub use result::{Change, Learned, LeftOpen, MachineFacts, Round};
use sneakpath_connect::Target;
use sneakpath_engine::Progress;
use sneakpath_formats::Format;
use sneakpath_model::{Model, Source};

use super::convert::format_of;
use super::parts::Context;
use crate::error::{Error, Result};
use crate::files;
use crate::files::output::{self, Kind, LEARNED_SIGNATURE, with_comment};
use crate::messages::{alternatives, harmless};
use crate::project::config::{self, Config};
use crate::project::flag_values::Amount;
use crate::project::implementation::ImplementationOptions;
use crate::project::subject::Subject;

/// Those that are read back with outputs. A model in any other would fail its own tests.
const FORMATS: [Format; 2] = [Format::Sneak, Format::Dot];

pub struct Request {
    pub implementation: ImplementationOptions,
    /// As they were typed. None leaves them to `sneakpath.toml`.
    pub inputs: Vec<String>,
    /// The file for the model.
    pub output: PathBuf,
    /// An older model, in place of the one in that file.
    pub from: Option<PathBuf>,
    pub effort: Option<Amount>,
    pub seed: Option<u64>,
    /// Whether nothing from earlier runs is used.
    pub is_fresh: bool,
}

/// A request, with what follows from it for both forms.
struct Job<'a> {
    request: &'a Request,
    config: &'a Config,
    subject: &'a Subject,
    seed: u64,
    progress: &'static dyn Progress,
}

impl Job<'_> {
    /// For the model's `machine` line.
    fn model_name(&self) -> String {
        names::camel(&self.request.output.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// Reads the text of a `.sneak` file that was made here.
    fn load(&self, text: &str) -> Result<Model> {
        let name = self.request.output.with_extension("sneak").display().to_string();
        sneakpath_formats::load(vec![Source::new(name, text)]).map_err(Error::Rejected)
    }
}

pub fn run(request: Request, Context { progress, .. }: Context) -> Result<Learned> {
    let output = &request.output;
    let format = format_of(output).filter(|it| FORMATS.contains(it)).ok_or_else(|| {
        let endings = alternatives(&FORMATS.map(|it| format!(".{}", it.extensions()[0])));
        Error::Input(format!("the name of a learned model ends in {endings}"))
    })?;
    output::guard(output, Kind::LearnedModel(format))?;
    let beside = files::folder_of(output);
    let is_beside_config = beside.join(config::FILE_NAME).exists();
    let config = &Config::of_folder(if is_beside_config { beside } else { Path::new("") })?;
    let subject = &request.implementation.subject_in(config)?;
    subject.check()?;
    output::spare(output, subject.files().iter().map(PathBuf::as_path))?;

    let seed = request.seed.or(config.seed).unwrap_or_default();
    let job = Job { request: &request, config, subject, seed, progress };
    let has_inputs = !request.inputs.is_empty() || !config.inputs_to_learn.is_empty();
    let learned = match subject {
        Subject::Program { target: Target::Code(_), .. }
            if !has_inputs && request.from.is_some() =>
        {
            Err(Error::Input("--from is for a machine over given inputs: add --input".to_owned()))
        }
        Subject::Program { target: Target::Code(code), .. } if !has_inputs => {
            class::run(&job, code)
        }
        _ => machine::run(&job),
    }?;
    progress.end();
    if learned.machine.as_ref().is_some_and(|it| it.conflict.is_some()) {
        return Ok(learned);
    }
    write_model(&job, &learned, format)?;
    if let Some(file) = config.path.as_ref().filter(|_| !is_beside_config) {
        let file = file.display();
        progress.warn(&format!("`test` reads {file} only for a model that lies beside it"));
    }
    Ok(Learned { model: Some(output.display().to_string()), ..learned })
}

fn write_model(job: &Job<'_>, learned: &Learned, format: Format) -> Result<()> {
    let mut head = head(learned);
    let text = if format == Format::Sneak {
        with_comment(format, "", &head) + "\n" + &learned.text + "\n"
    } else {
        let model = job.load(&learned.text)?;
        let conversion = format.convert(&model);
        for loss in &conversion.losses {
            let lack = format!("{}; only a .sneak file holds the whole model", loss.message);
            job.progress.warn(&lack);
            head += &format!("\nLost: {}", harmless(&lack));
        }
        with_comment(format, &conversion.text, &head)
    };
    let kind = Kind::LearnedModel(format);
    output::write_text(&job.request.output, kind, &kind.sealed(&text))
}

fn head(learned: &Learned) -> String {
    let mut lines =
        vec![format!("{LEARNED_SIGNATURE}. It records what the code does, bugs included.")];
    lines.extend(learned.machine.as_ref().map(MachineFacts::claim));
    for LeftOpen { name, why } in &learned.left_open {
        lines.push(format!("Left open: {}: {}", harmless(name), harmless(why)));
    }
    lines.join("\n")
}

//! `sneakpath rip`

use std::path::{Path, PathBuf};

use serde_json::json;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::files::output;
use sneakpath_app::files::output::Kind;
use sneakpath_app::progress::Bar;
use sneakpath_app::project::config::Config;
use sneakpath_app::project::implementation::DeadlineArgs;
use sneakpath_app::project::subject::Subject;
use sneakpath_app::project::{config, flag_values, implementation};
use sneakpath_app::terminal::{DOUBTFUL, HEADING, Out};
use sneakpath_app::{files, terminal};
use sneakpath_connect::web::rip::{Avoid, Omissions, Request, RipError, Ripped, rip};
use sneakpath_connect::{Scheme, Settings, Target, target_outline};
use sneakpath_formats::printable;
use sneakpath_model::{counted, grouped};

const MAX_EVENTS: usize = 100_000;
/// Of each kind of omission, so many are printed.
const LISTED: usize = 5;

/// Explore a web page, and write a model of it that `test` can hold it to
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath rip http://localhost:8000/ -o shop.sneak --avoid 'Place order'
  sneakpath test shop.sneak --impl http://localhost:8000/")]
pub struct Rip {
    /// A URL or an HTML file [default: `impl` in sneakpath.toml]
    #[arg(value_name = "URL")]
    page: Option<String>,

    /// Write the model to this .sneak file
    #[arg(long, short, value_name = "MODEL")]
    output: PathBuf,

    /// The most events to explore with; validation takes at least as many again
    #[arg(long, value_name = "N", value_parser = flag_values::count, default_value = "800")]
    events: usize,

    /// Never press a widget whose name contains this, in any case: Delete, 'pay*now' or
    /// 'link "Help"'. Repeat it for more
    #[arg(long, value_name = "PATTERN")]
    avoid: Vec<Avoid>,

    /// Also press what logs out or gives up an account
    #[arg(long)]
    allow_logout: bool,

    /// Type this into text fields, in place of the samples. Repeat it for more
    #[arg(long, value_name = "TEXT")]
    text: Vec<String>,

    /// Write the event-flow graph to this file, as DOT
    #[arg(long, value_name = "FILE")]
    flow: Option<PathBuf>,

    #[command(flatten)]
    deadlines: DeadlineArgs,
}

impl Rip {
    pub fn run(self, json: bool, out: &mut Out) -> Result<Status> {
        if self.events > MAX_EVENTS {
            return Err(Error::Input(format!("--events is more than {}", grouped(MAX_EVENTS))));
        }
        self.guard_outputs()?;
        let beside = files::folder_of(&self.output);
        let home = if beside.join(config::FILE_NAME).exists() { beside } else { Path::new("") };
        let config = Config::of_folder(home)?;
        let (target, folder, page) = self.target(&config)?;
        let settings = Settings { folder, ..self.deadlines.settings(&config) };
        let request = self.request(&settings)?;
        implementation::end_children_on_signal()?;

        let ripped =
            rip(&target, &settings, request, &Bar::new()).map_err(|error| match error {
                RipError::Implementation(breakdown) => breakdown.into(),
                other => Error::Input(other.to_string()),
            })?;
        let model = format!("{}\n{}\n", self.header(&page, &ripped), ripped.model);
        output::write_text(&self.output, Kind::RippedModel, &Kind::RippedModel.sealed(&model))?;
        if let Some(file) = &self.flow {
            output::write_text(
                file,
                Kind::FlowGraph,
                &Kind::FlowGraph.sealed(&ripped.flow.to_dot()),
            )?;
        }
        if let Some(file) = config.path.as_ref().filter(|_| !self.is_tested_with(&config)) {
            terminal::warn(&format!(
                "`test` will not read {} for this model, so its [server] and [web] will \
                 not apply: keep the model beside a {} that names it, or no model",
                file.display(),
                config::FILE_NAME
            ));
        }
        if json {
            out.json(&self.as_json(&ripped));
        } else {
            self.show(out, &page, &ripped);
        }
        Ok(Status::Fine)
    }

    fn is_tested_with(&self, config: &Config) -> bool {
        files::folder_of(&self.output).join(config::FILE_NAME).exists()
            && config.serves(&self.output)
    }

    /// With the folder that it starts from, and its name for people.
    fn target(&self, config: &Config) -> Result<(Target, PathBuf, String)> {
        let refusal = || {
            let wanted = "name the page to rip: a URL or an HTML file, here or as `impl` in";
            Error::Input(format!("{wanted} {}", config::FILE_NAME))
        };
        let subject = match &self.page {
            Some(page) if page.contains("://") => {
                Subject::named(page, Path::new("")).map_err(Error::Input)?
            }
            Some(page) => Subject::named(page, Path::new("")).map_err(|_| refusal())?,
            None => config.subject.clone().ok_or_else(refusal)?,
        };
        let Subject::Program { target, folder } = subject else { return Err(refusal()) };
        let page = match &target {
            Target::Page(file) if !folder.join(file).is_file() => {
                return Err(files::not_found(&folder.join(file)));
            }
            Target::Page(file) => folder.join(file).display().to_string(),
            Target::Server(address) if address.scheme != Scheme::Tcp => address.to_string(),
            _ => return Err(refusal()),
        };
        Ok((target, folder, page))
    }

    fn request(&self, settings: &Settings) -> Result<Request> {
        let mut avoided = self.avoid.clone();
        for pattern in &settings.web.avoid {
            let explain = |why| Error::Input(format!("`avoid` in [web] has `{pattern}`: {why}"));
            avoided.push(pattern.parse().map_err(explain)?);
        }
        avoided.extend(if self.allow_logout { Vec::new() } else { Avoid::usual() });
        let name = self.output.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Request { name, budget: self.events, avoided, texts: self.text.clone() })
    }

    fn guard_outputs(&self) -> Result<()> {
        if !self.output.extension().is_some_and(|it| it.eq_ignore_ascii_case("sneak")) {
            return Err(Error::Input("the name of a ripped model ends in .sneak".to_owned()));
        }
        if let Some(flow) = &self.flow {
            if files::resolved(flow) == files::resolved(&self.output) {
                return Err(Error::Input("--flow and --output name the same file".to_owned()));
            }
            output::guard(flow, Kind::FlowGraph)?;
        }
        output::guard(&self.output, Kind::RippedModel)
    }

    fn ending(&self, ripped: &Ripped) -> String {
        let budget = counted(self.events, "event");
        if ripped.is_cut_short {
            format!("The budget of {budget} ended the exploration; --events goes further.")
        } else {
            format!("Nothing new was left to try, within the budget of {budget}.")
        }
    }

    fn header(&self, page: &str, ripped: &Ripped) -> String {
        let mut lines = vec![format!("Ripped from {}", target_outline(page))];
        lines.extend(sizes(ripped).map(|(label, text)| format!("The {label}: {text}.")));
        lines.push(self.ending(ripped));
        for (heading, entries) in omissions(&ripped.omissions) {
            lines.extend([String::new(), format!("{heading}:")]);
            lines.extend(entries.iter().map(|entry| format!("  {entry}")));
        }
        let comment = |line: &String| format!("# {}", one_line(line)).trim_end().to_owned() + "\n";
        lines.iter().map(comment).collect()
    }

    fn show(&self, out: &mut Out, page: &str, ripped: &Ripped) {
        for (heading, entries) in omissions(&ripped.omissions) {
            out.labelled(DOUBTFUL, heading, ":");
            entries.iter().take(LISTED).for_each(|it| out.line(format!("  {}", one_line(it))));
            if entries.len() > LISTED {
                out.line(format!("  and {} more, at the top of the model", entries.len() - LISTED));
            }
            out.line("");
        }
        for (label, text) in sizes(ripped) {
            out.labelled(HEADING, label, format!(": {text}"));
        }
        out.line(self.ending(ripped));
        let model = self.output.to_string_lossy();
        let words = shlex::try_join(["sneakpath", "test", &model, "--impl", page]);
        out.line(format!("Wrote {model}. Run it with: {}", words.unwrap_or_default()));
    }

    fn as_json(&self, ripped: &Ripped) -> serde_json::Value {
        json!({
            "model": self.output.to_string_lossy(),
            "gui_states": ripped.gui_states,
            "states": ripped.states,
            "transitions": ripped.transitions,
            "event_flow": { "events": ripped.flow.events(), "edges": ripped.flow.edges() },
            "suite": { "tests": ripped.tests, "steps": ripped.steps },
            "performed": { "events": ripped.events, "resets": ripped.resets },
            "budget_ended": ripped.is_cut_short,
            "left_out": ripped.omissions,
        })
    }
}

fn sizes(ripped: &Ripped) -> [(&'static str, String); 3] {
    let mut states = counted(ripped.gui_states, "GUI state");
    if ripped.states > ripped.gui_states {
        states += &format!(" ({} when told apart by route)", grouped(ripped.states));
    }
    let flow = [counted(ripped.flow.events(), "event"), counted(ripped.flow.edges(), "edge")];
    let suite = [counted(ripped.tests, "test"), counted(ripped.steps, "step")];
    [
        ("model", format!("{states}, {}", counted(ripped.transitions, "transition"))),
        ("event-flow graph", flow.join(", ")),
        ("default suite", format!("{}, which passed on the page", suite.join(", "))),
    ]
}

fn omissions(all: &Omissions) -> impl Iterator<Item = (&'static str, &Vec<String>)> {
    let kinds = [
        ("Texts that differ between clean runs, where * stands for anything", &all.varying),
        (
            "Events that depend on hidden state, so states are told apart by route",
            &all.route_dependent,
        ),
        ("Events left out, since clean runs differ after them", &all.unsteady),
        ("Events left out where they failed", &all.failed),
        ("Avoided", &all.avoided),
        ("Not followed to another origin", &all.other_origin),
    ];
    kinds.into_iter().filter(|(_, entries)| !entries.is_empty())
}

fn one_line(text: &str) -> String {
    printable(&text.replace(['\n', '\r'], " "))
}

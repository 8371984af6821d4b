//! `sneakpath rip`

use std::path::PathBuf;

use sneakpath_app::commands::Context;
use sneakpath_app::commands::rip::{self, RippedPage};
use sneakpath_app::error::{Result, Status};
use sneakpath_app::project::flag_values;
use sneakpath_connect::web::rip::Avoid;

use crate::flags::DeadlineArgs;
use crate::terminal::{DOUBTFUL, HEADING, Out};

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
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = rip::Request {
            page: self.page,
            output: self.output,
            events: self.events,
            avoid: self.avoid,
            allow_logout: self.allow_logout,
            texts: self.text,
            flow: self.flow,
            deadlines: self.deadlines.into(),
        };
        out.present(rip::run(request, context)?, show)
    }
}

fn show(out: &mut Out, ripped: &RippedPage) {
    for (heading, entries) in ripped.omissions() {
        out.labelled(DOUBTFUL, heading, ":");
        entries.iter().take(LISTED).for_each(|entry| out.line(format!("  {entry}")));
        if entries.len() > LISTED {
            out.line(format!("  and {} more, at the top of the model", entries.len() - LISTED));
        }
        out.line("");
    }
    for (label, text) in ripped.sizes() {
        out.labelled(HEADING, label, format!(": {text}"));
    }
    out.line(ripped.ending());
    let RippedPage { model, page, .. } = ripped;
    let words = shlex::try_join(["sneakpath", "test", model, "--impl", page]);
    out.line(format!("Wrote {model}. Run it with: {}", words.unwrap_or_default()));
}

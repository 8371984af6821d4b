//! `sneakpath completions`

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use serde::Serialize;
use sneakpath_app::commands::CommandResult;
use sneakpath_app::error::{Result, Status};
use sneakpath_app::project::flag_values::Operators;
use sneakpath_engine::{Criterion, Oracle};

use crate::terminal::Out;

/// Print a script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sneakpath completions bash > ~/.local/share/bash-completion/completions/sneakpath
  sneakpath completions fish > ~/.config/fish/completions/sneakpath.fish")]
pub struct Completions {
    /// The shell that is to read it
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(Serialize)]
struct Script {
    script: String,
}

impl CommandResult for Script {}

impl Completions {
    pub fn run(self, root: clap::Command, out: &mut Out) -> Result<Status> {
        let mut root = root.mut_subcommands(|command| command.mut_args(with_choices));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut root, "sneakpath", &mut script);
        let script = String::from_utf8_lossy(&script).into_owned();
        out.present(Script { script }, |out, it| out.text(&it.script))
    }
}

/// These flags have parsers of their own, which forgive and suggest, but list nothing.
fn with_choices(arg: clap::Arg) -> clap::Arg {
    let names: Vec<_> = match arg.get_long() {
        Some("criterion" | "coverage") => Criterion::ALL.iter().map(|it| it.name()).collect(),
        Some("oracle") => Oracle::ALL.iter().map(|it| it.name()).collect(),
        Some("operators") => Operators::names(),
        _ => return arg,
    };
    arg.value_parser(PossibleValuesParser::new(names))
}

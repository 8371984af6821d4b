//! One module for each command: its flags, and how its result is printed. The work is `app`'s.

mod calls;
mod check;
mod codegen;
mod compare;
mod convert;
mod draw;
mod export;
mod generate;
mod goals;
mod harden;
mod init;
mod learn;
mod passed_over;
mod report;
mod rip;
mod score;
mod select;
mod shard;
mod simulate;
mod stats;
mod study;
pub mod test;

use sneakpath_app::commands::Context;
use sneakpath_app::error::{Result, Status};

use crate::terminal::Out;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Init),
    Rip(rip::Rip),
    Learn(learn::Learn),
    Check(check::Check),
    Simulate(simulate::Simulate),
    Draw(draw::Draw),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Test(test::TestCommand),
    Score(Box<score::Score>),
    Harden(harden::Harden),
    Compare(compare::Compare),
    Select(select::Select),
    Report(report::Report),
    Export(export::Export),
    Codegen(codegen::Codegen),
    Study(study::Study),
    Stats(stats::Stats),
}

impl Command {
    /// `matches` are those of the subcommand.
    pub fn run(
        self,
        matches: &clap::ArgMatches,
        context: Context,
        out: &mut Out,
    ) -> Result<Status> {
        match self {
            Self::Init(command) => command.run(context, out),
            Self::Rip(command) => command.run(context, out),
            Self::Learn(command) => command.run(context, out),
            Self::Check(command) => command.run(context, out),
            Self::Simulate(command) => command.run(context, out),
            Self::Draw(command) => command.run(context, out),
            Self::Convert(command) => command.run(context, out),
            Self::Generate(command) => command.run(context, out),
            Self::Test(command) => command.run(context, out),
            Self::Score(command) => command.run(matches, context, out),
            Self::Select(command) => command.run(context, out),
            Self::Report(command) => command.run(context, out),
            Self::Export(command) => command.run(context, out),
            Self::Harden(command) => command.run(context, out),
            Self::Compare(command) => command.run(context, out),
            Self::Codegen(command) => command.run(context, out),
            Self::Study(command) => command.run(context, out),
            Self::Stats(command) => command.run(out),
        }
    }
}

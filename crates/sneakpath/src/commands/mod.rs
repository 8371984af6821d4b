//! One module for each command.

mod check;
mod codegen;
mod convert;
mod draw;
mod export;
mod generate;
mod harden;
mod init;
mod report;
mod rip;
mod score;
mod select;
mod simulate;
mod stats;
mod study;
pub mod test;

use sneakpath_app::error::{Result, Status};
use sneakpath_app::terminal::Out;

#[derive(clap::Subcommand)]
pub enum Command {
    Init(init::Init),
    Rip(rip::Rip),
    Check(check::Check),
    Simulate(simulate::Simulate),
    Draw(draw::Draw),
    Convert(convert::Convert),
    Generate(generate::Generate),
    Test(test::TestCommand),
    Score(Box<score::Score>),
    Harden(harden::Harden),
    Select(select::Select),
    Report(report::Report),
    Export(export::Export),
    Codegen(codegen::Codegen),
    Study(study::Study),
    Stats(stats::Stats),
}

impl Command {
    /// `matches` are those of the subcommand.
    pub fn run(self, matches: &clap::ArgMatches, json: bool, out: &mut Out) -> Result<Status> {
        match self {
            Self::Init(command) => command.run(json, out),
            Self::Rip(command) => command.run(json, out),
            Self::Check(command) => command.run(json, out),
            Self::Simulate(command) => command.run(json, out),
            Self::Draw(command) => command.run(json, out),
            Self::Convert(command) => command.run(json, out),
            Self::Generate(command) => command.run(json, out),
            Self::Test(command) => command.run(matches, json, out),
            Self::Score(command) => command.run(matches, json, out),
            Self::Select(command) => command.run(json, out),
            Self::Report(command) => command.run(json, out),
            Self::Export(command) => command.run(json, out),
            Self::Harden(command) => command.run(matches, json, out),
            Self::Codegen(command) => command.run(json, out),
            Self::Study(command) => command.run(matches, json, out),
            Self::Stats(command) => command.run(json, out),
        }
    }
}

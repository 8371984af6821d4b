//! `sneakpath draw`

use std::path::PathBuf;

use sneakpath_app::commands::{Context, draw};
use sneakpath_app::error::{Result, Status};

use crate::flags::{CriteriaArgs, ModelArgs};
use crate::terminal::Out;

/// Draw a model as SVG, coloured by what some tests cover if you name any
#[derive(clap::Args)]
#[command(mut_arg(CriteriaArgs::ID, |it| it.help("Colour by a suite generated for this criterion")))]
#[command(after_help = "\
Example:
  sneakpath draw atm.sneak --suite mine.json -o atm.svg")]
pub struct Draw {
    #[command(flatten)]
    model: ModelArgs,

    /// Write the picture to this file [default: print it]
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,

    /// Colour by what this suite covers; it can be repeated
    #[arg(long = "suite", value_name = "SUITE")]
    suites: Vec<PathBuf>,

    #[command(flatten)]
    criteria: CriteriaArgs,
}

impl Draw {
    pub fn run(self, context: Context, out: &mut Out) -> Result<Status> {
        let request = draw::Request {
            model: self.model.into(),
            output: self.output,
            suites: self.suites,
            criteria: self.criteria.into(),
        };
        let drawn = draw::run(request, context)?;
        out.present(drawn, |out, drawn| out.text(drawn.svg.as_deref().unwrap_or_default()))
    }
}

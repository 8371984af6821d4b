//! The flags that ask for mutants of the code.

use std::path::PathBuf;

use sneakpath_app::measure::CodeOptions;
use sneakpath_app::project::flag_values;

#[derive(clap::Args)]
#[command(next_help_heading = "Code mutants")]
pub struct CodeArgs {
    /// Mutate these source files or folders, in a copy [default: the implementation's file]
    #[arg(long, value_name = "PATH", num_args = 0..)]
    mutate: Option<Vec<PathBuf>>,

    /// Leave out the files and folders that match, such as '*_pb2.py' or src/legacy; may be repeated
    #[arg(long, value_name = "PATTERN", value_parser = flag_values::file_pattern)]
    exclude: Vec<PathBuf>,

    /// 2 pairs the mutants into half as many second-order ones [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=2))]
    order: Option<u8>,

    /// Score only so many code mutants, drawn at random by --seed
    #[arg(long, value_name = "N", value_parser = flag_values::count)]
    sample: Option<usize>,

    /// Mutate only the lines that have changed since this git revision, or since HEAD left that branch
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// The mutants to count as equivalent, with reasons [default: sneakpath-ignore.toml]
    #[arg(long, value_name = "FILE")]
    ignore: Option<PathBuf>,

    /// Build each mutant alone, which is slow
    #[arg(long)]
    isolate: bool,
}

impl From<CodeArgs> for CodeOptions {
    fn from(CodeArgs { mutate, exclude, order, sample, since, ignore, isolate }: CodeArgs) -> Self {
        Self { mutate, exclude, order, sample, since, ignore, isolate }
    }
}

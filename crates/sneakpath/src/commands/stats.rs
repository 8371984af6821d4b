//! `sneakpath stats`

use std::path::PathBuf;

use sneakpath_app::commands::stats::{self, Comparison, Procedure, Regression, Request};
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_stats::{LARGEST, Moments, PowerGoal};

use crate::terminal::Out;

/// Analyse a CSV file: tests, effect sizes and intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    sneakpath stats compare scores.csv --value score --group technique --subject program --logit")]
pub struct Stats {
    #[command(subcommand)]
    command: Command,

    /// Use only the rows with this label. Of labels for one column, any will do
    #[arg(long = "where", value_name = "COL=LABEL", global = true, value_parser = filter)]
    filters: Vec<(String, String)>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Compare groups: overall tests, every pair, and the resulting order
    #[command(after_help = "Example:\n  sneakpath stats compare scores.csv \
        --value score --group technique --subject program --logit")]
    Compare {
        /// A table with a header, and one measurement in each row
        csv: PathBuf,
        /// The measurements
        #[arg(long, value_name = "COL")]
        value: String,
        /// What is compared
        #[arg(long, value_name = "COL")]
        group: String,
        /// What every group was measured on; without it, the groups are independent
        #[arg(long, value_name = "COL")]
        subject: Option<String>,
        /// Test the logits of scores, which are shares or percentages
        #[arg(long)]
        logit: bool,
        /// Test, in one tail, only whether this group is greater than each other
        #[arg(long, value_name = "GROUP")]
        greater: Option<String>,
    },
    /// Pearson's and Spearman's correlation
    #[command(after_help = "Example:\n  sneakpath stats correlate scores.csv --x steps --y score")]
    Correlate {
        /// A table with a header
        csv: PathBuf,
        /// One column of numbers
        #[arg(long, value_name = "COL")]
        x: String,
        /// The other
        #[arg(long, value_name = "COL")]
        y: String,
    },
    /// Least squares or logistic regression
    #[command(after_help = "Example:\n  sneakpath stats regress pairs.csv \
        --response detected --terms length,kind,length:kind --logistic")]
    Regress {
        #[command(flatten)]
        model: Model,
        /// The response is 0 or 1
        #[arg(long)]
        logistic: bool,
        /// Remove terms, the least significant first, until all are significant
        #[arg(long)]
        eliminate: bool,
    },
    /// One-way ANOVA, or two-way with interaction and sequential sums of squares
    #[command(after_help = "Example:\n  \
        sneakpath stats anova scores.csv --value score --factors technique,oracle")]
    Anova {
        /// A table with a header
        csv: PathBuf,
        /// The measurements
        #[arg(long, value_name = "COL", alias = "response")]
        value: String,
        /// One or two columns of categories, in the order in which they enter
        #[arg(long, value_name = "A,B", value_delimiter = ',', required = true)]
        factors: Vec<String>,
    },
    /// How many rows a logistic regression needs, from a pilot (Hsieh)
    #[command(after_help = "Example:\n  \
        sneakpath stats sample-size pilot.csv --response detected --terms length,kind")]
    SampleSize {
        #[command(flatten)]
        model: Model,
        /// The level of the two-tailed tests
        #[arg(long, default_value_t = PowerGoal::default().alpha)]
        alpha: f64,
        /// The chance of finding an effect that is there
        #[arg(long, default_value_t = PowerGoal::default().power)]
        power: f64,
        /// The least change in log-odds worth finding, for one SD of a continuous term
        #[arg(long, default_value_t = PowerGoal::default().effect)]
        effect: f64,
    },
    /// Summaries of columns, with a test of normality
    #[command(after_help = "Example:\n  \
        sneakpath stats describe scores.csv --value score --group technique")]
    Describe {
        /// A table with a header
        csv: PathBuf,
        /// What to summarise [default: every column of numbers]
        #[arg(long, value_name = "COL,...", value_delimiter = ',')]
        value: Vec<String>,
        /// Summarise each group by itself
        #[arg(long, value_name = "COL")]
        group: Option<String>,
    },
    /// Welch's t from published summary figures
    #[command(
        after_help = "Example:\n  sneakpath stats welch --first 56.15,19.98,17 --second 50.27,17.2,18"
    )]
    Welch {
        /// One sample
        #[arg(long, value_name = "MEAN,SD,N", value_parser = moments, allow_hyphen_values = true)]
        first: Moments,
        /// The other
        #[arg(long, value_name = "MEAN,SD,N", value_parser = moments, allow_hyphen_values = true)]
        second: Moments,
    },
}

#[derive(clap::Args)]
struct Model {
    /// A table with a header
    csv: PathBuf,
    /// What is to be explained
    #[arg(long, value_name = "COL")]
    response: String,
    /// Columns of numbers or categories; A:B is an interaction, and A*B is short for A,B,A:B
    #[arg(long, value_name = "A,B,A:B", value_delimiter = ',', required = true)]
    terms: Vec<String>,
}

impl Stats {
    pub fn run(self, out: &mut Out) -> Result<Status> {
        out.present(stats::run(self.request()?)?, |out, analysis| out.section(&analysis.section))
    }

    fn request(&self) -> Result<Request<'_>> {
        let (csv, procedure) = match &self.command {
            Command::Compare { csv, value, group, subject, logit, greater } => {
                let (subject, logit, greater) = (subject.as_deref(), *logit, greater.as_deref());
                (csv, Procedure::Compare(Comparison { value, group, subject, logit, greater }))
            }
            Command::Correlate { csv, x, y } => (csv, Procedure::Correlate { x, y }),
            &Command::Regress { ref model, logistic, eliminate } => {
                let Model { csv, response, terms } = model;
                (csv, Procedure::Regress(Regression { response, terms, logistic, eliminate }))
            }
            Command::Anova { csv, value, factors } => (csv, Procedure::Anova { value, factors }),
            &Command::SampleSize { ref model, alpha, power, effect } => {
                let (Model { csv, response, terms }, goal) =
                    (model, PowerGoal { alpha, power, effect });
                (csv, Procedure::SampleSize { response, terms, goal })
            }
            Command::Describe { csv, value, group } => {
                (csv, Procedure::Describe { values: value, group: group.as_deref() })
            }
            Command::Welch { .. } if !self.filters.is_empty() => {
                let why = "`welch` reads no table, so it takes no --where";
                return Err(Error::Input(why.to_owned()));
            }
            &Command::Welch { first, second } => return Ok(Request::Welch(first, second)),
        };
        Ok(Request::Table { csv, filters: &self.filters, procedure })
    }
}

fn filter(text: &str) -> std::result::Result<(String, String), &'static str> {
    let (column, label) = text.split_once('=').ok_or("expected COL=LABEL, as in mutants=code")?;
    Ok((column.trim().to_owned(), label.trim().to_owned()))
}

fn moments(text: &str) -> std::result::Result<Moments, &'static str> {
    let read = || {
        let [mean, sd, n] = Vec::from_iter(text.split(',').map(str::trim)).try_into().ok()?;
        Some(Moments { mean: mean.parse().ok()?, sd: sd.parse().ok()?, n: n.parse().ok()? })
    };
    let is_sound = |it: &Moments| {
        it.mean.abs() <= LARGEST && (0.0..=LARGEST).contains(&it.sd) && it.n <= 1_000_000_000
    };
    read().filter(is_sound).ok_or("expected a mean, an SD and a count, as in 56.15,19.98,17")
}

//! `sneakpath stats`

use std::path::{Path, PathBuf};

use crate::terminal::Out;
use indexmap::IndexMap;
use sneakpath_app::commands::Context;
use sneakpath_app::error::{Error, Result, Status};
use sneakpath_app::study::analysis;
use sneakpath_app::study::analysis::{Analysis, Comparison, PowerGoal, Regression, Table};
use sneakpath_stats::{LARGEST, Moments};

/// Analyse a CSV file: tests, effect sizes and intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
    sneakpath stats compare scores.csv --value score --group technique --subject program --logit")]
pub struct Stats {
    #[command(subcommand)]
    procedure: Procedure,

    /// Use only the rows with this label. Of labels for one column, any will do
    #[arg(long = "where", value_name = "COL=LABEL", global = true, value_parser = filter)]
    filters: Vec<(String, String)>,
}

#[derive(clap::Subcommand)]
enum Procedure {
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
    pub fn run(self, _: Context, out: &mut Out) -> Result<Status> {
        let json = out.is_json();
        if matches!(self.procedure, Procedure::Welch { .. }) && !self.filters.is_empty() {
            return Err(Error::Input("`welch` reads no table, so it takes no --where".to_owned()));
        }
        let analysis = self.procedure.analyse(|csv| self.read(csv))?;
        if json {
            out.json(&analysis.json)
        } else {
            out.section(&analysis.section)
        }
        Ok(Status::Fine)
    }

    fn read(&self, csv: &Path) -> Result<Table> {
        let mut by_column = IndexMap::<_, Vec<_>>::new();
        for (column, label) in &self.filters {
            by_column.entry(column.to_lowercase()).or_default().push(label.as_str());
        }
        let mut table = Table::read(csv, self.procedure.first_column())?;
        for (column, labels) in by_column {
            table.keep(&column, &labels)?;
        }
        Ok(table)
    }
}

impl Procedure {
    fn first_column(&self) -> Option<&str> {
        match self {
            Self::Compare { value, .. } | Self::Anova { value, .. } => Some(value),
            Self::Correlate { x, .. } => Some(x),
            Self::Regress { model, .. } | Self::SampleSize { model, .. } => Some(&model.response),
            Self::Describe { value, group, .. } => {
                value.first().or(group.as_ref()).map(String::as_str)
            }
            Self::Welch { .. } => None,
        }
    }

    fn analyse(&self, read: impl Fn(&Path) -> Result<Table>) -> Result<Analysis> {
        match *self {
            Self::Compare { ref csv, ref value, ref group, ref subject, logit, ref greater } => {
                let (subject, greater) = (subject.as_deref(), greater.as_deref());
                analysis::compare(
                    &read(csv)?,
                    &Comparison { value, group, subject, logit, greater },
                )
            }
            Self::Correlate { ref csv, ref x, ref y } => analysis::correlate(&read(csv)?, x, y),
            Self::Regress {
                model: Model { ref csv, ref response, ref terms },
                logistic,
                eliminate,
            } => {
                analysis::regress(&read(csv)?, &Regression { response, terms, logistic, eliminate })
            }
            Self::Anova { ref csv, ref value, ref factors } => {
                analysis::anova(&read(csv)?, value, factors)
            }
            Self::SampleSize { ref model, alpha, power, effect } => {
                let goal = PowerGoal { alpha, power, effect };
                analysis::sample_size(&read(&model.csv)?, &model.response, &model.terms, &goal)
            }
            Self::Describe { ref csv, ref value, ref group } => {
                analysis::describe(&read(csv)?, value, group.as_deref())
            }
            Self::Welch { first, second } => Ok(analysis::welch(first, second)),
        }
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

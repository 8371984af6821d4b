//! The values of flags, which the keys of the same names in files take too.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use sneakpath_engine::{Operator, UnknownName};
use sneakpath_mutate::{Choice, CodeOperator};
use sneakpath_process::Words;

const MAX_EXTRA_STATES: u64 = 100;
const MAX_JOBS: u16 = 1024;
const MAX_SECONDS: f64 = 1e9;

/// Why a text is no value of a flag. Most hold that text.
#[derive(Debug, thiserror::Error)]
pub enum ValueError {
    #[error("a quote in this text is not closed")]
    OpenQuote,
    #[error("the command is empty")]
    EmptyCommand,
    #[error("`{text}` is not a whole number of {least} or more")]
    NotWhole { text: String, least: u8 },
    #[error("`{0}` is not a whole number from 0 to {MAX_EXTRA_STATES}")]
    ExtraStates(String),
    #[error("`{0}` is not a number of seconds above 0")]
    Seconds(String),
    #[error("`{0}` is no time, such as 30s or 5min, and no count, such as 100000steps")]
    Amount(String),
    #[error("`{0}` is not a percentage from 0 to 100")]
    Percent(String),
    #[error("expected a whole number from 1 to {MAX_JOBS}")]
    Jobs,
    #[error(transparent)]
    Pattern(#[from] globset::Error),
}

/// What one name among the `--operators` stands for.
#[derive(Clone, Debug)]
pub struct Operators {
    pub model: Option<Operator>,
    pub code: Vec<Choice>,
}

impl Operators {
    pub fn names() -> Vec<&'static str> {
        let of_model = Operator::ALL.iter().map(|it| it.name());
        of_model
            .chain(Choice::PRESETS)
            .chain(CodeOperator::ALL.iter().map(|it| it.name()))
            .collect()
    }
}

impl FromStr for Operators {
    type Err = UnknownName;

    fn from_str(name: &str) -> Result<Self, UnknownName> {
        let (model, code) = (name.parse().ok(), Choice::named(name));
        if model.is_none() && code.is_empty() {
            return Err(UnknownName::new("mutation operator", name, &Self::names()));
        }
        Ok(Self { model, code })
    }
}

/// As in a `.gitignore`, one with no slash before its end is for any depth.
pub fn file_pattern(text: &str) -> Result<PathBuf, ValueError> {
    globset::Glob::new(text)?;
    let text = text.trim_end_matches('/');
    Ok(if text.contains('/') { text.into() } else { format!("**/{text}").into() })
}

/// Split as a shell would, with no expansion.
pub fn command(text: &str) -> Result<Words, ValueError> {
    let words = shlex::split(text).ok_or(ValueError::OpenQuote)?;
    if words.is_empty() { Err(ValueError::EmptyCommand) } else { Ok(Words(words)) }
}

/// Also as `1_000_000`, `1,000,000` or `1e6`.
pub fn whole(text: &str) -> Result<u64, ValueError> {
    let text = text.trim();
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    let digits = text.replace(|letter| letter == '_' || letter == ',' && is_grouped, "");
    let is_exact = |real: &f64| real.fract() == 0.0 && (0.0..1e15).contains(real);
    (digits.parse().ok())
        .or_else(|| digits.parse().ok().filter(is_exact).map(|real| real as u64))
        .ok_or_else(|| ValueError::NotWhole { text: text.into(), least: 0 })
}

pub fn count(text: &str) -> Result<usize, ValueError> {
    let count = whole(text).ok().and_then(|count| usize::try_from(count).ok());
    (count.filter(|&count| count > 0))
        .ok_or_else(|| ValueError::NotWhole { text: text.trim().into(), least: 1 })
}

pub fn extra_states(text: &str) -> Result<usize, ValueError> {
    let count = whole(text).ok().filter(|&count| count <= MAX_EXTRA_STATES);
    (count.map(|count| count as usize)).ok_or_else(|| ValueError::ExtraStates(text.trim().into()))
}

pub fn seconds(text: &str) -> Result<Duration, ValueError> {
    let seconds = text.trim().trim_end_matches('s').trim_end().parse::<f64>().ok();
    (seconds.filter(|&seconds| seconds > 0.0))
        .map(|seconds| Duration::from_secs_f64(seconds.min(MAX_SECONDS)))
        .ok_or_else(|| ValueError::Seconds(text.trim().into()))
}

/// How much testing is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Amount {
    Time(Duration),
    Steps(usize),
}

impl Amount {
    pub fn is_nothing(self) -> bool {
        self == Self::Time(Duration::ZERO) || self == Self::Steps(0)
    }
}

/// `30`, `30s`, `5min` or `100000 steps`.
pub fn amount(text: &str) -> Result<Amount, ValueError> {
    let text = text.trim().to_lowercase();
    let time = |number: &str, unit: f64| {
        let seconds = number.trim().parse::<f64>().ok().filter(|seconds| *seconds >= 0.0)?;
        Some(Amount::Time(Duration::from_secs_f64(f64::min(seconds * unit, MAX_SECONDS))))
    };
    let number = text.trim_end_matches(char::is_alphabetic);
    let amount = match &text[number.len()..] {
        "step" | "steps" => whole(number).ok().map(|steps| Amount::Steps(steps as usize)),
        "ms" => time(number, 0.001),
        "" | "s" => time(number, 1.0),
        "m" | "min" => time(number, 60.0),
        "h" => time(number, 3600.0),
        _ => None,
    };
    amount.ok_or(ValueError::Amount(text))
}

pub fn percent(text: &str) -> Result<f64, ValueError> {
    let percent = text.trim().trim_end_matches('%').trim_end().parse().ok();
    (percent.filter(|percent| (0.0..=100.0).contains(percent)))
        .ok_or_else(|| ValueError::Percent(text.trim().into()))
}

pub fn jobs(text: &str) -> Result<u16, ValueError> {
    let jobs = text.trim().parse().ok().filter(|jobs| (1..=MAX_JOBS).contains(jobs));
    jobs.ok_or(ValueError::Jobs)
}

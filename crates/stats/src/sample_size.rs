//! How many observations a logistic regression needs: the formulas of Hsieh, Bloch and Larsen
//! (1998), filled in from a pilot as Strecker does.

use serde::Serialize;

use crate::describe::{mean, squares, variation, varies};
use crate::distribution::normal_critical;
use crate::outcome::{ALPHA, Computed, Undefined, reported, require};
use crate::regression::design::{Column, Design};
use crate::regression::newton::{maximise, probability};
use crate::regression::qr::Qr;

/// What a study should be able to find, and how surely.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PowerGoal {
    /// Two-tailed.
    pub alpha: f64,
    pub power: f64,
    /// The least change in log-odds worth finding, for one SD of a continuous variable.
    /// A variable with two values is sized for the difference that the pilot shows.
    pub effect: f64,
}

impl Default for PowerGoal {
    fn default() -> Self {
        Self { alpha: ALPHA, power: 0.8, effect: 0.3 }
    }
}

/// For one column of the model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Requirement {
    pub name: String,
    pub dichotomous: bool,
    #[serde(flatten, serialize_with = "reported")]
    pub need: Computed<Need>,
}

/// How many observations one column needs.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Need {
    /// If it were the only variable.
    pub alone: f64,
    /// How much of it the other columns explain.
    pub r_squared: f64,
    /// Among the others, rounded up.
    pub n: u64,
}

/// What each column of a pilot's model needs to reach the goal.
pub fn sample_sizes(design: &Design<'_>, outcomes: &[bool], goal: PowerGoal) -> Vec<Requirement> {
    let columns = design.columns();
    let requirement = |index: usize| {
        let Column { name, values, .. } = &columns[index];
        let other = values.iter().find(|&&it| it != values[0]);
        let dichotomous =
            other.is_some_and(|b| values.iter().all(|it| it == b || *it == values[0]));
        let need = need(&columns, index, dichotomous, outcomes, goal);
        Requirement { name: name.clone(), dichotomous, need }
    };
    (1..columns.len()).map(requirement).collect()
}

fn need(
    columns: &[Column],
    index: usize,
    dichotomous: bool,
    outcomes: &[bool],
    PowerGoal { alpha, power, effect }: PowerGoal,
) -> Computed<Need> {
    let x = &columns[index].values;
    let is_goal = alpha > 0.0 && alpha < 1.0 && (0.5..1.0).contains(&power) && effect > 0.0;
    require(is_goal && x.len() == outcomes.len(), Undefined::InvalidInput)?;
    require(outcomes.contains(&true) && outcomes.contains(&false), Undefined::OneOutcome)?;
    require(varies(x), Undefined::ZeroVariance)?;
    let others = Vec::from_iter(columns[..index].iter().chain(&columns[index + 1..]));
    let unexplained = (squares(&Qr::new(&others).project(x).1) / variation(x)).min(1.0);
    require(unexplained > 1e-14, Undefined::Collinear)?;

    let (z_alpha, z_power) = (normal_critical(alpha / 2.0), normal_critical(1.0 - power));
    let alone = if dichotomous {
        let [(n0, r0), (n1, r1)] = [true, false].map(|is_first| {
            let side = x.iter().zip(outcomes).filter(|(it, _)| (**it == x[0]) == is_first);
            let (n, hits) =
                side.fold((0.0, 0.0), |(n, hits), (_, &it)| (n + 1.0, hits + f64::from(it)));
            (n, hits / n)
        });
        require(r0 != r1, Undefined::NoEffect)?;
        require((r0 - r1).abs() < 1.0, Undefined::PerfectSeparation)?;
        let s1 = n1 / (n0 + n1);
        let r = (1.0 - s1) * r0 + s1 * r1;
        let v = r * (1.0 - r) / s1;
        let w = r0 * (1.0 - r0) + r1 * (1.0 - r1) * (1.0 - s1) / s1;
        (z_alpha * v.sqrt() + z_power * w.sqrt()).powi(2) / ((r0 - r1).powi(2) * (1.0 - s1))
    } else {
        let fit = maximise(&[&columns[0].values, x], outcomes, &columns[0].values, 0.0)?;
        fit.separation.map_or(Ok(()), Err)?;
        // The model is linear, so the mean of the log-odds is the log-odds at the mean.
        let at_mean = mean(&fit.log_odds);
        ((z_alpha + z_power) / effect).powi(2) / (probability(at_mean) * probability(-at_mean))
    };
    let n = (alone / unexplained).ceil();
    require(n < 1e15, Undefined::TooManyObservations)?;
    Ok(Need { alone, r_squared: 1.0 - unexplained, n: n as u64 })
}

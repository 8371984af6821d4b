//! Maximising the logistic likelihood, and noticing where it has no maximum.

use super::qr::Qr;
use crate::describe::dot;
use crate::outcome::{Computed, LARGEST, Undefined, require};

const MAX_STEPS: usize = 200;
/// The fall in deviance that a step must promise for the search to go on.
const LEAST_GAIN: f64 = 1e-12;

/// A model to predict with.
#[derive(Clone, Debug, PartialEq)]
pub struct LogisticFit {
    /// The intercept is first. A collinear column has 0.
    pub coefficients: Vec<f64>,
}

impl LogisticFit {
    /// The probability of a true outcome.
    pub fn predict(&self, row: &[f64]) -> f64 {
        probability(self.coefficients[0] + dot(&self.coefficients[1..], row))
    }
}

/// Maximises the weighted log-likelihood less `ridge / 2` times the sum of the squared slopes.
/// The rows have no column for the intercept. With a positive `ridge`, separation is no obstacle.
pub fn fit_logistic(
    rows: &[Vec<f64>],
    outcomes: &[bool],
    weights: &[f64],
    ridge: f64,
) -> Computed<LogisticFit> {
    let width = rows.first().ok_or(Undefined::TooFewObservations)?.len();
    let is_row = |row: &Vec<f64>| row.len() == width && row.iter().all(|it| it.abs() <= LARGEST);
    let is_valid = [outcomes.len(), weights.len()] == [rows.len(); 2]
        && rows.iter().all(is_row)
        && weights.iter().chain([&ridge]).all(|it| (0.0..=LARGEST).contains(it));
    require(is_valid, Undefined::InvalidInput)?;

    let used = Vec::from_iter((0..rows.len()).filter(|&row| weights[row] > 0.0));
    let column = |at: usize| used.iter().map(|&row| rows[row][at]).collect();
    let columns = Vec::from_iter([vec![1.0; used.len()]].into_iter().chain((0..width).map(column)));
    // The search's tolerances suit weights of about one.
    let scale = used.len() as f64 / weights.iter().sum::<f64>();
    let weights = Vec::from_iter(used.iter().map(|&row| weights[row] * scale));
    let outcomes = Vec::from_iter(used.iter().map(|&row| outcomes[row]));
    let maximum = maximise(&columns, &outcomes, &weights, ridge * scale)?;
    maximum.separation.map_or(Ok(()), Err)?;
    let mut coefficients = vec![0.0; width + 1];
    maximum.kept.iter().zip(maximum.coefficients).for_each(|(&at, it)| coefficients[at] = it);
    Ok(LogisticFit { coefficients })
}

/// Under separation, a point far along the way to the supremum: its deviance is the limit's.
pub(crate) struct Maximum {
    /// The columns that are not collinear, to which `coefficients` and `errors` belong.
    pub kept: Vec<usize>,
    pub coefficients: Vec<f64>,
    pub errors: Vec<f64>,
    pub log_odds: Vec<f64>,
    pub deviance: f64,
    pub separation: Option<Undefined>,
}

/// The first column is the intercept.
pub(crate) fn maximise(
    columns: &[impl AsRef<[f64]>],
    outcomes: &[bool],
    weights: &[f64],
    ridge: f64,
) -> Computed<Maximum> {
    require(columns[0].as_ref().len() == outcomes.len(), Undefined::InvalidInput)?;
    require(outcomes.len() >= 2, Undefined::TooFewObservations)?;
    require(outcomes.contains(&true) && outcomes.contains(&false), Undefined::OneOutcome)?;
    let kept = if ridge > 0.0 { (0..columns.len()).collect() } else { Qr::new(columns).kept };
    let problem = Problem {
        columns: kept.iter().map(|&index| columns[index].as_ref()).collect(),
        signs: outcomes.iter().map(|&outcome| if outcome { 1.0 } else { -1.0 }).collect(),
        weights,
        ridge,
    };
    let mut point = problem.at(vec![0.0; kept.len()]);
    for _ in 0..MAX_STEPS {
        let (step, gain) = problem.step(&point);
        point = problem.descend(&point, &step).ok_or(Undefined::NoConvergence)?;
        if gain < LEAST_GAIN {
            let separation = problem.separation(&point, &step);
            let information = problem.information(&point);
            // An error that the information cannot bound is infinite.
            let mut errors = vec![f64::INFINITY; kept.len()];
            let bounded = information.kept.iter().zip(information.unit_errors());
            bounded.for_each(|(&index, error)| errors[index] = error);
            let Point { coefficients, log_odds, deviance } = point;
            return Ok(Maximum { kept, coefficients, errors, log_odds, deviance, separation });
        }
    }
    Err(Undefined::NoConvergence)
}

pub(crate) fn probability(log_odds: f64) -> f64 {
    (1.0 + (-log_odds).exp()).recip()
}

struct Problem<'a> {
    columns: Vec<&'a [f64]>,
    /// 1 for a true outcome, else -1.
    signs: Vec<f64>,
    weights: &'a [f64],
    ridge: f64,
}

struct Point {
    coefficients: Vec<f64>,
    log_odds: Vec<f64>,
    /// With the penalty.
    deviance: f64,
}

impl Problem<'_> {
    fn combine(&self, coefficients: &[f64]) -> Vec<f64> {
        let mut sums = vec![0.0; self.signs.len()];
        for (column, coefficient) in self.columns.iter().zip(coefficients) {
            sums.iter_mut().zip(*column).for_each(|(sum, value)| *sum += coefficient * value);
        }
        sums
    }

    /// Each row's log-odds of the outcome that it had.
    fn margins(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        point.iter().zip(&self.signs).map(|(log_odds, sign)| log_odds * sign)
    }

    fn at(&self, coefficients: Vec<f64>) -> Point {
        let log_odds = self.combine(&coefficients);
        let loss = |margin: f64| (-margin).max(0.0) + (-margin.abs()).exp().ln_1p();
        let losses = Vec::from_iter(self.margins(&log_odds).map(loss));
        let penalty: f64 = coefficients[1..].iter().map(|it| self.ridge * it * it).sum();
        Point { deviance: 2.0 * dot(&losses, self.weights) + penalty, coefficients, log_odds }
    }

    /// The root of the Hessian. The penalty enters as one more row for each slope.
    fn information(&self, point: &Point) -> Qr {
        let root =
            |(&it, weight): (&f64, &f64)| (weight * probability(it) * probability(-it)).sqrt();
        let roots = Vec::from_iter(point.log_odds.iter().zip(self.weights).map(root));
        let weighted = self.columns.iter().enumerate().map(|(index, column)| {
            let penalty =
                (1..self.columns.len()).map(|it| f64::from(it == index) * self.ridge.sqrt());
            Vec::from_iter(column.iter().zip(&roots).map(|(it, root)| it * root).chain(penalty))
        });
        Qr::new(&Vec::from_iter(weighted))
    }

    /// Newton's step, and the fall in deviance that it promises.
    fn step(&self, point: &Point) -> (Vec<f64>, f64) {
        let rows = self.margins(&point.log_odds).zip(&self.signs).zip(self.weights);
        let misses = rows.map(|((margin, sign), weight)| sign * weight * probability(-margin));
        let misses = Vec::from_iter(misses);
        let information = self.information(point);
        let gradient = information.kept.iter().map(|&index| {
            let pull = if index == 0 { 0.0 } else { self.ridge * point.coefficients[index] };
            dot(self.columns[index], &misses) - pull
        });
        let whitened = information.solve_transposed(gradient.collect());
        let gain = dot(&whitened, &whitened);
        let mut step = vec![0.0; self.columns.len()];
        information
            .kept
            .iter()
            .zip(information.solve(whitened))
            .for_each(|(&at, it)| step[at] = it);
        (step, gain)
    }

    /// Halves the step until it makes nothing worse, beyond rounding.
    fn descend(&self, from: &Point, step: &[f64]) -> Option<Point> {
        let moved = |halvings| {
            let sums = from.coefficients.iter().zip(step);
            self.at(sums.map(|(start, step)| start + step * 0.5_f64.powi(halvings)).collect())
        };
        (0..60).map(moved).find(|point| point.deviance <= from.deviance * (1.0 + 1e-10))
    }

    /// At a maximum, Newton's steps vanish with the gain. Under separation the gain vanishes, yet
    /// each step still adds one or more to the log-odds of the separated rows, which stand near 30.
    fn separation(&self, point: &Point, last_step: &[f64]) -> Option<Undefined> {
        if self.ridge > 0.0 {
            return None;
        }
        if self.margins(&point.log_odds).all(|margin| margin > 1.0) {
            return Some(Undefined::PerfectSeparation);
        }
        let moves = self.combine(last_step);
        let is_running = |(moved, at): (&f64, &f64)| moved.abs() > 1e-3 * (1.0 + at.abs());
        moves.iter().zip(&point.log_odds).any(is_running).then_some(Undefined::QuasiSeparation)
    }
}

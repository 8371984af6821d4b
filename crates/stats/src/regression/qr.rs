//! The one piece of linear algebra: a QR decomposition that keeps its columns in order, as
//! sequential sums of squares need, and passes over those that earlier ones explain.

use crate::describe::{dot, squares};

/// A column is collinear where less than this share of its length is new.
const TOLERANCE: f64 = 1e-10;

pub struct Qr {
    /// The indices of the columns that are not collinear. All else is in terms of these.
    pub kept: Vec<usize>,
    q: Vec<Vec<f64>>,
    /// Each column of the triangle, down to the diagonal.
    r: Vec<Vec<f64>>,
}

impl Qr {
    pub fn new(columns: &[impl AsRef<[f64]>]) -> Self {
        let mut qr = Self { kept: Vec::new(), q: Vec::new(), r: Vec::new() };
        for (index, column) in columns.iter().map(AsRef::as_ref).enumerate() {
            let (mut along, rest) = qr.project(column);
            let length = squares(&rest).sqrt();
            if length > (TOLERANCE * squares(column).sqrt()).max(1e-100) {
                along.push(length);
                qr.kept.push(index);
                qr.q.push(rest.iter().map(|it| it / length).collect());
                qr.r.push(along);
            }
        }
        qr
    }

    /// The coordinates of `values` along each column of Q, and the residuals.
    pub fn project(&self, values: &[f64]) -> (Vec<f64>, Vec<f64>) {
        let (mut along, mut rest) = (vec![0.0; self.q.len()], values.to_vec());
        // Gram-Schmidt needs the second pass to be as accurate as Householder's reflections.
        for _ in 0..2 {
            for (axis, along) in self.q.iter().zip(&mut along) {
                let part = dot(axis, &rest);
                rest.iter_mut().zip(axis).for_each(|(rest, axis)| *rest -= part * axis);
                *along += part;
            }
        }
        (along, rest)
    }

    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.r.iter().enumerate().map(|(index, column)| column[index])
    }

    /// Solves `R x = values`.
    pub fn solve(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (index, column) in self.r.iter().enumerate().rev() {
            values[index] /= column[index];
            (0..index).for_each(|row| values[row] -= column[row] * values[index]);
        }
        values
    }

    /// Solves `R' x = values`.
    pub fn solve_transposed(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (index, column) in self.r.iter().enumerate() {
            values[index] = (values[index] - dot(column, &values[..index])) / column[index];
        }
        values
    }

    /// The roots of the diagonal of the inverse of `X'X`: standard errors at unit variance.
    pub fn unit_errors(&self) -> Vec<f64> {
        let all = 0..self.r.len();
        let unit = |index| all.clone().map(|it| f64::from(it == index)).collect();
        all.clone().map(|index| squares(&self.solve_transposed(unit(index))).sqrt()).collect()
    }
}

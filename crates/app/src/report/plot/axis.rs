//! From values to positions, with round ticks.

/// About how many intervals an axis has.
const INTERVALS: f64 = 5.0;

pub struct Axis {
    /// With their labels, in order. The first and the last are the ends of the axis.
    pub ticks: Vec<(f64, String)>,
    is_logarithmic: bool,
    span: [f64; 2],
}

fn extent(values: impl IntoIterator<Item = f64>) -> Option<[f64; 2]> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|it| [it, it]).reduce(|[low, high], [it, _]| [low.min(it), high.max(it)])
}

impl Axis {
    pub fn linear(values: impl IntoIterator<Item = f64>, span: [f64; 2]) -> Self {
        let [mut low, mut high] =
            extent(values).unwrap_or([0.0, 1.0]).map(|it| it.clamp(-1e300, 1e300));
        let size = low.abs().max(high.abs());
        if high - low <= (size * 1e-9).max(1e-300) {
            let room = if size < 1e-290 { 1.0 } else { size / 10.0 };
            (low, high) = (low - room, high + room);
        }
        let rough = (high - low) / INTERVALS;
        let power = 10_f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|it| it * power);
        let step = steps.into_iter().find(|step| step * 1.3 >= rough).unwrap_or(10.0 * power);
        // A value that is a tick but for rounding adds no interval.
        let ends = (low / step + 1e-6).floor() as i64..=(high / step - 1e-6).ceil() as i64;
        let ticks = ends.map(|it| it as f64 * step).map(|it| (it, label(it, step)));
        Self { ticks: ticks.collect(), is_logarithmic: false, span }
    }

    /// It always holds 1, and takes what is past a million either way to its ends.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>, span: [f64; 2]) -> Self {
        let values = values.into_iter().map(|it| it.clamp(1e-6, 1e6));
        let [low, high] = extent(values.chain([0.9, 1.1])).expect("there are two values");
        let base = if high / low <= 32.0 { 2_f64 } else { 10.0 };
        let stride = ((high / low).log(base) / INTERVALS).ceil();
        let [low, high] = [low, high].map(|it| it.log(base) / stride);
        let tick = |power: i32| {
            let exponent = power * stride as i32;
            let decimals = (-exponent).max(0) as usize;
            let value = base.powi(exponent);
            let is_long = base == 10.0 && exponent.abs() > 3;
            (value, if is_long { format!("1e{exponent}") } else { format!("{value:.decimals$}") })
        };
        let ticks = (low.floor() as i32..=high.ceil() as i32).map(tick).collect();
        Self { ticks, is_logarithmic: true, span }
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.ticks[0].0, self.ticks[self.ticks.len() - 1].0]
    }

    /// To a tenth of a pixel.
    pub fn at(&self, value: f64) -> f64 {
        let [low, high] = self.ends();
        let warp = |it: f64| if self.is_logarithmic { it.ln() } else { it };
        let share = (warp(value.clamp(low, high)) - warp(low)) / (warp(high) - warp(low));
        ((self.span[0] + share * (self.span[1] - self.span[0])) * 10.0).round() / 10.0
    }
}

fn label(value: f64, step: f64) -> String {
    let places =
        |size: f64| (size.log10().floor() - (step * 1.001).log10().floor()).max(0.0) as usize;
    match value.abs() {
        0.0 => "0".to_owned(),
        size if !(1e-4..1e9).contains(&size) => format!("{value:.*e}", places(size)),
        _ if step >= 1e6 => format!("{:.0}M", value / 1e6),
        _ if step >= 1e3 => format!("{:.0}k", value / 1e3),
        _ => format!("{value:.*}", places(1.0)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        Vec::from_iter(axis.ticks.iter().map(|(_, label)| &**label)).join(" ")
    }

    #[test]
    fn ticks_are_round() {
        let span = [0.0, 100.0];
        assert_eq!(labels(&Axis::linear([0.0, 97.7], span)), "0 20 40 60 80 100");
        assert_eq!(labels(&Axis::linear([-0.1, 0.3], span)), "-0.1 0 0.1 0.2 0.3");
        assert_eq!(labels(&Axis::logarithmic([0.3, 3.0], span)), "0.25 0.5 1 2 4");
        assert_eq!(labels(&Axis::logarithmic([0.02, 30.0], span)), "0.01 0.1 1 10 100");
    }

    #[test]
    fn any_two_values_have_a_few_distinct_ticks_and_a_place() {
        let sizes = [0.0, 1e-320, 1e-7, 0.3, 1.0, 1.0 + 1e-12, 1.0001, 12_345.0, 1e20, f64::MAX];
        let values: Vec<_> = sizes.iter().flat_map(|&size| [size, -size]).collect();
        for pair in values.iter().flat_map(|&one| values.iter().map(move |&other| [one, other])) {
            for axis in [Axis::linear(pair, [0.0, 9.0]), Axis::logarithmic(pair, [0.0, 9.0])] {
                assert!((2..10).contains(&axis.ticks.len()), "{pair:?}");
                assert!(axis.ticks.windows(2).all(|it| it[0].1 != it[1].1), "{}", labels(&axis));
                assert!(pair.iter().all(|&it| (0.0..=9.0).contains(&axis.at(it))), "{pair:?}");
            }
        }
    }
}

//! Assertions, as pytest and unittest write them.

use super::layout::INDENT;
use super::values::{Reals, is_rounded};
use crate::python::spelling::SPELLING;

/// A caller cuts a message off at this length.
const LONGEST_MESSAGE: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framework {
    Pytest,
    Unittest,
}

/// What is to hold of an expression.
pub(super) enum Claim {
    Holds,
    Fails,
    Is(String),
    Equals(String),
    Near(f64),
    IsOf(String),
    IsThere,
}

impl Framework {
    pub fn reals(self) -> Reals {
        if self == Self::Pytest { Reals::Near } else { Reals::Exact }
    }

    pub fn assert(self, code: &str, claim: Claim) -> String {
        if self == Self::Pytest {
            return match claim {
                Claim::Holds => format!("assert {code}"),
                Claim::Fails => format!("assert not ({code})"),
                Claim::Is(other) => format!("assert {code} is {other}"),
                Claim::Equals(other) => format!("assert {code} == {other}"),
                Claim::Near(real) if real.is_nan() => format!("assert math.isnan({code})"),
                Claim::Near(real) => format!("assert {code} == pytest.approx({real:?}, rel=1e-9)"),
                Claim::IsOf(class) => format!("assert isinstance({code}, {class})"),
                Claim::IsThere => format!("assert {code} is not None"),
            };
        }
        match claim {
            Claim::Holds => format!("self.assertTrue({code})"),
            Claim::Fails => format!("self.assertFalse({code})"),
            Claim::Is(other) if other == "None" => format!("self.assertIsNone({code})"),
            Claim::Is(other) => format!("self.assertIs({code}, {other})"),
            Claim::Equals(other) => format!("self.assertEqual({code}, {other})"),
            Claim::Near(real) if real.is_nan() => format!("self.assertTrue(math.isnan({code}))"),
            Claim::Near(real) => {
                format!("self.assertAlmostEqual({code}, {real:?}, delta={:.0e})", real.abs() * 1e-9)
            }
            Claim::IsOf(class) => format!("self.assertIsInstance({code}, {class})"),
            Claim::IsThere => format!("self.assertIsNotNone({code})"),
        }
    }

    pub fn raises(self, class: &str, message: Option<&str>, body: Vec<String>) -> Vec<String> {
        let head = match (self, message.map(pattern)) {
            (Self::Pytest, None) => format!("with pytest.raises({class}):"),
            (Self::Pytest, Some(it)) => format!("with pytest.raises({class}, match={it}):"),
            (Self::Unittest, None) => format!("with self.assertRaises({class}):"),
            (Self::Unittest, Some(it)) => format!("with self.assertRaisesRegex({class}, {it}):"),
        };
        block(head, body)
    }
}

impl Claim {
    /// `None` for a real that can be compared exactly.
    pub fn near(real: f64) -> Option<Self> {
        (real.is_nan() || is_rounded(real)).then_some(Self::Near(real))
    }
}

pub(super) fn block(head: String, body: Vec<String>) -> Vec<String> {
    [head].into_iter().chain(body.into_iter().map(|line| format!("{INDENT}{line}"))).collect()
}

/// The literal of a regular expression that only this message matches.
fn pattern(message: &str) -> String {
    let mut pattern = String::from('^');
    for letter in message.chars() {
        pattern.extend(r"\.^$*+?()[]{}|".contains(letter).then_some('\\'));
        pattern.push(letter);
    }
    pattern.extend((message.chars().count() < LONGEST_MESSAGE).then_some('$'));
    let is_plain = pattern.chars().all(|it| it == ' ' || it.is_ascii_graphic() && it != '"');
    if is_plain { format!("r\"{pattern}\"") } else { SPELLING.string_literal(&pattern) }
}

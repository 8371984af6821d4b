//! Small random models, written as text so that a failing one can be read.

use proptest::prelude::*;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Models with two variables and with arguments, free of errors by construction.
pub fn models_with_data() -> impl Strategy<Value = String> {
    any::<u64>().prop_map(|seed| Writer(ChaCha8Rng::seed_from_u64(seed)).model_with_data())
}

/// Mealy machines of up to five states, some of them partial or not minimal.
pub fn mealy_machines() -> impl Strategy<Value = String> {
    any::<u64>().prop_map(|seed| Writer(ChaCha8Rng::seed_from_u64(seed)).mealy_machine())
}

pub fn models() -> impl Strategy<Value = String> {
    prop_oneof![3 => models_with_data(), 1 => mealy_machines()]
}

struct Writer(ChaCha8Rng);

impl Writer {
    fn pick<'a>(&mut self, options: &[&'a str]) -> &'a str {
        options.choose(&mut self.0).unwrap()
    }

    fn chance(&mut self, probability: f64) -> bool {
        self.0.random_bool(probability)
    }

    fn mealy_machine(&mut self) -> String {
        let states = self.0.random_range(1..=5);
        let mut text = "input a, b, c\noutput yes, no\ninitial S0\n".to_owned();
        for state in 0..states {
            for input in ["a", "b", "c"] {
                if input == "a" || self.chance(0.85) {
                    let (target, output) =
                        (self.0.random_range(0..states), self.pick(&["yes", "no", "no"]));
                    text += &format!("S{state} -> S{target} : {input} / emit {output}\n");
                }
            }
        }
        text
    }

    fn model_with_data(&mut self) -> String {
        let states = self.0.random_range(1..=3);
        let (has_outputs, first_wins) = (self.chance(0.85), self.chance(0.3));
        let mut text = "var x: 0..3 = 0\nvar y: 0..2 = 1\ninitial S0\n".to_owned();
        text += "input a, b(p: -3..8), c(p: 0..4, q: 0..4)\n";
        if has_outputs {
            text += "output yes, no, say(value: int)\n";
        }
        let answer = if has_outputs { "otherwise emit no\n" } else { "" };
        text += self.pick(&["otherwise ignore\n", "otherwise ignore\n", "", answer]);
        text += if first_wins { "priority first\n" } else { "" };
        for state in 0..states {
            for (input, names) in
                [("a", &["x", "y"][..]), ("b", &["x", "y", "p", "p"]), ("c", &["x", "p", "q"])]
            {
                let guards = match self.0.random_range(0..5) {
                    0 if input != "a" => vec![],
                    0 | 1 => vec![String::new()],
                    2 => vec![self.guard(names)],
                    3 if first_wins => vec![self.guard(names), self.guard(names)],
                    _ => vec![self.guard(names), "[else]".to_owned()],
                };
                for guard in guards {
                    let (target, action) =
                        (self.0.random_range(0..states), self.action(names, has_outputs));
                    text += &format!("S{state} -> S{target} : {input} {guard} {action}\n");
                }
            }
        }
        text
    }

    fn term(&mut self, names: &[&str]) -> String {
        let (name, other, number) = (self.pick(names), self.pick(names), self.0.random_range(0..6));
        match self.0.random_range(0..12) {
            0 => format!("{name} + {other}"),
            1 => format!("{number} - 2 * {name}"),
            2 => format!("abs({name} - {number})"),
            3 => format!("{name} % 3"),
            4 => format!("{name} * {other}"),
            5..8 => number.to_string(),
            _ => name.to_owned(),
        }
    }

    fn comparison(&mut self, names: &[&str]) -> String {
        let operator = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
        format!("{} {operator} {}", self.pick(names), self.term(names))
    }

    fn guard(&mut self, names: &[&str]) -> String {
        match self.pick(&["&&", "||", "", ""]) {
            "" => format!("[{}]", self.comparison(names)),
            connective => {
                format!("[{} {connective} {}]", self.comparison(names), self.comparison(names))
            }
        }
    }

    fn action(&mut self, names: &[&str], has_outputs: bool) -> String {
        let mut statements = Vec::new();
        for _ in 0..self.0.random_range(0..3) {
            statements.push(match self.0.random_range(0..if has_outputs { 7 } else { 4 }) {
                0 => format!("x = min(abs({}), 3)", self.term(names)),
                1 => "x = (x + 1) % 4".to_owned(),
                2 => format!("y = {} ? 2 : 0", self.comparison(names)),
                3 => format!("y = {}", self.0.random_range(0..3)),
                4 => format!("emit say({})", self.term(names)),
                _ => format!("emit {}", self.pick(&["yes", "no"])),
            });
        }
        if statements.is_empty() { String::new() } else { format!("/ {}", statements.join("; ")) }
    }
}

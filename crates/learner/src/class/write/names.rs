//! Spells terms in the language of models.

use sneakpath_model::{quoted, show_ms};

use crate::class::infer::Context;
use crate::class::observe::{Input, Variable, snake_case};
use crate::class::term::{Op, Term};
use crate::class::value::{Kind, Val};

/// How tightly a term binds that needs no brackets.
const TIGHTEST: u8 = 8;

pub struct Names<'a> {
    variables: &'a [Variable],
    /// As the source has them.
    originals: Vec<String>,
    /// None hides a variable.
    pub parameters: Vec<String>,
}

impl<'a> Names<'a> {
    pub fn of(context: Context<'a>, input: Option<&Input>) -> Self {
        let variables = &context.evidence.variables[..];
        let originals = input.iter().flat_map(|it| &it.parameters).map(|it| snake_case(&it.name));
        let originals = Vec::from_iter(
            originals
                .zip(1..)
                .map(|(it, place)| if it.is_empty() { format!("value{place}") } else { it }),
        );
        let free = |name: &String| {
            if variables.iter().any(|it| it.name == *name) {
                format!("new_{name}")
            } else {
                name.clone()
            }
        };
        Self { variables, parameters: originals.iter().map(free).collect(), originals }
    }

    pub fn code(&self, term: &Term) -> String {
        self.spelt(term, &self.parameters).0
    }

    /// As the source would have it.
    pub fn plain(&self, term: &Term) -> String {
        self.spelt(term, &self.originals).0
    }

    pub fn is_number(&self, variable: usize) -> bool {
        self.variables[variable].kind == Kind::Int
    }

    /// A number that a timer gets is written as a time.
    pub fn value_for(&self, variable: usize, term: &Term) -> String {
        match *term {
            Term::Value(Val::Int(time @ 1..)) | Term::Constant(_, time @ 1..)
                if !self.variables[variable].times.is_empty() =>
            {
                show_ms(time)
            }
            _ => self.code(term),
        }
    }

    /// With how tightly it binds.
    fn spelt(&self, term: &Term, parameters: &[String]) -> (String, u8) {
        let (op, operands) = match term {
            Term::Value(Val::Int(whole @ ..0)) => return (whole.to_string(), TIGHTEST - 1),
            Term::Value(value) => return (value.to_string(), TIGHTEST),
            Term::Constant(name, _) => return (quoted(name).into_owned(), TIGHTEST),
            Term::Variable(place) => {
                return (quoted(&self.variables[*place].name).into_owned(), TIGHTEST);
            }
            Term::Argument(place) => return (quoted(&parameters[*place]).into_owned(), TIGHTEST),
            Term::Code(code) => return (code.to_string(), TIGHTEST),
            Term::Call(op, operands) => (*op, operands),
        };
        let at = |place: usize, least: u8| match self.spelt(&operands[place], parameters) {
            (code, binding) if binding < least => format!("({code})"),
            (code, _) => code,
        };
        let all = || Vec::from_iter((0..operands.len()).map(|it| at(it, 0))).join(", ");
        let infix = |sign: &str, binding: u8| {
            let chains = binding != 3;
            (
                format!("{} {sign} {}", at(0, binding + u8::from(!chains)), at(1, binding + 1)),
                binding,
            )
        };
        let call = |name: &str| (format!("{name}({})", all()), TIGHTEST);
        let (whole, rest) =
            (|| at(0, 0), |from: String| format!("slice({0}, {from}, len({0}))", at(0, 0)));
        match op {
            Op::Or => infix("||", 1),
            Op::And => infix("&&", 2),
            Op::Eq => infix("==", 3),
            Op::Ne => infix("!=", 3),
            Op::Lt => infix("<", 3),
            Op::Le => infix("<=", 3),
            Op::Gt => infix(">", 3),
            Op::Ge => infix(">=", 3),
            Op::In => infix("in", 3),
            Op::Add => infix("+", 5),
            Op::Sub => infix("-", 5),
            Op::Mul => infix("*", 6),
            Op::Div => infix("/", 6),
            Op::Rem => infix("%", 6),
            Op::Not => (format!("!{}", at(0, TIGHTEST)), TIGHTEST - 1),
            Op::Choice => (format!("{} ? {} : {}", at(0, 1), at(1, 1), at(2, 0)), 0),
            Op::Min => call("min"),
            Op::Max => call("max"),
            Op::Len => call("len"),
            Op::Sum => call("sum"),
            Op::IndexOf => call("index_of"),
            Op::Rank => call("count_up_to"),
            Op::Updated => call("updated"),
            Op::ToList => call("to_list"),
            Op::ToSet => call("to_set"),
            Op::ListOf => (format!("[{}]", all()), TIGHTEST),
            Op::SetOf => (format!("{{{}}}", all()), TIGHTEST),
            Op::At => (format!("{}[{}]", at(0, TIGHTEST), at(1, 0)), TIGHTEST),
            Op::Last => (format!("{}[len({}) - 1]", at(0, TIGHTEST), whole()), TIGHTEST),
            Op::Tail => (rest("1".to_owned()), TIGHTEST),
            Op::Front => (format!("slice({0}, 0, len({0}) - 1)", whole()), TIGHTEST),
            Op::Without => (
                format!(
                    "slice({}, 0, {}) + {}",
                    whole(),
                    at(1, 0),
                    rest(format!("{} + 1", at(1, 5)))
                ),
                5,
            ),
            Op::Inserted => (
                format!(
                    "slice({}, 0, {}) + [{}] + {}",
                    whole(),
                    at(1, 0),
                    at(2, 0),
                    rest(at(1, 0))
                ),
                5,
            ),
            Op::Put => (format!("{} + {{{}: {}}}", at(0, 5), at(1, 1), at(2, 0)), 5),
        }
    }
}

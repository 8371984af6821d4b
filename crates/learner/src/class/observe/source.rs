//! What the source tells of its own terms: its constants, and what it compares.

use indexmap::{IndexMap, IndexSet};
use sneakpath_mutate::SourceFile;
use sneakpath_mutate::dialect::{Numeral, Value};
use sneakpath_mutate::syntax::{Node, Role};

/// A longer text is a message.
const LONGEST_TEXT: usize = 24;
const COMPARISONS: [&str; 8] = ["<", "<=", ">", ">=", "==", "!=", "===", "!=="];

#[derive(Default)]
pub struct Source {
    pub constants: IndexMap<String, i64>,
    pub numbers: IndexSet<i64>,
    pub texts: IndexSet<String>,
    /// The two sides of each comparison, [`bare`], with whether it is by their order.
    pub pairs: IndexMap<(String, String), bool>,
}

/// What the code and a model have in common where they say the same.
pub fn bare(code: &str) -> String {
    let code = code.replace("self.", "").replace("this.", "").to_lowercase();
    code.chars().filter(|&it| !it.is_whitespace() && !"_#`".contains(it)).collect()
}

impl Source {
    pub fn of(files: &[SourceFile]) -> Self {
        let mut source = Self::default();
        for file in files {
            let Ok(tree) = file.parse() else { continue };
            tree.root().descendants().for_each(|node| source.read(node, file));
        }
        source
    }

    fn read(&mut self, node: Node<'_>, file: &SourceFile) {
        let parts = node.children();
        match (node.role(), &parts[..]) {
            (Role::Number, _) => self.numbers.extend(number(node, file)),
            (Role::Text, _) => {
                let text = node.text().trim_matches(['"', '\'', '`']);
                let is_plain =
                    text.len() <= LONGEST_TEXT && !text.contains(['"', '\'', '\\', '{', '\n']);
                self.texts.extend(is_plain.then(|| text.to_owned()));
            }
            (Role::Binary, _) if COMPARISONS.contains(&node.operator()) => {
                let is_order = node.operator().starts_with(['<', '>']);
                let side = |it: Node<'_>| bare(it.unbracketed().text());
                self.pairs
                    .extend(parts.windows(2).map(|it| ((side(it[0]), side(it[1])), is_order)));
            }
            (_, [name, .., value])
                if is_constant(name.text()) && node.tokens().iter().any(|it| it.text() == "=") =>
            {
                self.constants.extend(
                    number(*value, file).map(|it| (name.text().trim_matches('_').to_owned(), it)),
                );
            }
            _ => {}
        }
    }

    /// The numbers that it is compared with, each with whether that is by their order.
    pub fn partners(&self, name: &str) -> Vec<(i64, bool)> {
        let name = bare(name);
        let both_ways =
            self.pairs.iter().flat_map(|((one, two), &how)| [(one, two, how), (two, one, how)]);
        let value = |code: &String| {
            let named = self.constants.iter().find(|it| bare(it.0) == *code);
            named.map(|it| *it.1).or(code.parse().ok())
        };
        both_ways.filter(|it| *it.0 == name).filter_map(|it| Some((value(it.1)?, it.2))).collect()
    }
}

fn is_constant(name: &str) -> bool {
    name.trim_start_matches('_').starts_with(|it: char| it.is_ascii_uppercase())
        && name.chars().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit() || it == '_')
}

fn number(node: Node<'_>, file: &SourceFile) -> Option<i64> {
    let (sign, digits) = node.text().strip_prefix('-').map_or((1, node.text()), |it| (-1, it));
    let whole = match Numeral::read(file.dialect, digits)?.value {
        Value::Whole(whole) => i64::try_from(whole).ok()?,
        Value::Real(real) => (real.fract() == 0.0).then_some(real as i64)?,
    };
    Some(sign * whole)
}

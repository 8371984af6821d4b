//! One change to one source file.

use std::ops::Range;

use sneakpath_engine::named_enum;

use crate::syntax::Node;

named_enum! {
    /// A kind of change. It applies in every language that has the construct.
    CodeOperator, "code operator" {
        Aor = "aor",
        Ror = "ror",
        Cor = "cor",
        Lvr = "lvr",
        Evr = "evr",
        Std = "std",
        Aorb = "aorb",
        Aors = "aors",
        Aoiu = "aoiu",
        Aois = "aois",
        Aodu = "aodu",
        Asrs = "asrs",
        Cod = "cod",
        Coi = "coi",
        Loi = "loi",
        Iod = "iod",
        Jdc = "jdc",
        Jid = "jid",
        Jsi = "jsi",
        Jsd = "jsd",
        Eam = "eam",
        Vvr = "vvr",
        Ccr = "ccr",
        Twd = "twd",
        Bcr = "bcr",
        Bit = "bit",
        Pair = "pair",
        Call = "call",
        Argument = "argument",
        Regex = "regex",
        Decorator = "decorator",
    }
}

impl CodeOperator {
    /// Those of Major, MuJava and Proteum.
    pub const CLASSIC: &[Self] = Self::ALL.split_at(Self::Bit as usize).0;

    /// The operators of a preset that takes each of them whole.
    pub fn preset(name: &str) -> Option<&'static [Self]> {
        use CodeOperator::*;
        Some(match name.trim().to_lowercase().as_str() {
            "major" => &[Aor, Ror, Cor, Lvr, Evr, Std],
            "mujava" => &[
                Aorb, Aors, Aoiu, Aois, Aodu, Asrs, Ror, Cor, Cod, Coi, Loi, Iod, Jdc, Jid, Jsi,
                Jsd, Eam,
            ],
            "ssdl" => &[Std],
            "classic" => Self::CLASSIC,
            "all" => Self::ALL,
            _ => return None,
        })
    }
}

/// What the syntax around a change is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Level {
    Expression,
    Statement,
    /// A declaration or its modifiers, which no switch can change.
    Class,
}

/// Other text for a range of a file.
#[derive(Clone, Debug)]
pub struct Change {
    pub operator: CodeOperator,
    /// By its place among the mutated files.
    pub file: usize,
    /// The smallest whole expression, statement or declaration that changes.
    pub range: Range<usize>,
    pub level: Level,
    /// What stands there instead. It is valid in that place, with any brackets that it needs.
    pub replacement: String,
    /// Whether neither text can have a side effect, so that equal values mean equal states.
    pub is_pure: bool,
    /// Such as `Atm.withdraw`; the class alone, or nothing, outside any function.
    pub function: String,
    /// Those of the function: conditions, loops, cases and handlers.
    pub branch_points: usize,
    /// Why it cannot change what the program does, where the syntax proves that.
    pub equivalence: Option<&'static str>,
}

impl Change {
    /// Whether they share any text.
    pub fn overlaps(&self, other: &Self) -> bool {
        self.file == other.file && overlap(&self.range, &other.range)
    }

    /// Whether `node` holds all of its range.
    pub fn is_in(&self, node: Node<'_>) -> bool {
        covers(&node.range(), &self.range)
    }

    /// The text of a node that holds it, with the change made.
    pub fn applied_to(&self, host: Node<'_>) -> String {
        let (mut text, start) = (host.text().to_owned(), host.range().start);
        text.replace_range(self.range.start - start..self.range.end - start, &self.replacement);
        text
    }
}

pub(crate) fn overlap(one: &Range<usize>, other: &Range<usize>) -> bool {
    one.start < other.end && other.start < one.end
}

/// Whether `inner` is `outer`, or a part of it.
pub fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

//! How people write a call of a function, which for a standard trait is often no call at all.

use super::form::Notation;
use crate::rust::driver::items::{Function, Items};
use crate::rust::driver::type_text::head;

/// The trait, its method, how it is written, and what other languages call it.
const PROTOCOLS: [(&str, &str, &str, &str); 32] = [
    ("Display", "fmt", "$.to_string()", "text"),
    ("PartialEq", "eq", "$ == $", "equals"),
    ("PartialOrd", "partial_cmp", "$.partial_cmp($)", "partial compare"),
    ("Ord", "cmp", "Ord::cmp($, $)", "compare"),
    ("Clone", "clone", "$.clone()", "clone"),
    ("Index", "index", "$[$]", "get item"),
    ("Iterator", "next", "$.next()", "next"),
    ("DoubleEndedIterator", "next_back", "$.next_back()", "next back"),
    ("Extend", "extend", "$.extend($)", "extend"),
    ("IntoIterator", "into_iter", "IntoIterator::into_iter($)", "items"),
    ("Neg", "neg", "-$", "negate"),
    ("Not", "not", "!$", "not"),
    ("Add", "add", "$ + $", "add"),
    ("Sub", "sub", "$ - $", "subtract"),
    ("Mul", "mul", "$ * $", "multiply"),
    ("Div", "div", "$ / $", "divide"),
    ("Rem", "rem", "$ % $", "remainder"),
    ("BitAnd", "bitand", "$ & $", "and"),
    ("BitOr", "bitor", "$ | $", "or"),
    ("BitXor", "bitxor", "$ ^ $", "xor"),
    ("Shl", "shl", "$ << $", "shift left"),
    ("Shr", "shr", "$ >> $", "shift right"),
    ("AddAssign", "add_assign", "$ += $", "add in place"),
    ("SubAssign", "sub_assign", "$ -= $", "subtract in place"),
    ("MulAssign", "mul_assign", "$ *= $", "multiply in place"),
    ("DivAssign", "div_assign", "$ /= $", "divide in place"),
    ("RemAssign", "rem_assign", "$ %= $", "remainder in place"),
    ("BitAndAssign", "bitand_assign", "$ &= $", "and in place"),
    ("BitOrAssign", "bitor_assign", "$ |= $", "or in place"),
    ("BitXorAssign", "bitxor_assign", "$ ^= $", "xor in place"),
    ("ShlAssign", "shl_assign", "$ <<= $", "shift left in place"),
    ("ShrAssign", "shr_assign", "$ >>= $", "shift right in place"),
];
/// Their functions are called by name. The prelude has them all since the edition 2021.
const CONVERSIONS: [(&str, Option<&str>); 4] = [
    ("Default", None),
    ("From", None),
    ("TryFrom", Some("std::convert::TryFrom")),
    ("FromIterator", Some("std::iter::FromIterator")),
];

pub(super) struct Spelt {
    pub template: String,
    pub notation: Notation,
    pub words: Option<&'static str>,
    /// How many of the first parameters the compiler lends unasked.
    pub implicit: usize,
    pub needs: Option<String>,
}

/// `path` is that of its owner, or its own if it has none. `given` goes between the name and the
/// arguments. Gives `None` for a trait that tests leave alone, as they do `Debug`, `Hash` and `Drop`.
pub(super) fn of(items: &Items, function: &Function, path: &str, given: &str) -> Option<Spelt> {
    let name = &function.item.name;
    let holes = vec!["$"; function.parameters.len()].join(", ");
    let template = match function.receiver {
        Some(_) => format!("$.{name}{given}({holes})"),
        None if function.block.ty.is_empty() => format!("{path}{given}({holes})"),
        None if path.starts_with(char::is_alphabetic) => format!("{path}::{name}{given}({holes})"),
        None => format!("<{path}>::{name}{given}({holes})"),
    };
    let implicit = usize::from(function.receiver.is_some());
    let plain = Spelt { template, notation: Notation::Call, words: None, implicit, needs: None };
    let of_trait = head(&function.block.of_trait);
    if of_trait.is_empty() {
        return Some(plain);
    } else if let Some(needs) = items.trait_path(of_trait) {
        return Some(Spelt { needs: Some(needs), ..plain });
    } else if let Some((_, needs)) = CONVERSIONS.iter().find(|it| it.0 == of_trait) {
        return Some(Spelt { needs: needs.map(str::to_owned), ..plain });
    } else if of_trait == "FromStr" {
        let template = format!("$.parse::<{path}>()");
        return Some(Spelt { template, words: Some("parse"), ..plain });
    }
    let &(.., template, words) = PROTOCOLS.iter().find(|it| (it.0, it.1) == (of_trait, name))?;
    let (notation, implicit) = match template {
        "$[$]" => (Notation::Place, 1),
        "$ == $" => (Notation::Operator, 2),
        _ if template.ends_with(')') => (Notation::Call, usize::from(template.starts_with('$'))),
        _ => (Notation::Operator, usize::from(template.contains('='))),
    };
    Some(Spelt { template: template.into(), notation, words: Some(words), implicit, needs: None })
}

//! The text of a switch. Each mutant has a line of its own, for the compiler to blame.

use sneakpath_mutate::placer::{Instrumenter, Piece, ProbeKind};

use super::sites::{SwitchedNode, Use};

pub(super) fn place(site: &SwitchedNode<'_>, instrumenter: &mut Instrumenter) {
    let &SwitchedNode { node, usage, tracks_infection, .. } = site;
    let probe = instrumenter.probe(ProbeKind::Site { tracks_infection }, node.range());
    let (original, value) = (node.text(), format!("sneakpath_{probe}"));
    // A conditional promotes, and turns an array into a pointer.
    let type_of = |one: &str, other: &str| format!("__typeof__(1 ? ({one}) : ({other}))");
    let own_type = if usage == Use::Truth { "int".to_owned() } else { type_of(original, original) };
    let (head, tail) = match usage {
        Use::Statement => (format!("{{ sneakpath_reach({probe});"), "} }".to_owned()),
        _ if tracks_infection => (
            format!("(__extension__({{ {own_type} {value} ="),
            format!("); SNEAKPATH_SEEN({probe}, {value}); {value}; }}))"),
        ),
        _ => (format!("(sneakpath_reach({probe}),"), "))".to_owned()),
    };
    let mut before = vec![Piece::from("\n")];
    before.extend(
        site.variants
            .iter()
            .map(|&(change, _)| Piece { text: String::new(), change: Some(change) }),
    );
    before.push(head.into());
    for (change, text) in &site.variants {
        let arm = match usage {
            Use::Statement => format!("if (sneakpath_on[{change}]) {{ {text} }} else"),
            Use::Discarded => format!("sneakpath_on[{change}] ? (void)({text}) :"),
            Use::Truth => format!("sneakpath_on[{change}] ? !!({text}) :"),
            Use::Converted | Use::Operand => {
                // A conditional would convert both to a common type, which changes `/`, `<` and more.
                // So a mutant of another type fails to compile here, and is built alone.
                let is_harmless = usage == Use::Converted && is_plain_constant(text);
                let its_type = type_of(text, if is_harmless { original } else { text });
                let fits = format!("SNEAKPATH_IS_SAME({own_type}, {its_type})");
                format!("sneakpath_on[{change}] && sizeof(char[{fits} ? 1 : -1]) ? ({text}) :")
            }
        };
        before.push(instrumenter.switch(*change, probe, format!("\n{arm}")));
    }
    before.push(Piece::from(match usage {
        Use::Statement => "\n{ ",
        Use::Discarded => "\n(void)(",
        Use::Truth => "\n!!(",
        Use::Converted | Use::Operand => "\n(",
    }));
    instrumenter.wrap(node.range(), before, vec![tail.into()]);
}

/// One that keeps its value in any wider type.
fn is_plain_constant(text: &str) -> bool {
    let text = text.trim_matches(['(', ')']);
    matches!(text, "0" | "1" | "NULL" | "true" | "false" | "\"\"" | "0.0" | "1.0")
}

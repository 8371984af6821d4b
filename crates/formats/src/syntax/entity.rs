//! The entities of HTML that people write in labels.

pub(crate) fn named_entity(name: &str) -> Option<char> {
    Some(match name {
        "amp" => '&',
        "lt" => '<',
        "gt" => '>',
        "quot" => '"',
        "apos" => '\'',
        "nbsp" => ' ',
        "ast" => '*',
        "colon" => ':',
        "semi" => ';',
        "num" => '#',
        "epsilon" => 'ε',
        "lambda" => 'λ',
        "not" => '¬',
        "and" => '∧',
        "or" => '∨',
        "le" => '≤',
        "ge" => '≥',
        "ne" => '≠',
        "rarr" => '→',
        _ => return None,
    })
}

//! How C writes names and texts.

use sneakpath_emit::{Case, Spelling};

const KEYWORDS: &str = "NULL alignas alignof asm auto bool break case char const constexpr continue \
    default do double else enum extern false float for goto if inline int long nullptr register \
    restrict return short signed sizeof static static_assert struct switch thread_local true \
    typedef typeof typeof_unqual union unsigned void volatile while";

pub(super) static SPELLING: Spelling = Spelling {
    keywords: KEYWORDS,
    // The name of a class is the prefix of its functions.
    class_case: Case::Snake,
    reserved_methods: &["reset"],
    // A hexadecimal escape would swallow the digits after it.
    escape: |letter| letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
    needs_backslash: may_start_trigraph,
    breaks_comment: may_start_trigraph,
    joins_lines: true,
    ..Spelling::USUAL
};

/// The lines that include a file, and give some of its names the ending. Not every path can be written.
pub(super) fn inclusion(path: &str, renamed: &[String], ending: &str) -> Option<String> {
    let before =
        String::from_iter(renamed.iter().map(|it| format!("#define {it} {it}_{ending}\n")));
    let after = String::from_iter(renamed.iter().map(|it| format!("#undef {it}\n")));
    (!path.contains(['"', '\n', '\r'])).then(|| format!("{before}#include \"{path}\"\n{after}"))
}

fn may_start_trigraph(before: &str, letter: char) -> bool {
    letter == '?' && before.ends_with('?')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_cannot_leave_their_literal_or_comment() {
        assert_eq!(SPELLING.string_literal("??/\u{1}7\"\n"), r#""?\?/\0017\"\n""#);
        assert_eq!(SPELLING.comment("a??/ \\ "), r"// a? ?/ \.");
    }
}

//! How JavaScript writes names and texts.

use sneakpath_emit::{Case, Spelling};

const KEYWORDS: &str = "arguments await break case catch class const constructor continue \
    debugger default delete do else enum eval export extends false finally for function if \
    implements import in instanceof interface let new null package private protected public \
    return static super switch this throw true try typeof undefined var void while with yield";

pub(super) static SPELLING: Spelling = Spelling {
    keywords: KEYWORDS,
    method_case: Case::Camel,
    has_properties: true,
    ..Spelling::USUAL
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_cannot_leave_their_literal_or_comment() {
        assert_eq!(SPELLING.string_literal("a\u{2028}b"), r#""a\u{2028}b""#);
        assert_eq!(SPELLING.comment("a\u{2028}b"), "// a b");
    }
}

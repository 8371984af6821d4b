//! How Python writes names and texts.

use sneakpath_emit::Spelling;

const KEYWORDS: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    self try while with yield";

pub(super) static SPELLING: Spelling = Spelling {
    keywords: KEYWORDS,
    has_properties: true,
    booleans: ["False", "True"],
    null: "None",
    escape: |letter| match u32::from(letter) {
        code @ ..=0xffff => format!("\\u{code:04x}"),
        code => format!("\\U{code:08x}"),
    },
    comment_marker: "#",
    // On a file's first two lines, `coding: x` would choose its encoding.
    breaks_comment: |before, letter| matches!(letter, ':' | '=') && before.ends_with("coding"),
    ..Spelling::USUAL
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_cannot_leave_their_literal_or_comment() {
        assert_eq!(SPELLING.string_literal("\u{202e}\u{e0001}"), r#""\u202e\U000e0001""#);
        assert_eq!(SPELLING.comment("coding: x"), "# coding : x");
    }
}

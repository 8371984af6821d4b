//! How Java writes names and texts.

use sneakpath_emit::{Case, Spelling};

/// With the methods of `Object`, which a class cannot redefine freely.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class clone const continue \
    default do double else enum equals extends false final finalize finally float for getClass \
    goto hashCode if implements import instanceof int interface long native new notify notifyAll \
    null package permits private protected public record return sealed short static strictfp \
    super switch synchronized this throw throws toString transient true try var void volatile \
    while yield";

pub(super) static SPELLING: Spelling = Spelling {
    keywords: KEYWORDS,
    method_case: Case::Camel,
    escape: |letter| {
        letter.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")).collect()
    },
    // Java reads `\u` even in comments.
    breaks_comment: |before, letter| letter == 'u' && before.ends_with('\\'),
    ..Spelling::USUAL
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_cannot_leave_their_literal_or_comment() {
        assert_eq!(SPELLING.string_literal("\\u0022\u{202e}é"), r#""\\u0022\u202eé""#);
        assert_eq!(SPELLING.comment("\\u000a\nx"), r"// \ u000a x");
    }
}

//! How users' names and texts are written in each language, so that they stay names and texts.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Java,
    JavaScript,
    C,
    Rust,
}

impl Language {
    pub fn of(file: &std::path::Path) -> Option<Self> {
        Some(match sneakpath_languages::Language::of(file)?.name {
            "Python" => Self::Python,
            "Java" => Self::Java,
            "JavaScript" => Self::JavaScript,
            "C" => Self::C,
            _ => Self::Rust,
        })
    }
}

const PYTHON: &str = "False None True and as assert async await break class continue def del elif \
    else except finally for from global if import in is lambda nonlocal not or pass raise return \
    self try while with yield";
/// With the methods of `Object`, which a class cannot redefine freely.
const JAVA: &str = "abstract assert boolean break byte case catch char class clone const continue \
    default do double else enum equals extends false final finalize finally float for getClass \
    goto hashCode if implements import instanceof int interface long native new notify notifyAll \
    null package permits private protected public record return sealed short static strictfp \
    super switch synchronized this throw throws toString transient true try var void volatile \
    while yield";
const JAVASCRIPT: &str = "arguments await break case catch class const constructor continue \
    debugger default delete do else enum eval export extends false finally for function if \
    implements import in instanceof interface let new null package private protected public \
    return static super switch this throw true try typeof undefined var void while with yield";
const C: &str = "NULL alignas alignof asm auto bool break case char const constexpr continue \
    default do double else enum extern false float for goto if inline int long nullptr register \
    restrict return short signed sizeof static static_assert struct switch thread_local true \
    typedef typeof typeof_unqual union unsigned void volatile while";
const RUST: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Snake,
    Camel,
    Pascal,
    /// As in `INSERT_CARD`.
    Upper,
}

impl Case {
    /// How the language spells methods and variables.
    pub fn of_methods(language: Language) -> Self {
        match language {
            Language::Java | Language::JavaScript => Self::Camel,
            Language::Python | Language::C | Language::Rust => Self::Snake,
        }
    }
}

/// The identifiers of one scope, no two alike.
#[derive(Clone, Debug)]
pub struct Names {
    language: Language,
    taken: HashSet<String>,
}

impl Names {
    /// `reserved` are the identifiers that the scope has already.
    pub fn new(language: Language, reserved: &[&str]) -> Self {
        Self { language, taken: reserved.iter().map(|&name| name.to_owned()).collect() }
    }

    /// As [`identifier`], with `_2`, `_3` and so on after a name that was given out before.
    pub fn identifier(&mut self, name: &str, case: Case) -> String {
        let plain = identifier(self.language, name, case);
        let mut unique = plain.clone();
        let mut count = 1;
        while !self.taken.insert(unique.clone()) {
            count += 1;
            unique = format!("{}_{count}", plain.trim_end_matches('_'));
        }
        unique
    }
}

/// The letters and digits of `name`, in any script. A keyword gets `_` after it, and a leading
/// digit `_` before it, so that the drivers still match it to `name`.
pub fn identifier(language: Language, name: &str, case: Case) -> String {
    let mut words = words(name);
    if words.is_empty() {
        words.push("unnamed".to_owned());
    }
    let spelt = words.iter().enumerate().map(|(index, word)| match case {
        Case::Upper => word.to_uppercase(),
        Case::Snake => word.to_lowercase(),
        Case::Camel if index == 0 => word.to_lowercase(),
        Case::Camel | Case::Pascal => {
            let (first, rest) = word.split_at(word.chars().next().map_or(0, char::len_utf8));
            first.to_uppercase() + &rest.to_lowercase()
        }
    });
    let separator = if matches!(case, Case::Snake | Case::Upper) { "_" } else { "" };
    // Python and Rust compare identifiers in a normal form.
    let mut spelt: String = Vec::from_iter(spelt).join(separator).nfkc().collect();
    if !spelt.starts_with(unicode_ident::is_xid_start) {
        spelt.insert(0, '_');
    }
    if is_keyword(language, &spelt) {
        spelt.push('_');
    }
    spelt
}

pub fn is_keyword(language: Language, word: &str) -> bool {
    let keywords = match language {
        Language::Python => PYTHON,
        Language::Java => JAVA,
        Language::JavaScript => JAVASCRIPT,
        Language::C => C,
        Language::Rust => RUST,
    };
    keywords.split(' ').any(|keyword| keyword == word)
}

/// Splits at other characters, and where a capital follows a small letter.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut previous = ' ';
    for letter in name.nfkc() {
        // Older compilers do not know the letters that Unicode keeps adding past the first plane.
        let is_kept = letter.is_alphanumeric()
            && unicode_ident::is_xid_continue(letter)
            && letter.len_utf16() == 1;
        if !is_kept || (previous.is_lowercase() && letter.is_uppercase()) {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| is_kept) {
            word.push(letter);
        }
        previous = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// With its quotes. Letters of any script stay readable, so the file must be UTF-8.
pub fn string_literal(language: Language, text: &str) -> String {
    let mut literal = String::from('"');
    for letter in text.chars() {
        let code = u32::from(letter);
        match (letter, language) {
            ('"' | '\\', _) => literal.extend(['\\', letter]),
            ('\n', _) => literal.push_str("\\n"),
            ('\r', _) => literal.push_str("\\r"),
            ('\t', _) => literal.push_str("\\t"),
            // Two in a row may start a trigraph.
            ('?', Language::C) if literal.ends_with('?') => literal.push_str("\\?"),
            _ if is_visible(letter) => literal.push(letter),
            (_, Language::Rust | Language::JavaScript) => literal += &format!("\\u{{{code:x}}}"),
            (_, Language::Python) if code > 0xffff => literal += &format!("\\U{code:08x}"),
            (_, Language::Python | Language::Java) => {
                let mut units = [0; 2];
                let units = letter.encode_utf16(&mut units).iter();
                literal.extend(units.map(|unit| format!("\\u{unit:04x}")));
            }
            // A hexadecimal escape would swallow the digits after it.
            (_, Language::C) => {
                literal.extend(letter.to_string().bytes().map(|byte| format!("\\{byte:03o}")));
            }
        }
    }
    literal + "\""
}

/// A comment, with its marker, that ends where its line does.
pub fn comment(language: Language, text: &str) -> String {
    let mut line = String::new();
    for letter in text.chars() {
        let is_trap = match language {
            // Java reads `\u` even in comments.
            Language::Java => letter == 'u' && line.ends_with('\\'),
            Language::C => letter == '?' && line.ends_with('?'),
            // On a file's first two lines, `coding: x` would choose its encoding.
            Language::Python => matches!(letter, ':' | '=') && line.ends_with("coding"),
            Language::JavaScript | Language::Rust => false,
        };
        line.extend(is_trap.then_some(' '));
        line.push(if is_visible(letter) { letter } else { ' ' });
    }
    let line = line.trim_end();
    match language {
        Language::Python => format!("# {line}"),
        // A last backslash would continue the comment on the next line.
        Language::C if line.ends_with('\\') => format!("// {line}."),
        _ => format!("// {line}"),
    }
}

/// Not a control character, a line separator or one that reorders text, which compilers refuse.
fn is_visible(letter: char) -> bool {
    letter.is_ascii_graphic()
        || matches!(letter, ' ' | '\'')
        || letter.is_alphanumeric()
        || letter.escape_debug().len() == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_follow_the_case_and_avoid_keywords() {
        assert_eq!(identifier(Language::Java, "INSERT card!", Case::Camel), "insertCard");
        assert_eq!(identifier(Language::Rust, "insertCard", Case::Upper), "INSERT_CARD");
        assert_eq!(identifier(Language::Python, "class", Case::Snake), "class_");
        assert_eq!(identifier(Language::Rust, "self", Case::Pascal), "Self_");
        assert_eq!(identifier(Language::C, "3 größe²", Case::Snake), "_3_größe2");
        assert_eq!(identifier(Language::C, "*/", Case::Snake), "unnamed");
    }

    #[test]
    fn names_that_a_compiler_would_confuse_are_numbered() {
        let mut names = Names::new(Language::Python, &["a"]);
        let given = ["a", "A", "ﬁn", "fin"].map(|name| names.identifier(name, Case::Snake));
        assert_eq!(given, ["a_2", "a_3", "fin", "fin_2"]);
    }

    #[test]
    fn texts_cannot_leave_their_literal_or_comment() {
        assert_eq!(string_literal(Language::C, "??/\u{1}7\"\n"), r#""?\?/\0017\"\n""#);
        assert_eq!(string_literal(Language::Java, "\\u0022\u{202e}é"), r#""\\u0022\u202eé""#);
        assert_eq!(comment(Language::Java, "\\u000a\nx"), r"// \ u000a x");
        assert_eq!(comment(Language::C, "a??/ \\ "), r"// a? ?/ \.");
        assert_eq!(comment(Language::JavaScript, "a\u{2028}b"), "// a b");
    }
}

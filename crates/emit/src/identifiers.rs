//! Makes identifiers of users' names, which may hold any character.

use std::collections::HashSet;

use unicode_normalization::UnicodeNormalization;

use crate::Spelling;

/// How the words of a name are joined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Case {
    Snake,
    Camel,
    Pascal,
    /// As in `INSERT_CARD`.
    Upper,
}

impl Spelling {
    /// The letters and digits of `name`, in any script. A keyword gets `_` after it, and a leading
    /// digit `_` before it, so that the drivers still match it to `name`.
    pub fn identifier(&self, name: &str, case: Case) -> String {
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
        // Some languages compare identifiers in a normal form.
        let mut spelt: String = Vec::from_iter(spelt).join(separator).nfkc().collect();
        if !spelt.starts_with(unicode_ident::is_xid_start) {
            spelt.insert(0, '_');
        }
        if self.is_keyword(&spelt) {
            spelt.push('_');
        }
        spelt
    }

    /// An identifier for a method or a variable.
    pub fn method_name(&self, name: &str) -> String {
        self.identifier(name, self.method_case)
    }

    /// Whether the word is one of [`Self::keywords`].
    pub fn is_keyword(&self, word: &str) -> bool {
        self.keywords.split(' ').any(|keyword| keyword == word)
    }
}

/// The names of the methods of one scope, no two alike.
pub(crate) struct MethodNames<'a> {
    spelling: &'a Spelling,
    taken: HashSet<String>,
}

impl<'a> MethodNames<'a> {
    /// `reserved` are the identifiers that the scope has already.
    pub fn new(spelling: &'a Spelling, reserved: &[&str]) -> Self {
        Self { spelling, taken: reserved.iter().map(|&name| name.to_owned()).collect() }
    }

    /// With `_2`, `_3` and so on after a name that was given out before.
    pub fn claim(&mut self, name: &str) -> String {
        let plain = self.spelling.method_name(name);
        let mut unique = plain.clone();
        let mut count = 1;
        while !self.taken.insert(unique.clone()) {
            count += 1;
            unique = format!("{}_{count}", plain.trim_end_matches('_'));
        }
        unique
    }
}

/// Whether it is an identifier, or several with dots between them.
pub fn is_dotted_name(name: &str) -> bool {
    name.split('.').all(|part| {
        part.starts_with(|first| unicode_ident::is_xid_start(first) || first == '_')
            && part.chars().all(unicode_ident::is_xid_continue)
    })
}

/// Whether source code has this name, other than as part of a longer one.
pub fn mentions(code: &str, name: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || letter == '_';
    code.match_indices(name).any(|(at, _)| {
        !code[..at].ends_with(continues) && !code[at + name.len()..].starts_with(continues)
    })
}

/// Splits at other characters, and where a capital follows a small letter.
pub fn words(name: &str) -> Vec<String> {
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

#[cfg(test)]
mod tests {
    use super::*;

    const SPELLING: Spelling = Spelling { keywords: "class Self", ..Spelling::USUAL };

    #[test]
    fn identifiers_follow_the_case_and_avoid_keywords() {
        assert_eq!(SPELLING.identifier("INSERT card!", Case::Camel), "insertCard");
        assert_eq!(SPELLING.identifier("insertCard", Case::Upper), "INSERT_CARD");
        assert_eq!(SPELLING.identifier("class", Case::Snake), "class_");
        assert_eq!(SPELLING.identifier("self", Case::Pascal), "Self_");
        assert_eq!(SPELLING.identifier("3 größe²", Case::Snake), "_3_größe2");
        assert_eq!(SPELLING.identifier("*/", Case::Snake), "unnamed");
    }

    #[test]
    fn names_that_a_compiler_would_confuse_are_numbered() {
        let mut names = MethodNames::new(&SPELLING, &["a"]);
        let given = ["a", "A", "ﬁn", "fin"].map(|name| names.claim(name));
        assert_eq!(given, ["a_2", "a_3", "fin", "fin_2"]);
    }
}

//! Reads a script of `package.json` as far as it is a chain of simple commands.

use std::path::Path;

use sneakpath_process::Invocation;

pub(super) const SHELL: &str = "/bin/sh";

/// A word of a command.
#[derive(Clone, Debug, Default)]
pub(super) struct Word {
    /// As it is written, so that a shell still expands its patterns and variables.
    pub text: String,
    /// Without quotes.
    pub value: String,
}

impl Word {
    /// One that a shell passes on as it is.
    pub fn literal(value: impl Into<String>) -> Self {
        let value = value.into();
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "-_./=:@,+".contains(it);
        let text = match !value.is_empty() && value.chars().all(is_plain) {
            true => value.clone(),
            false => format!("'{}'", value.replace('\'', r"'\''")),
        };
        Self { text, value }
    }

    /// `NAME=value` as a shell takes it, if this sets a variable.
    pub fn assignment(&self) -> Option<String> {
        let (name, value) = self.value.split_once('=')?;
        let is_name = name.starts_with(|it: char| !it.is_ascii_digit())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_');
        is_name.then(|| match self.text.starts_with(name) {
            true => self.text.clone(),
            false => assignment(name, value),
        })
    }

    /// The name of the program, if this is its path.
    pub fn program(&self) -> &str {
        let name = self.value.rsplit('/').next().unwrap_or_default();
        [".js", ".mjs", ".cjs"].iter().find_map(|end| name.strip_suffix(end)).unwrap_or(name)
    }
}

pub(super) fn assignment(name: &str, value: &str) -> String {
    format!("{name}={}", Word::literal(value).text)
}

pub(super) fn line_of(words: &[Word]) -> String {
    Vec::from_iter(words.iter().map(|word| word.text.as_str())).join(" ")
}

/// What stands between two `&&`.
#[derive(Debug, Default)]
pub(super) struct Command {
    /// Its operators are among them.
    pub words: Vec<Word>,
    /// Whether it has a pipe, a group or the like, so that no word can be added to it.
    pub is_compound: bool,
    /// What stands between its operators.
    pub pieces: Vec<Vec<Word>>,
}

impl Command {
    /// One that is read as a simple command, whatever it redirects.
    pub fn of_piece(words: &[Word]) -> Self {
        Self { words: words.to_vec(), is_compound: false, pieces: vec![words.to_vec()] }
    }
}

/// A script with `;`, `||` or `&` is one command, since a failure need not end it.
pub(super) fn chain(script: &str) -> Vec<Command> {
    let words = words(script.trim());
    let is_among = |word: &Word, operators: &[&str]| operators.contains(&word.text.as_str());
    let pieces = |words: &[Word]| {
        let pieces = words.split(|word| word.text.starts_with(['&', '|', ';', '\n']));
        Vec::from_iter(pieces.filter(|piece| !piece.is_empty()).map(<[Word]>::to_vec))
    };
    if words.iter().any(|word| is_among(word, &[";", "||", "&", "\n", "\n\n"])) {
        let whole = Word { text: script.trim().to_owned(), value: words[0].value.clone() };
        return vec![Command { words: vec![whole], is_compound: true, pieces: pieces(&words) }];
    }
    let command = |words: &[Word]| Command {
        is_compound: words.iter().any(|word| is_among(word, &["|"]) || is_redirection(word))
            || words[0].text.starts_with(['(', '{', '!']),
        words: words.to_vec(),
        pieces: pieces(words),
    };
    words.split(|word| word.text == "&&").filter(|words| !words.is_empty()).map(command).collect()
}

pub(super) fn is_redirection(word: &Word) -> bool {
    word.text.trim_start_matches(|it: char| it.is_ascii_digit()).starts_with(['<', '>'])
}

/// An operator is a word, and so is all that stands in brackets.
pub(super) fn words(script: &str) -> Vec<Word> {
    let (mut words, mut word) = (Vec::new(), Word::default());
    let (mut letters, mut quote, mut depth) = (script.chars().peekable(), None, 0_usize);
    while let Some(letter) = letters.next() {
        let is_free = quote.is_none() && depth == 0;
        let is_operator = "&|;\n".contains(letter) && !word.text.ends_with('>');
        if is_free && (is_operator || letter.is_whitespace()) {
            words.push(std::mem::take(&mut word));
            if is_operator {
                let text =
                    String::from_iter([letter].into_iter().chain(letters.next_if_eq(&letter)));
                words.push(Word { value: text.clone(), text });
            }
            continue;
        }
        word.text.push(letter);
        match (letter, quote) {
            (_, Some(open)) if letter == open => quote = None,
            ('\\', None | Some('"' | '`')) => {
                let escaped = letters.next();
                word.text.extend(escaped);
                word.value.extend(escaped);
            }
            ('\'' | '"' | '`', None) => quote = Some(letter),
            _ => {
                if quote.is_none() {
                    depth =
                        (depth + usize::from(letter == '(')).saturating_sub((letter == ')').into());
                }
                word.value.push(letter);
            }
        }
    }
    words.push(word);
    words.retain(|word| !word.text.is_empty());
    words
}

/// Whether the name fits a pattern in which `*` stands for any text.
pub(super) fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == name };
    let rest = rest.trim_start_matches('*');
    name.strip_prefix(start).is_some_and(|name| {
        (0..=name.len()).filter_map(|at| name.get(at..)).any(|end| fits(rest, end))
    })
}

pub(super) fn shell(folder: &Path, line: &str) -> Invocation {
    Invocation::new(folder, SHELL).arg("-c").arg(line)
}

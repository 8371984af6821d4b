//! Keeps the arguments of the user's commands out of what is stored.
//!
//! Any argument may be a password, and so may all of a URL after its host. Only the program and
//! the files that a command names are known to be none.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use percent_encoding::percent_decode_str;

use crate::{Address, Settings, Target};

/// Stands for what is left out.
const GAP: &str = "...";
/// A shorter run of letters and digits is no secret, and occurs everywhere.
const SHORTEST: usize = 3;
/// From this length, it is no chance that a word holds a secret, or is the start or the end of one.
const TELLING: usize = 6;
/// What is put among the letters of a text that is printed as a literal or as a shell's word.
const QUOTING: [char; 3] = ['\\', '\'', '"'];
const URL_MARKS: [char; 6] = ['/', '?', '&', '=', ':', '@'];
const TAIL_HEADING: &str = "its standard error ends with:";
/// Sneakpath itself fills these in.
const PLACEHOLDERS: [&str; 2] = ["{port}", "{folder}"];

/// A command's words with a gap for its arguments, as in `env ... ./adapter ...`.
pub fn command_outline(words: &[String], folder: &Path) -> Vec<String> {
    let shown = |(index, word): (usize, &String)| {
        if is_public(index, word, folder) { word.clone() } else { GAP.to_owned() }
    };
    let mut outline: Vec<_> = words.iter().enumerate().map(shown).collect();
    outline.dedup_by(|one, other| one == GAP && other == GAP);
    outline
}

/// A target's name, in which a URL ends after its host and port.
pub fn target_outline(target: &str) -> String {
    match Address::read(target.trim()) {
        Some(Ok(address)) if address.path.len() > 1 => format!("{}/{GAP}", address.origin()),
        _ => target.to_owned(),
    }
}

fn is_public(index: usize, word: &str, folder: &Path) -> bool {
    index == 0 || folder.join(word).is_file()
}

/// What the outlines leave out, to be found again in what a child prints.
#[derive(Clone, Default)]
pub struct Secrets {
    /// Runs of letters and digits, since a child may quote an argument, escape it or print a part.
    runs: HashSet<String>,
    /// Arguments and their values, where hiding only the runs would leave some of them.
    values: BTreeSet<String>,
    /// Arguments that are no flags, their values, and the parts of a URL.
    wholes: BTreeSet<String>,
}

impl Secrets {
    /// Those of the commands that build, list, start, reset and stop. They run in `folder`.
    pub fn of(settings: &Settings, folder: &Path) -> Self {
        let Settings { build, test_list, server, .. } = settings;
        let commands = [build, test_list, &server.start, &server.reset, &server.stop];
        let mut secrets = Self::default();
        commands.into_iter().flatten().for_each(|words| secrets.add_command(&words.0, folder));
        secrets
    }

    pub fn add_command(&mut self, words: &[String], folder: &Path) {
        let hidden = words.iter().enumerate().filter(|(at, word)| !is_public(*at, word, folder));
        let words = hidden.map(|(_, word)| word.as_str());
        words.filter(|word| !PLACEHOLDERS.contains(word)).for_each(|word| self.add(word));
    }

    pub fn add_target(&mut self, target: &Target, folder: &Path) {
        match target {
            Target::Command(words) => self.add_command(words, folder),
            Target::Server(address) => {
                self.add(&address.path);
                address.path.split(URL_MARKS).for_each(|part| self.add(part));
            }
            Target::Code(_) | Target::Page(_) => {}
        }
    }

    fn add(&mut self, text: &str) {
        for text in [text, &percent_decode_str(text).decode_utf8_lossy()] {
            self.runs.extend(runs(text).filter(|run| run.len() >= SHORTEST).map(str::to_owned));
            // It may be a shell's command, with words of its own.
            let words = [vec![text.to_owned()], shlex::split(text).unwrap_or_default()].concat();
            let values = words.iter().flat_map(|word| values_in(word));
            let values = values.filter(|it| it.len() >= SHORTEST && it.contains(is_separator));
            self.values.extend(values.map(str::to_owned));
            let wholes = words.iter().flat_map(|word| values_in(word).chain(parts_of_url(word)));
            let wholes = wholes.filter(|it| it.len() > SHORTEST && !it.starts_with('-'));
            self.wholes.extend(wholes.map(str::to_owned));
        }
    }

    /// For a text that is stored anyway, such as the model: its words need no hiding.
    pub fn allow(&mut self, text: &str) {
        self.values.retain(|value| !text.contains(value));
        self.wholes.retain(|whole| !text.contains(whole));
        if !self.runs.is_empty() {
            runs(text).for_each(|run| _ = self.runs.remove(run));
        }
    }

    /// A child's standard error is left out altogether, since it may hold a secret in any form.
    pub fn hide_in(&self, text: &str) -> String {
        if self.runs.is_empty() && self.values.is_empty() {
            return text.to_owned();
        }
        let text = self.hide_values_in(&without_tails(text));
        let mut hidden = String::new();
        for piece in text.split_inclusive(is_separator) {
            let run = piece.trim_end_matches(is_separator);
            hidden += if self.runs.iter().any(|secret| betrays(run, secret)) { GAP } else { run };
            hidden += &piece[run.len()..];
        }
        hidden
    }

    /// For a reply that becomes part of a model. A gap there costs a test, so only a whole argument
    /// or value is hidden, and no word that merely occurs in one.
    pub fn hide_whole_in(&self, text: &str) -> String {
        let mut hidden = text.to_owned();
        // In reverse, a secret comes before any other that it starts with.
        for whole in self.wholes.iter().rev().filter(|it| text.contains(*it)) {
            let stands_alone = |at: usize| {
                let (before, after) = (&hidden[..at], &hidden[at + whole.len()..]);
                before.chars().next_back().into_iter().chain(after.chars().next()).all(is_separator)
            };
            if hidden.match_indices(whole).any(|(at, _)| stands_alone(at)) {
                hidden = hidden.replace(whole, GAP);
            }
        }
        hidden
    }

    fn hide_values_in(&self, mut rest: &str) -> String {
        let mut hidden = String::new();
        while let Some(letter) = rest.chars().next() {
            let longest = self.values.iter().filter_map(|value| after_quoted(value, rest));
            match longest.min_by_key(|after| after.len()) {
                Some(after) => (hidden, rest) = (hidden + GAP, after),
                None => {
                    hidden.push(letter);
                    rest = &rest[letter.len_utf8()..];
                }
            }
        }
        hidden
    }
}

/// Without the lines of standard error that a message quotes, which are indented below a heading.
fn without_tails(text: &str) -> String {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut kept, mut lines) = (String::new(), text.split_inclusive('\n').peekable());
    while let Some(line) = lines.next() {
        kept += &line.replace(TAIL_HEADING, "its standard error is shown only in the terminal");
        if line.trim() == TAIL_HEADING {
            while lines.next_if(|next| indent(next) > indent(line)).is_some() {}
        }
    }
    kept
}

/// An argument, and what it may give a value to: `KEY=value`, `-kvalue`.
fn values_in(word: &str) -> impl Iterator<Item = &str> {
    let joined = word.strip_prefix('-').and_then(|rest| rest.strip_prefix(char::is_alphabetic));
    let assigned = word.match_indices('=').take(2).map(|(at, _)| &word[at + 1..]);
    [word].into_iter().chain(joined).chain(assigned)
}

fn parts_of_url(word: &str) -> impl Iterator<Item = &str> {
    word.split_once("://").into_iter().flat_map(|(_, rest)| rest.split(URL_MARKS))
}

/// What follows `value`, if the text starts with it, however that is quoted.
fn after_quoted<'a>(value: &str, text: &'a str) -> Option<&'a str> {
    let mut letters = value.chars();
    let rest = text.strip_prefix(letters.next()?)?;
    letters.try_fold(rest, |rest, letter| {
        rest.trim_start_matches(|it| it != letter && QUOTING.contains(&it)).strip_prefix(letter)
    })
}

/// A long line is cut, and a value may be joined to a short flag, as in `-psecret`.
fn betrays(run: &str, secret: &str) -> bool {
    run == secret
        || secret.len() >= TELLING && run.contains(secret)
        || run.len() >= TELLING && secret.contains(run)
        || run.len() >= SHORTEST && secret.get(1..) == Some(run)
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric()
}

fn runs(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<String> {
        shlex::split(line).unwrap()
    }

    #[test]
    fn an_outline_has_only_the_program_and_the_files() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let outline = command_outline(&words("env A=b C=d src/lib.rs --key e f"), folder);
        assert_eq!(outline.join(" "), "env ... src/lib.rs ...");
        assert_eq!(target_outline("http://localhost:81/a?b=c"), "http://localhost:81/...");
        assert_eq!(target_outline("http://localhost:81/"), "http://localhost:81/");
        assert_eq!(target_outline("atm.py:Atm"), "atm.py:Atm");
    }

    #[test]
    fn a_secret_is_found_however_it_is_quoted_or_cut() {
        let mut secrets = Secrets::default();
        let line = "run --key=abc -pxyz db://me:pa%24sword@host 'long\"secretvalue' open 1 a!b@c#";
        secrets.add_command(&words(line), Path::new(""));
        secrets.allow("output open");
        for (text, hidden) in [
            ("['--key=abc']", "['...']"),
            ("(a!b@c#)", "(...)"),
            ("xyz is wrong", "... is wrong"),
            ("pa$sword", "pa$..."),
            (r#"long\"secretvalue"#, "..."),
            (r"\nsecretvalue, secretv", r"\..., ..."),
            ("run is open, abcd, status 1", "run is open, abcd, status 1"),
        ] {
            assert_eq!(secrets.hide_in(text), hidden);
        }
    }

    #[test]
    fn a_reply_loses_whole_arguments_and_keeps_their_words() {
        let mut secrets = Secrets::default();
        let line = "run --port KEY=hunter2 db://me:swordfish@host logs/two_clients.txt open";
        secrets.add_command(&words(line), Path::new(""));
        assert_eq!(secrets.hide_whole_in("hello(hunter2,swordfish)"), "hello(...,...)");
        assert_eq!(secrets.hide_whole_in("port opened two clients"), "port opened two clients");
    }

    #[test]
    fn a_secret_of_short_pieces_is_found_whole_and_escaped() {
        for secret in ["p@s$w", "a!B7#", "ab cd ef", "a=b=c=d=e", r"x\y!z#1$", r#"i't"s"#, "%$&"] {
            let quoted = shlex::try_quote(secret).unwrap();
            for argument in [
                secret.to_owned(),
                format!("--pw={secret}"),
                format!("-p{secret}"),
                format!("run {quoted}"),
            ] {
                let mut secrets = Secrets::default();
                secrets.add_command(&["run".to_owned(), argument], Path::new(""));
                for shown in [secret, &format!("{secret:?}"), &quoted] {
                    assert_eq!(secrets.hide_in(shown).trim_matches(QUOTING), GAP, "{shown}");
                }
            }
        }
    }
}

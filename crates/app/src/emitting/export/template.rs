//! The text around the tests, with only the imports and helpers that they use.
//!
//! A line `@@: if WORD ...` starts a section that is kept if the rest of the file holds one of those
//! words, and `@@: always` one that is always kept. `@@name@@` stands for a field.

use crate::emitting::spelling::{Language, comment};

struct Section<'a> {
    cues: Vec<&'a str>,
    text: String,
    is_kept: bool,
}

pub fn fill(
    language: Language,
    template: &str,
    heading: &[String],
    fields: &[(&str, String)],
) -> String {
    let mut sections: Vec<_> = (template.split("@@: ").filter_map(|part| part.split_once('\n')))
        .map(|(head, text)| Section {
            cues: head.split(' ').skip(1).collect(),
            text: substitute(text, fields),
            is_kept: head == "always",
        })
        .collect();
    while let Some(next) = sections.iter().position(|section| is_wanted(section, &sections)) {
        sections[next].is_kept = true;
    }
    let heading = heading.iter().map(|line| comment(language, line) + "\n");
    let kept = sections.into_iter().filter(|section| section.is_kept);
    heading.chain(kept.map(|section| section.text)).collect()
}

fn is_wanted(section: &Section<'_>, all: &[Section<'_>]) -> bool {
    let is_used = |cue: &&str| all.iter().any(|other| other.is_kept && has_word(&other.text, cue));
    !section.is_kept && section.cues.iter().any(is_used)
}

/// A member that happens to have a helper's name does not count.
fn has_word(text: &str, cue: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    text.match_indices(cue).any(|(at, _)| !text[..at].ends_with(continues))
}

/// In one pass, so that a user's text is never taken for a field.
fn substitute(text: &str, fields: &[(&str, String)]) -> String {
    let part = |(index, part)| match fields.iter().find(|(name, _)| *name == part) {
        Some((_, value)) if index % 2 == 1_usize => value.as_str(),
        _ => part,
    };
    text.split("@@").enumerate().map(part).collect()
}

//! Fixed source text, of which a file gets only the parts that it needs.

/// A text with fields and optional sections.
///
/// - `@@name@@` stands for a field. Alone on its line it stands for whole lines, perhaps for none.
/// - The lines between `@if WORD ...` and `@end` are kept if one of the words is wanted. Sections do
///   not nest.
pub struct Template<'a> {
    sections: Vec<Section<'a>>,
}

struct Section<'a> {
    /// One of these must be wanted. Empty once the section is sure to be kept.
    words: Vec<&'a str>,
    text: String,
}

impl<'a> Template<'a> {
    /// Puts in the fields, each by its name. A field's own text is never read as a template.
    pub fn new(template: &'a str, fields: &[(&str, String)]) -> Self {
        let section = |words| Section { words, text: String::new() };
        let (mut sections, mut current) = (Vec::new(), section(Vec::new()));
        for line in template.lines() {
            let words = match line.strip_prefix("@if ") {
                Some(words) => words.split(' ').collect(),
                None if line == "@end" => Vec::new(),
                None => {
                    fill_line(&mut current.text, line, fields);
                    continue;
                }
            };
            sections.push(std::mem::replace(&mut current, section(words)));
        }
        sections.push(current);
        Self { sections }
    }

    /// The text, where the caller knows which words are wanted.
    pub fn keeping(self, is_wanted: impl Fn(&str) -> bool) -> String {
        let is_kept =
            |it: &Section<'_>| it.is_kept() || it.words.iter().any(|word| is_wanted(word));
        self.sections.into_iter().filter(is_kept).map(|section| section.text).collect()
    }

    /// Keeps the sections that have this word, whatever else is wanted.
    pub fn want(&mut self, word: &str) {
        let wanted = self.sections.iter_mut().filter(|section| section.words.contains(&word));
        wanted.for_each(|section| section.words.clear());
    }

    /// The text, where a word is wanted if the text itself uses it. So a helper brings in the
    /// helpers and imports that it needs.
    pub fn keeping_what_is_used(mut self) -> String {
        while let Some(next) = self.sections.iter().position(|it| self.uses_any(&it.words)) {
            self.sections[next].words.clear();
        }
        self.keeping(|_| false)
    }

    fn uses_any(&self, words: &[&str]) -> bool {
        let mut kept = self.sections.iter().filter(|section| section.is_kept());
        kept.any(|section| words.iter().any(|word| has_word(&section.text, word)))
    }
}

impl Section<'_> {
    fn is_kept(&self) -> bool {
        self.words.is_empty()
    }
}

fn fill_line(text: &mut String, line: &str, fields: &[(&str, String)]) {
    let parts = Vec::from_iter(line.split("@@"));
    for (index, &part) in parts.iter().enumerate() {
        let field = fields.iter().find(|(name, _)| index % 2 == 1 && *name == part);
        text.push_str(field.map_or(part, |(_, value)| value));
    }
    if !matches!(parts[..], ["", _, ""]) {
        text.push('\n');
    }
}

/// A member that happens to have a helper's name does not count.
fn has_word(text: &str, word: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || matches!(letter, '_' | '.');
    text.match_indices(word).any(|(at, _)| !text[..at].ends_with(continues))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEMPLATE: &str =
        "@if b(\nimport b\n@end\n@@body@@\n@if a( c(\na = b()\n@end\nend @@name@@\n";

    fn template(body: &str) -> Template<'static> {
        Template::new(TEMPLATE, &[("body", body.to_owned()), ("name", "x".to_owned())])
    }

    #[test]
    fn a_section_that_is_used_brings_in_those_that_it_uses() {
        assert_eq!(template("a()\n").keeping_what_is_used(), "import b\na()\na = b()\nend x\n");
        assert_eq!(template("it.a()\n").keeping_what_is_used(), "it.a()\nend x\n");
    }

    #[test]
    fn the_caller_can_choose_the_sections() {
        assert_eq!(template("").keeping(|word| word == "c("), "a = b()\nend x\n");
    }

    #[test]
    fn a_field_is_not_read_as_a_template() {
        assert_eq!(template("@if z\n@@name@@\n").keeping(|_| false), "@if z\n@@name@@\nend x\n");
    }
}

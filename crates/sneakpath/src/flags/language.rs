//! Flags whose values come from the table of languages.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sneakpath_languages::{LANGUAGES, Language};

/// Takes the name or an alias of one of these.
pub fn language_parser(
    mut languages: Vec<&'static Language>,
) -> impl TypedValueParser<Value = &'static Language> {
    // One in which nothing can be written is taken but not listed, so that the command can say so.
    let is_hidden = |language: &&Language| language.class_printer.is_none();
    languages.extend(LANGUAGES.iter().copied().filter(is_hidden));
    let value = move |language: &&Language| {
        PossibleValue::new(language.key).aliases(language.aliases).hide(is_hidden(language))
    };
    PossibleValuesParser::new(languages.iter().map(value)).try_map(move |name| {
        let named = languages.iter().find(|language| value(language).matches(&name, true));
        named.copied().ok_or("no such language")
    })
}

//! Flags whose values come from the table of languages.

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use sneakpath_languages::Language;

/// Takes the name or an alias of one of these.
pub fn language_parser(
    languages: Vec<&'static Language>,
) -> impl TypedValueParser<Value = &'static Language> {
    let value = |language: &&Language| PossibleValue::new(language.key).aliases(language.aliases);
    PossibleValuesParser::new(languages.iter().map(value)).try_map(move |name| {
        let named = languages.iter().find(|language| value(language).matches(&name, true));
        named.copied().ok_or("no such language")
    })
}

//! The types in a JSDoc comment.

/// What stands between `/**` and `*/`.
#[derive(Clone, Copy, Default)]
pub(super) struct DocComment<'a>(&'a str);

/// A `@param` tag.
pub(super) struct ParameterTag<'a> {
    pub type_name: &'a str,
    /// Whether its name is in brackets.
    pub is_optional: bool,
}

impl<'a> DocComment<'a> {
    /// The one that `text` ends with, or else an empty one.
    pub fn at_end_of(text: &'a str) -> Self {
        let inside = || {
            let unclosed = text.trim_end().strip_suffix("*/")?;
            Some(unclosed.rsplit("*/").next()?.split_once("/**")?.1)
        };
        Self(inside().unwrap_or_default())
    }

    pub fn parameter(self, name: &str) -> Option<ParameterTag<'a>> {
        self.tags("@param").find_map(|(type_name, rest)| {
            let own = rest.trim_start_matches('[').split(|it| !is_in_name(it)).next()?;
            (own == name).then(|| ParameterTag { type_name, is_optional: rest.starts_with('[') })
        })
    }

    pub fn returns(self) -> Option<&'a str> {
        self.tags("@returns").chain(self.tags("@return")).next().map(|(type_name, _)| type_name)
    }

    /// For each such tag that has a type in braces, that type and the text after it.
    fn tags(self, tag: &str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.split(tag).skip(1).filter_map(|text| {
            let text = text.trim_start().strip_prefix('{')?;
            let mut depth = 1;
            let (type_name, rest) = text.split_once(|letter| {
                depth += i32::from(letter == '{') - i32::from(letter == '}');
                depth == 0
            })?;
            Some((type_name.trim(), rest.trim_start()))
        })
    }
}

pub(super) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

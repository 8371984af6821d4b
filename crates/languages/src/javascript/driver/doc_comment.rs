//! The types in a JSDoc comment.

/// What stands between `/**` and `*/`.
#[derive(Clone, Copy, Default)]
pub(in crate::javascript) struct DocComment<'a>(&'a str);

/// A `@param` tag.
pub(in crate::javascript) struct ParameterTag<'a> {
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
        self.named("@param").find(|(own, _)| *own == name).map(|(_, tag)| tag)
    }

    /// For a parameter that is a pattern, and so has none in the code.
    pub fn parameter_name(self, place: usize) -> Option<&'a str> {
        self.named("@param").map(|(name, _)| name).filter(|it| !it.contains('.')).nth(place)
    }

    /// Those of the parameter with this name, or with none those of a `@typedef`.
    pub fn properties(self, holder: &str) -> Vec<(&'a str, ParameterTag<'a>)> {
        let own = |(path, tag): (&'a str, _)| {
            let (start, name) = path.rsplit_once('.').unwrap_or(("", path));
            (start == holder).then_some((name, tag))
        };
        match holder {
            "" => self.named("@property").chain(self.named("@prop")).filter_map(own).collect(),
            _ => self.named("@param").filter_map(own).collect(),
        }
    }

    pub fn returns(self) -> Option<&'a str> {
        self.type_after("@returns").or(self.type_after("@return"))
    }

    pub fn type_after(self, tag: &str) -> Option<&'a str> {
        self.tags(tag).next().map(|(type_name, _)| type_name)
    }

    pub fn has(self, tag: &str) -> bool {
        self.0.split_whitespace().any(|word| word == tag)
    }

    /// The name that each `@typedef` and `@callback` gives, with its part of the comment.
    pub fn definitions(self) -> Vec<(&'a str, Self)> {
        let tags = ["@typedef", "@callback"];
        let mut starts = Vec::from_iter(tags.iter().flat_map(|it| self.0.match_indices(it)));
        starts.sort_unstable();
        let ends = starts.iter().skip(1).map(|(at, _)| *at).chain([self.0.len()]);
        let definition = |(&(start, tag), end): (&(usize, &str), usize)| {
            let part = Self(&self.0[start..end]);
            let untyped = || part.0[tag.len()..].split_whitespace().next();
            Some((part.named(tag).next().map(|(name, _)| name).or_else(untyped)?, part))
        };
        starts.iter().zip(ends).filter_map(definition).collect()
    }

    /// Each such tag that has a type, by the name or the path after that.
    fn named(self, tag: &str) -> impl Iterator<Item = (&'a str, ParameterTag<'a>)> {
        self.tags(tag).filter_map(|(type_name, rest)| {
            let mut words = rest.trim_start_matches('[').split(|it| !is_in_name(it) && it != '.');
            let name = words.next()?.trim_matches('.');
            Some((name, ParameterTag { type_name, is_optional: rest.starts_with('[') }))
        })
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

pub(in crate::javascript) fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

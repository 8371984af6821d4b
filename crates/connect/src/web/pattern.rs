//! Lines of a GUI state in which `*` stands for any text, and how a page differs from them.

use std::fmt;
use std::str::FromStr;

use sneakpath_model::{Diagnostic, Model};

use super::tokens::SyntaxError::Malformed;
use super::tokens::{Stars, SyntaxError, Token, check_role, quoted, tokens};

/// How the lines start that stand for no element.
const OTHER_ROLES: [&str; 6] = ["title", "location", "alert", "confirm", "prompt", "omitted"];
/// In the order that a line has them.
const FLAGS: [&str; 7] =
    ["value", "checked", "pressed", "selected", "expanded", "disabled", "item"];

/// A line of a GUI state, in whose quoted texts `*` stands for any text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pattern(Vec<Token>);

impl Pattern {
    /// Whether the line is this one, flags and all.
    pub fn matches(&self, line: &str) -> bool {
        tokens(line, Stars::Literal).is_ok_and(|line| self.fits(&line))
    }

    fn fits(&self, line: &[Token]) -> bool {
        line.len() == self.0.len() && self.0.iter().zip(line).all(|it| stars(it.0, it.1).is_some())
    }

    /// What the stars stand for, if the line has this role and name, and at least the rest.
    pub(super) fn find_in(&self, line: &str) -> Option<Vec<String>> {
        let line = tokens(line, Stars::Literal).ok()?;
        let mut line = line.iter();
        let mut found = Vec::new();
        for (at, own) in self.0.iter().enumerate() {
            let is_flag = at >= 2 && matches!(own, Token::Word(it) if it.parse::<u32>().is_err());
            let next = if is_flag { line.find(|it| *it == own) } else { line.next() };
            found.extend(stars(own, next?)?.into_iter().map(str::to_owned));
        }
        Some(found)
    }

    pub(super) fn star_count(&self) -> usize {
        let count = |token: &Token| match token {
            Token::Word(_) => 0,
            Token::Text(pieces) => pieces.len() - 1,
        };
        self.0.iter().map(count).sum()
    }
}

/// Finds a `shows` line that no page can have. The language leaves their form to this driver.
pub fn check_shows(model: &Model) -> Result<(), Box<Diagnostic>> {
    for state in model.states.iter() {
        for line in &state.shows {
            if let Err(why) = line.parse::<Pattern>() {
                let message = format!("this state cannot show `{line}`: {why}");
                return Err(Box::new(Diagnostic::error(state.span, message)));
            }
        }
    }
    Ok(())
}

/// What each star of `own` stands for, if it matches.
fn stars<'a>(own: &Token, seen: &'a Token) -> Option<Vec<&'a str>> {
    let (Token::Text(pieces), Token::Text(text)) = (own, seen) else {
        return (own == seen).then(Vec::new);
    };
    let (first, others) = pieces.split_first()?;
    let rest = text.first()?.strip_prefix(first.as_str())?;
    let Some((last, middle)) = others.split_last() else { return rest.is_empty().then(Vec::new) };
    let mut rest = rest.strip_suffix(last.as_str())?;
    let mut found = Vec::new();
    for piece in middle {
        let (star, after) = rest.split_once(piece.as_str())?;
        found.push(star);
        rest = after;
    }
    found.push(rest);
    Some(found)
}

/// The patterns and the lines that are left over when as many as possible are paired off.
pub(super) fn unpaired<'a>(
    patterns: &[&'a Pattern],
    lines: &'a [String],
) -> (Vec<&'a Pattern>, Vec<&'a String>) {
    let seen: Vec<_> =
        lines.iter().map(|line| tokens(line, Stars::Literal).unwrap_or_default()).collect();
    let mut owners = vec![None; lines.len()];
    // A pattern without stars loses nothing by taking the first line that it fits.
    let (plain, wild): (Vec<&Pattern>, Vec<_>) =
        patterns.iter().partition(|pattern| pattern.star_count() == 0);
    let mut is_taken = vec![false; lines.len()];
    let mut missing = Vec::new();
    for pattern in plain {
        match (0..seen.len()).find(|&at| !is_taken[at] && pattern.0 == seen[at]) {
            Some(at) => is_taken[at] = true,
            None => missing.push(pattern),
        }
    }
    for pattern in wild {
        if !pair(pattern, &seen, &mut owners, &mut is_taken.clone()) {
            missing.push(pattern);
        }
    }
    let left = (0..lines.len()).filter(|&at| !is_taken[at] && owners[at].is_none());
    (missing, left.map(|at| &lines[at]).collect())
}

/// Kuhn's augmenting path: takes a free line, or one whose owner can move to another.
fn pair<'a>(
    pattern: &'a Pattern,
    lines: &[Vec<Token>],
    owners: &mut [Option<&'a Pattern>],
    is_tried: &mut [bool],
) -> bool {
    let mut fitting: Vec<_> =
        (0..lines.len()).filter(|&at| !is_tried[at] && pattern.fits(&lines[at])).collect();
    fitting.sort_by_key(|&at| owners[at].is_some());
    for at in fitting {
        if !std::mem::replace(&mut is_tried[at], true)
            && owners[at].is_none_or(|owner| pair(owner, lines, owners, is_tried))
        {
            owners[at] = Some(pattern);
            return true;
        }
    }
    false
}

impl FromStr for Pattern {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let mut tokens = tokens(text, Stars::Wild)?;
        let [Token::Word(role), Token::Text(name), flags @ ..] = tokens.as_mut_slice() else {
            return Err(Malformed("a line starts with a role and a name, as in `button \"Save\"`"));
        };
        check_role(role, &OTHER_ROLES)?;
        if !matches!(role.as_str(), "alert" | "confirm" | "prompt") {
            // A text that is copied from a page has its no-break spaces, which its line has not.
            name.iter_mut().for_each(|piece| *piece = piece.replace(['\u{a0}', '\u{202f}'], " "));
        }
        if !are_flags(flags) {
            return Err(Malformed(
                "after the name come only `value \"…\"`, `checked`, `pressed`, `selected`, \
                 `expanded`, `disabled` and `item N`, in this order",
            ));
        }
        Ok(Self(tokens))
    }
}

fn are_flags(mut tokens: &[Token]) -> bool {
    for flag in FLAGS {
        tokens = match tokens {
            [Token::Word(word), rest @ ..] if word == flag => match (flag, rest) {
                ("value", [Token::Text(_), rest @ ..]) => rest,
                ("item", [Token::Word(place), rest @ ..]) if place.parse::<u32>().is_ok() => rest,
                _ => rest,
            },
            _ => tokens,
        };
    }
    tokens.is_empty()
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escaped = |piece: &String| {
            let text = quoted(piece);
            text[1..text.len() - 1].replace('*', "\\*")
        };
        let written = self.0.iter().map(|token| match token {
            Token::Word(word) => word.clone(),
            Token::Text(pieces) => {
                format!("\"{}\"", Vec::from_iter(pieces.iter().map(escaped)).join("*"))
            }
        });
        f.write_str(&Vec::from_iter(written).join(" "))
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::{Pattern, unpaired};

    fn most_pairs(patterns: &[&Pattern], lines: &[String]) -> usize {
        let Some((first, rest)) = patterns.split_first() else { return 0 };
        let fitting = (0..lines.len()).filter(|&at| first.matches(&lines[at]));
        let paired =
            fitting.map(|at| 1 + most_pairs(rest, &[&lines[..at], &lines[at + 1..]].concat()));
        paired.fold(most_pairs(rest, lines), usize::max)
    }

    #[test]
    fn as_many_lines_are_paired_as_by_brute_force() {
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let mut draw = |names: &[&str]| -> Vec<String> {
            let count = random.random_range(0..5);
            (0..count)
                .map(|_| format!("text \"{}\"", names[random.random_range(0..names.len())]))
                .collect()
        };
        for _ in 0..300 {
            let written = draw(&["a", "ab", "a*", "*b", "*", "*a*"]);
            let patterns: Vec<Pattern> = written.iter().map(|it| it.parse().unwrap()).collect();
            let (patterns, lines) = (Vec::from_iter(&patterns), draw(&["a", "b", "ab", "ba"]));
            let (missing, extra) = unpaired(&patterns, &lines);
            let most = most_pairs(&patterns, &lines);
            assert_eq!((missing.len() + most, extra.len() + most), (patterns.len(), lines.len()));
        }
    }
}

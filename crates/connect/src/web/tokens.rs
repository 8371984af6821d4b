//! The words and quoted texts that actions, lines and patterns are made of.

/// The roles that page.js gives to elements.
const ROLES: &str = "button link menuitem tab treeitem option clickable checkbox switch \
    menuitemcheckbox radio menuitemradio textbox searchbox spinbutton slider combobox listbox \
    text heading img progressbar meter dialog alertdialog menu";

/// Why a text is no action, or no line of a page.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SyntaxError {
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("\"{0}\" has a bad escape; write `\\\\` for a backslash")]
    BadEscape(String),
    #[error("there is no role `{role}`: write one of {}", .known.join(", "))]
    UnknownRole { role: String, known: Vec<&'static str> },
    #[error("there is no key `{key}`: write one character, or {}", .known.join(", "))]
    UnknownKey { key: String, known: Vec<&'static str> },
    /// The words are in no form that is known. It holds advice on the nearest one.
    #[error("{0}")]
    Malformed(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Word(String),
    /// The pieces between its stars. With literal stars there is one.
    Text(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stars {
    Literal,
    Wild,
}

pub(super) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A misspelt role would match nothing, and so pass wherever nothing is expected.
pub(super) fn check_role(role: &str, others: &[&'static str]) -> Result<(), SyntaxError> {
    let known = Vec::from_iter(ROLES.split(' ').chain(others.iter().copied()));
    if known.contains(&role) {
        return Ok(());
    }
    Err(SyntaxError::UnknownRole { role: role.to_owned(), known })
}

pub(super) fn tokens(line: &str, stars: Stars) -> Result<Vec<Token>, SyntaxError> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while !rest.is_empty() {
        let (token, after) = if let Some(inside) = rest.strip_prefix('"') {
            text(inside, stars)?
        } else {
            let end = rest.find(|it: char| it.is_whitespace() || matches!(it, '"' | ';'));
            let (word, after) = rest.split_at(end.unwrap_or(rest.len()).max(1));
            (Token::Word(word.to_owned()), after)
        };
        tokens.push(token);
        rest = after.trim_start();
    }
    Ok(tokens)
}

/// Reads up to the closing quote, and gives what follows it.
fn text(inside: &str, stars: Stars) -> Result<(Token, &str), SyntaxError> {
    let (mut pieces, mut piece) = (Vec::new(), String::new());
    let mut letters = inside.chars();
    while let Some(letter) = letters.next() {
        match letter {
            '"' => {
                pieces.push(unescaped(piece)?);
                return Ok((Token::Text(pieces), letters.as_str()));
            }
            '*' if stars == Stars::Wild => pieces.push(unescaped(std::mem::take(&mut piece))?),
            '\\' => match letters.next() {
                Some('*') => piece.push('*'),
                escaped => piece.extend(['\\'].into_iter().chain(escaped)),
            },
            _ => piece.push(letter),
        }
    }
    Err(SyntaxError::OpenQuote)
}

fn unescaped(piece: String) -> Result<String, SyntaxError> {
    if !piece.contains('\\') {
        return Ok(piece);
    }
    serde_json::from_str(&format!("\"{piece}\"")).map_err(|_| SyntaxError::BadEscape(piece))
}

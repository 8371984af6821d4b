//! The words and quoted texts that actions, lines and patterns are made of.

/// The roles that page.js gives to elements.
const ROLES: &str = "button link menuitem tab treeitem option clickable checkbox switch \
    menuitemcheckbox radio menuitemradio textbox searchbox spinbutton slider combobox listbox \
    text heading img progressbar meter dialog alertdialog menu";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Word(String),
    /// The pieces between its stars. With literal stars there is one.
    Text(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stars {
    Literal,
    Wild,
}

pub(crate) fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

/// A misspelt role would match nothing, and so pass wherever nothing is expected.
pub(crate) fn check_role(role: &str, others: &[&str]) -> Result<(), String> {
    let known = Vec::from_iter(ROLES.split(' ').chain(others.iter().copied()));
    if known.contains(&role) {
        return Ok(());
    }
    Err(format!("there is no role `{role}`: write one of {}", known.join(", ")))
}

pub(crate) fn tokens(line: &str, stars: Stars) -> Result<Vec<Token>, String> {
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
fn text(inside: &str, stars: Stars) -> Result<(Token, &str), String> {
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
    Err("a quote is not closed".to_owned())
}

fn unescaped(piece: String) -> Result<String, String> {
    if !piece.contains('\\') {
        return Ok(piece);
    }
    serde_json::from_str(&format!("\"{piece}\""))
        .map_err(|_| format!("\"{piece}\" has a bad escape; write `\\\\` for a backslash"))
}

//! The words and quoted texts that actions, lines and patterns are made of.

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

pub(super) fn tokens(line: &str, stars: Stars) -> Result<Vec<Token>, String> {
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

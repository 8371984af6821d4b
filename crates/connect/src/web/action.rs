//! What a user does to a page, as one line of text.

use std::fmt;
use std::str::FromStr;

use super::keys::Key;
use super::tokens::SyntaxError::Malformed;
use super::tokens::{Stars, SyntaxError, Token, check_role, quoted, tokens};

/// One event: one gesture, or several joined by `;`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Action {
    pub gestures: Vec<Gesture>,
}

/// One thing done with the mouse, the keyboard or the address bar.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Gesture {
    Click(Locator),
    DoubleClick(Locator),
    Hover(Locator),
    Check(Locator),
    Uncheck(Locator),
    /// Replaces what the field holds.
    Type(String, Locator),
    /// A key such as `Enter` or `Control+a`, in a widget or wherever the focus is.
    Press(String, Option<Locator>),
    Select(String, Locator),
    GoTo(String),
}

/// Names a widget. With the role `css`, the name is a selector.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Locator {
    pub role: String,
    pub name: String,
    /// Which among equals, from 1.
    pub nth: usize,
}

impl Gesture {
    /// The verb, the widget and the text.
    pub(super) fn parts(&self) -> (&'static str, Option<&Locator>, &str) {
        match self {
            Self::Click(widget) => ("click", Some(widget), ""),
            Self::DoubleClick(widget) => ("double-click", Some(widget), ""),
            Self::Hover(widget) => ("hover", Some(widget), ""),
            Self::Check(widget) => ("check", Some(widget), ""),
            Self::Uncheck(widget) => ("uncheck", Some(widget), ""),
            Self::Type(text, widget) => ("type", Some(widget), text),
            Self::Press(key, widget) => ("press", widget.as_ref(), key),
            Self::Select(option, widget) => ("select", Some(widget), option),
            Self::GoTo(path) => ("go to", None, path),
        }
    }

    fn read(tokens: &[Token]) -> Result<Self, SyntaxError> {
        use Token::{Text, Word};
        let [Word(verb), rest @ ..] = tokens else { return Err(Malformed(VERBS)) };
        Ok(match (verb.as_str(), rest) {
            ("click", _) => Self::Click(Locator::read(rest)?),
            ("double-click", _) => Self::DoubleClick(Locator::read(rest)?),
            ("hover", _) => Self::Hover(Locator::read(rest)?),
            ("check", _) => Self::Check(Locator::read(rest)?),
            ("uncheck", _) => Self::Uncheck(Locator::read(rest)?),
            ("type", [Text(text), Word(into), rest @ ..]) if into == "into" => {
                Self::Type(text.concat(), Locator::read(rest)?)
            }
            ("select", [Text(text), Word(within), rest @ ..]) if within == "in" => {
                Self::Select(text.concat(), Locator::read(rest)?)
            }
            ("press", [Word(key)]) => Self::Press(key.parse::<Key>().map(|_| key.clone())?, None),
            ("press", [Word(key), Word(within), rest @ ..]) if within == "in" => {
                Self::Press(key.parse::<Key>().map(|_| key.clone())?, Some(Locator::read(rest)?))
            }
            ("go", [Word(to), Text(path)]) if to == "to" => Self::GoTo(path.concat()),
            ("type", _) => return Err(Malformed("write `type \"abc\" into textbox \"Title\"`")),
            ("select", _) => return Err(Malformed("write `select \"Big\" in combobox \"Size\"`")),
            ("press", _) => return Err(Malformed("write `press Enter in textbox \"Title\"`")),
            ("go", _) => return Err(Malformed("write `go to \"/path\"`")),
            _ => return Err(Malformed(VERBS)),
        })
    }
}

const VERBS: &str = "an action starts with click, double-click, hover, check, uncheck, type, \
                     press, select or go to";

impl Locator {
    fn read(tokens: &[Token]) -> Result<Self, SyntaxError> {
        let advice = "a widget is a role and a name, as in `button \"Save\"` or `link \"More\" #2`";
        let [Token::Word(role), Token::Text(name), rest @ ..] = tokens else {
            return Err(Malformed(advice));
        };
        check_role(role, &["css"])?;
        let nth = match rest {
            [] => Some(1),
            [Token::Word(place)] => place.strip_prefix('#').and_then(|it| it.parse().ok()),
            _ => None,
        };
        let nth = nth.filter(|&nth| nth > 0).ok_or(Malformed(advice))?;
        Ok(Self { role: role.clone(), name: name.concat(), nth })
    }
}

impl FromStr for Action {
    type Err = SyntaxError;

    fn from_str(text: &str) -> Result<Self, SyntaxError> {
        let tokens = tokens(text, Stars::Literal)?;
        let gestures = tokens.split(|token| matches!(token, Token::Word(word) if word == ";"));
        Ok(Self { gestures: gestures.map(Gesture::read).collect::<Result<_, _>>()? })
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.gestures.iter().map(Gesture::to_string)).join("; "))
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (verb, widget, text) = self.parts();
        match self {
            Self::Type(_, widget) => write!(f, "{verb} {} into {widget}", quoted(text)),
            Self::Select(_, widget) => write!(f, "{verb} {} in {widget}", quoted(text)),
            Self::Press(_, Some(widget)) => write!(f, "{verb} {text} in {widget}"),
            Self::Press(_, None) => write!(f, "{verb} {text}"),
            Self::GoTo(_) => write!(f, "{verb} {}", quoted(text)),
            _ => widget.iter().try_for_each(|widget| write!(f, "{verb} {widget}")),
        }
    }
}

impl fmt::Display for Locator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.role, quoted(&self.name))?;
        if self.nth > 1 { write!(f, " #{}", self.nth) } else { Ok(()) }
    }
}

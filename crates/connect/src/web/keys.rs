//! Keys of a US keyboard, as the browser is told of them.

use std::str::FromStr;

use super::devtools::{DispatchKeyEvent, KeyEvent};
use super::tokens::SyntaxError;

/// With their virtual key codes.
const NAMED: [(&str, u32); 14] = [
    ("Backspace", 8),
    ("Tab", 9),
    ("Enter", 13),
    ("Escape", 27),
    ("Space", 32),
    ("PageUp", 33),
    ("PageDown", 34),
    ("End", 35),
    ("Home", 36),
    ("ArrowLeft", 37),
    ("ArrowUp", 38),
    ("ArrowRight", 39),
    ("ArrowDown", 40),
    ("Delete", 46),
];
/// In the order of their bits.
const MODIFIERS: [&str; 4] = ["Alt+", "Control+", "Meta+", "Shift+"];
const SHIFT: u32 = 8;

pub(super) struct Key {
    key: String,
    code: String,
    number: u32,
    text: String,
    modifiers: u32,
}

impl Key {
    pub fn of_letter(letter: char) -> Self {
        let capital = letter.to_ascii_uppercase();
        let (code, number) = match capital {
            'A'..='Z' => (format!("Key{capital}"), capital.into()),
            '0'..='9' => (format!("Digit{capital}"), capital.into()),
            ' ' => ("Space".to_owned(), capital.into()),
            _ => (String::new(), 0),
        };
        Self { key: letter.into(), code, number, text: letter.into(), modifiers: 0 }
    }

    /// Down, and up again.
    pub fn events(&self) -> [DispatchKeyEvent<'_>; 2] {
        let text = if self.modifiers & !SHIFT == 0 { self.text.as_str() } else { "" };
        let down = if text.is_empty() { KeyEvent::RawDown } else { KeyEvent::Down };
        [(down, text), (KeyEvent::Up, "")].map(|(r#type, text)| DispatchKeyEvent {
            r#type,
            key: &self.key,
            code: &self.code,
            text,
            windows_virtual_key_code: self.number,
            modifiers: self.modifiers,
        })
    }
}

impl FromStr for Key {
    type Err = SyntaxError;

    fn from_str(written: &str) -> Result<Self, SyntaxError> {
        let (mut name, mut modifiers) = (written, 0);
        while let Some(bit) = MODIFIERS.iter().position(|prefix| name.starts_with(prefix)) {
            name = &name[MODIFIERS[bit].len()..];
            modifiers |= 1 << bit;
        }
        let key = match (name.parse(), NAMED.iter().find(|(own, _)| *own == name)) {
            (Ok(letter), _) => Self::of_letter(letter),
            (_, Some(("Space", _))) => Self::of_letter(' '),
            (_, Some(&(_, number))) => {
                let text = if name == "Enter" { "\r" } else { "" };
                Self { key: name.into(), code: name.into(), number, text: text.into(), modifiers }
            }
            (_, None) => {
                let known = NAMED.map(|(name, _)| name).into();
                return Err(SyntaxError::UnknownKey { key: written.to_owned(), known });
            }
        };
        Ok(Self { modifiers, ..key })
    }
}

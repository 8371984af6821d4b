//! Texts, put together from those that the code and its tests mention.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Maker, patterns};

const MAX_LETTERS: usize = 80;
const WORDS: [&str; 13] =
    ["", "abc", "Abc", "ABC", "a b", " ", "ab", "ba", "0", "12", "aB", "é", "Ωж中"];
const SEPARATORS: [&str; 8] = [".", ".", ".", "-", ":", ",", " ", "/"];
/// The first letter of each: Latin, Greek, Cyrillic, Chinese and emoji.
const ALPHABETS: [char; 6] = ['a', 'a', 'α', 'а', '一', '😀'];
const ALPHABET_SIZE: u32 = 24;
const LETTERS: &[u8] = b"abcxyzAZ0159  ..,,--__//:=+*#\"'()[]\n\t";

impl Maker<'_> {
    pub fn text(&mut self) -> String {
        let text = match self.random.random_range(0..100) {
            0..16 => self.literal(|it| &it.texts),
            16..26 => self.context.texts.choose(self.random).cloned(),
            // Code that takes two texts most often asks how alike they are.
            26..30 | 80..90 => self.context.texts.last().map(|it| self.varied_text(it)),
            90..94 => Some(self.run_of_letters()),
            94..96 => self.piece().chars().next().and_then(|it| self.of_a_limit(&it.to_string())),
            30..42 => self.literal(|it| &it.patterns).map(|it| patterns::sample(&it, self.random)),
            42..62 => Some((0..self.random.random_range(2..=5)).map(|_| self.piece()).collect()),
            72..80 => Some(self.numeral()),
            62..72 => WORDS.choose(self.random).map(|&it| it.to_owned()),
            _ => None,
        };
        let key = char::from(b'a' + self.random.random_range(0..self.breadth.min(26)) as u8);
        text.map_or_else(|| key.to_string(), |it| it.chars().take(MAX_LETTERS).collect())
    }

    /// As a number, a version, a time or a range is written, perhaps with a unit.
    fn numeral(&mut self) -> String {
        let separator = SEPARATORS.choose(self.random).unwrap_or(&".");
        let numbers = (0..self.random.random_range(1..=3)).map(|_| self.whole(0, 9999).to_string());
        let numeral = Vec::from_iter(numbers).join(separator);
        match self.random.random_range(0..6) {
            0 => self.piece() + &numeral,
            1 | 2 => numeral + &self.piece(),
            _ => numeral,
        }
    }

    /// Of one script. Many different ones fill whatever table the code keeps of them.
    fn run_of_letters(&mut self) -> String {
        let first = ALPHABETS[self.random.random_range(0..ALPHABETS.len())];
        let (count, is_ordered) =
            (self.random.random_range(2..=ALPHABET_SIZE), self.random.random());
        let place = |it| if is_ordered { it } else { self.random.random_range(0..ALPHABET_SIZE) };
        (0..count).map(place).filter_map(|it| char::from_u32(u32::from(first) + it)).collect()
    }

    /// Repeated or cut to about a length that the code mentions.
    fn of_a_limit(&mut self, text: &str) -> Option<String> {
        let length =
            self.literal(|it| &it.wholes)?.saturating_add(self.random.random_range(-1..=1));
        let length = usize::try_from(length).ok().filter(|&it| it <= MAX_LETTERS)?;
        Some(text.chars().cycle().take(length).collect())
    }

    fn piece(&mut self) -> String {
        let piece = match self.random.random_range(0..10) {
            0..4 => self.literal(|it| &it.texts),
            4 | 5 => Some(self.whole(0, 100_000).to_string()),
            6 => WORDS.choose(self.random).map(|&it| it.to_owned()),
            7 => SEPARATORS.choose(self.random).map(|it| format!("{it}{}", self.whole(0, 9))),
            _ => None,
        };
        piece.unwrap_or_else(|| self.letter().to_string())
    }

    pub(super) fn letter(&mut self) -> char {
        let known = self.literal(|it| &it.texts).filter(|_| self.random.random_bool(0.5));
        let letter = known.and_then(|it| Vec::from_iter(it.chars()).choose(self.random).copied());
        letter.unwrap_or_else(|| char::from(*LETTERS.choose(self.random).unwrap_or(&b'a')))
    }

    pub(super) fn bytes(&mut self) -> Vec<u8> {
        if self.random.random_bool(0.7) {
            return self.text().into_bytes();
        }
        (0..self.random.random_range(1..6)).map(|_| self.whole(0, 255) as u8).collect()
    }

    pub(super) fn varied_text(&mut self, text: &str) -> String {
        if self.random.random_bool(0.05)
            && let Some(fitted) = self.of_a_limit(text)
        {
            return fitted;
        }
        let mut letters = Vec::from_iter(text.chars());
        if letters.len() > 1 && self.random.random_bool(0.2) {
            let at = self.random.random_range(1..letters.len());
            match self.random.random_range(0..6) {
                0 => letters.reverse(),
                1 => letters.rotate_left(at),
                2 => letters[at] = letters[self.random.random_range(0..at)],
                _ => letters.swap(at - 1, at),
            }
            return String::from_iter(letters);
        }
        let start = match self.random.random_range(0..6) {
            0 => 0,
            1 => letters.len(),
            _ => self.random.random_range(0..=letters.len()),
        };
        // A whole word or number, or else one character.
        let run = letters[start..].iter().take_while(|it| it.is_alphanumeric()).count();
        let length = if self.random.random_bool(0.5) { run.max(1) } else { 1 };
        let end = letters.len().min(start + length);
        let [head, old, tail] =
            [&letters[..start], &letters[start..end], &letters[end..]].map(String::from_iter);
        let new = match (self.random.random_range(0..10), old.parse()) {
            (0..5, Ok(number)) => self.near(number).to_string(),
            (0 | 5, _) => String::new(),
            (1, _) => old.repeat(2),
            (2, _) if old == old.to_uppercase() => old.to_lowercase(),
            (2, _) => old.to_uppercase(),
            (3, _) => return head,
            (4 | 6 | 7, _) => self.piece() + &old,
            _ => self.piece(),
        };
        [head, new, tail].concat().chars().take(MAX_LETTERS.max(letters.len())).collect()
    }
}

//! One callable for each kind of type that tests can be written for.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fmt;
use std::ops::{Add, Index};
use std::str::FromStr;
use std::time::Duration;

pub enum Size {
    Small,
    Box(u8, f64),
    Named { label: String },
}

impl Size {
    pub fn grown(&self) -> Size {
        match self {
            Size::Small => Size::Box(1, 1.0 / 3.0),
            Size::Box(count, _) => Size::Named { label: format!("{}", count / 2) },
            Size::Named { .. } => Size::Small,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cents(pub i64);

impl Add for Cents {
    type Output = Self;

    fn add(self, other: Self) -> Self::Output {
        Cents(self.0 + other.0)
    }
}

impl fmt::Display for Cents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let euros = self.0 / 100;
        write!(f, "{euros} EUR")
    }
}

impl FromStr for Cents {
    type Err = std::num::ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(Cents(text.parse::<i64>()? * 100))
    }
}

pub enum Refusal {
    Full { limit: usize },
}

#[derive(Debug)]
pub struct Match<T> {
    items: Vec<T>,
    limit: usize,
}

impl<T: Ord + Clone> Match<T> {
    pub fn new(limit: usize) -> Self {
        assert!(limit > 0, "there must be room");
        Self { items: Vec::new(), limit }
    }

    pub fn push(&mut self, item: T) -> Result<&mut Self, Refusal> {
        if self.items.len() == self.limit {
            return Err(Refusal::Full { limit: self.limit });
        }
        self.items.push(item);
        Ok(self)
    }

    pub fn absorb(&mut self, other: Self) {
        self.items.extend(other.items);
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> + '_ {
        self.items.iter().skip(1)
    }

    pub fn keep(&mut self, is_kept: impl Fn(&T) -> bool) {
        self.items.retain(|item| is_kept(item));
    }

    pub fn into_sorted(mut self) -> Vec<T> {
        self.items.sort();
        self.items
    }
}

impl<T> Index<usize> for Match<T> {
    type Output = T;

    fn index(&self, place: usize) -> &T {
        &self.items[place / 2]
    }
}

pub struct Words<'a> {
    rest: &'a str,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        (!text.is_empty()).then_some(Self { rest: text })
    }

    pub fn first(&self) -> (char, &'a str) {
        (self.rest.chars().next().unwrap_or('?'), self.rest.trim())
    }
}

pub trait Shout {
    fn shout(&self) -> Option<String>;
}

impl Shout for str {
    fn shout(&self) -> Option<String> {
        Some(self.to_uppercase())
    }
}

pub fn prices(stock: &HashMap<String, u8>) -> BTreeMap<&str, Cents> {
    stock.iter().map(|(name, count)| (name.as_str(), Cents(i64::from(*count) * 3))).collect()
}

pub fn in_any_order(codes: HashSet<u8>) -> Vec<u8> {
    codes.into_iter().map(|code| code / 2).collect()
}

pub fn halve(numbers: &mut [f32], extra: Option<&u8>) {
    for number in numbers {
        *number /= 2.0 + f32::from(*extra.unwrap_or(&0));
    }
}

pub fn checksum(bytes: impl AsRef<[u8]>, pause: Duration) -> (u128, Duration) {
    (u128::MAX - bytes.as_ref().len() as u128, pause / 7)
}

#[track_caller]
pub fn widest<const N: usize>(widths: [u8; N]) -> u8 {
    assert!(widths[0] != 0, "the first of {N} is empty");
    widths.into_iter().max().unwrap_or_default()
}

pub fn middle(numbers: &[i32]) -> i32 {
    numbers[numbers.len() / 2]
}

pub fn save(count: u8) -> bool {
    std::fs::write(std::env::temp_dir().join("saved"), [count]).is_ok()
}

pub fn is_stocked() -> bool {
    !std::path::Path::new("stock").exists()
}

pub fn is_loud() -> bool {
    std::env::var("SHOP_IS_LOUD") != Ok("no".into())
}

pub fn count<T: PartialEq>(items: &[T], text: &[u8], tag: &'static str) -> usize {
    items.len() + text.len() + tag.len()
}

pub fn settle(mut debt: u32) -> u32 {
    while debt > 9 {
        debt = debt.max(10);
    }
    debt
}

pub fn address(host: std::net::Ipv4Addr) -> bool {
    host.is_loopback()
}

pub fn label<T: std::error::Error>(error: T) -> String {
    error.to_string()
}

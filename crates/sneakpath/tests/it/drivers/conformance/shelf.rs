use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU32, Ordering};

static TICKETS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Copy)]
pub enum Colour {
    Red,
    DarkBlue,
}

#[derive(Debug)]
pub enum Refusal {
    Overflow,
}

pub struct Shelf {
    pub colour: Colour,
    capacity: usize,
    items: BTreeSet<u8>,
    lit_for: u64,
}

impl Shelf {
    pub fn new(capacity: usize) -> Self {
        Self { colour: Colour::Red, capacity, items: BTreeSet::new(), lit_for: 0 }
    }

    pub fn size(&self) -> usize {
        self.items.len()
    }

    pub fn items(&self) -> &BTreeSet<u8> {
        &self.items
    }

    pub fn is_lit(&self) -> bool {
        self.lit_for > 0
    }

    pub fn put(&mut self, item: u8) -> Result<Vec<&'static str>, Refusal> {
        println!("putting {item}");
        if self.size() == self.capacity {
            return Err(Refusal::Overflow);
        }
        self.items.insert(item);
        Ok(if self.size() == self.capacity { vec!["stored", "full"] } else { vec!["stored"] })
    }

    pub fn take(&mut self, item: u8) -> bool {
        self.items.remove(&item)
    }

    pub fn discard(&mut self) -> &'static str {
        self.items.clear();
        "emptied"
    }

    pub fn paint(&mut self, with: Colour) -> Colour {
        std::mem::replace(&mut self.colour, with)
    }

    pub fn total(&self, weights: &[i32]) -> i32 {
        weights.iter().sum()
    }

    pub fn half(&self, weight: f64) -> f64 {
        weight / 2.0
    }

    pub fn echo(&self, word: &str) -> String {
        word.to_owned()
    }

    pub async fn fetch(&self) -> usize {
        self.size()
    }

    pub fn ticket(&self) -> u32 {
        TICKETS.fetch_add(1, Ordering::Relaxed) + 1
    }

    pub fn light(&mut self) {
        self.lit_for = 200;
    }

    pub fn advance(&mut self, ms: u64) {
        self.lit_for = self.lit_for.saturating_sub(ms);
    }
}

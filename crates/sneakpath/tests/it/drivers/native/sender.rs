use std::collections::BTreeSet;

pub enum Event {
    Sent(u8),
    GaveUp,
}

#[derive(Default)]
pub struct Sender {
    pending: BTreeSet<u8>,
    pause: Option<u64>,
    awaits_answer: bool,
    seed: u64,
}

impl Sender {
    pub fn queue(&mut self, item: u8) {
        if !self.awaits_answer {
            self.pending.insert(item);
            self.pause = self.pause.or_else(|| self.next_pause());
        }
    }

    pub fn ack(&mut self) {
        if std::mem::take(&mut self.awaits_answer) {
            self.pause = self.next_pause();
        }
    }

    pub fn nack(&mut self) -> Option<Event> {
        let gives_up = self.awaits_answer && (self.pending.is_empty() || self.random(3) == 0);
        if gives_up {
            self.pending.clear();
        }
        self.ack();
        gives_up.then_some(Event::GaveUp)
    }

    pub fn tick(&mut self, ms: u64) -> Option<Event> {
        self.pause = self.pause?.checked_sub(ms).filter(|&left| left > 0);
        self.awaits_answer = self.pause.is_none();
        self.awaits_answer.then(|| self.pending.pop_last().map(Event::Sent))?
    }

    fn next_pause(&mut self) -> Option<u64> {
        (!self.pending.is_empty()).then(|| 1000 + self.random(1001))
    }

    fn random(&mut self, below: u64) -> u64 {
        self.seed = (self.seed * 48271 + 11) % 2_147_483_647;
        self.seed % below
    }
}

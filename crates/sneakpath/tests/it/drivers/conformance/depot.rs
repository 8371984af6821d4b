use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

const SERIAL: u64 = u64::MAX - 41;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Size {
    Small,
    ExtraLarge,
}

pub struct Parcel {
    pub weight: Option<u8>,
    pub size: Size,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Ticket(u32);

#[derive(Default)]
pub struct Depot {
    pub parcels: BTreeMap<u8, Parcel>,
    reserved: HashMap<Ticket, u8>,
    tickets: u32,
    closed: Duration,
}

impl Depot {
    pub fn first(&self) -> Option<&Parcel> {
        self.parcels.get(&1)
    }

    pub fn reserved(&self) -> impl Iterator<Item = (&Ticket, &u8)> {
        self.reserved.iter()
    }

    pub fn store(&mut self, slot: u8, parcel: Parcel) {
        self.parcels.insert(slot, parcel);
    }

    pub fn find(&self, slot: u8) -> Result<Option<&Parcel>, String> {
        Ok(self.parcels.get(&slot))
    }

    pub fn reserve(&mut self, slot: u8) -> Ticket {
        self.tickets += 1;
        self.reserved.insert(Ticket(self.tickets), slot);
        Ticket(self.tickets)
    }

    pub fn redeem(&mut self, ticket: &Ticket) -> Option<u8> {
        self.reserved.remove(ticket)
    }

    pub fn serial(&self) -> u64 {
        SERIAL
    }

    pub fn is_serial(&self, number: u64) -> bool {
        number == SERIAL
    }

    pub fn or_zero(&self, slot: Option<&u8>) -> u8 {
        slot.copied().unwrap_or(0)
    }

    pub fn weigh(&self, parcels: &[Parcel]) -> u8 {
        parcels.iter().filter_map(|parcel| parcel.weight).sum()
    }

    pub fn count(&self, sizes: &HashMap<Size, usize>) -> usize {
        10 * sizes.get(&Size::ExtraLarge).unwrap_or(&0) + sizes.len()
    }

    pub fn rows(&self, slot: u8) -> Vec<Vec<u8>> {
        vec![vec![slot], vec![1, slot]]
    }

    pub fn pause(&mut self) {
        self.closed = Duration::from_secs(2);
    }

    pub fn paused_for(&self) -> Duration {
        self.closed
    }

    pub fn advance(&mut self, by: Duration) {
        self.closed = self.closed.saturating_sub(by);
    }
}

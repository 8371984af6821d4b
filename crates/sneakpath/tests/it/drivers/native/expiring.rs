use std::collections::HashMap;
use std::time::Duration;

const LIFETIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Expiring<K, V> {
    entries: HashMap<K, (V, Duration)>,
    now: Duration,
}

impl<K: std::hash::Hash + Eq, V> Expiring<K, V> {
    pub fn put(&mut self, key: K, value: V) {
        self.entries.insert(key, (value, self.now + LIFETIME));
    }

    pub fn get(&self, key: &K) -> Option<&V> {
        let (value, deadline) = self.entries.get(key)?;
        (self.now < *deadline).then_some(value)
    }

    pub fn remove(&mut self, key: &K) {
        self.entries.remove(key);
    }

    pub fn advance(&mut self, by: Duration) {
        self.now += by;
    }
}

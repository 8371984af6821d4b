use std::cmp::min;

#[derive(Clone)]
pub struct Till {
    sum: u8,
}

impl Till {
    pub fn share(&self, cap: i64) -> Option<u8> {
        if self.sum as i64 > cap {
            return None;
        }
        Some(min(self.sum / 2, 255u8))
    }
}

#[cfg(test)]
mod tests {
    const ANSWER: u8 = 40 + 2;
}

const LIMIT: i32 = 3;

#[derive(Clone, Copy)]
pub struct Pair(i32, i32);

pub fn shuffle(mut one: Pair, mut other: Pair, items: &mut Vec<u64>) -> i32 {
    one.0 = other.1;
    let slot = &mut other;
    slot.1 += 1;
    items.push(3_000_000_000 as u64);
    let late;
    if let Some(1..=9) = items.first() {
        late = LIMIT;
    } else if one.0 < other.1 {
        late = constants()[0];
    } else {
        return -1;
    }
    #[cfg(any())]
    missing();
    match late {
        0 => {}
        _ if items.len().to_string().as_str().len() > 1 => one.1 = 0,
        _ => other.0 = late,
    }
    inner::sum(&[one.0, one.1, other.0, other.1])
}

fn constants() -> &'static [i32] {
    &[7, 8]
}

mod inner {
    pub fn sum(items: &[i32]) -> i32 {
        let mut total = 0;
        'all: for item in items {
            total = total * 10 + item;
            continue 'all;
        }
        total
    }
}

#[test]
fn shuffles() {
    let mut items = Vec::new();
    assert_eq!(shuffle(Pair(1, 2), Pair(3, 4), &mut items), 4275);
    assert_eq!(items, [3_000_000_000]);
}

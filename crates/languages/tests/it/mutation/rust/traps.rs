#![forbid(unsafe_code)]
#![deny(warnings)]
#![allow(unused)]

const SIZES: [u8; 2] = [4, 5];

pub const fn double(number: usize) -> usize {
    number << 1
}

pub fn total<T: std::ops::Add<Output = T>>(one: T, other: T) -> T {
    one + other
}

pub fn first(text: String, is_dropped: bool) -> usize {
    if is_dropped {
        drop(text);
        return SIZES.len();
    }
    text.len()
}

/// Without its step, it loops for ever.
pub fn fill(mut size: usize) -> Vec<u8> {
    while size > usize::from(u8::MAX) {
        size >>= 8;
    }
    vec![0; size]
}

pub fn reserve(mut size: usize) -> usize {
    size >>= 60;
    Vec::<u8>::with_capacity(size).capacity()
}

pub fn depth(mut left: u8) -> u8 {
    let _ballast = [left; 1 << 14];
    let Some(less) = left.checked_sub(u8::from(true)) else { return left };
    left = less;
    depth(left)
}

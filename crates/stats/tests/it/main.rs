//! The procedures against other programs, published figures and brute force.

mod degenerate;
mod properties;
mod published;
mod reference;

pub mod exchange;
pub mod junit;
pub mod overlap;
pub mod record;
pub mod scores;
pub mod store;
pub mod test_record;

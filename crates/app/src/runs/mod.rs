pub mod exchange;
pub mod junit;
pub mod record;
pub mod scores;
pub mod store;
pub mod test_record;

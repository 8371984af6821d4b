//! One reader per file format. Each turns text into a [`Draft`](crate::draft::Draft).

//! What several formats are made of: JSON, XML, markup and indented text.

pub(crate) mod entity;
pub(crate) mod json;
pub(crate) mod markup;
pub(crate) mod outline;
pub(crate) mod text;
pub(crate) mod xml;

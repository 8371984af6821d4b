//! How a callable is called. It is its handle in the catalogue.

use serde::{Deserialize, Serialize};

use super::data::Data;

/// The size of the array that a `char *` is given.
pub(super) const TEXT_ROOM: usize = 256;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Signature {
    pub callee: Callee,
    pub parameters: Vec<Parameter>,
    pub giving: Giving,
    /// The function that gets the new object as a test ends.
    pub release: Option<String>,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) enum Callee {
    Function(String),
    /// Reads a field of the receiver.
    Field(String),
    /// A struct that is ready when it is all zeros.
    Nothing,
}

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Parameter {
    pub passing: Passing,
    /// Its place among the callable's inputs. The receiver, fresh memory and lengths have none.
    pub input: Option<usize>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
pub(crate) enum Passing {
    Copy(Data),
    /// A pointer to one value.
    One(Data),
    /// It is filled up with zeros to `least` items, and to as many as the parameter `partner` has.
    Items {
        item: Data,
        are_bytes: bool,
        least: usize,
        partner: Option<usize>,
    },
    /// The length of the parameter at this place.
    Length(usize),
    Object {
        owner: String,
        is_copied: bool,
    },
    /// Zeroed memory for the new object.
    Fresh,
}

/// Each `ty` is how C writes the struct.
#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) enum Giving {
    Data(Data),
    Pointer {
        ty: String,
        is_const: bool,
    },
    Struct {
        ty: String,
    },
    /// It is written through a parameter, or a pointer to it is.
    /// `success` follows the call to make a condition, as `== 0` does, if it gives a status.
    Fresh {
        ty: String,
        is_pointer: bool,
        success: Option<String>,
    },
    /// The object is the file's static variables.
    Statics {
        success: Option<String>,
    },
}

impl Giving {
    pub fn success(&self) -> Option<&str> {
        match self {
            Self::Fresh { success, .. } | Self::Statics { success } => success.as_deref(),
            _ => None,
        }
    }
}

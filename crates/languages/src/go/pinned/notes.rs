//! What the caller has noted for writing tests.
//!
//! In its code and its names of types, the path of a package stands between backquotes, before a name
//! that the package declares.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;

use serde::Deserialize;
use sneakpath_connect::calls::Callable;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Notes {
    #[serde(rename = "project")]
    pub packages: Vec<Package>,
    /// By their names.
    pub types: BTreeMap<String, Form>,
}

#[derive(Deserialize)]
pub(super) struct Package {
    pub path: String,
    pub name: String,
    /// From the project's root, if it is the user's.
    pub folder: Option<PathBuf>,
    pub is_wanted: bool,
    /// Of the Go that its module asks for.
    pub minor_version: Option<u32>,
}

/// A type.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Form {
    pub kind: Kind,
    pub may_be_nil: bool,
    pub is_interface: bool,
    pub has_pointer_methods: bool,
    /// Code for a text that shows all of `$r`, if it is a standard value such as a time.
    pub shown: String,
    /// Also the member of a set.
    pub key: String,
    /// Also what a pointer leads to.
    pub item: String,
    pub fields: HashMap<String, String>,
    pub signature: Signature,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    Bool,
    Int,
    Duration,
    Real,
    Text,
    Bytes,
    List,
    Array,
    Set,
    Map,
    Record,
    Pointer,
    Function,
    Any,
    #[default]
    Object,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub(super) struct Signature {
    pub inputs: Vec<String>,
    /// But for a last error.
    pub results: Vec<String>,
    pub has_error: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Handle {
    pub name: String,
    /// `$r` is the receiver, `$v` its value if it is a pointer, `$0` the first argument, and `$*` all
    /// further ones.
    pub code: String,
    pub signature: Signature,
    pub is_variadic: bool,
    /// Whether it is a struct's literal, whose arguments go by their names.
    pub is_literal: bool,
}

impl Handle {
    pub fn of(callable: &Callable) -> Self {
        Self::deserialize(&callable.handle).unwrap_or_default()
    }

    /// Whether it may stand as a statement.
    pub fn is_call(&self) -> bool {
        self.code.ends_with("($*)")
    }

    /// As in `Pop()`, for a message.
    pub fn label(&self) -> String {
        format!("{}{}", self.name, if self.code.contains("($*)") { "()" } else { "" })
    }
}

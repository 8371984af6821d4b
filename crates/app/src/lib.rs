//! What each command does, apart from the command line. Internal to Sneakpath: nothing here is stable.
//!
//! Start at [`commands`]. Each of those puts these parts together:
//!
//! | part | job |
//! | --- | --- |
//! | [`project`] | the model, `sneakpath.toml`, what is under test, and suite files |
//! | [`measure`] | suites against the mutants of model and code, also in shards and on a cluster |
//! | [`runs`] | a run as plain data: its store, and other tools' formats |
//! | `study`, `analysis` | experiments, and the statistics of a table |
//! | `report` | the HTML report, and pictures of models |
//! | [`files`] | reading, atomic writing, and the one rule on which files are replaced |
//! | [`document`], [`messages`], [`error`] | the words that results are told in |

mod analysis;
pub mod commands;
pub mod document;
pub mod error;
pub mod files;
pub mod measure;
pub mod messages;
pub mod project;
mod report;
pub mod runs;
mod study;

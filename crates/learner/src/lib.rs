//! Learns a model from a program. Internal to Sneakpath: nothing here is stable.
//!
//! | part | sees | gives |
//! | --- | --- | --- |
//! | `machine` | only the replies of any implementation | a Mealy machine |
//! | `class` | the fields of an object too | states, variables, guards and actions |

pub mod class;
pub mod machine;

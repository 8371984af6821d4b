//! The adapter protocol and the language drivers. Internal to Sneakpath: nothing here is stable.

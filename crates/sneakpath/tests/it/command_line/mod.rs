//! What holds for every command: configuration, files, secrets and the terminal.

mod complaints;
mod configuration;
mod init;
mod outputs;
mod secrets;
mod stand_ins;
mod suites;
mod terminal;
mod verbose;

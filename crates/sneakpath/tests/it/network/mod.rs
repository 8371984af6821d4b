//! Implementations that are servers.

mod server_clients;
mod server_http;
mod server_resets;
mod servers;

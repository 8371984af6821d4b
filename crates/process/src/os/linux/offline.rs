//! Keeps a child from the network, by seccomp.

use std::io;

use nix::libc;
use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};

/// From now on, this thread and its children can open no socket, not even a local one: a database
/// may listen there. A pair of connected sockets, which event loops need, is another call.
pub(super) fn refuse_sockets() -> io::Result<()> {
    let refused = [libc::SYS_socket, libc::SYS_io_uring_setup].map(|call| (call, Vec::new()));
    let filter = || {
        let (usual, denied) = (SeccompAction::Allow, SeccompAction::Errno(libc::EACCES as u32));
        let machine = std::env::consts::ARCH.try_into()?;
        BpfProgram::try_from(SeccompFilter::new(refused.into(), usual, denied, machine)?)
    };
    seccompiler::apply_filter(&filter().map_err(io::Error::other)?).map_err(io::Error::other)
}

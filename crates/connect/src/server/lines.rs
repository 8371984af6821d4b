//! A connection that is read line by line, within deadlines.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use super::MAX_REPLY_BYTES;
use super::error::WireError;
use crate::Address;

pub(super) struct Lines {
    stream: BufReader<TcpStream>,
    ending: String,
    /// The start of a line that has not ended yet.
    pending: Vec<u8>,
    /// All the bytes read since the last request.
    received: usize,
}

impl Lines {
    pub fn connect(address: &Address, ending: &str, patience: Duration) -> Result<Self, WireError> {
        let connect = || {
            let stream = address.connect_again(patience)?;
            stream.set_nodelay(true)?;
            stream.set_write_timeout(Some(patience)).map(|()| stream)
        };
        let stream =
            connect().map_err(|error| WireError::Broken(format!("cannot connect: {error}")))?;
        let ending = ending.to_owned();
        Ok(Self { stream: BufReader::new(stream), ending, pending: Vec::new(), received: 0 })
    }

    pub fn send(&mut self, line: &str) -> Result<(), WireError> {
        self.received = 0;
        match self.stream.get_mut().write_all([line, &self.ending].concat().as_bytes()) {
            Err(error) if is_timeout(error.kind()) => Err(WireError::Late),
            // Reading finds that the connection is closed, after the server's last words.
            _ => Ok(()),
        }
    }

    pub fn received(&self) -> usize {
        self.received
    }

    pub fn is_amid_a_line(&self) -> bool {
        !self.pending.is_empty()
    }

    /// The next line without its ending. LF and CRLF stand for each other.
    pub fn read(&mut self, deadline: Instant) -> Result<String, WireError> {
        let ending = if self.ending == "\r\n" { "\n" } else { &self.ending }.as_bytes();
        while !self.pending.ends_with(ending) {
            if self.stream.buffer().is_empty() {
                let left = deadline.saturating_duration_since(Instant::now());
                if left.is_zero() {
                    return Err(WireError::Late);
                }
                self.stream
                    .get_ref()
                    .set_read_timeout(Some(left))
                    .map_err(|_| WireError::Closed)?;
            }
            let bytes = match self.stream.fill_buf() {
                Ok(bytes) if !bytes.is_empty() => bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) if is_timeout(error.kind()) => return Err(WireError::Late),
                _ if self.pending.is_empty() => return Err(WireError::Closed),
                _ => break,
            };
            let end = bytes.iter().position(|byte| Some(byte) == ending.last());
            let taken = end.map_or(bytes.len(), |at| at + 1);
            self.pending.extend_from_slice(&bytes[..taken]);
            self.stream.consume(taken);
            self.received += taken;
            if self.received > MAX_REPLY_BYTES {
                return Err(WireError::Broken("the reply is longer than 16 MiB".to_owned()));
            }
        }
        let bytes = std::mem::take(&mut self.pending);
        let line = bytes.strip_suffix(ending).unwrap_or(&bytes);
        Ok(String::from_utf8_lossy(line.strip_suffix(b"\r").unwrap_or(line)).into_owned())
    }
}

fn is_timeout(kind: ErrorKind) -> bool {
    matches!(kind, ErrorKind::WouldBlock | ErrorKind::TimedOut)
}

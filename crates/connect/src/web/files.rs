//! A static server on loopback, for an application that is only files.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use percent_encoding::percent_decode_str;

const MAX_HEAD_BYTES: u64 = 64 << 10;
const TYPES: &[(&str, &str)] = &[
    ("html htm", "text/html"),
    ("js mjs cjs", "text/javascript"),
    ("css", "text/css"),
    ("json map", "application/json"),
    ("txt md", "text/plain"),
    ("xml", "application/xml"),
    ("wasm", "application/wasm"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("jpg jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("ico", "image/x-icon"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
];

/// Dropping it stops it.
pub(super) struct FileServer {
    pub address: SocketAddr,
    is_stopped: Arc<AtomicBool>,
}

impl FileServer {
    /// `root` has to be canonical.
    pub fn start(root: PathBuf) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let server = Self { address: listener.local_addr()?, is_stopped: Arc::default() };
        let (is_stopped, host) = (server.is_stopped.clone(), server.address.to_string());
        thread::Builder::new().name("files".to_owned()).spawn(move || {
            let streams = listener.incoming().take_while(|_| !is_stopped.load(Ordering::SeqCst));
            for stream in streams.flatten() {
                let (root, host) = (root.clone(), host.clone());
                // An error ends that connection alone.
                let _ = thread::Builder::new().spawn(move || serve(&stream, &root, &host));
            }
        })?;
        Ok(server)
    }
}

impl Drop for FileServer {
    fn drop(&mut self) {
        self.is_stopped.store(true, Ordering::SeqCst);
        // Wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

fn serve(mut stream: &TcpStream, root: &Path, host: &str) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    loop {
        let mut head = Vec::new();
        let mut limited = reader.by_ref().take(MAX_HEAD_BYTES);
        while limited.read_until(b'\n', &mut head)? > 2 {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if !request.parse(&head).is_ok_and(|status| status.is_complete()) {
            return Ok(());
        }
        let header = |name: &str| {
            let header = request.headers.iter().find(|it| it.name.eq_ignore_ascii_case(name));
            header.and_then(|it| str::from_utf8(it.value).ok())
        };
        let length = header("content-length").and_then(|it| it.parse().ok()).unwrap_or(0);
        io::copy(&mut reader.by_ref().take(length), &mut io::sink())?;
        // Another host's name here is a stranger's page that has been pointed at this port.
        let path = request.path.filter(|_| header("host") == Some(host));
        let file = path.and_then(|path| file_at(root, path));
        let (status, kind, body) = match file.map(|file| (fs::read(&file), file)) {
            Some((Ok(body), file)) => ("200 OK", media_type(&file, &body), body),
            _ => ("404 Not Found", "text/plain".to_owned(), b"Not found".to_vec()),
        };
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\
             Cache-Control: no-store\r\n\r\n",
            body.len()
        );
        let body = if request.method == Some("HEAD") { &[] } else { body.as_slice() };
        stream.write_all(&[head.as_bytes(), body].concat())?;
    }
}

/// Nothing outside the root, even by a link, and nothing hidden such as `.git` or `.env`.
fn file_at(root: &Path, target: &str) -> Option<PathBuf> {
    let path = percent_decode_str(target.split('?').next()?).decode_utf8().ok()?;
    if path.split('/').any(|part| part.starts_with('.')) {
        return None;
    }
    let file = root.join(path.trim_start_matches('/'));
    let file = if file.is_dir() { file.join("index.html") } else { file };
    file.canonicalize().ok().filter(|file| file.starts_with(root) && file.is_file())
}

fn media_type(file: &Path, body: &[u8]) -> String {
    let extension = file.extension().unwrap_or_default();
    let is_listed = |list: &str| list.split(' ').any(|own| extension.eq_ignore_ascii_case(own));
    match TYPES.iter().find(|(list, _)| is_listed(list)) {
        Some((_, kind)) if kind.starts_with("text/") && str::from_utf8(body).is_ok() => {
            format!("{kind}; charset=utf-8")
        }
        Some((_, kind)) => (*kind).to_owned(),
        None => "application/octet-stream".to_owned(),
    }
}

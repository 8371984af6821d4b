//! The text of an HTTP body, from under its content codings and its character set.

use std::io::Read;

use brotli_decompressor::Decompressor;
use encoding_rs::{Encoding, UTF_8};
use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};
use mime::Mime;
use sneakpath_process::excerpt;

use super::MAX_REPLY_BYTES;
use super::error::{ClientError, WireError};

const BROTLI_BUFFER_BYTES: usize = 4096;
/// The other registered codings. Any further name, such as `none` or `utf-8`, packs nothing.
const OTHER_CODINGS: [&str; 8] =
    ["aes128gcm", "compress", "x-compress", "dcb", "dcz", "exi", "pack200-gzip", "zstd"];

/// The library takes none of the spaces and empty parameters that RFC 9110, 5.6.6, allows.
pub(super) fn media_type(header: &str) -> Option<Mime> {
    let parts = header.split(';').map(str::trim).filter(|part| !part.is_empty());
    Vec::from_iter(parts).join(";").parse().ok()
}

/// `codings` lists them in the order in which they were applied, as `Content-Encoding` does.
pub(super) fn text(
    bytes: Vec<u8>,
    codings: &str,
    kind: Option<&Mime>,
) -> Result<String, WireError> {
    // The reply to HEAD names the codings of a body that it does not have.
    if bytes.is_empty() {
        return Ok(String::new());
    }
    let bytes = codings.rsplit(',').map(str::trim).try_fold(bytes, unpack)?;
    let label = kind.and_then(|kind| kind.get_param(mime::CHARSET));
    let label = label.map(|label| label.as_str().as_bytes()).filter(|label| !label.is_empty());
    let is_plain = |byte: &u8| byte.is_ascii_graphic() || byte.is_ascii_whitespace();
    let encoding = label.and_then(Encoding::for_label_no_replacement);
    if let (Some(label), None) = (label, encoding)
        && !bytes.iter().all(is_plain)
        && Encoding::for_bom(&bytes).is_none_or(|(marked, _)| marked != UTF_8)
    {
        return Err(ClientError::UnknownCharacterSet(excerpt(label)).into());
    }
    Ok(encoding.unwrap_or(UTF_8).decode(&bytes).0.trim().to_owned())
}

/// RFC 1950, 2.2.
fn has_zlib_header(bytes: &[u8]) -> bool {
    bytes.first_chunk().is_some_and(|&it| it[0] & 0xf == 8 && u16::from_be_bytes(it) % 31 == 0)
}

fn unpack(packed: Vec<u8>, coding: &str) -> Result<Vec<u8>, WireError> {
    let reader: Box<dyn Read> = match coding.to_ascii_lowercase().as_str() {
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&packed[..])),
        "deflate" if has_zlib_header(&packed) => Box::new(ZlibDecoder::new(&packed[..])),
        // Some servers leave the header out (RFC 9110, 8.4.1.2), and browsers take that.
        "deflate" => Box::new(DeflateDecoder::new(&packed[..])),
        "br" => Box::new(Decompressor::new(&packed[..], BROTLI_BUFFER_BYTES)),
        name if !OTHER_CODINGS.contains(&name) => return Ok(packed),
        _ => return Err(ClientError::UnknownCoding(excerpt(coding.as_bytes())).into()),
    };
    let mut bytes = Vec::new();
    match reader.take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut bytes) {
        Ok(length) if length <= MAX_REPLY_BYTES => Ok(bytes),
        Ok(_) => Err(WireError::Broken("the reply unpacks to more than 16 MiB".to_owned())),
        Err(error) => Err(WireError::Broken(format!("the body is not valid {coding}: {error}"))),
    }
}

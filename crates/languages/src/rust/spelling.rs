//! How Rust writes names and texts.

use sneakpath_emit::Spelling;

const KEYWORDS: &str = "Self abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield";

pub(super) static SPELLING: Spelling = Spelling { keywords: KEYWORDS, ..Spelling::USUAL };

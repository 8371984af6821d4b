//! Dates as RFC 6265, 5.1.1, reads them. The cookie library knows only four fixed layouts.

use cookie::time::{Date, Month, OffsetDateTime};

const MONTHS: [&str; 12] =
    ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];

/// Of the last `Expires` in a `Set-Cookie` header that holds a date.
pub(super) fn expiry(header: &str) -> Option<OffsetDateTime> {
    let attributes = header.split(';').skip(1).filter_map(|it| it.split_once('='));
    let dates = attributes.filter(|(name, _)| name.trim().eq_ignore_ascii_case("expires"));
    dates.filter_map(|(_, date)| parse(date)).last()
}

pub(super) fn parse(text: &str) -> Option<OffsetDateTime> {
    let is_delimiter = |it: char| it != ':' && (it.is_ascii_punctuation() || " \t".contains(it));
    let (mut time, mut day, mut month, mut year) = (None, None, None, None);
    for token in text.split(is_delimiter) {
        // Each token gives the first part that is still missing and that it fits.
        let _ = fill(&mut time, time_in(token))
            || fill(&mut day, number_in(token, 1, 2))
            || fill(&mut month, month_in(token))
            || fill(&mut year, number_in(token, 2, 4));
    }
    let year = match year? {
        year @ 0..70 => year + 2000,
        year @ 70..100 => year + 1900,
        100..1601 => return None,
        year => year,
    };
    let ([hour, minute, second], day) = (time?.map(|it| it as u8), day? as u8);
    let date = Date::from_calendar_date(year.into(), month?, day).ok()?;
    Some(date.with_hms(hour, minute, second).ok()?.assume_utc())
}

fn fill<T>(part: &mut Option<T>, found: Option<T>) -> bool {
    let fits = part.is_none() && found.is_some();
    if fits {
        *part = found;
    }
    fits
}

/// The digits that it starts with, if they are so many.
fn number_in(token: &str, least: usize, most: usize) -> Option<u16> {
    let digits = token.bytes().take_while(u8::is_ascii_digit).count();
    token[..digits].parse().ok().filter(|_| (least..=most).contains(&digits))
}

fn time_in(token: &str) -> Option<[u16; 3]> {
    let mut fields = token.splitn(3, ':').map(|field| number_in(field, 1, 2));
    Some([fields.next()??, fields.next()??, fields.next()??])
}

fn month_in(token: &str) -> Option<Month> {
    let start = token.get(..3)?;
    let place = MONTHS.iter().position(|month| start.eq_ignore_ascii_case(month))?;
    Month::try_from(place as u8 + 1).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_read_in_any_layout_but_must_be_whole_and_exist() {
        for date in [
            "Fri, 02 Jan 1970 00:00:01 GMT",
            "Fri, 2 Jan 1970 00:00:01 UTC",
            "Mon, 02 JANUARY 1970 0:0:1 -0000",
            "Friday, 02-Jan-70 00:00:01 GMT",
            "Fri Jan  2 00:00:01 1970",
        ] {
            assert_eq!(parse(date).map(OffsetDateTime::unix_timestamp), Some(86_401), "{date}");
        }
        for date in
            ["0", "é", "2 Jan 1970", "30 Feb 1970 0:0:0", "2 Jan 1600 0:0:0", "2 Jan 70 24:0:0"]
        {
            assert_eq!(parse(date), None, "{date}");
        }
        assert_eq!(expiry("expires=2 Jan 70 0:0:0; Path=/"), None);
    }
}

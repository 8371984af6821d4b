//! CSV that a spreadsheet opens without running any of it.

use std::io::{self, Write};

#[derive(Clone, Copy)]
pub enum Field<'a> {
    Text(&'a str),
    Number(f64),
    Empty,
}

pub struct Sheet<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Sheet<'a> {
    pub fn new(out: &'a mut dyn Write, header: &[&str]) -> io::Result<Self> {
        let mut sheet = Self(csv::Writer::from_writer(out));
        sheet.row(header.iter().map(|name| Field::Text(name))).map(|()| sheet)
    }

    pub fn row<'f>(&mut self, fields: impl IntoIterator<Item = Field<'f>>) -> io::Result<()> {
        for field in fields {
            match field {
                Field::Text(text) if is_formula(text) => self.0.write_field(format!("'{text}")),
                Field::Text(text) => self.0.write_field(text),
                Field::Number(number) => self.0.write_field(number.to_string()),
                Field::Empty => self.0.write_field(""),
            }?;
        }
        Ok(self.0.write_record(None::<&str>)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

pub fn is_formula(text: &str) -> bool {
    text.trim_start().starts_with(['=', '+', '-', '@'])
}

#[cfg(test)]
mod tests {
    use super::Field::*;
    use super::*;

    #[test]
    fn text_is_never_a_formula_and_numbers_stay_numbers() {
        let mut bytes = Vec::new();
        let mut sheet = Sheet::new(&mut bytes, &["=a", "b", "c", "d"]).unwrap();
        sheet.row([Text("-x"), Text("\t+1"), Text("@a,\"b\""), Text("a=b")]).unwrap();
        sheet.row([Number(-1.0), Number(0.25), Empty, Empty]).unwrap();
        sheet.finish().unwrap();
        let expected = "'=a,b,c,d\n'-x,'\t+1,\"'@a,\"\"b\"\"\",a=b\n-1,0.25,,\n";
        assert_eq!(String::from_utf8(bytes).unwrap(), expected);
    }
}

//! The tolerant CSV reader.

use std::io::{Read, repeat};

use fogcheck_reports::Result;
use fogcheck_reports::table::{Column, Table, text_cell};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// The columns `name` and `value` of each row.
fn read(source: impl Read + Send) -> Result<Vec<(String, f32)>> {
    let mut table = Table::new(source, "in.csv", &["name", "value"])?;
    let (name, value) = (table.require("name")?, table.require("value")?);
    let mut rows = Vec::new();
    while let Some(row) = table.next_row()? {
        rows.push((row.text(name).to_owned(), row.number(value)?));
    }
    Ok(rows)
}

fn problem(source: impl Read + Send) -> String {
    read(source).unwrap_err().to_string()
}

#[test]
fn each_way_of_saving_reads_the_same() {
    for text in [
        "name,value\na,0.5\nb,2",
        "\u{feff}name,value\r\n\"a\",\"0.5\"\r\nb,2\r\n",
        "name,value\ra,0.5\rb,2\r",
        "A title, with a name\n\n VALUE ;Name;;\n0,5;a;;\n;;;\n# a comment; really\n2;b\n\n",
        "name\tvalue\na\t5E-01\nb \t\u{a0}2\n",
        "name|value\na|.5\nb|+2\n",
    ] {
        assert_eq!(read(text.as_bytes()).unwrap(), [("a".to_owned(), 0.5), ("b".to_owned(), 2.0)], "{text:?}");
    }
}

#[test]
fn an_error_names_its_line_and_column() {
    for newline in ["\n", "\r\n"] {
        let text = "title\nname,value\na,1\n\n\nb,x\nc,3".replace('\n', newline);
        assert!(problem(text.as_bytes()).starts_with("in.csv, line 6, column value: \"x\" is not a number"));
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let cases: [(&[u8], &str); 8] = [
        (b"", "is empty"),
        (b"a,1\n", "has no header"),
        (b"name,valu\n", "line 1: the header lacks value"),
        (b"name,value,Value\n", "two columns named Value"),
        (b"name,value\n\xe9,1\n", "line 2: the text is not UTF-8"),
        (b"name,value\na,1\n\"b,2\nc,3\n", "line 3: a quote"),
        (b"name,value\na,\"1,234\"\n", "write 1234 or 1.234"),
        (b"value,name\n#REF!,a\n", "\"#REF!\" is not a number"),
    ];
    for (text, cause) in cases {
        assert!(problem(text).contains(cause), "{}", problem(text));
    }
}

#[test]
fn a_count_reads_in_any_format_that_is_not_ambiguous() {
    let count = |cell: &str| {
        let text = format!("n\n\"{cell}\"");
        let mut table = Table::new(text.as_bytes(), "in.csv", &["n"]).unwrap();
        table.next_row().unwrap().unwrap().count::<u32>(Column(0)).ok()
    };
    for cell in ["2048", "2,048", "2.048", "2\u{a0}048", "2048.000", "2048,0", "2.048E+03"] {
        assert_eq!(count(cell), Some(2048), "{cell}");
    }
    for cell in ["12.000", "12,000", "0.125", ".125", "1.5", "-1", "inf", "1e10"] {
        assert_eq!(count(cell), None, "{cell}");
    }
}

#[test]
fn endless_input_is_refused() {
    assert!(problem(repeat(b'x')).contains("has no header"));
    assert!(problem(b"name,value\n".chain(repeat(b'x'))).contains("line 2: the row is longer than 1 MiB"));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn text_cells_are_no_formulas_and_read_back(text in "[-=+@#'\",; \t\na1]{0,6}") {
        let cell = text_cell(&text);
        prop_assert!(!cell.starts_with(['=', '+', '-', '@', '\t']));
        let file = format!("name,value\n\"{}\",1\n", cell.replace('"', "\"\""));
        let mut table = Table::new(file.as_bytes(), "in.csv", &["name"]).unwrap();
        prop_assert_eq!(table.next_row().unwrap().unwrap().text(Column(0)), text.trim());
    }
}

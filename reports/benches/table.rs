//! The tolerant reader beside the bare `csv` reader that it is built on, both parsing every number.

use std::hint::black_box;
use std::io::Write;
use std::time::{Duration, Instant};

use fogcheck_reports::table::{Column, Table};

const ROWS: u32 = 2_000_000;
const COLUMNS: [&str; 4] = ["distance", "start", "end", "density"];

fn tolerant(file: &[u8]) {
    let mut table = Table::new(file, "bench", &COLUMNS).unwrap();
    while let Some(row) = table.next_row().unwrap() {
        for column in 0..COLUMNS.len() {
            black_box(row.number::<f32>(Column(column)).unwrap());
        }
    }
}

fn bare(file: &[u8]) {
    let (mut reader, mut record) = (csv::Reader::from_reader(file), csv::StringRecord::new());
    while reader.read_record(&mut record).unwrap() {
        for cell in &record {
            black_box(cell.parse::<f32>().unwrap());
        }
    }
}

fn main() {
    let mut file = (COLUMNS.join(",") + "\n").into_bytes();
    for row in 1..=ROWS {
        writeln!(file, "{},{},{},{}", row as f32 * 0.37, row % 100, row % 977 + 100, 1.0 / row as f32).unwrap();
    }
    let mut best = [Duration::MAX; 2];
    for _ in 0..7 {
        for (best, read) in best.iter_mut().zip([tolerant, bare]) {
            let start = Instant::now();
            read(&file);
            *best = start.elapsed().min(*best);
        }
    }
    let [tolerant, bare] = best.map(|time| time.as_secs_f64() * 1e9 / f64::from(ROWS));
    println!("tolerant {tolerant:.0} ns a row, bare csv {bare:.0} ns a row, ratio {:.2}", tolerant / bare);
}

//! The fogcheck command line.

fn main() {}

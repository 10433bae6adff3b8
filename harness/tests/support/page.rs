//! The pages of the manual that tests make.

use std::path::Path;

/// Checks that `docs/NAME` holds `page`. With `FOGCHECK_UPDATE_DOCS=1` it is written first.
pub fn assert_stored(name: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name);
    if std::env::var_os("FOGCHECK_UPDATE_DOCS").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    let stored = std::fs::read_to_string(&path).unwrap();
    assert!(stored.lines().eq(page.lines()), "docs/{name} is out of date: run this test with FOGCHECK_UPDATE_DOCS=1");
}

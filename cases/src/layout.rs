//! Places for scenes, so that many share one target and one readback.

use fogcheck_oracle::Scene;

const PAGE: u32 = 256;

/// Moves scenes from the target's corner into rows, and starts again at the corner when the page is full.
pub fn lay_out(scenes: &mut [Scene]) {
    let (mut x, mut y, mut next_row) = (0, 0, 0);
    for scene in scenes {
        let size = scene.state.viewport;
        if x + size.width > PAGE {
            (x, y) = (0, next_row);
        }
        if y + size.height > PAGE {
            (x, y, next_row) = (0, 0, 0);
        }
        scene.shift(x, y);
        x += size.width;
        next_row = next_row.max(y + size.height);
    }
}

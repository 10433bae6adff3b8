//! Turns a stage's one triangle into other geometry, with the same kinds of values at its vertices.

use fogcheck_oracle::scene::{Rect, Topology};

use crate::dice::Dice;
use crate::geometry::along;
use crate::stage::{Corner, Stage};

impl Stage {
    /// Replaces the corners by some that land on these places, in normalised device coordinates, each at a depth from
    /// 0 to 1 of the stage's size. They get values of their own. Feed the stage afterwards.
    pub fn place_corners(&mut self, places: impl IntoIterator<Item = ([f32; 2], f32)>, dice: &mut Dice) {
        let corner = |(ndc, depth)| Corner {
            eye: self.lens.eye(ndc, depth),
            diffuse: dice.color(),
            specular: dice.color(),
            o_fog: dice.between(0.1, 0.9),
        };
        self.corners = places.into_iter().map(corner).collect();
    }

    /// Makes a mesh of this topology with at least four primitives, and gives for each the pixel in its middle.
    /// The viewport must be 32 pixels wide.
    pub fn make_mesh(&mut self, topology: Topology, is_indexed: bool, is_level: bool, dice: &mut Dice) -> Vec<Rect> {
        let ladder = |i: usize| [2 + 7 * (i as u32 / 2), if i.is_multiple_of(2) { 28 } else { 4 }];
        let stairs = |i: usize| [2 + 8 * (i as u32).div_ceil(2), 2 + 8 * (i as u32 / 2)];
        let (pixels, order, step, size): (Vec<_>, Vec<usize>, _, _) = match topology {
            Topology::PointList => ((0..5).map(stairs).collect(), (0..5).collect(), 1, 1),
            Topology::LineList => ((0..5).map(stairs).collect(), (0..4).flat_map(|i| [i, i + 1]).collect(), 2, 2),
            Topology::LineStrip => ((0..5).map(stairs).collect(), (0..5).collect(), 1, 2),
            Topology::TriangleList => {
                ((0..8).map(ladder).collect(), (0..6).flat_map(|i| [i, i + 1, i + 2]).collect(), 3, 3)
            }
            Topology::TriangleStrip => ((0..8).map(ladder).collect(), (0..8).collect(), 1, 3),
            Topology::TriangleFan => {
                (vec![[15, 15], [2, 2], [29, 3], [30, 28], [15, 30], [2, 27]], (0..6).collect(), 1, 3)
            }
        };
        let mut middles = Vec::new();
        for primitive in order.windows(size).step_by(step) {
            let hub = if topology == Topology::TriangleFan { 0 } else { primitive[0] };
            let sum = |axis: usize| pixels[hub][axis] + primitive[1..].iter().map(|&i| pixels[i][axis]).sum::<u32>();
            middles.push(Rect { x: sum(0) / size as u32, y: sum(1) / size as u32, width: 1, height: 1 });
        }
        let level = dice.between(0.3, 0.8);
        let to_ndc = |[x, y]: [u32; 2]| [x as f32 / 16.0 - 1.0, 1.0 - y as f32 / 16.0];
        let depths: Vec<_> = pixels.iter().map(|_| if is_level { level } else { dice.between(0.3, 0.8) }).collect();
        self.place_corners(pixels.into_iter().map(to_ndc).zip(depths), dice);
        self.scene.geometry.topology = topology;
        if is_indexed {
            self.corners.reverse();
            self.scene.geometry.indices = order.iter().map(|&i| (self.corners.len() - 1 - i) as u16).collect();
        } else {
            self.corners = order.iter().map(|&i| self.corners[i]).collect();
        }
        middles
    }

    /// Pulls the last corner along its edge from the first, to this many times the edge's length. The triangle keeps
    /// its plane. Feed the stage afterwards.
    pub fn stretch_edge(&mut self, times: f32) {
        let (first, last) = (self.corners[0].eye, self.corners[2].eye);
        self.corners[2].eye = along(first, along(last, first, -1.0), times);
    }
}

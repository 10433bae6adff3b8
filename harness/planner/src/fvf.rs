//! Flexible vertex formats.

use fogcheck_oracle::Scene;

use crate::{Constant, Element, Layout};

/// The flags, and the size of a vertex in bytes.
#[derive(Clone, Debug, PartialEq)]
pub struct Fvf(pub Vec<Constant>, pub u32);

const XYZRHW: Constant = Constant("D3DFVF_XYZRHW", 0x4);
const DIFFUSE: Constant = Constant("D3DFVF_DIFFUSE", 0x40);
const SPECULAR: Constant = Constant("D3DFVF_SPECULAR", 0x80);
/// By the number of weights and indices.
#[rustfmt::skip]
const POSITIONS: [Constant; 5] = [Constant("D3DFVF_XYZ", 0x2), Constant("D3DFVF_XYZB1", 0x6),
    Constant("D3DFVF_XYZB2", 0x8), Constant("D3DFVF_XYZB3", 0xa), Constant("D3DFVF_XYZB4", 0xc)];
#[rustfmt::skip]
const TEXCOORDS: [Constant; 5] = [Constant("D3DFVF_TEX1", 0x100), Constant("D3DFVF_TEX2", 0x200),
    Constant("D3DFVF_TEX3", 0x300), Constant("D3DFVF_TEX4", 0x400), Constant("D3DFVF_TEX5", 0x500)];
/// For each set of texture coordinates, the flags for one float and for four. Two need none.
const SIZES: [[Constant; 2]; 3] = [
    [Constant("D3DFVF_TEXCOORDSIZE1(0)", 3 << 16), Constant("D3DFVF_TEXCOORDSIZE4(0)", 2 << 16)],
    [Constant("D3DFVF_TEXCOORDSIZE1(1)", 3 << 18), Constant("D3DFVF_TEXCOORDSIZE4(1)", 2 << 18)],
    [Constant("D3DFVF_TEXCOORDSIZE1(2)", 3 << 20), Constant("D3DFVF_TEXCOORDSIZE4(2)", 2 << 20)],
];

impl Fvf {
    /// The same as a declaration in the usual order, whose elements an FVF can describe.
    pub(crate) fn of(Layout(elements): &Layout) -> Self {
        let floats = |element: &Element| if element.kind.1 < 4 { element.kind.1 + 1 } else { 1 };
        let with = |usage: &'static str| elements.iter().filter(move |element| element.usage.0.ends_with(usage));
        let blending: u32 = with("_BLENDWEIGHT").chain(with("_BLENDINDICES")).map(floats).sum();
        let mut flags = vec![match (with("_POSITIONT").count(), floats(&elements[0])) {
            (1, _) => XYZRHW,
            (_, 4) => Constant("D3DFVF_XYZW", 0x4002),
            _ => POSITIONS[blending as usize],
        }];
        flags.extend(with("_BLENDINDICES").map(|_| Constant("D3DFVF_LASTBETA_UBYTE4", 0x1000)));
        flags.extend(with("_NORMAL").map(|_| Constant("D3DFVF_NORMAL", 0x10)));
        flags.extend(with("_PSIZE").map(|_| Constant("D3DFVF_PSIZE", 0x20)));
        flags.extend(with("_COLOR").map(|color| if color.usage_index == 0 { DIFFUSE } else { SPECULAR }));
        flags.extend(with("_TEXCOORD").zip(TEXCOORDS).last().map(|(_, count)| count));
        for (set, [one, four]) in with("_TEXCOORD").zip(SIZES).filter(|(set, _)| floats(set) != 2) {
            flags.push(if floats(set) == 1 { one } else { four });
        }
        Self(flags, 4 * elements.iter().map(floats).sum::<u32>())
    }

    /// What `ProcessVertices` writes, by the rules in Microsoft's "Fixed Function Vertex Processing".
    pub(crate) fn of_processed(scene: &Scene) -> Self {
        // A diffuse colour that is neither lit nor copied would be set to 0. Left out, it is white.
        let has_diffuse = scene.state.lighting.enable || scene.geometry.vertices[0].diffuse.is_some();
        let texcoord = scene.state.blend.texture.map(|_| (TEXCOORDS[0], 8));
        let parts = [Some((XYZRHW, 16)), has_diffuse.then_some((DIFFUSE, 4)), Some((SPECULAR, 4)), texcoord];
        let (flags, sizes): (_, Vec<u32>) = parts.into_iter().flatten().unzip();
        Self(flags, sizes.iter().sum())
    }
}

//! A small C program for a bug report: it draws a scene, and prints the expected and the actual pixel.

mod calls;
mod literal;

use fogcheck_oracle::scene::BACK_BUFFER_SIZE;
use fogcheck_oracle::{Encoding, Sample, Scene};
use fogcheck_protocol::{DeviceKind, pages};

use self::calls::{nested, statement};
use self::literal::{comment_lines, float, floats};
use crate::{Command, D3D9, Recorder, Script, Storage, Target};

const TEMPLATE: &str = include_str!("repro/template.c");

const CREATE: &str = "\
    IDirect3D9 *direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    check(direct3d ? S_OK : E_FAIL, \"Direct3DCreate9\");
    CHECK(IDirect3D9_CreateDevice(direct3d, @ADAPTER@, D3DDEVTYPE_HAL, window, flags, &parameters, &device));";
const CREATE_EX: &str = "\
    IDirect3D9Ex *direct3d;
    CHECK(Direct3DCreate9Ex(D3D_SDK_VERSION, &direct3d));
    CHECK(IDirect3D9Ex_CreateDeviceEx(direct3d, @ADAPTER@, D3DDEVTYPE_HAL, window, flags, &parameters, NULL,
                                      (IDirect3DDevice9Ex **)&device));";

/// The value of a binary16 number, for the programs that need it.
const HALF_OF: &str = "\
static float half_of(DWORD bits)
{
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    float size = exponent ? ldexpf(1024 + fraction, exponent - 25) : ldexpf(fraction, -24);
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits >> 15 ? -size : size;
}

";

/// What the program shows.
pub struct Repro<'a> {
    /// Any text, for the opening comment.
    pub comment: &'a str,
    /// The scenes to draw in order, one at least. The pixel belongs to the last.
    pub scenes: &'a [Scene],
    pub pixel: [u32; 2],
    /// Each way for the pixel to be right, as from `Expectation::samples`. The first one's reference is printed.
    pub expected: &'a [Sample],
    pub adapter: u32,
    pub software_vertex_processing: bool,
}

impl Repro<'_> {
    /// The program's source. It exits with 0 if the pixel is right, 1 if it is wrong and 2 if a call fails.
    pub fn to_c(&self) -> String {
        let (scene, usual) = (&self.scenes[self.scenes.len() - 1], &self.expected[0]);
        // What came before the last new device can't matter, and nor can what another device drew.
        let (kind, mut scenes) = (DeviceKind::of(scene), self.scenes.to_vec());
        scenes.retain(|earlier| DeviceKind::of(earlier) == kind);
        scenes.drain(..scenes.iter().rposition(|scene| scene.state.transforms.projection_never_set).unwrap_or(0));
        let flags = kind.flags(self.software_vertex_processing).iter().map(|(name, _)| *name).collect::<Vec<_>>();
        let is_half = scene.state.target.channels()[0] == Encoding::Half;
        let storage = Storage::of(scene.state.target);
        let values = [
            ("FLAGS", flags.join(" | ")),
            ("BACK_BUFFER", BACK_BUFFER_SIZE.to_string()),
            ("CREATE", if kind == DeviceKind::Ex { CREATE_EX } else { CREATE }.into()),
            ("ADAPTER", self.adapter.to_string()),
            ("X", self.pixel[0].to_string()),
            ("Y", self.pixel[1].to_string()),
            ("BYTES", storage.bytes.to_string()),
            ("EXPECTED", floats(scene.state.target.decode(usual.reference))),
            ("ACCEPTED", self.accepted()),
            ("HALF_OF", if is_half { HALF_OF } else { "" }.into()),
            ("DECODE", decoding(storage, scene.state.target.channels())),
            ("DRAW", drawing(&scenes)),
            // Last, so that nothing in it is taken for a placeholder.
            ("COMMENT", comment_lines(self.comment)),
        ];
        values.iter().fold(TEMPLATE.into(), |source, (name, value)| source.replace(&format!("@{name}@"), value))
    }

    fn accepted(&self) -> String {
        let mut rows = Vec::new();
        for sample in self.expected {
            let ranges = sample.accepted.map(|range| format!("{{{}, {}}}", float(range.low), float(range.high)));
            let row = format!("        {{{}}},", ranges.join(", "));
            if !rows.contains(&row) {
                rows.push(row);
            }
        }
        rows.join("\n")
    }
}

fn drawing(scenes: &[Scene]) -> String {
    let (mut script, mut commands) = (Script::for_new_device(&D3D9), [D3D9.setup, &[Command::Begin]].concat());
    commands.extend(pages(scenes).flat_map(|page| script.page(&page)));
    commands.push(Command::End);
    commands.extend(pages(scenes).last().map(|page| Command::Read(Target::of(&page))));
    nested(
        "{",
        D3D9.calls(&mut Recorder::for_new_device(DeviceKind::of(&scenes[0])), commands).iter().map(statement),
        "}",
    )
}

/// The statements that turn a stored pixel into red, green, blue and alpha.
fn decoding(storage: Storage, encodings: &[Encoding]) -> String {
    let statements = storage.channels.iter().enumerate().map(|(channel, &(lowest, count))| {
        let word = format!("words[{}]", lowest / 32);
        let code = || format!("({word} >> {} & {:#x})", lowest % 32, (1_u32 << count) - 1);
        let value = match encodings.get(channel) {
            Some(Encoding::Unorm(max)) => format!("{} / {max}.0f", code()),
            Some(Encoding::Half) => format!("half_of{}", code()),
            Some(Encoding::Single) => format!("float_of({word})"),
            None => "1.0f".into(),
        };
        format!("    actual[{channel}] = {value};")
    });
    statements.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use fogcheck_oracle::Range;
    use fogcheck_oracle::scene::Vertex;

    use super::*;

    fn point(depth_bias: f32) -> Scene {
        Scene::of([Vertex::default()]).with(|it| it.state.raster.depth_bias = depth_bias)
    }

    fn source(comment: &str, scenes: &[Scene]) -> String {
        let expected = &[Sample { reference: [0; 4], accepted: [Range::ANYTHING; 4] }];
        let repro = Repro { comment, scenes, pixel: [32, 32], expected, adapter: 0, software_vertex_processing: false };
        repro.to_c()
    }

    #[test]
    fn states_at_their_defaults_are_left_out() {
        let source = source("", &[point(0.25)]);
        assert!(source.contains("D3DRS_DEPTHBIAS, bits_of(0.25f)"));
        assert!(!source.contains("D3DRS_FOG") && !source.contains("D3DTS_VIEW") && !source.contains('@'));
    }

    #[test]
    fn the_comment_is_not_searched_for_placeholders() {
        assert!(source("@DRAW@", &[point(0.0)]).contains(" * @DRAW@\n"));
    }

    #[test]
    fn scenes_before_a_new_device_are_left_out() {
        let source = source("", &[point(0.25), point(0.0).with(|it| it.state.transforms.projection_never_set = true)]);
        assert!(!source.contains("D3DRS_DEPTHBIAS") && !source.contains("D3DTS_PROJECTION"));
    }
}

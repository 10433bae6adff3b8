//! The oracle against pixels that Windows drivers are known to produce. The tables are not part of the project.

use std::collections::HashMap;
use std::path::Path;

use fogcheck_oracle::scene::{Argb, FogState, Light, Lighting, Material, Matrix, Rect, Vertex, VertexType};
use fogcheck_oracle::{Expectation, Pixel, Quirk, Quirks, Scene, Setting, TargetFormat};
use serde::de::DeserializeOwned;

struct Row(HashMap<String, String>);

impl Row {
    fn text(&self, column: &str) -> Option<&str> {
        self.0.get(column).map(String::as_str).filter(|cell| !cell.is_empty() && !cell.eq_ignore_ascii_case("none"))
    }

    fn floats(&self, column: &str) -> Option<Vec<f32>> {
        Some(self.text(column)?.split_whitespace().map(|word| word.parse().expect(column)).collect())
    }

    fn array<const N: usize>(&self, column: &str) -> Option<[f32; N]> {
        Some(self.floats(column)?.try_into().expect(column))
    }

    fn float(&self, column: &str) -> Option<f32> {
        self.array(column).map(|[value]| value)
    }

    fn flag(&self, column: &str) -> bool {
        self.text(column) == Some("1")
    }

    fn matrix(&self, column: &str) -> Matrix {
        self.array::<16>(column).expect(column).as_chunks().0.try_into().unwrap()
    }

    fn color(&self, column: &str) -> Option<Argb> {
        self.text(column).map(|cell| if cell == "unbound" { Argb(0) } else { cell.to_owned().try_into().unwrap() })
    }

    /// A value whose name in scene files is the cell in lower case.
    fn named<T: DeserializeOwned>(&self, column: &str) -> Option<T> {
        self.text(column).map(|cell| serde_json::from_value(cell.to_lowercase().into()).expect(column))
    }

    fn vertex(&self, index: usize) -> Option<Vertex> {
        let position = self.floats(&format!("v{index}_pos"))?;
        let is_from_factor = self.text("color_source") == Some("TFACTOR");
        Some(Vertex {
            position: position[..3].try_into().unwrap(),
            w: position.get(3).copied().unwrap_or(1.0),
            normal: self.array(&format!("v{index}_normal")),
            diffuse: if is_from_factor { self.color("prefog_color") } else { self.color(&format!("v{index}_diffuse")) },
            specular: self.color(&format!("v{index}_specular")),
            o_fog: self.float("vs_ofog"),
            o_d1: self.float("vs_od1_alpha").map(|alpha| [0.0, 0.0, 0.0, alpha]),
            ..Vertex::default()
        })
    }

    fn fog(&self) -> Option<FogState> {
        Some(FogState {
            enable: self.flag("fog_enable"),
            color: self.color("fog_color")?,
            table_mode: self.named("table_mode"),
            vertex_mode: self.named("vertex_mode"),
            start: self.float("fog_start")?,
            end: self.float("fog_end")?,
            density: self.float("fog_density")?,
            range: self.flag("range_fog"),
        })
    }

    fn light(&self) -> Option<Light> {
        Some(Light {
            kind: self.named("light_type")?,
            diffuse: self.array("light_diffuse")?,
            specular: self.array("light_specular")?,
            ambient: self.array("light_ambient")?,
            position: self.array("light_position")?,
            direction: self.array("light_direction")?,
            range: self.float("light_range")?,
            falloff: self.float("light_falloff")?,
            att0: self.float("att0")?,
            att1: self.float("att1")?,
            att2: self.float("att2")?,
            theta: self.float("theta")?,
            phi: self.float("phi")?,
        })
    }

    fn lighting(&self) -> Option<Lighting> {
        Some(Lighting {
            enable: self.flag("lighting"),
            lights: self.light().into_iter().collect(),
            material: Material {
                diffuse: self.array("mat_diffuse")?,
                ambient: self.array("mat_ambient")?,
                specular: self.array("mat_specular")?,
                emissive: self.array("mat_emissive")?,
                power: self.float("mat_power")?,
            },
            ambient: self.color("global_ambient")?,
            local_viewer: self.flag("local_viewer"),
            normalize_normals: self.flag("normalize_normals"),
            color_vertex: self.flag("color_vertex"),
            diffuse_source: self.named("diffuse_source")?,
            specular_source: self.named("specular_source")?,
            ambient_source: self.named("ambient_source")?,
            emissive_source: self.named("emissive_source")?,
        })
    }

    fn scene(&self) -> Scene {
        let is_float = self.text("rt_format") == Some("A32B32G32R32F");
        Scene::of((0..3).filter_map(|index| self.vertex(index)).collect::<Vec<_>>()).with(|it| {
            it.state.target = if is_float { TargetFormat::A32B32G32R32F } else { TargetFormat::A8R8G8B8 };
            it.state.viewport = Rect { x: 0, y: 0, width: 640, height: 480 };
            it.geometry.vertex_type = self.named("vertex_type").unwrap_or(VertexType::Xyz);
            it.state.transforms.world = self.matrix("world");
            it.state.transforms.view = self.matrix("view");
            it.state.transforms.projection = self.matrix("projection");
            it.state.fog = self.fog().unwrap_or_default();
            it.state.lighting =
                self.lighting().unwrap_or(Lighting { enable: self.flag("lighting"), ..Lighting::default() });
            it.state.blend.specular_enable = self.flag("specular_enable");
            it.state.raster.flat_shading = self.text("shade_mode") == Some("FLAT");
            it.state.raster.z_enable = self.flag("z_enable");
            it.state.raster.depth_bias = self.float("depth_bias").unwrap_or(0.0);
            it.state.raster.clipping = self.flag("clipping");
            it.programs.vertex_shader = self.named("vs");
            it.programs.pixel_shader = self.named("ps");
            it.state.blend.srgb_write = self.flag("srgb_write");
        })
    }

    /// Whether `pixel` is within the row's tolerance of the result in the columns that start with `prefix`.
    fn is_near(&self, prefix: &str, pixel: Pixel) -> bool {
        let (expected, mask, tolerance) = match self.array(&format!("{prefix}_rgba")) {
            Some(color) => (color.map(f32::to_bits), [0xff; 4], self.float("tolerance_ulps")),
            None => {
                let bytes = |column: &str| self.color(column).expect(column).rgba();
                (bytes(&format!("{prefix}_argb")).map(u32::from), bytes("compare_mask"), self.float("tolerance"))
            }
        };
        (0..4).all(|i| mask[i] == 0 || pixel[i].abs_diff(expected[i]) <= tolerance.unwrap() as u32)
    }

    /// The row's results, each with the variant that should give it.
    fn results(&self) -> Vec<(&'static str, Quirks)> {
        let variant = |who: &str| match who {
            _ if who.contains("absolute") => Quirk::AbsoluteDepth,
            _ if who.contains("clamped") => Quirk::ClampedBounds,
            _ if who.contains("NVIDIA") => Quirk::ClipZ,
            _ => panic!("no variant is known for {who:?}"),
        };
        let alternative = |prefix| Some((prefix, Quirks::EMPTY.with(variant(self.text(&format!("{prefix}_who"))?))));
        [("expected", Quirks::EMPTY)].into_iter().chain(["alt1", "alt2"].into_iter().filter_map(alternative)).collect()
    }

    fn disagreement(&self) -> Option<String> {
        let scene = self.scene();
        if let Err(error) = scene.validate() {
            return Some(error.to_string());
        }
        let at = ["probe_x", "probe_y"].map(|column| self.float(column).unwrap_or(0.0) as u32);
        self.results().into_iter().find_map(|(prefix, quirks)| {
            let expectation = Expectation::new(&scene, Setting { quirks, ..Setting::default() });
            let reference = expectation.sample(at).reference;
            let agrees = !expectation.is_open() && self.is_near(prefix, reference);
            (!agrees).then(|| format!("for {prefix} the oracle has {reference:x?}, open: {}", expectation.is_open()))
        })
    }
}

fn read(path: &Path) -> Vec<Row> {
    csv::Reader::from_path(path).unwrap().deserialize().map(|cells| Row(cells.unwrap())).collect()
}

#[test]
#[ignore = "needs FOGCHECK_OBSERVATIONS, a folder of tables that are not part of the project"]
fn oracle_agrees_with_windows_observations() {
    let folder = std::env::var_os("FOGCHECK_OBSERVATIONS").expect("FOGCHECK_OBSERVATIONS names no folder");
    // Cargo runs a test in its crate's folder, but people give the path from the workspace's.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let files = std::fs::read_dir(&folder).expect("FOGCHECK_OBSERVATIONS").map(|entry| entry.unwrap().path());
    let rows: Vec<_> =
        files.filter(|path| path.extension() == Some("csv".as_ref())).flat_map(|path| read(&path)).collect();
    let complaints: Vec<_> = rows
        .iter()
        .filter_map(|row| Some(format!("{}: {}", row.text("id").unwrap_or("?"), row.disagreement()?)))
        .collect();
    // Past the test harness's capture, so that the count shows without --nocapture.
    let count = format!("observations: {} of {} rows agree\n", rows.len() - complaints.len(), rows.len());
    std::io::Write::write_all(&mut std::io::stdout(), format!("\n{count}").as_bytes()).unwrap();
    assert!(!rows.is_empty(), "no rows in {}", folder.display());
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
}

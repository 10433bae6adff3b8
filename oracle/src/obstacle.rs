//! The scenes that a path can't take, because Direct3D forbids it or the path would change their pixels.

use crate::scene::{BACK_BUFFER_SIZE, Group, LARGEST_SQUARE_TARGET, Path, Shape, Topology, VertexType};
use crate::shader::Semantic;
use crate::{Scene, Source, TargetFormat};

impl Path {
    /// What the path needs and `scene` lacks, whose route may hold other paths.
    pub fn obstacle(self, scene: &Scene) -> Option<&'static str> {
        let needs = [self.needs_of_others(scene), self.needs_of_target(scene), self.needs_of_draw(scene)];
        needs.concat().into_iter().find_map(|(applies, holds, need)| (applies && !holds).then_some(need))
    }

    /// Whether something is drawn in the scene's place before the scene is.
    fn draws_first(self) -> bool {
        use Path::*;
        let with_a_draw = [VertexBlock, PixelBlock, RecapturedBlock, RecapturedAll, ReusedBlock, Relit, AfterSoftware];
        let has_draw = with_a_draw.contains(&self) || matches!(self, OutsideScene | WholeBlock);
        has_draw || self.group == Group::Multiply || (Alone..=AfterProcessing).contains(&self)
    }

    /// Whether it sets `D3DRS_ZFUNC`.
    fn tests_depth(self) -> bool {
        matches!(self, Self::DepthTest | Self::DepthLess | Self::DepthGreater | Self::DepthEqual)
    }

    /// Whether two alpha tests share the pixels between them.
    fn splits_by_alpha(self) -> bool {
        matches!(self, Self::AlphaGreater | Self::AlphaLess | Self::AlphaUnequal)
    }

    /// Whether its vertices lie in buffers.
    pub fn uses_buffers(self) -> bool {
        use Path::*;
        let others = [VertexBuffer, Indexed, Indexed32, BaseVertex, NegativeBase, StreamOffset, Streams, SparseStreams];
        self.group == Group::Pool || self == Instanced || others.contains(&self)
    }

    /// Whether its draw has indices.
    pub fn uses_indices(self) -> bool {
        use Path::*;
        matches!(self, IndexedUp | IndexedUp32 | Indexed | Indexed32 | BaseVertex | NegativeBase | Instanced)
    }

    fn needs_of_others(self, scene: &Scene) -> Vec<Need> {
        use Path::*;
        let lacks = |paths: &[Path]| paths.iter().all(|&path| !scene.route.has(path));
        let is_only = self.group == Group::Free || scene.route.iter().all(|it| it == self || it.group != self.group);
        vec![
            (true, is_only, "to be the only path of its group"),
            (self.uses_buffers(), lacks(&[IndexedUp, IndexedUp32]), "a draw from buffers"),
            (self.uses_indices(), lacks(&[VertexBuffer]), "an indexed draw"),
            (matches!(self, Reset | Managed), lacks(&[ExDevice, AfterResetEx]), "a device that is not Ex"),
            (matches!(self, AfterGetters | ReadAndSet), lacks(&[PureDevice]), "a device that is not pure"),
            (self == AfterPresent, lacks(&[BackBuffer]), "a target that Present keeps"),
            (self == AfterResetEx, lacks(&[BackBuffer, SwapChain]), "a target that ResetEx keeps"),
            (self.tests_depth(), lacks(&[NoDepthBuffer]), "a depth buffer"),
            (self.tests_depth() && self != DepthTest, lacks(&[DepthTest, NoDepthWrite]), "the depth states to itself"),
            (self.splits_by_alpha(), lacks(&[AlphaAtLeast, AlphaAtMost]), "the alpha test to itself"),
            (self == Stencil, lacks(&[NoDepthBuffer, Depth16]), "a stencil buffer"),
            (self == IdleRaster, lacks(&[Multisampled]), "one sample a pixel"),
            (self.draws_first() || self == LargePoints, lacks(&[NoScissor]), "the scissor test"),
        ]
    }

    fn needs_of_target(self, Scene { state, .. }: &Scene) -> Vec<Need> {
        use Path::*;
        let (is_shown, is_target) = (matches!(self, BackBuffer | SwapChain), self.group == Group::Target);
        let extent = state.viewport.right().max(state.viewport.bottom());
        let is_of_bytes = state.target == TargetFormat::A8R8G8B8 && !state.blend.srgb_write;
        let is_opaque = state.blend.alpha_blend.is_none();
        vec![
            (is_shown, state.target == TargetFormat::X8R8G8B8, "an X8R8G8B8 target"),
            (is_shown, extent <= BACK_BUFFER_SIZE, "a viewport within 256 x 256"),
            (is_target, extent <= LARGEST_SQUARE_TARGET, "a viewport within 1024 x 1024"),
            (is_target || self.group == Group::Passes, !state.second_target, "a single target"),
            ((is_target && !is_shown) || self.group == Group::Blend, is_of_bytes, "a linear A8R8G8B8 target"),
            (self.group == Group::AlphaTest || self.splits_by_alpha(), !state.target.is_float(), "an integer target"),
            (self == Dither, state.target == TargetFormat::A32B32G32R32F, "an A32B32G32R32F target"),
            (self.draws_first() || self.group == Group::Blend, is_opaque, "no alpha_blend"),
            (self.tests_depth() && self != DepthTest, state.raster.z_enable, "z_enable"),
            (
                matches!(self, NoDepthBuffer | Depth16) || self.tests_depth(),
                state.raster.depth_bias == 0.0,
                "no depth_bias",
            ),
        ]
    }

    fn needs_of_draw(self, scene: &Scene) -> Vec<Need> {
        use Path::*;
        let Scene { state, programs, geometry, .. } = scene;
        let (draw, vertex, transforms) = (scene.draw(), &geometry.vertices[0], &state.transforms);
        let is_of_vertices = matches!(self.group, Group::Draw | Group::Offset | Group::Pool | Group::Layout);
        let is_generated = self.generates_coordinates();
        let has_plain_elements = vertex.fog_element.is_none()
            && vertex.second_position.is_none()
            && (geometry.vertex_type == VertexType::Xyz || (vertex.weight.is_none() && vertex.indices.is_none()))
            && (!draw.is_pretransformed() || vertex.normal.is_none());
        let is_finite = [transforms.world, transforms.view, transforms.projection]
            .iter()
            .all(|matrix| matrix.as_flattened().iter().all(|entry| entry.is_finite()));
        let (is_single, shape) = (geometry.primitive_count() == 1, scene.shape());
        let mut inputs = programs.vertex_program.iter().flat_map(|program| program.code.inputs());
        let has_all_inputs = inputs.all(|input| vertex.element(input).is_some());
        let writes_depth =
            programs.o_depth.is_some() || programs.programs().any(|program| program.code.writes(Semantic::DEPTH));
        let lights = &state.lighting.lights;
        let is_released = self.is_known_to_all();
        vec![
            (!is_released, !transforms.projection_never_set, "a projection"),
            (is_of_vertices || is_generated, !programs.process_vertices, "no process_vertices"),
            (self == SoftwareDevice, programs.software_processing, "software_processing"),
            (
                self.group == Group::Device && self != SoftwareDevice,
                !programs.software_processing,
                "no software_processing",
            ),
            (
                self == LargeBuffer,
                geometry.topology == Topology::TriangleList && shape == Shape::Triangle,
                "a list of solid triangles",
            ),
            (self.uses_indices(), geometry.topology.shape() != Shape::Point, "lines or triangles"),
            (self.uses_fvf(), has_plain_elements, "elements that an FVF can describe"),
            (
                matches!(self, Fvf | WideFvf | Streams | SpareElements | Instanced),
                has_all_inputs,
                "an element for each input",
            ),
            (self == LongNormals, programs.vertex_program.is_none(), "no vertex_program"),
            (self == Instanced, draw.runs_vertex_shader(), "a vertex shader"),
            (self.group == Group::Multiply, is_finite, "finite matrices"),
            (!is_released, !lights.iter().any(|light| light.may_be_refused()), "valid lights"),
            (self.group == Group::Texture, state.blend.texture.is_none(), "no texture of the scene's own"),
            (is_generated, draw.is_fixed_function(), "fixed function"),
            (
                matches!(self, Culling | LargePoints) || self.tests_depth() || self.splits_by_alpha(),
                is_single && (shape == geometry.topology.shape() || self.group != Group::Passes),
                "a single primitive",
            ),
            (self == LargePoints, shape == geometry.topology.shape(), "no fill_mode"),
            (self.tests_depth(), !writes_depth && !draw.escapes_clipping(), "a depth within 0..1"),
            (matches!(self, Multisampled | IdleRaster), shape == Shape::Triangle, "solid triangles"),
            (matches!(self, IdleSprites | WideFvf), shape != Shape::Point, "no points"),
            (self == ClipPlane, state.raster.clipping && scene.has_positive_eye_w(), "clipping, and a positive eye w"),
            (self == NoScissor, scene.stays_in_viewport(), "vertices within the viewport"),
            (
                self == SlopeBias,
                !matches!(draw.source(), Source::Table(_)) || scene.is_level(),
                "a level primitive under table fog",
            ),
            (self == IdleConstants, programs.o_depth.is_none(), "no o_depth"),
        ]
    }
}

/// Whether it applies to the path, whether the scene meets it, and its words.
type Need = (bool, bool, &'static str);

//! Drawing a page of scenes: one render pass, one readback.

use std::collections::HashMap;
use std::sync::Mutex;

use anyhow::Context;
use fogcheck_oracle::scene::{AlphaBlend, BACKGROUND, Rect, Shape};
use fogcheck_oracle::{Pixel, Scene};
use fogcheck_protocol::Page;
use wgpu::{BlendFactor, CommandEncoder, PrimitiveTopology, Texture};

use super::session::Session;
use super::{states, target};
use crate::DriverError;

/// Direct3D 9's pixel centres lie on whole coordinates, and wgpu's half a pixel further on. A shift of just under
/// that keeps an edge that runs through the centres on the side where Direct3D's fill rule has it.
const CENTRE_SHIFT: f32 = 63.0 / 128.0;

/// The states that need a pipeline of their own. All others reach the shaders in a buffer.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct PipelineKey {
    format: wgpu::TextureFormat,
    target_count: usize,
    topology: PrimitiveTopology,
    blend: Option<AlphaBlend>,
}

pub struct Renderer {
    module: wgpu::ShaderModule,
    bindings: wgpu::BindGroupLayout,
    pipelines: Mutex<HashMap<PipelineKey, wgpu::RenderPipeline>>,
}

impl Renderer {
    pub fn new(session: &Session, module: wgpu::ShaderModule) -> Self {
        let entries = [0, 1].map(|binding| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty: wgpu::BindingType::Buffer {
                ty: wgpu::BufferBindingType::Storage { read_only: true },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        });
        let bindings = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
        Self { module, bindings: session.device.create_bind_group_layout(&bindings), pipelines: Mutex::default() }
    }

    /// Draws the page, and appends its samples to `pixels`.
    pub fn draw(&self, session: &Session, page: Page, pixels: &mut Vec<Pixel>) -> Result<(), DriverError> {
        let format = target::equivalent(page.format).with_context(|| format!("wgpu has no {:?}", page.format))?;
        let descriptor = wgpu::TextureDescriptor {
            label: None,
            size: extent(page.size[0], page.size[1]),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: target::USAGE,
            view_formats: &[],
            texture_binding_view_dimension: None,
        };
        let target_count = 1 + usize::from(page.scenes[0].state.second_target);
        let targets: Vec<_> = (0..target_count).map(|_| session.device.create_texture(&descriptor)).collect();

        let area = page.scenes.iter().map(Scene::sample_area).reduce(enclosing).expect("a page has a scene");
        let texel_size = format.block_copy_size(None).expect("a colour format has one size");
        let row_size = (area.width * texel_size).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = session.run((row_size * area.height).into(), |encoder, buffer| {
            self.record_pass(session, encoder, page.scenes, &targets);
            let origin = wgpu::Origin3d { x: area.x, y: area.y, z: 0 };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_size), ..Default::default() };
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..targets[0].as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer, layout },
                extent(area.width, area.height),
            );
        })?;
        pixels.extend(page.scenes.iter().flat_map(|scene| scene.sample_area().pixels()).map(|[x, y]| {
            let start = (y - area.y) * row_size + (x - area.x) * texel_size;
            target::read(page.format, &bytes[start as usize..][..texel_size as usize])
        }));
        Ok(())
    }

    fn record_pass(&self, session: &Session, encoder: &mut CommandEncoder, scenes: &[Scene], targets: &[Texture]) {
        let [r, g, b, a] = states::color(BACKGROUND).map(f64::from);
        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }), store: wgpu::StoreOp::Store };
        let views: Vec<_> = targets.iter().map(|target| target.create_view(&Default::default())).collect();
        let attach =
            |view| Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops });
        let color_attachments = &views.iter().map(attach).collect::<Vec<_>>();
        let mut pass =
            encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });

        let (draws, lights) = states::pack(scenes);
        pass.set_bind_group(0, &session.bind(&self.bindings, [&session.upload(&draws), &session.upload(&lights)]), &[]);
        let mut pipelines = self.pipelines.lock().expect("no holder panics");
        for (index, scene) in (0..).zip(scenes) {
            let key = PipelineKey {
                format: targets[0].format(),
                target_count: targets.len(),
                topology: match scene.shape() {
                    Shape::Point => PrimitiveTopology::PointList,
                    Shape::Line => PrimitiveTopology::LineList,
                    Shape::Triangle => PrimitiveTopology::TriangleList,
                },
                blend: scene.state.blend.alpha_blend.filter(|_| !target::is_blended_by_shader(scene.state.target)),
            };
            pass.set_pipeline(pipelines.entry(key).or_insert_with(|| self.create_pipeline(&session.device, key)));
            let Rect { x, y, width, height } = scene.state.viewport;
            pass.set_viewport(x as f32 + CENTRE_SHIFT, y as f32 + CENTRE_SHIFT, width as f32, height as f32, 0.0, 1.0);
            pass.set_scissor_rect(x, y, width, height);
            pass.draw(0..scene.geometry.vertices.len() as u32, index..index + 1);
        }
    }

    fn create_pipeline(&self, device: &wgpu::Device, key: PipelineKey) -> wgpu::RenderPipeline {
        let layout =
            wgpu::PipelineLayoutDescriptor { bind_group_layouts: &[Some(&self.bindings)], ..Default::default() };
        let target = wgpu::ColorTargetState { blend: key.blend.map(blend_state), ..key.format.into() };
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some("vertex_stage"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState { topology: key.topology, ..Default::default() },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(if key.target_count == 1 { "one_target" } else { "two_targets" }),
                compilation_options: Default::default(),
                targets: &vec![Some(target); key.target_count],
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn blend_state(blend: AlphaBlend) -> wgpu::BlendState {
    let (src_factor, dst_factor) = match blend {
        AlphaBlend::Over => (BlendFactor::SrcAlpha, BlendFactor::OneMinusSrcAlpha),
        AlphaBlend::Add => (BlendFactor::One, BlendFactor::One),
        AlphaBlend::Multiply => (BlendFactor::Dst, BlendFactor::Zero),
    };
    let component = wgpu::BlendComponent { src_factor, dst_factor, operation: wgpu::BlendOperation::Add };
    wgpu::BlendState { color: component, alpha: component }
}

fn extent(width: u32, height: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

fn enclosing(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    Rect { x, y, width: a.right().max(b.right()) - x, height: a.bottom().max(b.bottom()) - y }
}

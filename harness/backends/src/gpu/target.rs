//! Direct3D's target formats as wgpu's, and the pixels in their bytes.

use std::array::from_fn;

use bytemuck::pod_read_unaligned;
use fogcheck_oracle::{Pixel, TargetFormat};
use wgpu::{TextureFormat, TextureUsages};

pub const USAGE: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::COPY_SRC);

/// The format with the same channels, if wgpu has one.
pub fn equivalent(format: TargetFormat) -> Option<TextureFormat> {
    match format {
        TargetFormat::A8R8G8B8 | TargetFormat::X8R8G8B8 => Some(TextureFormat::Rgba8Unorm),
        TargetFormat::R5G6B5 => None,
        TargetFormat::A2R10G10B10 => Some(TextureFormat::Rgb10a2Unorm),
        TargetFormat::A16B16G16R16F => Some(TextureFormat::Rgba16Float),
        TargetFormat::A32B32G32R32F => Some(TextureFormat::Rgba32Float),
    }
}

pub fn is_supported(format: TargetFormat, adapter: &wgpu::Adapter) -> bool {
    equivalent(format).is_some_and(|format| adapter.get_texture_format_features(format).allowed_usages.contains(USAGE))
}

/// Not every adapter blends binary32, and a device that can't blend a format promises no table fog on it either.
/// So the shader blends this one.
pub fn is_blended_by_shader(format: TargetFormat) -> bool {
    format == TargetFormat::A32B32G32R32F
}

/// The pixel in one texel of the format's equivalent.
pub fn read(format: TargetFormat, texel: &[u8]) -> Pixel {
    let channels: Pixel = match format {
        TargetFormat::A2R10G10B10 => from_fn(|i| (pod_read_unaligned::<u32>(texel) >> (10 * i)) & 0x3ff),
        TargetFormat::A16B16G16R16F => pod_read_unaligned::<[u16; 4]>(texel).map(u32::from),
        TargetFormat::A32B32G32R32F => pod_read_unaligned(texel),
        _ => from_fn(|i| texel[i].into()),
    };
    from_fn(|i| if i < format.channels().len() { channels[i] } else { 0 })
}

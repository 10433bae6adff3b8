//! An open device: buffers go in, commands run, and bytes or the driver's first error come out.

use std::sync::{Arc, OnceLock, mpsc};

use anyhow::Context;
use fogcheck_exec::printable;
use wgpu::util::{BufferInitDescriptor, DeviceExt};
use wgpu::{Buffer, BufferUsages};

use super::shader::Formulas;
use crate::DriverError;

pub struct Session {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    first_error: Arc<OnceLock<String>>,
}

impl Session {
    pub fn open(adapter: &wgpu::Adapter) -> anyhow::Result<Self> {
        let request = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&request)).context("can't open the adapter")?;
        let first_error = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (Arc::clone(&first_error), Arc::clone(&first_error));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, reason| _ = on_loss.set(format!("the device was lost: {reason}")));
        Ok(Self { device, queue, first_error })
    }

    /// Fails if any call so far has.
    pub fn check(&self) -> Result<(), DriverError> {
        self.first_error.get().map_or(Ok(()), |error| Err(DriverError::Crash(printable(error))))
    }

    /// The module whose `entry_points` call `formulas`.
    pub fn compile(&self, formulas: &Formulas, entry_points: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl([&formulas.wgsl, entry_points].concat().into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// A storage buffer that holds `items`.
    pub fn upload(&self, items: &[impl bytemuck::Pod]) -> Buffer {
        let usage = BufferUsages::STORAGE | BufferUsages::COPY_SRC;
        self.device.create_buffer_init(&BufferInitDescriptor {
            label: None,
            contents: bytemuck::cast_slice(items),
            usage,
        })
    }

    /// Binds `buffers` in order, from binding 0.
    pub fn bind(&self, layout: &wgpu::BindGroupLayout, buffers: [&Buffer; 2]) -> wgpu::BindGroup {
        let entry = |binding| wgpu::BindGroupEntry { binding, resource: buffers[binding as usize].as_entire_binding() };
        self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &[0, 1].map(entry) })
    }

    /// Runs the commands of `record`, which fill a buffer of `size` bytes, and returns a view of that buffer.
    pub fn run(
        &self,
        size: u64,
        record: impl FnOnce(&mut wgpu::CommandEncoder, &Buffer),
    ) -> Result<wgpu::BufferView, DriverError> {
        let usage = BufferUsages::MAP_READ | BufferUsages::COPY_DST;
        let result =
            self.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder, &result);
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&result, wgpu::MapMode::Read, .., move |outcome| _ = sender.send(outcome));
        let submission_index = self.queue.submit([encoder.finish()]);
        self.check()?;
        // A time limit here would be no use, since a hung driver can block in any call. Callers watch from outside.
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        waited.map_err(|error| DriverError::Crash(error.to_string()))?;
        self.check()?;
        // Another thread's poll may be the one that maps the buffer, so ours can return before it is done.
        let view = mapped.recv().ok().and_then(Result::ok).and_then(|()| result.get_mapped_range(..).ok());
        view.ok_or_else(|| DriverError::Crash("can't read the result back from the GPU".into()))
    }
}

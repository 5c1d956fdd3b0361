//! Meshes on the device: those that last, and those that are made anew for each picture.

use std::{ops::Range, sync::Arc};

use glam::{Mat4, Vec3};
use wgpu::{BufferUsages, util::DeviceExt};

use super::pipelines::Instance;
use crate::geometry::{
    mesh::{Mesh, Vertex},
    scene,
};

/// What is smaller than this share of its distance covers no pixel.
const UNSEEN: f32 = 2e-3;

#[derive(Clone)]
pub(super) struct Model {
    /// Its vertices and indices, unless they are among the [`Fleeting`] ones.
    buffers: Option<Arc<[wgpu::Buffer; 2]>>,
    indices: Range<u32>,
    bounds: (Vec3, f32),
    pub texture: Option<wgpu::BindGroup>,
}

impl Model {
    pub fn new(device: &wgpu::Device, mesh: &Mesh) -> Self {
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        let vertices = buffer(bytemuck::cast_slice(&mesh.vertices), BufferUsages::VERTEX);
        let buffers = Some(Arc::new([vertices, buffer(bytemuck::cast_slice(&mesh.indices), BufferUsages::INDEX)]));
        Self { buffers, indices: 0..mesh.indices.len() as u32, bounds: ball_around(&mesh.vertices), texture: None }
    }

    pub fn is_empty(&self) -> bool {
        self.indices.is_empty()
    }

    /// False if it lies wholly beyond one side of the view, or is too small to see.
    pub fn is_seen(&self, clip_from_model: Mat4) -> bool {
        let ((centre, radius), [x, y, w]) = (self.bounds, [0, 1, 3].map(|row| clip_from_model.row(row)));
        let (centre, sides) = (centre.extend(1.0), [w + x, w - x, w + y, w - y]);
        let outside = sides.iter().any(|side| side.dot(centre) < -radius * side.truncate().length());
        !self.is_empty() && !outside && radius * y.truncate().length() > UNSEEN * w.dot(centre)
    }
}

/// Its centre and its radius.
fn ball_around(vertices: &[Vertex]) -> (Vec3, f32) {
    let (low, high) = scene::bounds(vertices.iter().map(|vertex| vertex.position)).unwrap_or_default();
    (low.midpoint(high), low.distance(high) / 2.0)
}

/// One picture's moving meshes.
#[derive(Default)]
pub(super) struct Fleeting(Mesh);

impl Fleeting {
    /// A model of what `build` adds, which can be drawn in this picture alone.
    pub fn add(&mut self, build: impl FnOnce(&mut Mesh)) -> Model {
        let mesh = &mut self.0;
        let first_vertex = mesh.vertices.len();
        let first_index = mesh.indices.len() as u32;
        build(mesh);
        let bounds = ball_around(&mesh.vertices[first_vertex..]);
        Model { buffers: None, indices: first_index..mesh.indices.len() as u32, bounds, texture: None }
    }
}

/// A picture's [`Fleeting`] vertices and indices, and its instances. They are used again for the next.
pub(super) struct PictureBuffers([wgpu::Buffer; 3]);

fn empty_buffer(device: &wgpu::Device, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let usage = usage | BufferUsages::COPY_DST;
    device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
}

impl PictureBuffers {
    pub fn new(device: &wgpu::Device) -> Self {
        let usages = [BufferUsages::VERTEX, BufferUsages::INDEX, BufferUsages::VERTEX];
        Self(usages.map(|usage| empty_buffer(device, 1 << 16, usage)))
    }

    pub fn send(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, fleeting: &Fleeting, instances: &[Instance]) {
        let Mesh { vertices, indices } = &fleeting.0;
        let contents: [&[u8]; 3] =
            [bytemuck::cast_slice(vertices), bytemuck::cast_slice(indices), bytemuck::cast_slice(instances)];
        for (buffer, bytes) in self.0.iter_mut().zip(contents) {
            if bytes.len() as u64 > buffer.size() {
                *buffer = empty_buffer(device, bytes.len().next_power_of_two() as u64, buffer.usage());
            }
            queue.write_buffer(buffer, 0, bytes);
        }
    }

    /// Once in each pass, before its draws.
    pub fn bind_instances(&self, pass: &mut wgpu::RenderPass) {
        pass.set_vertex_buffer(1, self.0[2].slice(..));
    }

    pub fn draw(&self, pass: &mut wgpu::RenderPass, model: &Model, instance: u32) {
        let buffers = model.buffers.as_deref().map_or(&self.0[..], |own| own);
        pass.set_vertex_buffer(0, buffers[0].slice(..));
        pass.set_index_buffer(buffers[1].slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(model.indices.clone(), 0, instance..instance + 1);
    }
}

//! Meshes on the device, kept for as long as what they show is in use.

use std::sync::{Arc, Weak};

use glam::{Mat4, Vec3};
use wgpu::util::DeviceExt;

use super::{bodywork, scenery};
use crate::{geometry::mesh::Mesh, model::Blueprint, sim::Ground};

#[derive(Clone)]
pub(super) struct Model {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    count: u32,
    bounds: (Vec3, f32),
}

pub(super) struct Scenery {
    pub floor: Model,
    pub layers: Model,
    pub solids: Vec<Model>,
    pub ornaments: Vec<Model>,
    pub props: Vec<Model>,
}

pub(super) struct VehicleModels {
    pub body: Model,
    pub windows: Model,
    pub wheels: Vec<Model>,
}

pub(super) struct Models {
    device: wgpu::Device,
    pub link: Model,
    sceneries: Cache<Ground, Scenery>,
    vehicles: Cache<Blueprint, VehicleModels>,
}

impl Model {
    fn new(device: &wgpu::Device, mesh: &Mesh) -> Self {
        let buffer = |contents, usage| {
            device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
        };
        Self {
            vertices: buffer(bytemuck::cast_slice(&mesh.vertices), wgpu::BufferUsages::VERTEX),
            indices: buffer(bytemuck::cast_slice(&mesh.indices), wgpu::BufferUsages::INDEX),
            count: mesh.indices.len() as u32,
            bounds: mesh.bounds(),
        }
    }

    /// Skips it if it lies wholly beyond one side of the view.
    pub fn draw_if_seen(&self, pass: &mut wgpu::RenderPass, instance: wgpu::BufferSlice, clip_from_model: Mat4) {
        let ((centre, radius), [x, y, w]) = (self.bounds, [0, 1, 3].map(|row| clip_from_model.row(row)));
        let outside = [w + x, w - x, w + y, w - y]
            .iter()
            .any(|side| side.dot(centre.extend(1.0)) < -radius * side.truncate().length());
        if self.count > 0 && !outside {
            pass.set_vertex_buffer(0, self.vertices.slice(..));
            pass.set_vertex_buffer(1, instance);
            pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.draw_indexed(0..self.count, 0, 0..1);
        }
    }
}

/// The last few things made, by the identity of what they were made from.
struct Cache<Source, Made>(Vec<(Weak<Source>, Made)>);

impl<Source, Made> Cache<Source, Made> {
    /// Enough for every vehicle in a comparison, with room to spare.
    const SIZE: usize = 8;

    fn get(&mut self, source: &Arc<Source>, make: impl FnOnce() -> Made) -> &Made {
        let found = self.0.iter().position(|entry| entry.0.as_ptr() == Arc::as_ptr(source));
        let entry = found.map_or_else(|| (Arc::downgrade(source), make()), |index| self.0.remove(index));
        self.0.retain(|entry| entry.0.strong_count() > 0);
        self.0.truncate(Self::SIZE - 1);
        self.0.insert(0, entry);
        &self.0[0].1
    }
}

impl Models {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            link: Model::new(device, &bodywork::link()),
            sceneries: Cache(Vec::new()),
            vehicles: Cache(Vec::new()),
        }
    }

    pub fn scenery(&mut self, ground: &Arc<Ground>) -> &Scenery {
        let upload = |mesh: Mesh| Model::new(&self.device, &mesh);
        self.sceneries.get(ground, || Scenery {
            floor: upload(scenery::floor(ground)),
            layers: upload(scenery::layers(ground)),
            solids: ground.solids.iter().map(scenery::solid).map(upload).collect(),
            ornaments: scenery::ornaments(ground).map(upload).collect(),
            props: ground.props.iter().map(|prop| upload(scenery::prop(prop.kind))).collect(),
        })
    }

    pub fn vehicle(&mut self, blueprint: &Arc<Blueprint>) -> &VehicleModels {
        let upload = |mesh: Mesh| Model::new(&self.device, &mesh);
        self.vehicles.get(blueprint, || {
            let [body, windows] = bodywork::body(blueprint).map(upload);
            VehicleModels {
                body,
                windows,
                wheels: blueprint
                    .wheels
                    .iter()
                    .map(|wheel| upload(bodywork::wheel(wheel.radius, wheel.width)))
                    .collect(),
            }
        })
    }
}

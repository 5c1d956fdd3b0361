//! Meshes on the device, kept for as long as what they show is in use.

use std::sync::{Arc, Weak};

use glam::{Affine3A, Vec3};

use super::{bodywork, buffers::Model, looks, pipelines::Textures, scenery};
use crate::{
    geometry::{
        mesh::{Mesh, Vertex},
        scene::{Patch, Scene},
    },
    model::{Blueprint, Finish, wheel_plan::WheelPlan},
    sim::Ground,
};

pub(super) struct Scenery {
    pub floor: Model,
    pub layers: Model,
    pub water: Model,
    pub solids: Vec<Model>,
    pub ornaments: Vec<Model>,
    pub props: Vec<Model>,
}

pub(super) struct VehicleModels {
    /// For each part and each of its twins: itself, and its glass.
    pub parts: Vec<Vec<[Model; 2]>>,
    /// The real wheels, then those that are only for show.
    pub wheels: Vec<Model>,
}

/// For each node of a scene: its patches, each with whether it is glass.
pub(super) type SceneModels = Vec<Vec<(Model, bool)>>;

pub(super) struct Models {
    device: wgpu::Device,
    textures: Textures,
    sceneries: Cache<Ground, Scenery>,
    vehicles: Cache<Blueprint, Arc<VehicleModels>>,
    scenes: Cache<Scene, Arc<SceneModels>>,
}

/// The last few things made, by the identity of what they were made from.
struct Cache<Source, Made>(Vec<(Weak<Source>, Made)>);

impl<Source, Made> Cache<Source, Made> {
    /// Enough for every vehicle in a comparison and every one that is spawned, with room to spare.
    const SIZE: usize = 48;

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
    pub fn new(device: &wgpu::Device, textures: Textures) -> Self {
        Self {
            device: device.clone(),
            textures,
            sceneries: Cache(Vec::new()),
            vehicles: Cache(Vec::new()),
            scenes: Cache(Vec::new()),
        }
    }

    pub fn scenery(&mut self, ground: &Arc<Ground>) -> &Scenery {
        let upload = |mesh: Mesh| Model::new(&self.device, &mesh);
        self.sceneries.get(ground, || Scenery {
            floor: upload(scenery::floor(ground)),
            layers: upload(scenery::layers(ground)),
            water: upload(scenery::water(ground)),
            solids: ground.solids.iter().filter(|_| ground.level.is_none()).map(scenery::solid).map(upload).collect(),
            ornaments: scenery::ornaments(ground).map(upload).collect(),
            props: ground.props.iter().map(|prop| upload(scenery::prop(prop.kind))).collect(),
        })
    }

    pub fn vehicle(&mut self, blueprint: &Arc<Blueprint>) -> Arc<VehicleModels> {
        let upload = |mesh: Mesh| Model::new(&self.device, &mesh);
        let make = || {
            let body = &blueprint.vehicle().body;
            let parts = body.parts.iter().map(|part| {
                let places = part
                    .placements()
                    .map(|(position, rotation)| Affine3A::from_rotation_translation(rotation, position));
                places.map(|place| bodywork::part(blueprint, part, place).map(upload)).collect()
            });
            let belted = crate::model::component::of_kind!(blueprint.vehicle(), Tracks).any(|tracks| tracks.belt);
            let paint = looks::finish(Finish::Paint, body.colour).unwrap_or(looks::TRIM);
            let wheel = |wheel: &WheelPlan| match wheel.in_track && belted {
                true => bodywork::road_wheel(wheel.radius, wheel.width, paint),
                false => bodywork::wheel(wheel.radius, wheel.width, blueprint.tyre(wheel).look, paint),
            };
            let wheels = blueprint.wheels.iter().chain(&blueprint.dummies).map(wheel).map(upload).collect();
            Arc::new(VehicleModels { parts: parts.collect(), wheels })
        };
        self.vehicles.get(blueprint, make).clone()
    }

    /// A vehicle's model is `shiny`, and a level is not.
    pub fn scene(&mut self, scene: &Arc<Scene>, shiny: bool) -> Arc<SceneModels> {
        let make = || {
            let images: Vec<wgpu::BindGroup> =
                scene.images.iter().map(|image| self.textures.upload(&self.device, image)).collect();
            let patch = |patch: &Patch| {
                let vertex = |index: usize| {
                    let look = looks::modelled(patch.colour * patch.colours.get(index).unwrap_or(&Vec3::ONE), shiny);
                    Vertex {
                        position: patch.positions[index],
                        normal: patch.normals[index],
                        look,
                        texture_point: patch.texture_points[index],
                    }
                };
                let mesh = Mesh {
                    vertices: (0..patch.positions.len()).map(vertex).collect(),
                    indices: patch.triangles.concat(),
                };
                let mut model = Model::new(&self.device, &mesh);
                model.texture = patch.image.map(|image| images[image].clone());
                (model, patch.transparent)
            };
            // A buffer larger than the device allows would be the end of the program.
            let fits = |patch: &&Patch| {
                (patch.positions.len() * size_of::<Vertex>()).max(12 * patch.triangles.len()) as u64
                    <= self.device.limits().max_buffer_size
            };
            Arc::new(scene.nodes.iter().map(|node| node.patches.iter().filter(fits).map(patch).collect()).collect())
        };
        self.scenes.get(scene, make).clone()
    }
}

//! Draws worlds with wgpu, into textures that the editor shows.

mod bodywork;
mod buffers;
pub(crate) mod camera;
mod looks;
mod machinery;
mod models;
mod painter;
mod particles;
mod people;
mod pipelines;
mod scenery;
mod skid_marks;
#[cfg(test)]
mod tests;
mod vehicle;

use std::sync::mpsc;

use glam::{Mat4, Vec3, vec3};

use self::{
    buffers::{Fleeting, Model},
    camera::View,
    models::Models,
    painter::{Attachments, Draw, Marks, Painter, Picture},
    pipelines::{COLOUR, DEPTH, Frame, Instance, Pipelines, SAMPLES, SHADOW_SIZE, Stage, texture},
    skid_marks::{CAPACITY, Piece},
    vehicle::{Placed, Portrait},
};
pub(crate) use self::{particles::Particles, skid_marks::SkidMarks};
use crate::sim::{WorldState, ground::Area};

/// Toward the sun.
const SUN: Vec3 = vec3(0.52, 0.72, -0.46);
/// Half the width of the ground that has shadows, in m.
const SHADOW_REACH: f32 = 42.0;

/// What one viewport shows.
pub(crate) struct Scene<'a> {
    pub view: View,
    /// Its vehicle is drawn solid, among its ground and its props.
    pub world: &'a WorldState<'a>,
    /// Other worlds, whose vehicles are drawn as ghosts of these colours.
    pub ghosts: &'a [(WorldState<'a>, Vec3)],
    pub time: f64,
    /// Whether the vehicle's body is seen through.
    pub x_ray: bool,
    pub wheel_colours: &'a [Vec3],
    pub skid_marks: &'a SkidMarks,
    pub particles: &'a Particles,
}

/// The textures of one viewport.
pub(crate) struct Target {
    pub size: [u32; 2],
    attachments: Attachments,
    skid_marks: wgpu::Buffer,
    skid_marks_sent: usize,
}

impl Target {
    pub fn picture(&self) -> &wgpu::TextureView {
        &self.attachments.picture
    }

    /// From then on, its buffer is taken to hold them all.
    fn take_marks(&mut self, marks: &SkidMarks) -> Marks {
        let sent = std::mem::replace(&mut self.skid_marks_sent, marks.laid);
        let unbroken = sent <= marks.laid && sent / CAPACITY == marks.laid / CAPACITY;
        let fresh = if unbroken { sent % CAPACITY..marks.laid % CAPACITY } else { 0..marks.pieces.len() };
        Marks {
            buffer: self.skid_marks.clone(),
            first_fresh: fresh.start,
            fresh: marks.pieces[fresh].to_vec(),
            count: marks.pieces.len(),
        }
    }
}

pub(crate) struct Renderer {
    device: wgpu::Device,
    models: Models,
    painter: Painter,
    /// OpenGL serves one thread at a time, and wgpu panics if another has to wait a second for it.
    takes_turns: bool,
    faults: mpsc::Receiver<String>,
}

impl Renderer {
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let about = adapter.get_info();
        let in_software = about.device_type == wgpu::DeviceType::Cpu;
        let (pipelines, textures) = Pipelines::new(device, queue, in_software);
        // Left to itself wgpu panics, as when a model is too large for the device's memory.
        let (report, faults) = mpsc::sync_channel(1);
        device
            .on_uncaptured_error(std::sync::Arc::new(move |error: wgpu::Error| _ = report.try_send(error.to_string())));
        Self {
            device: device.clone(),
            models: Models::new(device, textures),
            painter: Painter::start(device, queue, pipelines),
            takes_turns: about.backend == wgpu::Backend::Gl,
            faults,
        }
    }

    pub fn take_fault(&self) -> Option<String> {
        self.faults.try_recv().ok()
    }

    pub fn target(&self, size: [u32; 2]) -> Target {
        let device = &self.device;
        let usage = wgpu::BufferUsages::VERTEX | wgpu::BufferUsages::COPY_DST;
        let marks = wgpu::BufferDescriptor {
            label: None,
            size: (CAPACITY * size_of::<Piece>()) as u64,
            usage,
            mapped_at_creation: false,
        };
        Target {
            size,
            attachments: Attachments {
                picture: texture(device, size, COLOUR, 1, true),
                samples: texture(device, size, COLOUR, SAMPLES, false),
                depth: texture(device, size, DEPTH, SAMPLES, false),
            },
            skid_marks: device.create_buffer(&marks),
            skid_marks_sent: 0,
        }
    }

    /// Begins a picture. Call [`Self::finish`] before its texture is used.
    pub fn draw(&mut self, target: &mut Target, scene: &Scene) {
        let mut fleeting = Fleeting::default();
        let draws = self.gather(scene, &mut fleeting);
        self.painter.begin(Picture {
            attachments: target.attachments.clone(),
            frame: frame(scene, target.size[0] as f32 / target.size[1] as f32),
            draws,
            fleeting,
            marks: target.take_marks(scene.skid_marks),
        });
        if self.takes_turns {
            self.finish();
        }
    }

    pub fn finish(&mut self) {
        self.painter.finish();
    }

    fn gather(&mut self, scene: &Scene, fleeting: &mut Fleeting) -> Vec<Draw> {
        let (mut draws, ground) = (Vec::new(), scene.world.ground);
        let mut add = |stage, model: &Model, instance| draws.push(Draw { stage, model: model.clone(), instance });
        let scenery = self.models.scenery(ground);
        add(Stage::Floor, &scenery.layers, Instance::at(Mat4::IDENTITY));
        add(Stage::Floor, &scenery.floor, Instance::at(Mat4::from_translation(scene.view.eye.with_y(0.0).round())));
        scenery.solids.iter().for_each(|model| add(Stage::Terrain, model, Instance::at(Mat4::IDENTITY)));
        scenery.ornaments.iter().for_each(|model| add(Stage::Solid, model, Instance::at(Mat4::IDENTITY)));
        for (model, pose) in scenery.props.iter().zip(&scene.world.props) {
            add(Stage::Solid, model, Instance::at(pose.to_mat4()));
        }
        let endless = matches!(ground.water, Some((Area::Disc { radius, .. }, _)) if radius.is_infinite());
        let under_camera = if endless { scene.view.eye.round() } else { Vec3::ZERO };
        ground.water.iter().for_each(|water| {
            add(Stage::Water, &scenery.water, Instance::at(Mat4::from_translation(under_camera.with_y(water.1))))
        });
        let solid = |model: &Model| if model.texture.is_some() { Stage::Textured } else { Stage::Solid };
        if let Some(level) = &ground.level {
            let nodes = self.models.scene(&level.scene, false);
            let shown = nodes.iter().enumerate().filter(|(node, _)| crate::sim::level::is_drawn(&level.scene, *node));
            let scaled = Instance::at(Mat4::from_scale(Vec3::splat(level.scale)));
            shown.flat_map(|(_, patches)| patches).for_each(|(model, _)| add(solid(model), model, scaled));
        }
        let (world, wheel_colours) = (scene.world, scene.wheel_colours);
        let own = Portrait {
            vehicle: world.vehicle,
            world_from_body: placed(world),
            ghost: None,
            from_inside: scene.view.from_inside,
            x_ray: scene.x_ray,
            wheel_colours,
        };
        let others = world.others.iter().map(|&vehicle| {
            let world_from_body = Mat4::from_rotation_translation(vehicle.chassis.rotation, vehicle.chassis.origin);
            Portrait { vehicle, world_from_body, from_inside: false, ..own }
        });
        let ghosts = scene.ghosts.iter().map(|(world, colour)| Portrait {
            vehicle: world.vehicle,
            world_from_body: placed(world),
            ghost: Some(*colour),
            from_inside: false,
            x_ray: false,
            wheel_colours,
        });
        for portrait in others.chain(ghosts).chain([Portrait { ..own }]) {
            for Placed { model, instance, is_ghostly } in portrait.gather(fleeting, &mut self.models) {
                let stages = if is_ghostly { &[Stage::GhostDepth, Stage::Ghost][..] } else { &[solid(&model)] };
                stages.iter().for_each(|&stage| add(stage, &model, instance));
            }
        }
        if let Some(walker) = world.walker.filter(|_| scene.view.eye.distance(scene.view.focus) > 1.0) {
            add(
                Stage::Solid,
                &fleeting.add(|mesh| people::walker(mesh, walker)),
                Instance::at(Mat4::from_translation(walker.position)),
            );
        }
        let particles = fleeting.add(|mesh| scene.particles.build(mesh, &scene.view, world));
        add(Stage::Particles, &particles, Instance::at(Mat4::IDENTITY));
        draws
    }
}

/// Where a world's vehicle is drawn.
pub(crate) fn placed(world: &WorldState) -> Mat4 {
    Mat4::from_rotation_translation(world.rotation, world.origin.as_vec3())
}

fn frame(scene: &Scene, aspect: f32) -> Frame {
    let (view, sun) = (&scene.view, SUN.normalize());
    // The map moves by whole texels, or shadows' edges would crawl.
    let sun_from_world = glam::camera::rh::view::look_to_mat4(Vec3::ZERO, -sun, Vec3::Y);
    let texel = 2.0 * SHADOW_REACH / SHADOW_SIZE as f32;
    let middle = (sun_from_world.transform_point3(view.focus + view.forward.with_y(0.0) * 0.5 * SHADOW_REACH) / texel)
        .round()
        * texel;
    let size = vec3(SHADOW_REACH, SHADOW_REACH, -300.0);
    let shadow_from_sun =
        Mat4::from_translation(Vec3::Z / 2.0) * Mat4::from_scale(size.recip()) * Mat4::from_translation(-middle);
    let (low, high) = scene.world.vehicle.blueprint.bounds();
    let footprint =
        Mat4::from_translation(low.midpoint(high).with_y(low.y)) * Mat4::from_scale(((high - low) / 2.0).with_y(0.8));
    Frame {
        clip_from_world: view.clip_from_world(aspect),
        world_from_clip: view.clip_from_eye(aspect).inverse(),
        shadow_from_world: shadow_from_sun * sun_from_world,
        footprint_from_world: (placed(scene.world) * footprint).inverse(),
        eye: view.eye.extend(f32::from(view.slice.is_none())),
        sun: sun.extend((scene.time % 1000.0) as f32),
    }
}

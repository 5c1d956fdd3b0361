//! Draws worlds with wgpu, into textures that the editor shows.

mod bodywork;
mod buffers;
pub(crate) mod camera;
mod looks;
mod machinery;
mod models;
mod particles;
mod people;
mod pipelines;
mod scenery;
mod skid_marks;
#[cfg(test)]
mod tests;
mod vehicle;

use std::sync::mpsc;

use glam::{Mat4, Vec3, Vec4, vec3};

use self::{
    buffers::{Fleeting, Model},
    camera::View,
    models::Models,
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
    /// The finished picture.
    pub picture: wgpu::TextureView,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
    skid_marks: wgpu::Buffer,
    skid_marks_sent: usize,
}

pub(crate) struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    models: Models,
    fleeting: Fleeting,
    faults: mpsc::Receiver<String>,
}

struct Draw {
    stage: Stage,
    model: Model,
    instance: Instance,
}

impl Renderer {
    pub fn new(adapter: &wgpu::Adapter, device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let in_software = adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let (pipelines, textures) = Pipelines::new(device, queue, in_software);
        // Left to itself wgpu panics, as when a model is too large for the device's memory.
        let (report, faults) = mpsc::sync_channel(1);
        device
            .on_uncaptured_error(std::sync::Arc::new(move |error: wgpu::Error| _ = report.try_send(error.to_string())));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines,
            models: Models::new(device, textures),
            fleeting: Fleeting::new(device),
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
            picture: texture(device, size, COLOUR, 1, true),
            samples: texture(device, size, COLOUR, SAMPLES, false),
            depth: texture(device, size, DEPTH, SAMPLES, false),
            skid_marks: device.create_buffer(&marks),
            skid_marks_sent: 0,
        }
    }

    pub fn draw(&mut self, target: &mut Target, scene: &Scene) {
        let frame = frame(scene, target.size[0] as f32 / target.size[1] as f32);
        let mut draws = self.gather(scene);
        draws.sort_by_key(|draw| draw.stage);
        let instances: Vec<Instance> = draws.iter().map(|draw| draw.instance).chain([at(Mat4::IDENTITY)]).collect();
        self.fleeting.send(&self.device, &self.queue, &instances);
        self.queue.write_buffer(&self.pipelines.frame, 0, bytemuck::bytes_of(&frame));
        self.send_skid_marks(target, scene.skid_marks);
        let seen = |stage: Stage, clip_from_world: Mat4| {
            let is_seen = move |draw: &Draw| {
                draw.stage == stage && draw.model.is_seen(clip_from_world * draw.instance.world_from_model)
            };
            (0..).zip(&draws).filter(move |(_, draw)| is_seen(draw)).map(|(index, draw)| (index, &draw.model))
        };

        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = begin(&mut encoder, None, &self.pipelines.shadow_map);
        pass.set_pipeline(&self.pipelines.shadow);
        pass.set_bind_group(0, &self.pipelines.frame_group, &[]);
        self.fleeting.bind_instances(&mut pass);
        for stage in [Stage::Terrain, Stage::Solid, Stage::Textured] {
            seen(stage, frame.shadow_from_world).for_each(|(index, model)| self.fleeting.draw(&mut pass, model, index));
        }
        drop(pass);

        let mut pass = begin(&mut encoder, Some(target), &target.depth);
        pass.set_bind_group(0, &self.pipelines.frame_group, &[]);
        self.fleeting.bind_instances(&mut pass);
        pass.set_bind_group(1, &self.pipelines.texture_group, &[]);
        for stage in Stage::ALL {
            pass.set_pipeline(self.pipelines.of(stage));
            for (index, model) in seen(stage, frame.clip_from_world) {
                if let Some(texture) = model.texture.as_ref().filter(|_| stage == Stage::Textured) {
                    pass.set_bind_group(2, texture, &[]);
                }
                self.fleeting.draw(&mut pass, model, index);
            }
            if stage == Stage::Floor {
                pass.set_pipeline(&self.pipelines.sky);
                pass.draw(0..3, 0..1);
            } else if stage == Stage::SkidMarks {
                pass.set_vertex_buffer(0, target.skid_marks.slice(..));
                pass.draw(0..6 * scene.skid_marks.pieces.len() as u32, draws.len() as u32..instances.len() as u32);
            }
        }
        drop(pass);
        self.queue.submit([encoder.finish()]);
    }

    fn gather(&mut self, scene: &Scene) -> Vec<Draw> {
        let (mut draws, ground) = (Vec::new(), scene.world.ground);
        let mut add = |stage, model: &Model, instance| draws.push(Draw { stage, model: model.clone(), instance });
        let scenery = self.models.scenery(ground);
        add(Stage::Floor, &scenery.layers, at(Mat4::IDENTITY));
        add(Stage::Floor, &scenery.floor, at(Mat4::from_translation(scene.view.eye.with_y(0.0).round())));
        scenery.solids.iter().for_each(|model| add(Stage::Terrain, model, at(Mat4::IDENTITY)));
        scenery.ornaments.iter().for_each(|model| add(Stage::Solid, model, at(Mat4::IDENTITY)));
        for (model, pose) in scenery.props.iter().zip(&scene.world.props) {
            add(Stage::Solid, model, at(pose.to_mat4()));
        }
        let endless = matches!(ground.water, Some((Area::Disc { radius, .. }, _)) if radius.is_infinite());
        let under_camera = if endless { scene.view.eye.round() } else { Vec3::ZERO };
        ground.water.iter().for_each(|water| {
            add(Stage::Water, &scenery.water, at(Mat4::from_translation(under_camera.with_y(water.1))))
        });
        let solid = |model: &Model| if model.texture.is_some() { Stage::Textured } else { Stage::Solid };
        if let Some(level) = &ground.level {
            let nodes = self.models.scene(&level.scene, false);
            let shown = nodes.iter().enumerate().filter(|(node, _)| crate::sim::level::is_drawn(&level.scene, *node));
            let scaled = at(Mat4::from_scale(Vec3::splat(level.scale)));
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
            for Placed { model, instance, is_ghostly } in portrait.gather(&mut self.fleeting, &mut self.models) {
                let stages = if is_ghostly { &[Stage::GhostDepth, Stage::Ghost][..] } else { &[solid(&model)] };
                stages.iter().for_each(|&stage| add(stage, &model, instance));
            }
        }
        if let Some(walker) = world.walker.filter(|_| scene.view.eye.distance(scene.view.focus) > 1.0) {
            add(Stage::Solid, &self.fleeting.add(&people::walker(walker)), at(Mat4::from_translation(walker.position)));
        }
        let particles = scene.particles.mesh(&scene.view, world);
        if !particles.indices.is_empty() {
            add(Stage::Particles, &self.fleeting.add(&particles), at(Mat4::IDENTITY));
        }
        draws
    }

    fn send_skid_marks(&self, target: &mut Target, marks: &SkidMarks) {
        let sent = std::mem::replace(&mut target.skid_marks_sent, marks.laid);
        let unbroken = sent <= marks.laid && sent / CAPACITY == marks.laid / CAPACITY;
        let fresh = if unbroken { sent % CAPACITY..marks.laid % CAPACITY } else { 0..marks.pieces.len() };
        if !fresh.is_empty() {
            self.queue.write_buffer(
                &target.skid_marks,
                (fresh.start * size_of::<Piece>()) as u64,
                bytemuck::cast_slice(&marks.pieces[fresh]),
            );
        }
    }
}

fn at(world_from_model: Mat4) -> Instance {
    Instance { world_from_model, tint: Vec4::ONE }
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

/// A pass that starts clear. Without a target it has only depth.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: Option<&Target>,
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let store = if target.is_some() { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
    let colour = target.map(|target| wgpu::RenderPassColorAttachment {
        view: &target.samples,
        depth_slice: None,
        resolve_target: Some(&target.picture),
        ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::BLACK), store },
    });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[colour][..usize::from(target.is_some())],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
            stencil_ops: target.map(|_| wgpu::Operations { load: wgpu::LoadOp::Clear(0), store }),
        }),
        ..Default::default()
    })
}

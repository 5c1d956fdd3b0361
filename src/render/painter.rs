//! Turns pictures into the device's commands on a thread of its own, while the interface is laid out.

use std::{sync::mpsc, thread};

use glam::Mat4;

use super::{
    buffers::{Fleeting, Model, PictureBuffers},
    pipelines::{Frame, Instance, Pipelines, Stage},
    skid_marks::Piece,
};

/// What a picture is drawn into.
#[derive(Clone)]
pub(super) struct Attachments {
    pub picture: wgpu::TextureView,
    pub samples: wgpu::TextureView,
    pub depth: wgpu::TextureView,
}

pub(super) struct Draw {
    pub stage: Stage,
    pub model: Model,
    pub instance: Instance,
}

pub(super) struct Marks {
    pub buffer: wgpu::Buffer,
    /// The pieces that the buffer lacks, and the place of the first.
    pub fresh: Vec<Piece>,
    pub first_fresh: usize,
    pub count: usize,
}

/// All that it takes to draw a scene.
pub(super) struct Picture {
    pub attachments: Attachments,
    pub frame: Frame,
    pub draws: Vec<Draw>,
    pub fleeting: Fleeting,
    pub marks: Marks,
}

pub(super) struct Painter {
    /// `None` only while it is dropped.
    thread: Option<(mpsc::Sender<Picture>, thread::JoinHandle<()>)>,
    painted: mpsc::Receiver<()>,
    unfinished: usize,
}

impl Painter {
    pub fn start(device: &wgpu::Device, queue: &wgpu::Queue, pipelines: Pipelines) -> Self {
        let buffers = PictureBuffers::new(device);
        let mut encoder = Encoder { device: device.clone(), queue: queue.clone(), pipelines, buffers };
        let (pictures, waiting) = mpsc::channel();
        let (report, painted) = mpsc::channel();
        let work = move || {
            for picture in waiting {
                encoder.submit(picture);
                _ = report.send(());
            }
        };
        let thread = thread::Builder::new().name("painter".to_owned()).spawn(work).expect("a thread can be started");
        Self { thread: Some((pictures, thread)), painted, unfinished: 0 }
    }

    pub fn begin(&mut self, picture: Picture) {
        if let Some((pictures, _)) = &self.thread {
            _ = pictures.send(picture);
            self.unfinished += 1;
        }
    }

    /// Waits until the device's queue has every picture that was begun.
    pub fn finish(&mut self) {
        for _ in 0..std::mem::take(&mut self.unfinished) {
            self.painted.recv().expect("the painter has panicked");
        }
    }
}

impl Drop for Painter {
    /// The program must not end while that thread is in the driver.
    fn drop(&mut self) {
        if let Some((pictures, thread)) = self.thread.take() {
            drop(pictures);
            _ = thread.join();
        }
    }
}

struct Encoder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    buffers: PictureBuffers,
}

impl Encoder {
    fn submit(&mut self, mut picture: Picture) {
        picture.draws.sort_by_key(|draw| draw.stage);
        // The skid marks' comes last.
        let instances: Vec<_> =
            picture.draws.iter().map(|draw| draw.instance).chain([Instance::at(Mat4::IDENTITY)]).collect();
        self.buffers.send(&self.device, &self.queue, &picture.fleeting, &instances);
        self.queue.write_buffer(&self.pipelines.frame, 0, bytemuck::bytes_of(&picture.frame));
        let Marks { buffer, fresh, first_fresh, .. } = &picture.marks;
        if !fresh.is_empty() {
            self.queue.write_buffer(buffer, (first_fresh * size_of::<Piece>()) as u64, bytemuck::cast_slice(fresh));
        }
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.cast_shadows(begin(&mut encoder, None, &self.pipelines.shadow_map), &picture);
        self.shade(begin(&mut encoder, Some(&picture.attachments), &picture.attachments.depth), &picture);
        self.queue.submit([encoder.finish()]);
    }

    fn cast_shadows(&self, mut pass: wgpu::RenderPass, picture: &Picture) {
        pass.set_pipeline(&self.pipelines.shadow);
        pass.set_bind_group(0, &self.pipelines.frame_group, &[]);
        self.buffers.bind_instances(&mut pass);
        for stage in [Stage::Terrain, Stage::Solid, Stage::Textured] {
            for (index, model) in picture.seen(stage, picture.frame.shadow_from_world) {
                self.buffers.draw(&mut pass, model, index);
            }
        }
    }

    fn shade(&self, mut pass: wgpu::RenderPass, picture: &Picture) {
        pass.set_bind_group(0, &self.pipelines.frame_group, &[]);
        self.buffers.bind_instances(&mut pass);
        pass.set_bind_group(1, &self.pipelines.texture_group, &[]);
        for stage in Stage::ALL {
            pass.set_pipeline(self.pipelines.of(stage));
            for (index, model) in picture.seen(stage, picture.frame.clip_from_world) {
                if let Some(texture) = model.texture.as_ref().filter(|_| stage == Stage::Textured) {
                    pass.set_bind_group(2, texture, &[]);
                }
                self.buffers.draw(&mut pass, model, index);
            }
            if stage == Stage::Floor {
                pass.set_pipeline(&self.pipelines.sky);
                pass.draw(0..3, 0..1);
            } else if stage == Stage::SkidMarks {
                let last = picture.draws.len() as u32;
                pass.set_vertex_buffer(0, picture.marks.buffer.slice(..));
                pass.draw(0..6 * picture.marks.count as u32, last..last + 1);
            }
        }
    }
}

impl Picture {
    /// The models of a stage that are in view, each with the index of its instance.
    fn seen(&self, stage: Stage, clip_from_world: Mat4) -> impl Iterator<Item = (u32, &Model)> {
        let is_seen = move |draw: &Draw| {
            draw.stage == stage && draw.model.is_seen(clip_from_world * draw.instance.world_from_model)
        };
        (0..).zip(&self.draws).filter(move |(_, draw)| is_seen(draw)).map(|(index, draw)| (index, &draw.model))
    }
}

/// A pass that starts clear. Without a target it has only depth.
fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: Option<&Attachments>,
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

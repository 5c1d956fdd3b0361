//! Pictures from the renderer, as textures that the panels can paint.

use std::sync::Arc;

use eframe::egui_wgpu::RenderState;
use egui::{Color32, Rect, TextureId, Ui, pos2};
use glam::Vec3;

use super::theme;
use crate::{
    model::Blueprint,
    render::{Particles, Renderer, Scene, SkidMarks, Target, camera::View},
    sim::World,
};

/// Larger textures than this are not on every device.
const MAX_PIXELS: f32 = 8192.0;

/// Where there is no graphics device, as in most tests, it draws nothing.
pub struct Graphics(Option<(RenderState, Renderer)>);

/// One picture, which stays until it is drawn again.
#[derive(Default)]
pub struct Canvas(Option<Texture>);

struct Texture {
    target: Target,
    id: TextureId,
    owner: RenderState,
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.owner.renderer.write().free_texture(&self.id);
    }
}

pub fn tint(colour: Color32) -> Vec3 {
    Vec3::from_array([colour.r(), colour.g(), colour.b()].map(f32::from)) / 255.0
}

impl Graphics {
    pub fn new(state: Option<RenderState>) -> Self {
        Self(state.map(|state| {
            let renderer = Renderer::new(&state.adapter, &state.device, &state.queue);
            (state, renderer)
        }))
    }

    pub fn is_present(&self) -> bool {
        self.0.is_some()
    }

    /// What the device last refused to do, once.
    pub fn take_fault(&self) -> Option<String> {
        self.0.as_ref()?.1.take_fault()
    }

    pub fn draw(&mut self, canvas: &mut Canvas, pixels: egui::Vec2, scene: &Scene) {
        let Some((state, renderer)) = &mut self.0 else { return };
        let size = [pixels.x, pixels.y].map(|side| side.round().clamp(8.0, MAX_PIXELS) as u32);
        canvas.0.take_if(|texture| texture.target.size != size);
        let texture = canvas.0.get_or_insert_with(|| {
            let target = renderer.target(size);
            let id = state.renderer.write().register_native_texture(
                &state.device,
                target.picture(),
                wgpu::FilterMode::Linear,
            );
            Texture { target, id, owner: state.clone() }
        });
        renderer.draw(&mut texture.target, scene);
    }

    /// At the end of a frame, or it would show the pictures of the one before.
    pub fn finish(&mut self) {
        self.0.iter_mut().for_each(|(_, renderer)| renderer.finish());
    }

    /// A vehicle that stands by itself.
    pub fn portray(&mut self, canvas: &mut Canvas, pixels: egui::Vec2, world: &World, view: View) {
        let scene = Scene {
            view,
            world: &world.state_at(0.0),
            ghosts: &[],
            time: 0.0,
            x_ray: false,
            wheel_colours: &theme::WHEELS.map(tint),
            skid_marks: &SkidMarks::default(),
            particles: &Particles::default(),
        };
        self.draw(canvas, pixels, &scene);
    }

    /// From ahead and to the left.
    pub fn thumbnail(&mut self, pixels: egui::Vec2, blueprint: Arc<Blueprint>) -> Canvas {
        let mut canvas = Canvas::default();
        let size = blueprint.bounds().1 - blueprint.bounds().0;
        let zoom = (1.75 * size.y / size.length()).max(0.6);
        let world = World::flat(blueprint);
        let view = View::around(&world.state_at(0.0), glam::vec2(-2.2, 0.2), zoom);
        self.portray(&mut canvas, pixels, &world, view);
        canvas
    }
}

impl Canvas {
    pub fn paint(&self, ui: &Ui, rect: Rect, corner_radius: u8) {
        if let Some(texture) = &self.0 {
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            ui.painter().add(
                egui::epaint::RectShape::filled(rect, corner_radius, Color32::WHITE).with_texture(texture.id, whole),
            );
        }
    }
}

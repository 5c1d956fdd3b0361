//! The vehicle that an import would make, to look round and to click on.

use std::sync::Arc;

use egui::{Sense, Ui};
use glam::{Mat4, Vec2, Vec3, vec2};

use crate::{
    document::fit::Survey,
    editor::{
        canvas::{Canvas, Graphics},
        pen::Pen,
        theme,
    },
    geometry::scene::Node,
    model::Blueprint,
    render::{self, camera::View},
    sim::World,
};

pub(super) struct Preview {
    world: Option<World>,
    canvas: Canvas,
    /// Round from behind, and up from level.
    orbit: Vec2,
    zoom: f32,
}

impl Default for Preview {
    fn default() -> Self {
        Self { world: None, canvas: Canvas::default(), orbit: vec2(-2.1, 0.25), zoom: 0.85 }
    }
}

impl Preview {
    pub fn set(&mut self, blueprint: Option<&Arc<Blueprint>>) {
        self.world = blueprint.cloned().map(World::flat);
    }

    /// After a click, gives the node that it was on, if any, and where in the model.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        size: egui::Vec2,
        graphics: &mut Graphics,
        survey: &Survey,
        chosen: Option<&str>,
    ) -> Option<Option<(String, Vec3)>> {
        let (rect, response) = ui.allocate_exact_size(size, Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Preview"));
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 4, theme::WELL);
        let drag = response.drag_delta() * 0.01;
        self.orbit = vec2(self.orbit.x - drag.x, (self.orbit.y + drag.y).clamp(0.0, 1.5));
        if response.hovered() {
            self.zoom = (self.zoom * (-0.002 * ui.input(|input| input.smooth_scroll_delta().y)).exp()).clamp(0.3, 2.0);
        }
        let world = self.world.as_ref()?;
        let state = world.state_at(0.0);
        let view = View::around(&state, self.orbit, self.zoom);
        graphics.portray(&mut self.canvas, size * ui.pixels_per_point(), world, view);
        self.canvas.paint(ui, rect, 4);

        let blueprint = &state.vehicle.blueprint;
        let clip_from_body = view.clip_from_world(rect.aspect_ratio()) * render::placed(&state);
        let pen = Pen { painter: &painter, rect, clip_from_body };
        for (wheel, plan) in state.vehicle.wheels.iter().zip(&blueprint.wheels) {
            let outer = wheel.hub + Vec3::X * plan.width / 2.0 * wheel.hub.x.signum();
            let is_behind = wheel.hub.x * view.eye.x < -0.01;
            let colour = theme::ACCENT.gamma_multiply(if is_behind { 0.35 } else { 1.0 });
            pen.circle(outer, [Vec3::Y, Vec3::Z].map(|way| way * plan.radius), colour);
        }
        let (low, high) = blueprint.bounds();
        let nose = Vec3::new(0.0, -blueprint.resting_height(), high.z);
        let ahead = Vec3::Z * 0.16 * (high.z - low.z);
        pen.arrow(nose, ahead, theme::CHANGED);
        pen.label(nose + 1.4 * ahead, "Front", theme::CHANGED);

        let scene = survey.worn();
        let body_from_model = Mat4::from(blueprint.vehicle().model.body_from_model());
        let pen = Pen { clip_from_body: clip_from_body * body_from_model, ..pen };
        let extent = |node: usize| scene.with_all_below(scene.nodes.iter().map(Node::bounds).collect())[node];
        if let Some((low, high)) = chosen.and_then(|name| extent(scene.find(name)?)) {
            pen.placed(low.midpoint(high), glam::Quat::IDENTITY).cuboid((high - low) / 2.0, 1.3, theme::CHANGED);
        }
        let ray = pen.ray(response.interact_pointer_pos().filter(|_| response.clicked())?);
        Some(scene.hit(ray.origin, ray.dir).map(|(node, point)| (scene.nodes[node].name.clone(), point)))
    }
}

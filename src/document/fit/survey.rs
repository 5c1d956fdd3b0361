//! How a model is read as a vehicle: its scale and axes, its wheels, and what is hidden.

use std::sync::Arc;

use glam::Vec3;

use super::{Fit, wheels::Search};
use crate::{
    geometry::scene::{self, Scene},
    model::{Axis, CutOut, Model, skin::MAX_CUT_OUTS},
};

#[derive(Debug, Clone)]
pub(crate) struct Survey {
    /// Turned square already.
    scene: Arc<Scene>,
    pub model: Model,
    /// The names of nodes and cut-outs.
    pub wheels: Vec<String>,
}

impl Survey {
    /// As far as names and shapes tell.
    pub fn guess(scene: Arc<Scene>) -> Self {
        let hidden = unwanted(&scene);
        let turn_deg = squaring(&scene, &scene.hidden_by(&Model { hidden: hidden.clone(), ..Model::default() }));
        let scene = scene.worn_as(&Model { turn_deg, ..Model::default() });
        let model = Model { hidden, turn_deg, ..Model::default() };
        let mut survey = Self { scene, model, wheels: Vec::new() };
        let size = survey.size();
        // glTF says +Y is up, but a model that is longest that way was exported lying on its tail.
        let usual = if size.y > 1.3 * size.x.max(size.z) { Axis::PlusZ } else { Axis::PlusY };
        let longest = |up: Axis| Axis::ALL[2 * (size * (1.0 - up.vector().abs())).max_position()];
        let has_wheels = |up: &Axis| {
            let forward = longest(*up).vector();
            let wheels = survey.search(up.vector(), forward).wheels();
            wheels.iter().any(|wheel| (wheel.centre - wheels[0].centre).dot(forward).abs() > wheel.radius)
        };
        let up = [usual, Axis::PlusY, Axis::PlusZ, Axis::MinusZ, Axis::MinusY].into_iter().find(has_wheels);
        survey.model.up = up.unwrap_or(usual);
        survey.model.forward = longest(survey.model.up);
        survey.find_wheels();
        if survey.faces_backward() {
            survey.model.forward = Axis::ALL[survey.model.forward as usize + 1];
        }
        // Metres, centimetres, millimetres, inches, or an exporter's hundredth of a metre.
        let length = survey.length();
        let scale = [1.0, 0.01, 0.001, 0.0254, 100.0].into_iter().find(|scale| (1.2..16.0).contains(&(scale * length)));
        survey.model.scale = scale.unwrap_or(4.4 / length);
        survey
    }

    /// The model as it is drawn.
    pub fn worn(&self) -> Arc<Scene> {
        self.scene.worn_as(&Model { turn_deg: 0.0, ..self.model.clone() })
    }

    pub fn fit(&self) -> Result<Fit, &'static str> {
        let scene = self.worn();
        Fit::new(&scene, &self.model, &self.wheels.iter().filter_map(|name| scene.find(name)).collect::<Vec<_>>())
    }

    /// From nose to tail, in m.
    pub fn length(&self) -> f32 {
        self.size().dot(self.model.forward.vector()).abs().max(1e-6) * self.model.scale
    }

    pub fn set_length(&mut self, metres: f32) {
        self.model.scale = (self.model.scale * metres / self.length()).clamp(1e-6, 1e6);
    }

    /// Forgets the wheels, and looks for them along the axes as they now are.
    pub fn find_wheels(&mut self) {
        self.wheels.clear();
        self.model.cut_outs.clear();
        let wheels = self.own_search().wheels();
        wheels.into_iter().for_each(|wheel| self.add_wheel(wheel));
    }

    /// The wheel that a node of [`Self::worn`] is, or is part of.
    pub fn wheel_of(&self, node: usize) -> Option<&String> {
        let scene = self.worn();
        scene.ancestry(node).find_map(|above| self.wheels.iter().find(|name| **name == scene.nodes[above].name))
    }

    /// Makes a wheel of the round piece at `point` and of the one opposite, or else of the whole node.
    pub fn make_wheel(&mut self, node: usize, point: Option<Vec3>) {
        let Some(name) = self.scene.nodes.get(node).map(|node| node.name.clone()) else { return };
        self.model.hidden.retain(|other| *other != name);
        let wheels = point.map_or(Vec::new(), |point| self.own_search().wheels_at(node, point));
        if wheels.is_empty() && self.wheel_of(node).is_none() {
            self.wheels.push(name);
        }
        wheels.into_iter().for_each(|wheel| self.add_wheel(wheel));
    }

    pub fn make_body(&mut self, node: usize) {
        let name = self.wheel_of(node).cloned().unwrap_or_else(|| self.worn().nodes[node].name.clone());
        self.wheels.retain(|other| *other != name);
        self.model.hidden.retain(|other| *other != name);
        self.model.cut_outs.retain(|wheel| wheel.name != name);
    }

    pub fn hide(&mut self, node: usize) {
        let name = self.worn().nodes[node].name.clone();
        self.wheels.retain(|other| *other != name);
        if !self.model.hidden.contains(&name) {
            self.model.hidden.push(name);
        }
    }

    fn add_wheel(&mut self, wheel: CutOut) {
        if self.wheels.len() >= MAX_CUT_OUTS || self.model.cut_outs.iter().any(|known| known.holds(wheel.centre)) {
            return;
        }
        let name = self.own_search().node_of(&wheel).map(|node| self.scene.nodes[node].name.clone());
        let name = name.unwrap_or_else(|| {
            let is_free = |name: &String| {
                self.scene.find(name).is_none() && self.model.cut_outs.iter().all(|other| other.name != *name)
            };
            let name = (1..).map(|number| format!("wheel {number}")).find(is_free).unwrap_or_default();
            self.model.cut_outs.push(CutOut { name: name.clone(), ..wheel });
            name
        });
        if !self.wheels.contains(&name) {
            self.wheels.push(name);
        }
    }

    fn search(&self, up: Vec3, forward: Vec3) -> Search<'_> {
        let across = up.cross(forward).normalize_or(up.any_orthonormal_vector());
        Search::new(&self.scene, &self.scene.hidden_by(&self.model), up, across)
    }

    fn own_search(&self) -> Search<'_> {
        self.search(self.model.up.vector(), self.model.forward.vector())
    }

    fn bounds(&self) -> (Vec3, Vec3) {
        let hidden = self.scene.hidden_by(&self.model);
        let shown = self.scene.nodes.iter().zip(hidden).filter(|(_, hidden)| !hidden);
        scene::around(shown.map(|(node, _)| node.bounds())).unwrap_or((Vec3::ZERO, Vec3::ONE))
    }

    fn size(&self) -> Vec3 {
        let (low, high) = self.bounds();
        high - low
    }

    /// Whatever is called front lies ahead, and so do wheels that are steered. Failing that, glTF's own forward does.
    fn faces_backward(&self) -> bool {
        let (low, high) = self.bounds();
        let forward = self.model.forward.vector();
        let ahead = |point: Vec3| (point - low.midpoint(high)).dot(forward);
        let extents = self.scene.with_all_below(self.scene.nodes.iter().map(scene::Node::bounds).collect());
        let named = self.scene.nodes.iter().zip(extents).filter_map(|(node, extent)| {
            let is_front =
                node.is_called(&["front", "headl", "hood", "bonnet"]) || node.has_word(&["fl", "fr", "lf", "rf"]);
            let is_rear = node.is_called(&["rear", "back", "tail", "trunk", "exhaust"])
                || node.has_word(&["rl", "rr", "lr", "bl", "br"]);
            let (from, to) = extent.filter(|_| is_front != is_rear)?;
            Some(ahead(from.midpoint(to)) * if is_front { 1.0 } else { -1.0 })
        });
        let steered = self.model.cut_outs.iter().filter(|wheel| wheel.axis.dot(forward).abs() > 0.1);
        let leaning: f32 = named.chain(steered.map(|wheel| ahead(wheel.centre))).sum();
        leaning < 0.0 || leaning == 0.0 && self.model.up == Axis::PlusZ
    }
}

/// The turn about Y that gives a model the smallest box from above, if that is much smaller. In degrees.
fn squaring(scene: &Scene, hidden: &[bool]) -> f32 {
    let count = scene.points(|node| !hidden[node]).count();
    let points: Vec<Vec3> = scene.points(|node| !hidden[node]).step_by(count / 20_000 + 1).collect();
    let area = |degrees: f32| {
        let turn = glam::Quat::from_rotation_y(degrees.to_radians());
        scene::bounds(points.iter().map(|point| turn * *point))
            .map_or(0.0, |(low, high)| (high.x - low.x) * (high.z - low.z))
    };
    let best_near = |middle: f32, step: f32| {
        let trials = (-15..=15).map(|steps| middle + step * steps as f32).map(|degrees| (degrees, area(degrees)));
        trials.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.0, |best| best.0)
    };
    let best = [3.0, 0.2, 0.01].into_iter().fold(0.0, best_near);
    if area(best) < 0.85 * area(0.0) { (best * 100.0).round() / 100.0 } else { 0.0 }
}

/// Collision shapes, and the floor or the shadow that a model is shown on.
fn unwanted(scene: &Scene) -> Vec<String> {
    let (low, high) = scene::around(scene.nodes.iter().map(scene::Node::bounds)).unwrap_or_default();
    let whole = high - low;
    let is_floor = |(from, to): (Vec3, Vec3)| {
        let size = to - from;
        size.y < 0.1 * whole.y && from.y - low.y < 0.05 * whole.y && size.x > 0.9 * whole.x && size.z > 0.9 * whole.z
    };
    let is_first_collider =
        |node: &scene::Node| node.is_collider && node.parent.is_none_or(|parent| !scene.nodes[parent].is_collider);
    let parents: std::collections::HashSet<usize> = scene.nodes.iter().filter_map(|node| node.parent).collect();
    let nodes = scene.nodes.iter().enumerate();
    let nodes = nodes.filter(|(index, node)| {
        is_first_collider(node) || !parents.contains(index) && node.bounds().is_some_and(is_floor)
    });
    nodes.map(|(_, node)| node.name.clone()).take(crate::model::skin::MAX_HIDDEN).collect()
}

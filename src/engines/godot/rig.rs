//! Which of a scene's nodes make the vehicle, and which way it faces.

use glam::{Mat3, Vec3};

use super::{scene::Scene, syntax};
use crate::{
    document::game::{MAX_WHEELS, too_many_wheels},
    model::Problem,
};

const MAX_SHAPES: usize = 64;
const JOINTS: [&str; 4] = ["PinJoint", "Generic6DOFJoint", "ConeTwistJoint", "HingeJoint"];

/// A `VehicleBody3D` with its direct children.
pub(super) struct Rig {
    pub body: usize,
    pub wheels: Vec<usize>,
    pub shapes: Vec<usize>,
}

impl Scene<'_> {
    /// Those that have wheels.
    pub fn vehicles(&self) -> Vec<usize> {
        let has_wheels = |&node: &usize| !self.children_of_class(node, "VehicleWheel").is_empty();
        (0..self.nodes.len()).filter(|&node| self.nodes[node].class == "VehicleBody").filter(has_wheels).collect()
    }

    /// What a vehicle is chosen by.
    pub fn title(&self, body: usize) -> String {
        if body == 0 { self.nodes[0].name.to_owned() } else { self.path(body) }
    }

    /// The one with this title, or else the first that is driven.
    pub fn chosen(&self, title: &str) -> Result<Rig, Problem> {
        let all = self.vehicles();
        let is_driven = |body: &&usize| {
            self.children_of_class(**body, "VehicleWheel")
                .iter()
                .any(|&wheel| self.is_on(&self.object(wheel), "use_as_traction"))
        };
        let body = all
            .iter()
            .find(|&&body| !title.is_empty() && self.title(body) == title)
            .or(all.iter().find(is_driven))
            .or(all.first());
        self.rig(*body.ok_or_else(|| self.why_no_vehicle())?)
    }

    fn rig(&self, body: usize) -> Result<Rig, Problem> {
        let rig = Rig {
            body,
            wheels: self.children_of_class(body, "VehicleWheel"),
            shapes: self.children_of_class(body, "CollisionShape"),
        };
        let fault = match (rig.wheels.len(), rig.shapes.len()) {
            (wheels, _) if wheels > MAX_WHEELS => too_many_wheels(wheels),
            (_, shapes) if shapes > MAX_SHAPES => {
                Problem::error(format!("it has {shapes} shapes, and at most {MAX_SHAPES} can be simulated"))
            }
            _ => return Ok(rig),
        };
        Err(self.fault(fault, self.nodes[body].layers[0]))
    }

    fn why_no_vehicle(&self) -> Problem {
        let is_telling = |node: &&super::scene::Node| {
            node.parent.is_none() || node.parent.is_some_and(|parent| self.nodes[parent].class == "VehicleBody")
        };
        let unread = self.nodes.iter().filter(|node| node.unread.is_some());
        let unread = unread.clone().find(is_telling).or(unread.clone().next().filter(|_| !self.strays.is_empty()));
        let body = self.nodes.iter().find(|node| node.class == "VehicleBody");
        let (node, why) = match (unread.and_then(|node| Some((node, node.unread?.0))), body) {
            (Some((node, path)), _) if path.ends_with(".tscn") => (
                Some(node),
                format!("its nodes are in {path}, which was not found. Open the scene from within its project"),
            ),
            (Some((node, path)), _) => (
                Some(node),
                format!(
                    "its nodes are in {path}, which is not text. In Godot, choose Clear Inheritance or Make Local, and save it as .tscn"
                ),
            ),
            (None, Some(body)) => (Some(body), format!("`{}` has no VehicleWheel3D as a direct child", body.name)),
            (None, None) => (None, "there is no VehicleBody3D in this scene".to_owned()),
        };
        match node.and_then(|node| node.layers.last()) {
            Some(&layer) => self.fault(Problem::error(why), layer),
            None => Problem::error(why).on_line(1),
        }
    }

    /// Each joint, with the two nodes that it joins.
    pub fn joints(&self) -> impl Iterator<Item = (usize, [usize; 2])> {
        (0..self.nodes.len()).filter(|&node| JOINTS.contains(&self.nodes[node].class)).filter_map(|joint| {
            let end = |key: &str| {
                let layers = &self.nodes[joint].layers;
                let (_, pair) = self.pair(layers, key).or_else(|| self.pair(layers, &format!("nodes/{key}")))?;
                self.find(joint, syntax::unquoted(syntax::call(pair.value)?.1.next()?))
            };
            Some((joint, [end("node_a")?, end("node_b")?]))
        })
    }

    /// The undriven vehicle that a joint holds to this one, and that joint.
    pub fn trailer(&self, rig: &Rig) -> Option<(Rig, usize)> {
        self.joints().filter(|(_, ends)| ends.contains(&rig.body)).find_map(|(joint, ends)| {
            let other = ends.into_iter().find(|&end| end != rig.body && self.nodes[end].class == "VehicleBody")?;
            let trailer = self.rig(other).ok().filter(|other| !other.wheels.is_empty())?;
            let is_driven = trailer.wheels.iter().any(|&wheel| self.is_on(&self.object(wheel), "use_as_traction"));
            (!is_driven).then_some((trailer, joint))
        })
    }

    /// The body's z, or its x if it is built along that.
    pub fn length_axis(&self, rig: &Rig) -> Vec3 {
        let axle = self.transform(rig.wheels[0]).unwrap_or_default().x_axis;
        if axle.x.abs() >= axle.z.abs() { Vec3::Z } else { Vec3::X }
    }

    /// Takes the scene's axes to ours, in which the nose is +Z.
    pub fn ours_from_scene(&self, rig: &Rig, facing: f32) -> Mat3 {
        let nose = self.length_axis(rig) * facing.signum();
        Mat3::from_cols(Vec3::Y.cross(nose), Vec3::Y, nose).transpose()
    }
}

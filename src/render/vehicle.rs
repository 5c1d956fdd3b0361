//! What is drawn for one vehicle, and where.

use std::sync::Arc;

use glam::{Affine3A, Mat4, Quat, Vec3, Vec4, vec3};

use super::{
    buffers::{Fleeting, Model},
    machinery,
    models::{Models, SceneModels},
    people,
    pipelines::Instance,
};
use crate::{
    geometry::{
        loading,
        mesh::Mesh,
        scene::{self, Scene},
    },
    model::{Blueprint, Finish, wheel_plan::WheelPlan},
    sim::{VehicleState, vehicle::DebrisSource, wheel::FLAT_SINKS},
};

/// The colour and the opacity of a body that is seen through.
const X_RAY: Vec4 = Vec4::new(0.7, 0.85, 1.0, 0.4);

/// One mesh in its place.
pub(super) struct Placed {
    pub model: Model,
    pub instance: Instance,
    pub is_ghostly: bool,
}

/// How to draw one vehicle.
pub(super) struct Portrait<'a> {
    pub vehicle: &'a VehicleState,
    pub world_from_body: Mat4,
    pub ghost: Option<Vec3>,
    pub from_inside: bool,
    pub x_ray: bool,
    pub wheel_colours: &'a [Vec3],
}

/// The user's model, and for each of its nodes, the wheel that it belongs to.
struct Worn {
    scene: Arc<Scene>,
    models: Arc<SceneModels>,
    wheels: Vec<Option<usize>>,
    body_from_model: Mat4,
}

fn all_wheels(blueprint: &Blueprint) -> impl Iterator<Item = &WheelPlan> {
    blueprint.wheels.iter().chain(&blueprint.dummies)
}

impl Worn {
    fn of(blueprint: &Blueprint, models: &mut Models) -> Option<Self> {
        let scene = loading::lately(blueprint.model_file.as_ref()?).ok()?.worn_as(&blueprint.vehicle().model);
        let node = |plan: &WheelPlan| {
            let axle = &blueprint.vehicle().axles[plan.axle];
            scene.find(if axle.mirror && plan.hub.x < 0.0 { &axle.mirror_node } else { &axle.node })
        };
        let nodes: Vec<Option<usize>> = all_wheels(blueprint).map(node).collect();
        let wheel =
            |node: usize| scene.ancestry(node).find_map(|above| nodes.iter().position(|own| *own == Some(above)));
        let (wheels, body_from_model) =
            ((0..scene.nodes.len()).map(wheel).collect(), blueprint.vehicle().model.body_from_model().into());
        Some(Self { models: models.scene(&scene, true), scene, wheels, body_from_model })
    }

    /// The patches of the body, or of one wheel, and what takes them to its own origin.
    fn piece(&self, wheel: Option<usize>) -> Option<(impl Iterator<Item = &(Model, bool)>, Mat4)> {
        let nodes = move || (0..self.wheels.len()).filter(move |&node| self.wheels[node] == wheel);
        let corners =
            nodes().flat_map(|node| &self.scene.nodes[node].patches).flat_map(|patch| [patch.bounds.0, patch.bounds.1]);
        let (low, high) = scene::bounds(corners)?;
        let hub = wheel.map_or(Vec3::ZERO, |_| self.body_from_model.transform_point3(low.midpoint(high)));
        Some((nodes().flat_map(|node| &self.models[node]), Mat4::from_translation(-hub) * self.body_from_model))
    }
}

impl Portrait<'_> {
    pub fn gather(&self, fleeting: &mut Fleeting, models: &mut Models) -> Vec<Placed> {
        let (vehicle, blueprint, mut all) = (self.vehicle, &self.vehicle.blueprint, Vec::new());
        let (plain, worn) = (models.vehicle(blueprint), Worn::of(blueprint, models));
        // Below zero, the brake lamps' brightness tells the shader to char it.
        let lamps = if vehicle.condition.destroyed { -1.0 } else { vehicle.controls.brake };
        let ghost = self.ghost.map(|colour| colour.extend(1.0));
        // What has no colour of its own is bodywork.
        let mut add = |model: &Model, is_glass: bool, world_from_model: Mat4, colour: Option<Vec3>| {
            let ghost = ghost.or((self.x_ray && colour.is_none()).then_some(X_RAY));
            let instance =
                Instance { world_from_model, tint: ghost.unwrap_or(colour.unwrap_or(Vec3::ONE).extend(lamps)) };
            let hidden = model.is_empty() || is_glass && self.from_inside;
            all.extend((!hidden).then(|| Placed { model: model.clone(), instance, is_ghostly: ghost.is_some() }));
        };
        let parts = blueprint.vehicle().body.parts.iter().zip(&plain.parts).enumerate().filter(|_| worn.is_none());
        for (index, (part, twins)) in parts.filter(|(_, (part, _))| part.finish != Finish::Hidden) {
            let mount = self.world_from_body * vehicle.crew.mount(blueprint, &part.name);
            for (twin, ((position, rotation), [solid, glass])) in part.placements().zip(twins).enumerate() {
                if part.debris.stays_visible || !vehicle.condition.has_lost(index, twin) {
                    let place = mount * Mat4::from_rotation_translation(rotation, position);
                    add(solid, false, place, None);
                    add(glass, true, place, None);
                }
            }
        }
        if let Some((patches, place)) = worn.as_ref().and_then(|worn| worn.piece(None)) {
            patches.for_each(|(model, is_glass)| add(model, *is_glass, self.world_from_body * place, None));
        }
        let mut pieces: Vec<(usize, Mat4)> = (0..plain.wheels.len())
            .filter_map(|index| Some((index, self.world_from_body * self.wheel(index)?)))
            .collect();
        for piece in vehicle.condition.debris.iter().filter(|_| self.ghost.is_none()) {
            let place = piece.pose.to_mat4();
            match piece.source {
                DebrisSource::Wheel(index) => pieces.extend((index < blueprint.wheels.len()).then_some((index, place))),
                DebrisSource::Part(part, twin) => models.vehicle(&piece.blueprint).parts[part][twin]
                    .iter()
                    .for_each(|model| add(model, false, place, None)),
            }
        }
        for (index, place) in pieces {
            match worn.as_ref().and_then(|worn| worn.piece(Some(index))) {
                Some((patches, centred)) => {
                    patches.for_each(|(model, _)| add(model, false, place * centred, Some(Vec3::ONE)))
                }
                None => {
                    add(&plain.wheels[index], false, place, Some(self.wheel_colours[index % self.wheel_colours.len()]))
                }
            }
        }
        let moving = fleeting.add(|mesh| self.moving_parts(mesh, worn.is_none() || self.x_ray));
        add(&moving, false, self.world_from_body, Some(Vec3::ONE));
        all
    }

    fn moving_parts(&self, mesh: &mut Mesh, is_plain: bool) {
        machinery::build(mesh, self.vehicle, is_plain);
        // A ghost shows only its outer skin.
        if self.ghost.is_none() && is_plain {
            machinery::suspension(mesh, self.vehicle);
        }
        if self.ghost.is_none() && !self.x_ray {
            people::aboard(mesh, self.vehicle, self.from_inside);
        }
    }

    /// Where a wheel is in the body, counting those for show after the real ones. `None` if it has come off.
    fn wheel(&self, index: usize) -> Option<Affine3A> {
        let (vehicle, blueprint) = (self.vehicle, &self.vehicle.blueprint);
        let plan = all_wheels(blueprint).nth(index)?;
        let axle = &blueprint.vehicle().axles[plan.axle];
        let (hub, axis, turned, flat) = match vehicle.wheels.get(index) {
            Some(wheel) if wheel.lost && !axle.debris.stays_visible => return None,
            Some(wheel) => (wheel.hub, wheel.spin_axis, wheel.turned, wheel.flat),
            None => {
                // It turns as the nearest real wheel does.
                let real =
                    vehicle.wheels.iter().min_by(|a, b| a.hub.distance(plan.hub).total_cmp(&b.hub.distance(plan.hub)));
                let steered =
                    Quat::from_axis_angle(plan.steering_axis, -vehicle.steering_angle * plan.steer) * plan.spin_axis;
                (plan.hub, steered, real.map_or(0.0, |wheel| wheel.turned), false)
            }
        };
        let hub = hub + axle.drawn_offset * vec3((plan.hub.x * axle.position.x).signum(), 1.0, 1.0);
        let squashed = Affine3A::from_scale(vec3(1.0, 1.0 - f32::from(flat) * FLAT_SINKS, 1.0));
        let spun = Affine3A::from_rotation_x(if axle.spins { turned } else { 0.0 });
        Some(Affine3A::from_rotation_translation(Quat::from_rotation_arc(Vec3::X, axis), hub) * squashed * spun)
    }
}

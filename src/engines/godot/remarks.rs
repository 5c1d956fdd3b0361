//! What Godot's own inspector does not say: real rates and forces, and what in a scene does not act as it seems to.

use glam::{Quat, vec3};

use super::{rig::Rig, scene::Scene, settings::PLOTTED_SPEED};
use crate::{
    document::{Handle, Reading, Remark, derived, game::Driver},
    model::{Blueprint, Finish, Grip, Path, Problem, Severity, Spring, Vehicle, units::KMH},
};

/// A body's keys that change its motion, and are not simulated.
const UNCOVERED: [&str; 6] =
    ["freeze", "lock_rotation", "axis_lock_", "custom_integrator", "constant_force", "constant_torque"];

fn of_wheels(reading: &Reading, blueprint: &Blueprint, owner: &Path) -> Vec<(Path, Remark)> {
    let vehicle = blueprint.vehicle();
    let mut all =
        vec![(owner.key("mass"), derived::weight(blueprint)), (owner.key("inertia"), derived::inertia(blueprint))];
    all.retain(|(path, _)| path.get(&reading.values).is_some());
    for (index, wheel) in blueprint.wheels.iter().enumerate() {
        let item = owner.key("wheels").index(index);
        let (Spring::Godot { law: spring }, Grip::Godot { law: grip }) =
            (&vehicle.suspensions[index].spring, &blueprint.tyre(wheel).grip)
        else {
            continue;
        };
        let critical = 2.0 * (spring.rate * wheel.corner_mass).sqrt().max(1e-6);
        let damper =
            |damping: f32| Remark::Derived(format!("{damping:.0} N·s/m, {:.2} of critical", damping / critical));
        let firmness = grip.firmness(vehicle.step_rate.recip());
        let stiffness = firmness * blueprint.mass().total * PLOTTED_SPEED.to_radians();
        let limit = if firmness < grip.roll_influence.recip() { ", the most at this tick rate" } else { "" };
        all.extend([
            (item.key("suspension_stiffness"), derived::spring(wheel)),
            (item.key("suspension_travel"), derived::travel(wheel)),
            (
                item.key("suspension_max_force"),
                Remark::Derived(format!(
                    "{:.1} times its load at rest",
                    spring.max_force / wheel.static_load.max(1e-3)
                )),
            ),
            (item.key("damping_compression"), damper(spring.bump)),
            (item.key("damping_relaxation"), damper(spring.rebound)),
            (
                item.key("wheel_roll_influence"),
                Remark::Derived(format!("corners with {stiffness:.0} N/° at 50 km/h{limit}")),
            ),
        ]);
        all.extend((*owner == Path::ROOT).then(|| (item, Remark::Wheels(vec![index]))));
    }
    all
}

pub(super) fn remarks(reading: &Reading, blueprint: &Blueprint) -> Vec<(Path, Remark)> {
    let mut all = of_wheels(reading, blueprint, &Path::ROOT);
    all.extend(blueprint.trailers().iter().flat_map(|trailer| of_wheels(reading, trailer, &Path::of("trailer"))));
    let vehicle = blueprint.vehicle();
    let weight = blueprint.weight().max(1e-6);
    let braking: f32 = blueprint.wheels.iter().map(|wheel| wheel.brake_torque / wheel.radius).sum();
    let text = format!("{braking:.0} N in all at {} Hz, or {:.2} g", vehicle.step_rate, braking / weight);
    all.push((Path::of("driver.brake"), Remark::Derived(text)));
    all.push((Path::of("driver.max_steer"), Remark::Derived(format!("{:.1}°", vehicle.steering.max_angle_deg))));
    if let crate::model::Drivetrain::Godot { law } = &vehicle.drivetrain {
        let top =
            (1..=1000).map(|kmh| kmh as f32 / KMH).find(|&speed| blueprint.resistance(speed) >= law.force_at(speed));
        let top = top.map_or("no top speed".to_owned(), |speed| format!("up to {:.0} km/h", speed * KMH));
        all.push((
            Path::of("driver.engine_force"),
            Remark::Derived(format!("{:.0} N in all, or {:.2} g, {top}", law.force, law.force / weight)),
        ));
    }
    all
}

pub(super) fn handles(reading: &Reading, blueprint: &Blueprint) -> Vec<Handle> {
    let position = |index: usize| {
        serde_json::from_value::<glam::Vec3>(reading.values["wheels"][index]["position"].clone()).unwrap_or_default()
    };
    // The turn about y that best takes the wheels as they are written to where they stand.
    let misfit = |turn: &Quat| {
        blueprint
            .wheels
            .iter()
            .enumerate()
            .map(|(index, wheel)| (*turn * position(index) - wheel.hub).with_y(0.0).length())
            .sum::<f32>()
    };
    let turns = (0..4).map(|quarter| Quat::from_rotation_y(quarter as f32 * std::f32::consts::FRAC_PI_2));
    let turn = turns.min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or_default();
    let scene_from_ours =
        glam::Mat3::from_cols_array(&glam::Mat3::from_quat(turn.inverse()).to_cols_array().map(f32::round));
    let wheel = |(index, wheel): (usize, &crate::model::wheel_plan::WheelPlan)| {
        let half = vec3(wheel.width / 2.0, wheel.radius, wheel.radius);
        let handle = Handle::new(Path::of("wheels").index(index), wheel.hub, half, false).sized_along([
            "",
            "wheel_radius",
            "wheel_radius",
        ]);
        Handle { position: Some((Path::of("position"), scene_from_ours)), wheel: Some(index), ..handle }
    };
    blueprint.wheels.iter().enumerate().map(wheel).collect()
}

/// If its springs would let it sink further than its shapes can.
pub(super) fn grounding(vehicle: &Vehicle) -> Option<Problem> {
    let blueprint = Blueprint::new(Vehicle { trailers: Vec::new(), ..vehicle.clone() }).ok()?;
    let solids = vehicle.body.parts.iter().filter(|part| part.is_solid());
    let lowest = solids.flat_map(|part| {
        part.placements()
            .map(|(at, turn)| part.shape.solid().compute_aabb(&rapier3d::prelude::Pose::from_parts(at, turn)).mins.y)
    });
    let depth = -lowest.reduce(f32::min)? - blueprint.resting_height();
    (depth > 0.02).then(|| {
        let words = format!("it lies on its shapes, which reach {:.0} mm below its wheels at rest. Stiffen the springs, or lower the wheels", 1e3 * depth);
        Problem::warning(words).at(Path::of("wheels").index(0).key("suspension_stiffness"))
    })
}

pub(super) fn undrawn(scene: &Scene, rig: &Rig, vehicle: &Vehicle) -> Option<Problem> {
    let is_bare = vehicle.model.file.is_empty()
        && vehicle.body.parts.iter().any(|part| part.collides && part.finish == Finish::Paint);
    let below = scene.nodes[rig.body].children.iter().map(|&child| &scene.nodes[child]);
    let has_looks = below.into_iter().any(|node| node.class == "MeshInstance" || node.unread.is_some());
    let words = "its collision shapes are drawn, since only primitive meshes and an instanced glTF can be read";
    (is_bare && has_looks).then(|| Problem::new(Severity::Note, words))
}

pub(super) fn doubts(scene: &Scene, rig: &Rig, driver: &Driver) -> Vec<Problem> {
    let mut all = Vec::new();
    let mut warn = |node: usize, severity, message: String| {
        all.extend(scene.nodes[node].layers.last().map(|&layer| scene.fault(Problem::new(severity, message), layer)));
    };
    let body = &scene.nodes[rig.body];
    for &child in &body.children {
        let node = &scene.nodes[child];
        if let Some((path, _)) = node.unread.filter(|(path, _)| path.ends_with("scn")) {
            warn(
                child,
                Severity::Warning,
                format!("{path} is missing or is not text. If `{}` is a wheel or a shape, it is left out", node.name),
            );
        }
        if node.class == "CollisionPolygon"
            || node.class == "CollisionShape"
                && scene.pair(&node.layers, "shape").is_some()
                && scene.solid(child).is_none()
        {
            warn(
                child,
                Severity::Warning,
                format!("the shape of `{}` cannot be read, so it neither collides nor weighs here", node.name),
            );
        }
        let has =
            |key| scene.pair(&node.layers, key).is_some_and(|(_, pair)| super::syntax::number(pair.value) != Some(0.0));
        if node.class == "VehicleWheel" && ["engine_force", "brake", "steering"].into_iter().any(has) {
            warn(
                child,
                Severity::Note,
                format!(
                    "`{}` has an engine force, a brake or steering of its own, which Skidpad's driver replaces",
                    node.name
                ),
            );
        }
        for &inner in node.children.iter().filter(|&&inner| scene.nodes[inner].class == "VehicleWheel") {
            warn(
                inner,
                Severity::Warning,
                format!("`{}` is not a direct child of the body, so Godot ignores it", scene.nodes[inner].name),
            );
        }
    }
    let pairs = body.layers.iter().flat_map(|&layer| &scene.section(layer).pairs);
    for pair in
        pairs.filter(|pair| pair.value != "false" && UNCOVERED.iter().any(|key| pair.key.starts_with(key))).take(8)
    {
        warn(rig.body, Severity::Warning, format!("`{}` changes the motion in Godot, and is not simulated", pair.key));
    }
    if scene.centre_is_refused(rig) {
        warn(
            rig.body,
            Severity::Warning,
            "`center_of_mass` comes before `center_of_mass_mode`, so Godot refuses it".to_owned(),
        );
    }
    let vehicles = scene.vehicles().len();
    if vehicles > 1 + usize::from(scene.trailer(rig).is_some()) {
        warn(
            rig.body,
            Severity::Note,
            format!(
                "this is `{}`, one of {vehicles} vehicles in the scene. `estimates.modification` chooses another",
                scene.title(rig.body)
            ),
        );
    }
    if scene
        .joints()
        .any(|(joint, ends)| ends.contains(&rig.body) && scene.trailer(rig).is_none_or(|(_, own)| own != joint))
    {
        warn(
            rig.body,
            Severity::Note,
            "what its joints hold is not simulated, unless it is one undriven vehicle".to_owned(),
        );
    }
    let pushes = scene.pushes(rig, driver.facing);
    let message = match pushes.iter().sum::<f32>() {
        sum if sum.abs() < pushes.len() as f32 => "its driven wheels face opposite ways, and push against each other",
        sum if sum * driver.engine_force < 0.0 => {
            "in Godot this force would drive it backward, so change its sign. Here it drives forward"
        }
        _ => return all,
    };
    all.push(Problem::warning(message).at(Path::of("driver.engine_force")));
    all
}

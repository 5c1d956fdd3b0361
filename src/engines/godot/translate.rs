//! A scene's vehicle in SI, under Godot's laws.

use glam::{Mat3, Quat, Vec3, vec3};

use super::{
    keys::Object,
    looks,
    rig::Rig,
    scene::Scene,
    settings::{Drive, Grip, Spring},
};
use crate::{
    document::game::Driver,
    geometry::scene::bounds,
    model::{
        self, Aero, Axle, Body, Brakes, CentreOfMass, Contact, Drivetrain, Finish, Hitch, Inertia, Mass, Part, Shape,
        Steering, Suspension, Trailer, Tyre, Vehicle,
        units::{AIR_DENSITY, KMH},
        wheel_plan::at_front,
    },
};

/// Godot's spring counts only this share of the ray's shortening.
pub(super) fn softening(rest_length: f32, radius: f32) -> f32 {
    (rest_length + radius) / (rest_length + 2.0 * radius)
}

impl<'a> Scene<'a> {
    pub fn rate(&self) -> f32 {
        ["common/physics_ticks_per_second", "common/physics_fps"]
            .map(|key| self.number(&self.physics(), key))
            .iter()
            .sum()
    }

    /// `kind` is `linear` or `angular`. In 1/s.
    pub fn damping(&self, rig: &Rig, kind: &str) -> f32 {
        let body = self.object(rig.body);
        let own = self.number(&body, &format!("{kind}_damp"));
        let replaces =
            if self.is_old(0) { own >= 0.0 } else { self.number(&body, &format!("{kind}_damp_mode")) == 1.0 };
        own.max(0.0) + if replaces { 0.0 } else { self.number(&self.physics(), &format!("3d/default_{kind}_damp")) }
    }

    /// For each driven wheel, 1 if a positive engine force pushes it toward the nose, and otherwise −1.
    pub fn pushes(&self, rig: &Rig, facing: f32) -> Vec<f32> {
        let driven = rig.wheels.iter().filter(|&&wheel| self.is_on(&self.object(wheel), "use_as_traction"));
        let nose = self.length_axis(rig) * facing;
        driven.map(|&wheel| Vec3::from(self.transform(wheel).unwrap_or_default().z_axis).dot(nose).signum()).collect()
    }

    /// The steered wheels are the best sign of the front. What the scene does not hint at is an ordinary car's.
    pub fn guess_driver(&self, rig: &Rig) -> Driver {
        let along = |wheel: usize| self.vector(&self.object(wheel), "position").dot(self.length_axis(rig));
        let middle = rig.wheels.iter().map(|&wheel| along(wheel)).sum::<f32>() / rig.wheels.len() as f32;
        let steered = rig.wheels.iter().filter(|&&wheel| self.is_on(&self.object(wheel), "use_as_steering"));
        let facing = if steered.map(|&wheel| along(wheel) - middle).sum::<f32>() < -0.01 { -1.0 } else { 1.0 };
        let pushes = self.pushes(rig, facing);
        let mass = self.number(&self.object(rig.body), "mass");
        let neat = |number: f32| format!("{number:.1e}").parse().unwrap_or(0.0);
        // A script's exported variables are in the scene, under names of their author's choosing.
        let exported = |names: &[&str]| {
            let pairs = self.nodes[rig.body].layers.iter().rev().flat_map(|&layer| &self.section(layer).pairs);
            let mut named = pairs.filter(|pair| {
                pair.key != "engine_force" && names.iter().any(|name| pair.key.to_lowercase().contains(name))
            });
            named
                .find_map(|pair| super::syntax::number(pair.value))
                .map(f32::abs)
                .filter(|value| (1e-3..1e7).contains(value))
        };
        let force =
            exported(&["engine_force", "engine_power"]).unwrap_or(neat(4.0 * mass / pushes.len().max(1) as f32));
        Driver {
            engine_force: force * pushes.first().unwrap_or(&1.0),
            brake: neat(7.0 * mass / (rig.wheels.len() as f32 * self.rate().max(1.0))),
            max_steer: exported(&["max_steer", "steer_limit"])
                .filter(|lock| *lock < 1.5)
                .unwrap_or(Driver::default().max_steer),
            facing,
            ..Driver::default()
        }
    }

    fn body(&self, rig: &Rig, turn: Mat3) -> Body {
        let Mass { total, centre, inertia } = self.mass(rig);
        let (centre, inertia) = (turn * centre, turn * inertia * turn.transpose());
        let moments = vec3(inertia.x_axis.x, inertia.y_axis.y, inertia.z_axis.z);
        let is_diagonal = inertia.abs_diff_eq(Mat3::from_diagonal(moments), 1e-6 * moments.max_element());
        let ballast = if is_diagonal {
            looks::part("mass", centre, Quat::IDENTITY, Shape::Point {})
        } else {
            equivalent_box(total, centre, inertia)
        };
        let ballast = Part { mass: total, collides: false, finish: Finish::Hidden, ..ballast };
        Body {
            colour: vec3(0.28, 0.55, 0.75),
            centre_of_mass: CentreOfMass::Given { position: centre },
            inertia: if is_diagonal {
                Inertia::Given { roll: moments.z, pitch: moments.x, yaw: moments.y }
            } else {
                Inertia::FromParts {}
            },
            friction: 1.0,
            linear_damping: self.damping(rig, "linear"),
            angular_damping: self.damping(rig, "angular"),
            gyroscopic: false,
            parts: [ballast].into_iter().chain(self.parts(rig, turn)).collect(),
            ..Body::default()
        }
    }

    fn axle(&self, wheel: &Object<'a>, node: usize, turn: Mat3) -> Axle {
        let place = self.transform(node).unwrap_or_default();
        let up = (turn * Vec3::from(place.y_axis)).normalize_or(Vec3::Y);
        let axis = (turn * Vec3::from(place.x_axis)).normalize_or(Vec3::X);
        let axis = axis * axis.x.signum();
        let position = turn * Vec3::from(place.translation) - up * self.number(wheel, "wheel_rest_length");
        let outward = if position.x < 0.0 { -1.0 } else { 1.0 };
        let name = self.nodes[node].name.to_owned();
        Axle {
            suspension: name.clone(),
            tyre: name.clone(),
            name,
            position,
            mirror: false,
            steer: f32::from(self.is_on(wheel, "use_as_steering")),
            drive: f32::from(self.is_on(wheel, "use_as_traction")),
            camber_deg: -outward * axis.y.asin().to_degrees(),
            toe_deg: outward * axis.z.atan2(axis.x).to_degrees(),
            caster_deg: -up.z.atan2(up.y).to_degrees(),
            kingpin_deg: -outward * up.x.asin().to_degrees(),
            direction: -up,
            ..Axle::default()
        }
    }

    fn suspension(&self, wheel: &Object<'a>, name: &str, mass: f32, bar: f32) -> Suspension {
        let number = |key| self.number(wheel, key);
        let (rest_length, radius) = (number("wheel_rest_length"), number("wheel_radius"));
        let softening = softening(rest_length, radius);
        let law = Spring {
            rate: mass * number("suspension_stiffness") * softening,
            bump: mass * number("damping_compression"),
            rebound: mass * number("damping_relaxation"),
            max_force: number("suspension_max_force"),
            strut_length: rest_length,
            bar,
        };
        Suspension {
            name: name.to_owned(),
            spring: model::Spring::Godot { law },
            travel: (number("suspension_travel") / softening).min(rest_length + 2.0 * radius),
            contact: Contact::Ray,
            ..Suspension::default()
        }
    }

    /// With no drive, and no trailer.
    fn rolling(&self, rig: &Rig, turn: Mat3, driver: &Driver) -> Vehicle {
        let body = self.body(rig, turn);
        let wheels: Vec<Object> = rig.wheels.iter().map(|&node| self.object(node)).collect();
        let mut axles: Vec<Axle> =
            wheels.iter().zip(&rig.wheels).map(|(wheel, &node)| self.axle(wheel, node, turn)).collect();
        for (axle, wheel) in axles.iter_mut().zip(&wheels) {
            // As torque, so that each wheel's force comes out as the driver's.
            axle.brake = self.number(wheel, "wheel_radius") * if axle.steer == 0.0 { driver.rear_brake } else { 1.0 };
        }
        let is_front = at_front(&axles.iter().map(|axle| axle.position.z).collect::<Vec<_>>());
        let radii = |front: bool| {
            axles.iter().zip(&is_front).filter(|(_, own)| **own == front).map(|(axle, _)| axle.brake).sum::<f32>()
        };
        let all_radii = radii(true) + radii(false);
        let brakes = Brakes {
            torque: driver.brake * self.rate() * all_radii,
            front_bias: radii(true) / all_radii.max(1e-9),
            ..Brakes::default()
        };
        let mut vehicle = Vehicle { suspensions: Vec::new(), tyres: Vec::new(), brakes, ..Vehicle::default() };
        for ((wheel, axle), is_front) in wheels.iter().zip(&mut axles).zip(is_front) {
            let radius = self.number(wheel, "wheel_radius");
            let law = Grip {
                friction: self.number(wheel, "wheel_friction_slip"),
                roll_influence: self.number(wheel, "wheel_roll_influence"),
            };
            axle.handbrake_torque = (1.0 - axle.steer) * driver.handbrake * self.rate() * radius;
            let bar = if is_front { driver.front_bar } else { driver.rear_bar };
            vehicle.suspensions.push(self.suspension(wheel, &axle.name, body.parts[0].mass, bar));
            vehicle.tyres.push(Tyre {
                name: axle.name.clone(),
                radius,
                width: 0.65 * radius,
                grip: model::Grip::Godot { law },
                ..Tyre::default()
            });
        }
        Vehicle {
            name: self.nodes[rig.body].name.to_owned(),
            model: self.model(rig, turn).unwrap_or_default(),
            body,
            axles,
            ..vehicle
        }
    }

    pub fn vehicle(&self, rig: &Rig, driver: &Driver) -> Vehicle {
        let turn = self.ours_from_scene(rig, driver.facing);
        let mut vehicle = self.rolling(rig, turn, driver);
        let mass = vehicle.body.parts[0].mass;
        let force = (driver.engine_force * self.pushes(rig, driver.facing).iter().sum::<f32>()).abs();
        let coasting = (force / (mass * vehicle.body.linear_damping)).min((force / driver.drag).sqrt());
        let law = Drive {
            force,
            force_at_speed: driver.force_at_speed.clone(),
            dial_kmh: if coasting.is_nan() { 100.0 } else { (coasting * KMH).clamp(20.0, 400.0) },
        };
        if rig.body > 0 && self.nodes[rig.body].name.contains("Body") {
            vehicle.name = self.nodes[0].name.to_owned();
        }
        vehicle.step_rate = self.rate();
        vehicle.gravity =
            self.number(&self.physics(), "3d/default_gravity") * self.number(&self.object(rig.body), "gravity_scale");
        vehicle.drivetrain = Drivetrain::Godot { law };
        vehicle.aero = Aero { drag_area: 2.0 * driver.drag / AIR_DENSITY, ..Aero::default() };
        vehicle.steering = Steering {
            max_angle_deg: driver.max_steer.to_degrees(),
            lock_at_speed: driver.steer_at_speed.clone(),
            rate_deg_s: driver.steer_rate.to_degrees(),
            ackermann: 0.0,
            ..Steering::default()
        };
        let (low, high) = bounds(vehicle.axles.iter().map(|axle| axle.position)).unwrap_or_default();
        vehicle.camera.distance = 1.5 + 1.9 * (high.z - low.z);
        vehicle.camera.height = 0.25 * vehicle.camera.distance;
        if let Some((trailer, hitch)) = self.towed(rig, turn, driver.facing) {
            vehicle.hitches.push(hitch);
            vehicle.trailers.push(trailer);
        }
        vehicle
    }

    /// The joint becomes a ball, without its limits.
    fn towed(&self, rig: &Rig, turn: Mat3, facing: f32) -> Option<(Trailer, Hitch)> {
        let (trailer, joint) = self.trailer(rig)?;
        let place = |node| self.transform_within(node, 0).ok();
        let pin = Vec3::from(place(joint)?.translation);
        let [tower, towed] =
            [place(rig.body)?, place(trailer.body)?].map(|place| place.inverse().transform_point3(pin));
        let own_facing = Some(towed.dot(self.length_axis(&trailer))).filter(|ahead| *ahead != 0.0).unwrap_or(facing);
        let own_turn = self.ours_from_scene(&trailer, own_facing);
        let Vehicle { name, body, axles, suspensions, tyres, brakes, model, .. } =
            self.rolling(&trailer, own_turn, &Driver::default());
        let axles = axles.into_iter().map(|axle| Axle { steer: 0.0, ..axle }).collect();
        let hitches = vec![Hitch::Coupler { position: own_turn * towed }];
        let trailer = Trailer { name, body, hitches, axles, suspensions, tyres, brakes, model, ..Trailer::default() };
        (tower + towed).is_finite().then(|| (trailer, Hitch::Ball { position: turn * tower }))
    }
}

/// A native body takes an inertia with products only from its parts.
fn equivalent_box(mass: f32, centre: Vec3, inertia: Mat3) -> Part {
    let eigen = nalgebra::Matrix3::from_column_slice(&inertia.to_cols_array()).try_symmetric_eigen(1e-7, 100);
    let (axes, moments) = eigen.map_or((Mat3::IDENTITY, Vec3::splat(mass)), |eigen| {
        (Mat3::from_cols_slice(eigen.eigenvectors.as_slice()), Vec3::from_slice(eigen.eigenvalues.as_slice()))
    });
    let size = (6.0 * (moments.element_sum() - 2.0 * moments) / mass).max(Vec3::splat(1e-6)).map(f32::sqrt);
    looks::part("mass", centre, Quat::from_mat3(&(axes * axes.determinant().signum())).normalize(), Shape::Box { size })
}

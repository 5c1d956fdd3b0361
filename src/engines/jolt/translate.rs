//! A Jolt car as a vehicle under Jolt's laws. Each wheel becomes an axle, a suspension and a tyre of its own.

use glam::{Mat3, Quat, Vec3, vec3};

use super::car::{self, Car, Cast, Wheel};
use crate::model::{
    AntiRollBar, Axle, Body, Brakes, CentreOfMass, Contact, Curve, Drivetrain, Finish, ForcePoint, Grip, Inertia,
    InputFeel, Part, Shape, Spring, Steering, SurfaceGrip, Suspension, Tyre, Vehicle, wheel_plan::at_front,
};

pub(super) fn ours_from_file(car: &Car) -> Mat3 {
    let up = car.up.normalize();
    let left = up.cross(car.forward).normalize();
    Mat3::from_cols(left, up, left.cross(up)).transpose()
}

pub(super) fn vehicle(car: &Car) -> Vehicle {
    let ours_from_file = ours_from_file(car);
    let hubs: Vec<Vec3> = car.wheels.iter().map(|wheel| ours_from_file * wheel.hub()).collect();
    let front = at_front(&hubs.iter().map(|hub| hub.z).collect::<Vec<_>>());
    let names = wheel_names(&hubs, &front);
    let lock = car.wheels.iter().map(|wheel| wheel.max_steer_angle.abs()).fold(0.0, f32::max);
    let brakes: f32 = car.wheels.iter().map(|wheel| wheel.max_brake_torque).sum();
    let front_brakes: f32 =
        car.wheels.iter().zip(&front).filter(|pair| *pair.1).map(|pair| pair.0.max_brake_torque).sum();
    let named = || car.wheels.iter().zip(names.iter().cloned());
    Vehicle {
        name: car.name.clone(),
        description: car.description.clone(),
        step_rate: car.step_rate,
        model: car.model.clone(),
        gravity: car.gravity,
        dismissed: car.dismissed.clone(),
        aero: car.controller.aero.clone(),
        assists: car.controller.assists.clone(),
        body: body(car, ours_from_file, &hubs),
        axles: named().map(|(wheel, name)| axle(wheel, name, ours_from_file, lock)).collect(),
        suspensions: named().map(|(wheel, name)| suspension(wheel, name, car.cast_type)).collect(),
        tyres: named().map(|(wheel, name)| tyre(wheel, name, car)).collect(),
        anti_roll_bars: (car.anti_roll_bars.iter())
            .map(|bar| AntiRollBar::Jolt {
                left_wheel: bar.left_wheel,
                right_wheel: bar.right_wheel,
                stiffness: bar.stiffness,
            })
            .collect(),
        drivetrain: Drivetrain::Jolt {
            engine: car.engine.clone(),
            transmission: car.transmission.clone(),
            differentials: car.differentials.clone(),
            limited_slip_ratio: car.limited_slip_ratio,
        },
        steering: Steering {
            max_angle_deg: lock.to_degrees().min(90.0),
            lock_at_speed: car.controller.lock_at_speed.clone(),
            rate_deg_s: car.controller.steer_rate,
            ackermann: 0.0,
            ..Steering::default()
        },
        brakes: Brakes { torque: brakes, front_bias: (front_brakes / brakes.max(1e-9)).min(1.0), ..Brakes::default() },
        // A game shapes the input before Jolt sees it. Without this, a key would give full lock at any speed.
        input: InputFeel { key_limit_g: 1.3, ..InputFeel::default() },
        ..Vehicle::default()
    }
}

impl Wheel {
    fn hub(&self) -> Vec3 {
        self.position + self.direction.normalize() * self.max_length
    }
}

/// Names like "front left" where those tell the wheels apart, and numbers where they do not.
fn wheel_names(hubs: &[Vec3], front: &[bool]) -> Vec<String> {
    let name = |(hub, &front): (&Vec3, &bool)| {
        format!("{} {}", if front { "front" } else { "rear" }, if hub.x < 0.0 { "right" } else { "left" })
    };
    let names: Vec<String> = hubs.iter().zip(front).map(name).collect();
    let distinct = names.iter().enumerate().all(|(index, name)| !names[..index].contains(name));
    if distinct { names } else { (0..hubs.len()).map(|index| format!("wheel {index}")).collect() }
}

fn body(car: &Car, ours_from_file: Mat3, hubs: &[Vec3]) -> Body {
    let chassis = &car.chassis;
    let (yaw, pitch, roll) = Quat::from_mat3(&ours_from_file).to_euler(glam::EulerRot::YXZ);
    let solid = Part {
        name: "chassis".to_owned(),
        mass: chassis.mass,
        rotation_deg: vec3(pitch, yaw, roll).map(f32::to_degrees),
        shape: Shape::Box { size: 2.0 * chassis.half_extents },
        finish: Finish::Hidden,
        ..Part::default()
    };
    let hull = (chassis.hull.len() >= 4).then(|| Part {
        name: "hull".to_owned(),
        shape: Shape::Convex {
            scale: Vec3::ONE,
            points: chassis.hull.iter().map(|&point| ours_from_file * point).collect(),
        },
        ..Part::default()
    });
    let solid = Part { collides: hull.is_none(), ..solid };
    let [pitch, yaw, roll] = (ours_from_file.abs() * chassis.inertia).to_array();
    // Without a hull, Jolt knows only the box. The bodywork drawn over it has no mass and hits nothing.
    let half = (ours_from_file.abs() * chassis.half_extents).min(Vec3::splat(50.0));
    let low = hubs.iter().map(|hub| hub.y + 0.08 * half.x).fold(-half.y, f32::min).max(-half.y - half.x);
    let size = vec3(2.0 * half.x, half.y - low, 2.0 * half.z);
    let cabin = vec3(0.88 * size.x, 0.26 * size.x, 0.5 * size.z);
    let profile = Curve::new([(0.0, 0.85), (0.05, 1.0), (0.7, 1.0), (0.95, 0.85), (1.0, 0.7)]);
    let drawn = |name: &str, position, shape| Part {
        name: name.to_owned(),
        position,
        shape,
        collides: false,
        ..Part::default()
    };
    let bodywork = vec![
        drawn("bodywork", Vec3::Y * (half.y + low) / 2.0, Shape::Shell { size, profile }),
        drawn(
            "cabin",
            vec3(0.0, half.y + 0.48 * cabin.y, -0.06 * size.z),
            Shape::Cabin { size: cabin, front_slope: 0.27, rear_slope: 0.2 },
        ),
    ];
    Body {
        inertia: if chassis.inertia.min_element() > 0.0 {
            Inertia::Given { roll, pitch, yaw }
        } else {
            Inertia::default()
        },
        colour: vec3(0.3, 0.62, 0.78),
        centre_of_mass: CentreOfMass::Given { position: ours_from_file * chassis.centre_of_mass },
        friction: chassis.friction,
        linear_damping: chassis.linear_damping,
        angular_damping: chassis.angular_damping,
        gyroscopic: false,
        max_tilt_deg: car.max_pitch_roll_angle.to_degrees().min(180.0),
        parts: [vec![solid], hull.map_or(bodywork, |hull| vec![hull])].concat(),
        ..Body::default()
    }
}

fn axle(wheel: &Wheel, name: String, ours_from_file: Mat3, lock: f32) -> Axle {
    let position = ours_from_file * wheel.hub();
    let left = if position.x < 0.0 { -1.0 } else { 1.0 };
    let spin_axis = (ours_from_file * wheel.up.cross(wheel.forward)).normalize();
    let steering_axis = (ours_from_file * wheel.steering_axis).normalize();
    let asin = |sine: f32| sine.clamp(-1.0, 1.0).asin().to_degrees();
    Axle {
        position,
        mirror: false,
        node: wheel.node.clone(),
        suspension: name.clone(),
        tyre: name.clone(),
        name,
        steer: wheel.max_steer_angle / lock.max(1e-9),
        brake: wheel.max_brake_torque,
        handbrake_torque: wheel.max_handbrake_torque,
        camber_deg: -left * asin(spin_axis.y),
        toe_deg: left * spin_axis.z.atan2(spin_axis.x).to_degrees(),
        caster_deg: (-steering_axis.z).atan2(steering_axis.y).to_degrees(),
        kingpin_deg: -left * asin(steering_axis.x),
        direction: ours_from_file * wheel.direction.normalize(),
        force_point: match wheel.enable_force_point {
            true => ForcePoint::Fixed { position: ours_from_file * wheel.force_point },
            false => ForcePoint::Contact {},
        },
        ..Axle::default()
    }
}

fn suspension(wheel: &Wheel, name: String, cast: Cast) -> Suspension {
    let min_length = wheel.min_length;
    Suspension {
        name,
        spring: match wheel.spring {
            car::Spring::Frequency { frequency, damping } => {
                Spring::JoltFrequency { frequency, damping_ratio: damping, min_length }
            }
            car::Spring::Stiffness { stiffness, damping } => {
                Spring::JoltStiffness { rate: stiffness, damping, min_length }
            }
        },
        travel: wheel.max_length - min_length,
        preload: wheel.preload,
        contact: match cast {
            Cast::Ray => Contact::Ray,
            Cast::Sphere => Contact::Sphere,
            Cast::Cylinder => Contact::Cylinder,
        },
        ..Suspension::default()
    }
}

fn tyre(wheel: &Wheel, name: String, car: &Car) -> Tyre {
    let impulse_multiplier = car.impulse_multiplier;
    let ground = car.ground_friction;
    let longitudinal = wheel.longitudinal.clone();
    let lateral = wheel.lateral.clone();
    Tyre {
        name,
        radius: wheel.radius,
        width: wheel.width,
        inertia: wheel.inertia,
        grip: Grip::Jolt { longitudinal, lateral, angular_damping: wheel.angular_damping, impulse_multiplier },
        surfaces: SurfaceGrip {
            asphalt: ground,
            gravel: ground,
            grass: ground,
            sand: ground,
            mud: ground,
            ice: ground,
        },
        ..Tyre::default()
    }
}

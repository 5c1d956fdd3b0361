//! Any wheeled vehicle in Godot's terms. This is the first translation, which a fit then trims.
//!
//! The origin is on the ground under the centre of mass. Side forces then act at the ground whatever the roll influence,
//! which is left free to be the cornering stiffness.

use std::fmt::Write;

use glam::{Mat3, Vec3, vec3};

use super::{
    script::Gearing,
    settings::PLOTTED_SPEED,
    syntax::{spelt, spelt_alone},
    translate::softening,
};
use crate::{
    document::{fit::hull_of, game::Driver},
    engines::fitting::{Trim, Trims},
    model::{
        Aero, Blueprint, Curve, Drivetrain, Engine, blueprint::BarPlan, law::Axis, units::RPM, wheel_plan::WheelPlan,
    },
};

const DEFAULT_GRAVITY: f32 = 9.8;
/// The speed at which the body's damping stands for the tyres' rolling resistance, in m/s.
const USUAL_SPEED: f32 = 25.0;

#[derive(Clone, Copy)]
pub(super) struct Translation<'a> {
    pub source: &'a Blueprint,
    pub rate: f32,
    pub trims: Trims,
}

/// One wheel. Its spring and dampers are for each kilogram of the body.
pub(super) struct Corner {
    /// The top of its strut, from the origin.
    pub mount: Vec3,
    pub rest_length: f32,
    pub stiffness: f32,
    pub compression: f32,
    pub relaxation: f32,
    pub max_force: f32,
    pub friction: f32,
}

fn neat(number: f32) -> f32 {
    format!("{number:.3e}").parse().unwrap_or(number)
}

fn vector(all: impl IntoIterator<Item = f32>) -> String {
    all.into_iter().map(|number| spelt((number * 1e4).round() / 1e4)).collect::<Vec<_>>().join(", ")
}

fn transform(axes: Mat3, position: Vec3) -> String {
    format!(
        "transform = Transform3D({})\n",
        vector(axes.transpose().to_cols_array().into_iter().chain(position.to_array()))
    )
}

/// Godot forbids a few signs in a node's name.
fn node_name(name: &str) -> String {
    let capital =
        |word: &str| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect::<String>();
    let name: String = name.split(|letter: char| !letter.is_alphanumeric()).map(capital).collect();
    if name.is_empty() { "Vehicle".to_owned() } else { name }
}

impl Translation<'_> {
    pub fn origin(&self) -> Vec3 {
        self.source.mass().centre.with_y(-self.source.resting_height())
    }

    fn driven(&self) -> impl Iterator<Item = &WheelPlan> {
        self.source.wheels.iter().filter(|wheel| wheel.drive > 0.0)
    }

    fn friction(&self, wheel: &WheelPlan, axis: Axis) -> f32 {
        let tyre = self.source.tyre(wheel);
        tyre.friction_from(axis, wheel.friction.peak[axis as usize], wheel.static_load, tyre.surfaces.asphalt)
    }

    /// The suspension and the tyre in series, in N/m.
    fn wheel_rate(wheel: &WheelPlan) -> f32 {
        let own = wheel.rates.stiffness(wheel.sag()).max(1.0);
        own / (1.0 + wheel.compliance * own)
    }

    pub fn gearing(&self) -> Gearing {
        let source = self.source;
        let drivetrain = &source.vehicle().drivetrain;
        let (idle, redline) =
            drivetrain.speed_range().map_or((0.0, 1.0), |(idle, redline)| (idle * RPM, redline * RPM));
        let torque = |rpm: f32| {
            (rpm.round(), neat(drivetrain.ask(|law| law.torque(rpm.min(0.999 * redline) / RPM)).unwrap_or(0.0)))
        };
        let samples = (0..=14).map(|step| torque(idle + (redline - idle).max(14.0) * step as f32 / 14.0));
        let ratios = drivetrain.ask(|law| law.forward_ratios()).filter(|all| !all.is_empty()).unwrap_or(vec![1.0]);
        let count = self.driven().count().max(1) as f32;
        let grip: f32 = self.driven().map(|wheel| self.friction(wheel, Axis::Longitudinal) * wheel.static_load).sum();
        let trim = self.trims.of(Trim::Torque);
        Gearing {
            torque: Curve::new(
                samples.chain([((1.01 * redline.max(idle + 14.0)).round() + 1.0, 0.0)]).collect::<Vec<_>>(),
            ),
            gears: ratios.iter().map(|ratio| neat((ratio * source.gearing() * RPM).max(1e-3))).collect(),
            shift_rpm: drivetrain.ask(|law| law.shift_points()).flatten().map_or(redline, |(_, up)| up * RPM).round(),
            launch_rpm: match drivetrain {
                Drivetrain::Geared { engine: Engine::Combustion { launch_rpm, .. }, .. } => *launch_rpm,
                _ => idle,
            },
            pull: neat(0.8 * trim / (RPM * count)),
            traction: neat((trim * grip / count).max(1.0)),
        }
    }

    pub fn driver(&self) -> Driver {
        let source = self.source;
        let vehicle = source.vehicle();
        let gearing = self.gearing();
        let held = |wheel: &WheelPlan, torque: f32| {
            (torque / wheel.radius).min(self.friction(wheel, Axis::Longitudinal) * wheel.static_load)
        };
        let per_tick = |force: &dyn Fn(&WheelPlan) -> f32, count: usize| {
            source.wheels.iter().map(force).sum::<f32>() / (count.max(1) as f32 * self.rate)
        };
        // Each end brakes by the load that it has in a hard stop, so that neither reaches its grip.
        let moved =
            0.9 * source.weight() * (source.mass().centre.y + source.resting_height()) / source.wheelbase().max(0.1);
        let end = |steered: bool, moved: f32| {
            let own = source.wheels.iter().filter(|wheel| steers(wheel) == steered);
            let count = own.clone().count() as f32;
            (count, (own.map(|wheel| wheel.static_load).sum::<f32>() + moved) / count.max(1.0))
        };
        let [front, rear] = [end(true, moved), end(false, -moved)];
        let rear_brake = neat((rear.1 / front.1).clamp(0.1, 1.0));
        let braked = front.0 + rear.0 * rear_brake;
        let rows = source.rows();
        let bar = |row: &Vec<usize>| {
            let own = source.bars.iter().map(|bar| match *bar {
                BarPlan::Torsion { wheels, rate } if row.contains(&wheels[0]) => rate,
                _ => 0.0,
            });
            // A little of the spring's rate gives the fit something to trim.
            neat(
                (own.sum::<f32>() + 0.1 * Self::wheel_rate(&source.wheels[row[0]]))
                    * self.trims.of(Trim::RollStiffness),
            )
        };
        let share = source.wheels.iter().map(|wheel| wheel.steer).fold(0.0, f32::max);
        Driver {
            engine_force: gearing.traction,
            force_at_speed: gearing.by_speed(),
            brake: neat(per_tick(&|wheel| held(wheel, wheel.brake_torque), 1) / braked * self.trims.of(Trim::Braking)),
            rear_brake,
            handbrake: neat(per_tick(
                &|wheel| held(wheel, wheel.handbrake_torque),
                source.wheels.iter().filter(|wheel| !steers(wheel)).count(),
            )),
            max_steer: neat(share * vehicle.steering.max_angle_deg.to_radians()),
            steer_rate: neat(vehicle.steering.rate_deg_s.to_radians()),
            steer_at_speed: vehicle.steering.lock_at_speed.clone(),
            drag: neat(Aero::force(vehicle.aero.drag_area, 1.0) * self.trims.of(Trim::Drag)),
            front_bar: rows.first().map_or(0.0, bar),
            rear_bar: rows.last().map_or(0.0, bar),
            facing: 1.0,
        }
    }

    pub fn corner(&self, wheel: &WheelPlan) -> Corner {
        let mass = self.source.mass().total;
        let rate = Self::wheel_rate(wheel);
        let sag = wheel.static_load / rate;
        let rest_length = neat((sag + (wheel.rates.travel - wheel.sag()).max(0.0)).max(0.05));
        let hub = wheel.hub_at(wheel.sag()).with_y(0.0) - self.origin().with_y(0.0) + Vec3::Y * wheel.radius;
        let share = (rate / wheel.rates.stiffness(wheel.sag()).max(1.0)).powi(2) * self.trims.of(Trim::Damping);
        Corner {
            mount: hub + Vec3::Y * (rest_length - sag),
            rest_length,
            stiffness: rate / mass,
            compression: wheel.rates.bump * share / mass,
            relaxation: wheel.rates.rebound * share / mass,
            max_force: 3.0 * self.source.weight(),
            friction: self.friction(wheel, Axis::Lateral) * self.trims.of(Trim::SideGrip),
        }
    }

    /// From the tyre's cornering stiffness at [`PLOTTED_SPEED`].
    pub fn roll_influence(&self, wheel: &WheelPlan) -> f32 {
        let cornering = self.source.tyre(wheel).cornering_stiffness(wheel.static_load.max(1.0)).max(1.0);
        let slip = if steers(wheel) { self.trims.of(Trim::FrontSlip) } else { 1.0 };
        // Side forces act at the ground, where much firmer ones would shake the body.
        (self.source.mass().total * PLOTTED_SPEED / cornering).max(12.0 / self.rate) * slip
    }

    /// Its node, and a mesh to see it by.
    fn wheel(&self, index: usize, wheel: &WheelPlan) -> String {
        let corner = self.corner(wheel);
        let softening = softening(corner.rest_length, wheel.radius);
        let name = format!("{}{}", node_name(&wheel.name), index + 1);
        let mut text = format!("\n[node name=\"{name}\" type=\"VehicleWheel3D\" parent=\".\"]\n");
        text += &transform(Mat3::IDENTITY, corner.mount);
        text += if wheel.drive > 0.0 { "use_as_traction = true\n" } else { "" };
        text += if steers(wheel) { "use_as_steering = true\n" } else { "" };
        for (key, value) in [
            ("wheel_roll_influence", self.roll_influence(wheel)),
            ("wheel_radius", wheel.radius),
            ("wheel_rest_length", corner.rest_length),
            ("wheel_friction_slip", corner.friction),
            // There is no bump stop, so the spring goes on for as far again.
            ("suspension_travel", 2.0 * corner.rest_length * softening),
            ("suspension_stiffness", corner.stiffness / softening),
            ("suspension_max_force", corner.max_force),
            ("damping_compression", corner.compression),
            ("damping_relaxation", corner.relaxation),
        ] {
            _ = writeln!(text, "{key} = {}", spelt_alone(neat(value)));
        }
        let lying = Mat3::from_cols(Vec3::Y * wheel.radius, Vec3::NEG_X * wheel.width, Vec3::Z * wheel.radius);
        format!(
            "{text}\n[node name=\"Mesh\" type=\"MeshInstance3D\" parent=\"{name}\"]\n{}mesh = SubResource(\"CylinderMesh_wheel\")\n",
            transform(lying, Vec3::ZERO)
        )
    }

    /// From the origin.
    pub fn hull(&self) -> Vec<Vec3> {
        let origin = self.origin();
        let solids = self.source.vehicle().body.parts.iter().filter(|part| part.is_solid());
        let corners = solids.flat_map(|part| {
            let corners = part.shape.faces().concat();
            part.placements()
                .flat_map(move |(at, turn)| corners.clone().into_iter().map(move |corner| at + turn * corner - origin))
        });
        let mut hull = hull_of(&corners.collect::<Vec<_>>());
        if hull.len() < 4 {
            hull = [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::Z, Vec3::NEG_Z]
                .map(|way| self.source.mass().centre - origin + 0.2 * way)
                .into();
        }
        hull
    }

    /// The share of its speed that it loses in a second, other than to drag.
    pub fn rolling(&self) -> f32 {
        let source = self.source;
        let resistance = source.resistance(USUAL_SPEED) - Aero::force(source.vehicle().aero.drag_area, USUAL_SPEED);
        resistance.max(0.0) / (source.mass().total * USUAL_SPEED)
    }

    /// `script` is the name of the driver's file, which is beside the scene.
    pub fn scene(&self, script: &str) -> String {
        let source = self.source;
        let vehicle = source.vehicle();
        let mass = source.mass();
        let origin = self.origin();
        let hull = self.hull();
        let (low, high) = crate::geometry::scene::bounds(hull.iter().copied()).unwrap_or_default();
        let mut text = format!(
            "[gd_scene format=3]\n\n\
             [ext_resource type=\"Script\" path={} id=\"1_drive\"]\n\n\
             [sub_resource type=\"ConvexPolygonShape3D\" id=\"ConvexPolygonShape3D_hull\"]\npoints = PackedVector3Array({})\n\n\
             [sub_resource type=\"BoxMesh\" id=\"BoxMesh_body\"]\nsize = Vector3({})\n\n\
             [sub_resource type=\"CylinderMesh\" id=\"CylinderMesh_wheel\"]\ntop_radius = 1.0\nbottom_radius = 1.0\nheight = 1.0\n\n\
             [node name=\"{}\" type=\"VehicleBody3D\"]\nmass = {}\ngravity_scale = {}\ncenter_of_mass_mode = 1\n\
             center_of_mass = Vector3({})\ninertia = Vector3({})\nlinear_damp_mode = 1\nlinear_damp = {}\n\
             angular_damp_mode = 1\nangular_damp = {}\nscript = ExtResource(\"1_drive\")\n\n\
             [node name=\"Hull\" type=\"CollisionShape3D\" parent=\".\"]\nshape = SubResource(\"ConvexPolygonShape3D_hull\")\n\n\
             [node name=\"Mesh\" type=\"MeshInstance3D\" parent=\".\"]\n{}mesh = SubResource(\"BoxMesh_body\")\n",
            serde_json::Value::from(script),
            vector(hull.iter().flat_map(Vec3::to_array)),
            vector(((high - low) * vec3(0.8, 0.7, 1.0)).to_array()),
            node_name(&vehicle.name),
            spelt_alone(neat(mass.total)),
            spelt_alone(neat(vehicle.gravity / DEFAULT_GRAVITY)),
            vector((mass.centre - origin).to_array()),
            vector([mass.inertia.x_axis.x, mass.inertia.y_axis.y, mass.inertia.z_axis.z].map(neat)),
            spelt_alone(neat(self.rolling())),
            spelt_alone(vehicle.body.angular_damping),
            transform(Mat3::IDENTITY, low.midpoint(high) - Vec3::Y * 0.15 * (high - low).y),
        );
        text.extend(source.wheels.iter().enumerate().map(|(index, wheel)| self.wheel(index, wheel)));
        text
    }
}

/// Godot's wheels steer in full or not at all.
pub(super) fn steers(wheel: &WheelPlan) -> bool {
    wheel.steer > 0.5
}

//! The quantities that are recorded at every step.

use std::sync::LazyLock;

use super::{VehicleState, Wheel, component::ComponentState};
use crate::model::{
    Aero, Blueprint,
    units::{KMH, RPM, STANDARD_GRAVITY, WATER_DENSITY},
};

/// One recorded quantity. Values are in `unit`.
#[derive(Debug)]
pub(crate) struct Channel {
    /// Its column in a CSV file, and its name in saved layouts.
    pub id: &'static str,
    pub label: &'static str,
    pub group: &'static str,
    pub unit: &'static str,
    /// A plot never zooms in further than this span, so that rounding does not look like an event.
    pub least_span: f32,
    pub source: Source,
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Source {
    Vehicle(fn(&VehicleState) -> f32),
    /// Only recorded for a vehicle that has more than wheels.
    Craft(fn(&VehicleState) -> f32),
    Wheel(fn(&Wheel) -> f32),
    Component(fn(&ComponentState) -> f32),
}

/// What a channel has one value for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    Vehicle,
    Craft,
    Wheel,
    Component,
}

const fn craft(
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    least_span: f32,
    read: fn(&VehicleState) -> f32,
) -> Channel {
    Channel { id, label, group: "Craft", unit, least_span, source: Source::Craft(read) }
}

const fn fitted(
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    least_span: f32,
    read: fn(&ComponentState) -> f32,
) -> Channel {
    Channel { id, label, group: "Components", unit, least_span, source: Source::Component(read) }
}

const fn whole(
    group: &'static str,
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    least_span: f32,
    read: fn(&VehicleState) -> f32,
) -> Channel {
    Channel { id, label, group, unit, least_span, source: Source::Vehicle(read) }
}

const fn each(
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    least_span: f32,
    read: fn(&Wheel) -> f32,
) -> Channel {
    Channel { id, label, group: "Wheels", unit, least_span, source: Source::Wheel(read) }
}

#[rustfmt::skip]
pub(crate) static CHANNELS: [Channel; 56] = [
    whole("Body", "speed", "Speed", "km/h", 10.0, |v| v.chassis.speed() * KMH),
    whole("Body", "lateral_g", "Lateral acceleration", "g", 0.2, |v| -level_acceleration(v).x),
    whole("Body", "longitudinal_g", "Longitudinal acceleration", "g", 0.2, |v| level_acceleration(v).z),
    whole("Body", "vertical_g", "Vertical acceleration", "g", 0.2, |v| level_acceleration(v).y),
    whole("Body", "yaw_rate", "Yaw rate", "°/s", 4.0, |v| -v.chassis.angular_velocity.y.to_degrees()),
    whole("Body", "roll", "Roll", "°", 1.0, roll_all_round),
    whole("Body", "pitch", "Pitch", "°", 1.0, |v| v.chassis.pitch().to_degrees()),
    whole("Body", "slide", "Slide angle", "°", 2.0, |v| v.chassis.slide().to_degrees()),
    whole("Body", "height", "Height", "m", 0.02, |v| v.chassis.centre().y),
    whole("Body", "x", "Position x", "m", 10.0, |v| v.chassis.centre().x),
    whole("Body", "z", "Position z", "m", 10.0, |v| v.chassis.centre().z),
    whole("Body", "health", "Health", "%", 100.0, |v| v.health() * 100.0),
    whole("Controls", "throttle", "Throttle", "%", 100.0, |v| v.controls.throttle * 100.0),
    whole("Controls", "brake", "Brake", "%", 100.0, |v| v.controls.brake * 100.0),
    whole("Controls", "handbrake", "Handbrake", "%", 100.0, |v| v.controls.handbrake * 100.0),
    whole("Controls", "steer", "Steering angle", "°", 2.0, |v| v.steering_angle.to_degrees()),
    whole("Drivetrain", "rpm", "Engine speed", "rpm", 1000.0, VehicleState::rpm),
    whole("Drivetrain", "gear", "Gear", "", 2.0, |v| v.drive.gears.gear as f32),
    whole("Drivetrain", "clutch", "Clutch closed", "%", 100.0, |v| v.drive.gears.clutch * 100.0),
    whole("Drivetrain", "engine_torque", "Engine torque", "N·m", 20.0, |v| v.drive.engine_torque),
    whole("Drivetrain", "engine_power", "Engine power", "kW", 10.0, |v| v.drive.engine_torque * v.rpm() / RPM / 1e3),
    whole("Aero", "drag", "Drag", "N", 100.0, |v| air_force(v, |aero| aero.drag_area, v.chassis.velocity.length())),
    whole("Aero", "downforce", "Downforce", "N", 100.0, |v| {
        air_force(v, |aero| aero.front_downforce_area + aero.rear_downforce_area, v.chassis.forward_speed())
    }),
    craft("altitude", "Altitude", "m", 0.5, |v| v.situation.altitude),
    craft("climb_rate", "Rate of climb", "m/s", 1.0, |v| v.chassis.velocity.y),
    craft("rise_input", "Collective", "%", 100.0, |v| v.controls.rise * 100.0),
    craft("pitch_input", "Pitch input", "%", 100.0, |v| v.controls.pitch * 100.0),
    craft("roll_input", "Roll input", "%", 100.0, |v| v.controls.roll * 100.0),
    craft("boost", "Boost", "%", 100.0, |v| f32::from(v.controls.boost) * 100.0),
    craft("draught", "Draught", "m", 0.1, |v| v.afloat.draught),
    craft("buoyancy", "Buoyancy", "N", 1000.0, |v| v.afloat.displaced * WATER_DENSITY * v.blueprint.vehicle().gravity),
    craft("planing_lift", "Planing lift", "N", 1000.0, |v| v.afloat.lift),
    craft("water_drag", "Water drag", "N", 400.0, |v| v.afloat.drag),
    craft("left_track", "Left track speed", "km/h", 10.0, |v| track_speed(v, 1.0)),
    craft("right_track", "Right track speed", "km/h", 10.0, |v| track_speed(v, -1.0)),
    fitted("force", "Component force", "N", 400.0, |part| part.force.length()),
    fitted("torque", "Component torque", "N·m", 400.0, |part| part.torque.length()),
    fitted("effort", "Component effort", "%", 50.0, |part| part.level * 100.0),
    each("travel", "Suspension travel", "mm", 20.0, |w| w.compression * 1e3),
    each("damper_speed", "Damper speed", "m/s", 0.1, |w| w.compression_speed),
    each("bar_force", "Anti-roll bar force", "N", 100.0, |w| w.bar_force),
    each("load", "Load", "N", 400.0, |w| w.load),
    each("slip_ratio", "Slip ratio", "", 0.04, |w| w.slip_ratio),
    each("slip_angle", "Slip angle", "°", 2.0, |w| w.slip_angle.to_degrees()),
    each("longitudinal_force", "Longitudinal force", "N", 400.0, |w| w.longitudinal_force),
    each("lateral_force", "Lateral force", "N", 400.0, |w| w.lateral_force),
    each("grip_used", "Grip used", "%", 50.0, |w| w.grip_used.min(2.0) * 100.0),
    each("wheel_rpm", "Wheel speed", "rpm", 50.0, |w| w.spin * RPM),
    each("drive_torque", "Drive torque", "N·m", 100.0, |w| w.drive_torque),
    each("brake_torque", "Brake torque", "N·m", 100.0, |w| w.brake_torque),
    each("wheel_steer", "Wheel angle", "°", 2.0, |w| w.steer.to_degrees()),
    each("wheel_lean", "Wheel lean", "°", 1.0, |w| w.lean().to_degrees()),
    each("aligning_torque", "Aligning torque", "N·m", 20.0, |w| w.aligning_torque),
    whole("Controls", "steering_torque", "Steering wheel torque", "N·m", 2.0, steering_torque),
    whole("Trailer", "hitch_angle", "Hitch angle", "°", 2.0, |v| v.tow.unwrap_or_default().angle.to_degrees()),
    whole("Trailer", "tongue_load", "Tongue load", "N", 200.0, |v| v.tow.unwrap_or_default().load),
];

/// To the left. It goes on to 180° where [`Chassis::roll`](super::Chassis::roll) would turn back at 90°.
fn roll_all_round(vehicle: &VehicleState) -> f32 {
    let roll = -vehicle.chassis.roll().to_degrees();
    if vehicle.chassis.up().y < 0.0 { 180f32.copysign(roll) - roll } else { roll }
}

/// What the driver holds the wheel to the right with, without power steering.
fn steering_torque(vehicle: &VehicleState) -> f32 {
    let wheels = vehicle.wheels.iter().zip(&vehicle.blueprint.wheels);
    let total: f32 = wheels.map(|(wheel, plan)| wheel.steering_torque(plan) * plan.steer).sum();
    -total / vehicle.blueprint.vehicle().steering.ratio
}

fn track_speed(vehicle: &VehicleState, side: f32) -> f32 {
    let mut wheels = vehicle.wheels.iter().zip(&vehicle.blueprint.wheels);
    wheels
        .find(|(_, plan)| plan.in_track && plan.hub.x * side > 0.0)
        .map_or(0.0, |(wheel, plan)| wheel.spin * plan.radius * KMH)
}

fn air_force(vehicle: &VehicleState, area: fn(&Aero) -> f32, speed: f32) -> f32 {
    Aero::force(area(&vehicle.blueprint.vehicle().aero), speed)
}

/// In g, in axes that turn with the heading but do not roll or pitch.
fn level_acceleration(vehicle: &VehicleState) -> glam::Vec3 {
    let forward = vehicle.chassis.forward().with_y(0.0).normalize_or(glam::Vec3::Z);
    let acceleration = vehicle.acceleration / STANDARD_GRAVITY;
    glam::vec3(acceleration.dot(glam::Vec3::Y.cross(forward)), acceleration.y, acceleration.dot(forward))
}

/// How many there are of each scope's things in one vehicle.
pub(super) type Counts = [usize; 4];

/// One column of the record: a channel, and which wheel or component it is read from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Column {
    scope: Scope,
    item: usize,
    /// Among the channels of its scope.
    index: usize,
}

static WIDTHS: LazyLock<Counts> = LazyLock::new(|| Scope::ALL.map(|scope| scope.channels().count()));

impl Scope {
    const ALL: [Self; 4] = [Self::Vehicle, Self::Craft, Self::Wheel, Self::Component];

    fn channels(self) -> impl Iterator<Item = &'static Channel> {
        CHANNELS.iter().filter(move |channel| channel.scope() == self)
    }

    /// The names of what a vehicle has of this scope. One that is the vehicle itself has an empty name.
    pub fn items(self, blueprint: &Blueprint) -> Vec<&str> {
        match self {
            Self::Vehicle => vec![""],
            Self::Craft => blueprint.is_craft().then_some("").into_iter().collect(),
            Self::Wheel => blueprint.wheels.iter().map(|wheel| wheel.name.as_str()).collect(),
            Self::Component => {
                recorded(blueprint).map(|index| blueprint.component_plans[index].name.as_str()).collect()
            }
        }
    }
}

/// The components that have channels: those that act.
pub(crate) fn recorded(blueprint: &Blueprint) -> impl Iterator<Item = usize> {
    (0..blueprint.component_plans.len())
        .filter(|&index| blueprint.component(&blueprint.component_plans[index]).has_readings())
}

pub(super) fn counts(blueprint: &Blueprint) -> Counts {
    [1, usize::from(blueprint.is_craft()), blueprint.wheels.len(), recorded(blueprint).count()]
}

impl Channel {
    pub fn named(id: &str) -> Option<&'static Self> {
        CHANNELS.iter().find(|channel| channel.id == id)
    }

    pub fn scope(&self) -> Scope {
        match self.source {
            Source::Vehicle(_) => Scope::Vehicle,
            Source::Craft(_) => Scope::Craft,
            Source::Wheel(_) => Scope::Wheel,
            Source::Component(_) => Scope::Component,
        }
    }

    /// Whether it says anything about this vehicle.
    pub fn suits(&self, blueprint: &Blueprint) -> bool {
        let can = blueprint.can;
        let has_it = match self.id {
            "left_track" | "right_track" => can.tracked,
            "draught" | "buoyancy" | "planing_lift" | "water_drag" => can.floats,
            "altitude" | "climb_rate" => can.flies || can.hovers,
            "rise_input" | "pitch_input" | "roll_input" => can.flies,
            "bar_force" => !blueprint.bars.is_empty(),
            "steering_torque" => blueprint.steers_wheels(),
            "hitch_angle" | "tongue_load" => !blueprint.trailers.is_empty() || !blueprint.vehicle().hitches.is_empty(),
            "health" => !blueprint.zones.is_empty(),
            _ => self.group != "Drivetrain" || blueprint.peak_torque > 0.0,
        };
        has_it && !self.scope().items(blueprint).is_empty()
    }

    /// Whether a vehicle can have several of it.
    pub fn is_plural(&self) -> bool {
        matches!(self.scope(), Scope::Wheel | Scope::Component)
    }

    /// `item` counts only where there can be several.
    pub fn column(&self, item: usize) -> Column {
        let index = self.scope().channels().position(|channel| channel.id == self.id).unwrap_or(0);
        Column { scope: self.scope(), item: if self.is_plural() { item } else { 0 }, index }
    }

    pub fn read(&self, vehicle: &VehicleState, item: usize) -> f32 {
        match self.source {
            Source::Vehicle(read) | Source::Craft(read) => read(vehicle),
            Source::Wheel(read) => read(&vehicle.wheels[item]),
            Source::Component(read) => read(&vehicle.components[item]),
        }
    }
}

impl Column {
    /// The column of a channel that the program names itself.
    pub fn of(id: &str, item: usize) -> Self {
        Channel::named(id)
            .map_or(Self { scope: Scope::Vehicle, item: usize::MAX, index: 0 }, |channel| channel.column(item))
    }

    /// Its place in the rows of a vehicle with these counts, if it has one.
    pub(super) fn within(self, counts: Counts) -> Option<usize> {
        let scope = self.scope as usize;
        let widths = *WIDTHS;
        let before: usize = (0..scope).map(|earlier| counts[earlier] * widths[earlier]).sum();
        (self.item < counts[scope]).then(|| before + self.item * widths[scope] + self.index)
    }
}

/// Every column's value now, in the order of the columns.
pub(super) fn sample(vehicle: &VehicleState) -> impl Iterator<Item = f32> {
    static BY_SCOPE: LazyLock<[Vec<&Channel>; 4]> =
        LazyLock::new(|| Scope::ALL.map(|scope| scope.channels().collect()));
    let blueprint = &vehicle.blueprint;
    let items = [(Scope::Vehicle, 0)].into_iter().chain(blueprint.is_craft().then_some((Scope::Craft, 0)));
    let items = items.chain((0..blueprint.wheels.len()).map(|wheel| (Scope::Wheel, wheel)));
    let items = items.chain(recorded(blueprint).map(|plan| (Scope::Component, plan)));
    items.flat_map(move |(scope, item)| BY_SCOPE[scope as usize].iter().map(move |channel| channel.read(vehicle, item)))
}

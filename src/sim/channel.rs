//! The quantities that are recorded at every step.

use super::{RunningVehicle, Wheel};
use crate::model::{
    Aero,
    units::{KMH, RPM, STANDARD_GRAVITY},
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
    Vehicle(fn(&RunningVehicle) -> f32),
    /// One value for each wheel.
    Wheel(fn(&Wheel) -> f32),
}

const fn whole(
    group: &'static str,
    id: &'static str,
    label: &'static str,
    unit: &'static str,
    least_span: f32,
    read: fn(&RunningVehicle) -> f32,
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

/// Those of the whole vehicle come first.
#[rustfmt::skip]
pub(crate) static CHANNELS: [Channel; 35] = [
    whole("Body", "speed", "Speed", "km/h", 10.0, |v| v.chassis().speed() * KMH),
    whole("Body", "lateral_g", "Lateral acceleration", "g", 0.2, |v| -level_acceleration(v).x),
    whole("Body", "longitudinal_g", "Longitudinal acceleration", "g", 0.2, |v| level_acceleration(v).z),
    whole("Body", "vertical_g", "Vertical acceleration", "g", 0.2, |v| level_acceleration(v).y),
    whole("Body", "yaw_rate", "Yaw rate", "°/s", 4.0, |v| -v.chassis().angular_velocity.y.to_degrees()),
    whole("Body", "roll", "Roll", "°", 1.0, |v| -v.chassis().roll().to_degrees()),
    whole("Body", "pitch", "Pitch", "°", 1.0, |v| v.chassis().pitch().to_degrees()),
    whole("Body", "slide", "Slide angle", "°", 2.0, |v| v.chassis().slide().to_degrees()),
    whole("Body", "height", "Height", "m", 0.02, |v| v.chassis().centre().y),
    whole("Body", "x", "Position x", "m", 10.0, |v| v.chassis().centre().x),
    whole("Body", "z", "Position z", "m", 10.0, |v| v.chassis().centre().z),
    whole("Controls", "throttle", "Throttle", "%", 100.0, |v| v.controls().throttle * 100.0),
    whole("Controls", "brake", "Brake", "%", 100.0, |v| v.controls().brake * 100.0),
    whole("Controls", "handbrake", "Handbrake", "%", 100.0, |v| v.controls().handbrake * 100.0),
    whole("Controls", "steer", "Steering angle", "°", 2.0, |v| v.steering_angle().to_degrees()),
    whole("Drivetrain", "rpm", "Engine speed", "rpm", 1000.0, RunningVehicle::rpm),
    whole("Drivetrain", "gear", "Gear", "", 2.0, |v| v.gear() as f32),
    whole("Drivetrain", "clutch", "Clutch closed", "%", 100.0, |v| v.clutch() * 100.0),
    whole("Drivetrain", "engine_torque", "Engine torque", "N·m", 20.0, RunningVehicle::engine_torque),
    whole("Drivetrain", "engine_power", "Engine power", "kW", 10.0, |v| v.engine_torque() * v.rpm() / RPM / 1e3),
    whole("Aero", "drag", "Drag", "N", 100.0, |v| air_force(v, |aero| aero.drag_area, v.chassis().velocity.length())),
    whole("Aero", "downforce", "Downforce", "N", 100.0, |v| {
        air_force(v, |aero| aero.front_downforce_area + aero.rear_downforce_area, v.chassis().forward_speed())
    }),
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
];

fn air_force(vehicle: &RunningVehicle, area: fn(&Aero) -> f32, speed: f32) -> f32 {
    Aero::force(area(&vehicle.blueprint().vehicle().aero), speed)
}

/// In g, in axes that turn with the heading but do not roll or pitch.
fn level_acceleration(vehicle: &RunningVehicle) -> glam::Vec3 {
    let forward = vehicle.chassis().forward().with_y(0.0).normalize_or(glam::Vec3::Z);
    let acceleration = vehicle.acceleration() / STANDARD_GRAVITY;
    glam::vec3(acceleration.dot(glam::Vec3::Y.cross(forward)), acceleration.y, acceleration.dot(forward))
}

/// One column of the record: a channel, and for a wheel's channel, which wheel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Column(pub(super) usize);

impl Channel {
    pub fn named(id: &str) -> Option<&'static Self> {
        CHANNELS.iter().find(|channel| channel.id == id)
    }

    pub fn is_per_wheel(&self) -> bool {
        matches!(self.source, Source::Wheel(_))
    }

    /// `wheel` counts only for a wheel's channel.
    pub fn column(&self, wheel: usize) -> Column {
        let index = CHANNELS.iter().position(|channel| channel.id == self.id).unwrap_or(0);
        let per_wheel = CHANNELS.iter().filter(|channel| channel.is_per_wheel()).count();
        Column(index + if self.is_per_wheel() { wheel * per_wheel } else { 0 })
    }
}

impl Column {
    /// The column of a channel that the program names itself.
    pub fn of(id: &str, wheel: usize) -> Self {
        Channel::named(id).map_or(Self(usize::MAX), |channel| channel.column(wheel))
    }
}

/// Every column's value now, in the order of the columns.
pub(super) fn sample(vehicle: &RunningVehicle) -> impl Iterator<Item = f32> {
    let whole = CHANNELS
        .iter()
        .filter_map(|channel| if let Source::Vehicle(read) = channel.source { Some(read(vehicle)) } else { None });
    let each = vehicle.wheels().iter().flat_map(|wheel| {
        CHANNELS
            .iter()
            .filter_map(move |channel| if let Source::Wheel(read) = channel.source { Some(read(wheel)) } else { None })
    });
    whole.chain(each)
}

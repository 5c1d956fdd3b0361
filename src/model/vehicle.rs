//! The whole definition of a vehicle.

use std::sync::LazyLock;

use glam::vec3;

use super::{
    Aero, Ailment, AntiRollBar, Assists, Axle, Body, Brakes, CameraFeel, Component, Drivetrain, Hitch, InputFeel,
    Model, Steering, Suspension, Trailer, Tyre,
    damage::Damage,
    declare::record,
    schema::{Described, Kind, Meta, PLAIN, Role, num},
    seat::{Flipping, Seat, Sounds},
};

/// The version of the native format that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;
pub(crate) const STEP_RATE: Meta = num("Hz", (30.0, 480.0), (20.0, 2000.0));
pub(crate) static SCHEMA: LazyLock<Kind> = LazyLock::new(Vehicle::kind);

record! {
    /// A vehicle: one rigid body and the components that push on it.
    ///
    /// Units are SI unless a name ends in another. Axes are glTF's: +X left, +Y up, +Z forward.
    pub struct Vehicle {
        /// The version of the file format.
        version: u32 = FORMAT_VERSION => num("", (1.0, 1.0), (1.0, FORMAT_VERSION as f64)).role(Role::Fixed),
        /// What the garage and reports call it.
        name: String = "Untitled".to_owned(),
        /// A line about it, for people.
        description: String = String::new(),
        /// Physics steps each second, whatever the frame rate.
        step_rate: f32 = 240.0 => STEP_RATE,
        /// Earth's is 9.81. Games often use more.
        gravity: f32 = 9.81 => num("m/s²", (1.0, 30.0), (0.0, 200.0)),
        /// Warnings that are not to be given, because the vehicle is meant to be so.
        dismissed: Vec<Ailment> = Vec::new(),
        /// Mass, collision shape and look.
        body: Body = Body::default(),
        /// Where the wheels are, and what each is connected to.
        axles: Vec<Axle> = vec![
            Axle { name: "front".to_owned(), position: vec3(0.75, 0.2, 1.3), steer: 1.0, ..Axle::default() },
            Axle {
                name: "rear".to_owned(),
                position: vec3(0.75, 0.2, -1.3),
                drive: 1.0,
                handbrake_torque: 1500.0,
                ..Axle::default()
            },
        ],
        /// Springs, dampers and travel. Axles name them.
        suspensions: Vec<Suspension> = vec![Suspension::default()],
        /// Springs between left and right that resist roll.
        anti_roll_bars: Vec<AntiRollBar> = Vec::new(),
        /// Size and grip of the wheels. Axles name them.
        tyres: Vec<Tyre> = vec![Tyre::default()],
        /// What turns the wheels.
        drivetrain: Drivetrain = Drivetrain::default(),
        /// Lock, speed and geometry of the steering.
        steering: Steering = Steering::default(),
        /// The footbrake. The handbrake is set on each axle.
        brakes: Brakes = Brakes::default(),
        /// Thrusters, rotors, tracks, hover, legs and whatever else acts on the body or moves on it.
        components: Vec<Component> = Vec::new() => PLAIN.items(0, 256),
        /// Where it tows, and where it is towed. Without any it tows by a ball at its tail, and is towed by a bar at its nose.
        hitches: Vec<Hitch> = Vec::new() => PLAIN.items(0, 8),
        /// What it starts with in tow, the nearest first.
        trailers: Vec<Trailer> = Vec::new() => PLAIN.items(0, 4),
        /// Drag and downforce.
        aero: Aero = Aero::default(),
        /// Help that no real car gives.
        assists: Assists = Assists::default(),
        /// How keys and sticks become pedals and steering.
        input: InputFeel = InputFeel::default(),
        /// How the cameras follow.
        camera: CameraFeel = CameraFeel::default(),
        /// Who sits where, and what they can work.
        seats: Vec<Seat> = Vec::new(),
        /// What it can take, and what happens as it takes it.
        damage: Damage = Damage::default(),
        /// Rolling it back onto its wheels.
        flipping: Flipping = Flipping::default(),
        /// How the engine and the tyres sound.
        sounds: Sounds = Sounds::default(),
        /// Your own model, drawn in place of the parts.
        model: Model = Model::default(),
    }
}

impl Vehicle {
    /// One of its trailers, as a vehicle in the same world.
    pub(super) fn of_trailer(&self, trailer: &Trailer) -> Self {
        let Trailer { name, body, hitches, axles, suspensions, anti_roll_bars, tyres, brakes, components, aero, model } =
            trailer.clone();
        Self {
            name,
            step_rate: self.step_rate,
            gravity: self.gravity,
            body,
            hitches,
            axles,
            suspensions,
            anti_roll_bars,
            tyres,
            drivetrain: Drivetrain::Unpowered {},
            brakes,
            components,
            aero,
            model,
            ..Self::default()
        }
    }

    /// All of it that counts while it is towed.
    pub(crate) fn into_trailer(self) -> Trailer {
        let Self {
            name,
            body,
            hitches,
            axles,
            suspensions,
            anti_roll_bars,
            tyres,
            brakes,
            components,
            aero,
            model,
            ..
        } = self;
        Trailer { name, body, hitches, axles, suspensions, anti_roll_bars, tyres, brakes, components, aero, model }
    }
}

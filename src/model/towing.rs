//! Hitches, and the trailers that a vehicle starts with.

use glam::{Vec3, vec3};

use super::{
    Aero, AntiRollBar, Axle, Body, Brakes, Component, Model, Part, Shape, Suspension, Tyre,
    declare::{choice, record},
    schema::{Meta, PLAIN, Role, num},
};

const PLACE: Meta = num("m", (-8.0, 8.0), (-100.0, 100.0));
const PAGE: Meta = PLAIN.role(Role::Component);

choice! {
    /// Where a vehicle tows, or is towed.
    pub enum Hitch by "kind" {
        /// Tows a trailer that is free to turn, pitch and roll.
        Ball {
            /// Left, up and forward of the body's origin. The nearer to the rear axle, the less a trailer steers the car.
            position: Vec3 = vec3(0.0, 0.45, -2.2) => PLACE,
        }
        /// Tows a trailer that turns and pitches, and rolls with this vehicle.
        FifthWheel {
            /// Left, up and forward of the body's origin. Ahead of the rear axle, it puts load on the front too.
            position: Vec3 = vec3(0.0, 1.15, -1.2) => PLACE,
        }
        /// The end of a drawbar, or a kingpin: the point by which this vehicle is towed.
        Coupler {
            /// Left, up and forward of the body's origin. A longer drawbar sways less, and cuts corners more.
            position: Vec3 = vec3(0.0, 0.45, 2.2) => PLACE,
        }
    }
}

impl Hitch {
    pub(crate) fn position(&self) -> Vec3 {
        let (Self::Ball { position } | Self::FifthWheel { position } | Self::Coupler { position }) = *self;
        position
    }

    pub(crate) fn tows(&self) -> bool {
        !matches!(self, Self::Coupler { .. })
    }
}

record! {
    /// A vehicle without a drivetrain, which starts coupled behind the one before it.
    pub struct Trailer {
        /// What the component tree calls it.
        name: String = "trailer".to_owned(),
        /// Mass, collision shape and look. Move the mass forward if it sways.
        body: Body = Body {
            parts: vec![Part {
                mass: 500.0,
                position: vec3(0.0, 0.7, 0.2),
                shape: Shape::Box { size: vec3(1.25, 0.5, 2.2) },
                ..Part::default()
            }],
            ..Body::default()
        } => PAGE,
        /// Its coupler, and any hitch for another trailer.
        hitches: Vec<Hitch> = Vec::new() => PAGE.items(0, 8),
        /// Where its wheels are. Those that steer follow the way that they are pulled.
        axles: Vec<Axle> = vec![Axle::default()] => PAGE,
        /// Springs, dampers and travel. Its axles name them.
        suspensions: Vec<Suspension> = vec![Suspension::default()] => PAGE,
        /// Springs between left and right that resist roll.
        anti_roll_bars: Vec<AntiRollBar> = Vec::new() => PAGE,
        /// Size and grip of the wheels. Its axles name them.
        tyres: Vec<Tyre> = vec![Tyre::default()] => PAGE,
        /// They follow the towing vehicle's pedal, and hold it once it is uncoupled.
        brakes: Brakes = Brakes { torque: 900.0, ..Brakes::default() } => PAGE,
        /// Legs, and whatever else acts on the body or moves on it.
        components: Vec<Component> = Vec::new() => PAGE.items(0, 256),
        /// Drag and downforce.
        aero: Aero = Aero::default() => PAGE,
        /// Your own model, drawn in place of the parts.
        model: Model = Model::default() => PAGE,
    }
}

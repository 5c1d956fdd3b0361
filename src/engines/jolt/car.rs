//! The keys of a Jolt car file, with Jolt's defaults.

use std::f32::consts::PI;

use glam::{Vec3, vec3};

use super::settings::{Differential, Engine, SLIP_RATIO, Transmission};
use crate::model::{
    Aero, Ailment, Assists, Curve, Model,
    axle::BRAKE_TORQUE,
    body::DECAY,
    declare::{choice, record, words},
    scales::{DAMPING, DAMPING_RATIO, FREQUENCY, LENGTH, RATE},
    schema::{DIRECTION, FRACTION, PLAIN, POSITION, num},
    suspension::{JOLT_BAR, WHEEL_INDEX},
    tyre::{
        AGAINST_SLIP_ANGLE, AGAINST_SLIP_RATIO, IMPULSE_MULTIPLIER, RADIUS, SPIN_INERTIA, WIDTH, jolt_lateral,
        jolt_longitudinal,
    },
    vehicle::STEP_RATE,
};

record! {
    /// A wheeled vehicle as Jolt takes it.
    pub(super) struct Car {
        /// What the garage and reports call it.
        name: String = "Untitled".to_owned(),
        /// A line about it, for people.
        description: String = String::new(),
        /// Collision steps each second in your game. Jolt's anti-roll bars and dampers act differently at another rate.
        step_rate as "stepRate": f32 = 60.0 => STEP_RATE,
        /// Your game's, downward.
        gravity: f32 = 9.81 => num("m/s²", (1.0, 30.0), (0.0, 200.0)),
        /// The friction of your game's ground body, which stands for asphalt here. Jolt's default is 0.2.
        ground_friction as "groundFriction": f32 = 1.0 => num("", (0.2, 1.5), (0.0, 10.0)),
        /// Skidpad's warnings that are not to be given, because the car is meant to be so.
        dismissed: Vec<Ailment> = Vec::new(),
        /// The body: a box.
        chassis: Chassis = Chassis::default(),
        /// Which way is up in the body's own axes.
        up: Vec3 = Vec3::Y => DIRECTION,
        /// Which way is forward in the body's own axes.
        forward: Vec3 = Vec3::Z => DIRECTION,
        /// The body is stopped from leaning further than this from upright. π lets it roll over.
        max_pitch_roll_angle as "maxPitchRollAngle": f32 = PI => num("rad", (0.2, 3.15), (0.0, 3.15)),
        /// The shape that is swept along each suspension to find the ground.
        cast_type as "castType": Cast = Cast::Ray,
        /// Multiplies the tyres' longitudinal limit. Jolt's library uses 1 and its C++ car sample 10.
        impulse_multiplier as "longitudinalImpulseMultiplier": f32 = 1.0 => IMPULSE_MULTIPLIER,
        /// Each wheel, with its suspension, tyre and brakes.
        wheels: Vec<Wheel> = Vec::new() => PLAIN.items(1, 64),
        /// What makes the torque.
        engine: Engine = Engine::default(),
        /// The ratios and when they change.
        transmission: Transmission = Transmission::default(),
        /// Each drives one or two wheels.
        differentials: Vec<Differential> = Vec::new(),
        /// Speed ratio between differentials at which the slowest gets all the torque. None is open.
        limited_slip_ratio as "differentialLimitedSlipRatio": Option<f32> = Some(1.4) => SLIP_RATIO,
        /// Springs between two wheels that resist roll.
        anti_roll_bars as "antiRollBars": Vec<Bar> = Vec::new(),
        /// Not Jolt's own: what the controller in Skidpad's C++ export adds in each step. By default, nothing.
        controller: Controller = Controller::default(),
        /// Your own model, drawn in place of the box. Jolt does not read this.
        model: Model = Model::default(),
    }
}

record! {
    /// The body.
    pub(super) struct Chassis {
        /// Half the box's size along x, y and z. It gives the inertia as well as the collision shape.
        half_extents as "halfExtents": Vec3 = vec3(0.9, 0.2, 2.0) => num("m", (0.05, 3.0), (0.01, 50.0)),
        /// Of the whole vehicle: wheels add none.
        mass: f32 = 1500.0 => num("kg", (100.0, 4000.0), (0.1, 1e6)),
        /// From the box's centre. Lower it against rolling over. An offset also adds inertia.
        centre_of_mass as "centerOfMassOffset": Vec3 = Vec3::ZERO => num("m", (-1.0, 1.0), (-50.0, 50.0)),
        /// Share of its speed lost each second. This is Jolt's only drag, and sets the top speed.
        linear_damping as "linearDamping": f32 = 0.05 => num("1/s", (0.0, 0.2), DECAY.scale.valid),
        /// Share of its rate of turn lost each second.
        angular_damping as "angularDamping": f32 = 0.05 => DECAY,
        /// Of the box itself, where it scrapes.
        friction: f32 = 0.2 => num("", (0.0, 1.0), (0.0, 10.0)),
        /// About the centre of mass and the x, y and z axes. Zero takes the box's.
        inertia: Vec3 = Vec3::ZERO => num("kg·m²", (0.0, 5000.0), (0.0, 1e9)),
        /// Points whose convex hull collides in place of the box. It takes at least four.
        hull: Vec<Vec3> = Vec::new() => POSITION.items(0, 256),
    }
}

words! {
    /// Jolt's collision testers.
    pub(super) enum Cast {
        /// A line under the hub.
        Ray as "ray",
        /// A ball as wide as the first wheel.
        Sphere as "sphere",
        /// The wheel as a cylinder. It stands on its edge when the body leans, which resists roll.
        Cylinder as "cylinder",
    }
}

record! {
    /// One wheel.
    pub(super) struct Wheel {
        /// The top of the strut, from the box's centre.
        position: Vec3 = Vec3::ZERO => POSITION,
        /// The way the wheel moves as its suspension extends.
        direction as "suspensionDirection": Vec3 = Vec3::NEG_Y => DIRECTION,
        /// What the wheel turns about when steered. Tilt it for caster and kingpin angle.
        steering_axis as "steeringAxis": Vec3 = Vec3::Y => DIRECTION,
        /// The wheel's own up. Tilt it for camber.
        up as "wheelUp": Vec3 = Vec3::Y => DIRECTION,
        /// The wheel's own forward. Turn it for toe.
        forward as "wheelForward": Vec3 = Vec3::Z => DIRECTION,
        /// Whether the wheel's forces reach the body at a fixed point, and not where the tyre touches.
        enable_force_point as "enableSuspensionForcePoint": bool = false,
        /// That point, from the box's centre. The higher it is, the less the body rolls.
        force_point as "suspensionForcePoint": Vec3 = Vec3::ZERO => POSITION,
        /// The node of the model that is drawn as this wheel. Jolt does not read this.
        node: String = String::new(),
        /// From the hub to the tread.
        radius: f32 = 0.3 => RADIUS,
        /// Across the tread. It shapes the cast, not the grip.
        width: f32 = 0.1 => WIDTH,
        /// Resistance to spinning up: about half its mass times its radius squared.
        inertia: f32 = 0.9 => SPIN_INERTIA,
        /// Share of its spin lost each second, which acts as rolling resistance.
        angular_damping as "angularDamping": f32 = 0.2 => DECAY,
        /// From the top of the strut to the hub at the bump stop.
        min_length as "suspensionMinLength": f32 = 0.3 => LENGTH,
        /// From the top of the strut to the hub at full extension.
        max_length as "suspensionMaxLength": f32 = 0.5 => num("m", (0.0, 1.0), LENGTH.scale.valid),
        /// Compression left in the spring at full extension.
        preload as "suspensionPreloadLength": f32 = 0.0 => LENGTH,
        /// The spring and damper.
        spring: Spring = Spring::default(),
        /// The angle at full input. Negative steers the other way, and 0 not at all.
        max_steer_angle as "maxSteerAngle": f32 = 70f32.to_radians() => num("rad", (-1.2, 1.25), (-1.571, 1.571)),
        /// At full pedal. Jolt has no ABS.
        max_brake_torque as "maxBrakeTorque": f32 = 1500.0 => BRAKE_TORQUE,
        /// With the handbrake on. Every wheel has one unless this is 0.
        max_handbrake_torque as "maxHandBrakeTorque": f32 = 4000.0 => BRAKE_TORQUE,
        /// Against slip ratio. Grip is the square root of this times the ground's friction.
        longitudinal as "longitudinalFriction": Curve = jolt_longitudinal() => AGAINST_SLIP_RATIO,
        /// Against slip angle. Grip is the square root of this times the ground's friction.
        lateral as "lateralFriction": Curve = jolt_lateral() => AGAINST_SLIP_ANGLE,
    }
}

choice! {
    /// Jolt's spring settings.
    pub(super) enum Spring by "mode" {
        /// Set by frequency and damping ratio.
        Frequency as "frequency" {
            /// Converted to a rate with Jolt's effective mass, so the car bounces at a different frequency.
            frequency: f32 = 1.5 => FREQUENCY,
            /// As a ratio: 0 bounces on, 1 returns without overshoot. Jolt's step adds damping of its own.
            damping: f32 = 0.5 => DAMPING_RATIO,
        }
        /// Set by plain rates.
        Stiffness as "stiffness" {
            /// Force for each metre of compression.
            stiffness: f32 = 30e3 => RATE,
            /// Force for each m/s of compression.
            damping: f32 = 3000.0 => DAMPING,
        }
    }
}

record! {
    /// An anti-roll bar.
    pub(super) struct Bar {
        /// The index of one wheel.
        left_wheel as "leftWheel": u32 = 0 => WHEEL_INDEX,
        /// The index of the other.
        right_wheel as "rightWheel": u32 = 1 => WHEEL_INDEX,
        /// Jolt labels this N/m, but the real rate also grows with the step's length and with the dampers.
        stiffness: f32 = 1000.0 => JOLT_BAR,
    }
}

record! {
    /// Steering, drag and assists, which Jolt leaves to the game.
    pub(super) struct Controller {
        /// Share of `maxSteerAngle` on offer at each speed.
        lock_at_speed as "lockAtSpeed": Curve = Curve::new([(0.0, 1.0)]) => FRACTION.against(num("km/h", (0.0, 250.0), (0.0, 2000.0))),
        /// How fast the road wheels can turn. 0 is without limit.
        steer_rate as "steerRate": f32 = 0.0 => num("°/s", (0.0, 400.0), (0.0, 1e5)),
        /// Drag and downforce.
        aero: Aero = Aero::default(),
        /// Help that no real car gives.
        assists: Assists = Assists::default(),
    }
}

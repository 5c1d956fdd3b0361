//! CryEngine's boats, hovercraft and aircraft.

use glam::{Vec3, vec3};

use super::{ACCELERATION, AirDamp, RATE, SCALE, TILT};
use crate::model::{
    abilities::Abilities,
    declare::{choice, record},
    law::ComponentLaw,
    schema::{ANGLE, DURATION, FRACTION, Meta, POSITION, SPEED, num},
};

const TURN_RATE: Meta = num("rad/s", (0.0, 3.0), (0.0, 100.0));
const TURN_ACCELERATION: Meta = num("rad/s²", (0.0, 3.0), (0.0, 1e3));
const RESISTANCE: Meta = num("N·s/m", (0.0, 20e3), (0.0, 1e10));
const CEILING: Meta = num("m", (0.0, 1500.0), (0.0, 1e6));

record! {
    /// One of CryEngine's movements that needs no wheels.
    pub struct CryLaw {
        /// What the component tree and the plots call it.
        name: String = "movement".to_owned(),
        /// Which it is.
        law: Craft = Craft::default(),
    }
}

choice! {
    /// A movement that needs no wheels.
    pub enum Craft by "kind" {
        /// StdBoat. The body's parts must float it.
        Boat {
            /// Its settings.
            model: Boat = Boat::default(),
        }
        /// Hovercraft.
        Hover {
            /// Its settings.
            model: Hover = Hover::default(),
        }
        /// The Crysis helicopter and VTOL, which are flown by forces.
        Flight {
            /// Its settings.
            model: Flight = Flight::default(),
        }
        /// The later helicopter, whose velocity is set directly.
        ArcadeFlight {
            /// Its settings.
            model: ArcadeFlight = ArcadeFlight::default(),
        }
    }
}

record! {
    /// What drives and turns a boat or a hovercraft.
    pub struct Propulsion {
        /// At full throttle, from rest.
        acceleration: f32 = 5.0 => ACCELERATION,
        /// Share of that which is left at top speed. It falls with the square of speed.
        top_share: f32 = 1.0 => SCALE,
        /// Multiplies the thrust against the motion.
        braking_scale: f32 = 2.0 => SCALE,
        /// There is no thrust above this.
        top_speed: f32 = 15.0 => SPEED,
        /// The same astern.
        reverse_speed: f32 = 5.0 => SPEED,
        /// Share of the pedal that counts astern.
        reverse_pedal: f32 = 1.0 => FRACTION,
        /// Where the thrust acts: left, up and forward of the body's origin.
        push_at: Vec3 = Vec3::ZERO => POSITION,
        /// How far the thrust ahead is tipped up.
        push_tilt_deg: f32 = 0.0 => TILT,
        /// At full steering.
        turn_acceleration: f32 = 1.0 => TURN_ACCELERATION,
        /// Multiplies that against the turn.
        counter_scale: f32 = 2.0 => SCALE,
        /// A hovercraft turns no faster. A boat's steering weakens by 15% toward it.
        turn_rate: f32 = 1.0 => TURN_RATE,
        /// The same astern.
        reverse_turn_rate: f32 = 1.0 => TURN_RATE,
        /// Share of the rate of turn that is lost each second.
        turn_damping: f32 = 0.0 => RATE,
        /// Whether it is also lost while steering.
        damps_steering: bool = true,
        /// Share of the side speed that is lost each second.
        cornering: f32 = 1.0 => RATE,
        /// Where that force acts: left, up and forward of the body's origin.
        corner_at: Vec3 = Vec3::ZERO => POSITION,
        /// How far that force is tipped up.
        corner_tilt_deg: f32 = 0.0 => TILT,
    }
}

record! {
    /// A boat, which answers its controls only with its propeller in the water.
    pub struct Boat {
        /// What drives and turns it.
        propulsion: Propulsion = Propulsion::default(),
        /// The same while boosting.
        boosted: Propulsion = Propulsion::default(),
        /// The water's force for each m/s forward.
        resistance: f32 = 0.0 => RESISTANCE,
        /// The water's force for each m/s sideways.
        side_resistance: f32 = 0.0 => RESISTANCE,
        /// The water's torque for each rad/s of turning.
        turn_resistance: f32 = 0.0 => num("N·m·s", (0.0, 200e3), (0.0, 1e12)),
        /// How far above the water the propeller still works.
        propeller_reach: f32 = 0.0 => num("m", (0.0, 0.5), (0.0, 100.0)),
    }
}

record! {
    /// A cushion of rays over ground and water.
    pub struct Hover {
        /// What drives and turns it.
        propulsion: Propulsion = Propulsion::default(),
        /// The same while boosting.
        boosted: Propulsion = Propulsion::default(),
        /// Where each ray starts: left, up and forward of the body's origin.
        thrusters: Vec<Vec3> = [1.0, -1.0].into_iter().flat_map(|z| [vec3(1.0, 0.5, z), vec3(-1.0, 0.5, z)]).collect()
            => POSITION.items(1, 64),
        /// The length of ray at which each carries its share of the weight.
        height: f32 = 1.0 => num("m", (0.2, 3.0), (0.01, 100.0)),
        /// How far the rays reach, as a multiple of that.
        reach: f32 = 1.5 => num("×", (1.0, 3.0), (0.0, 20.0)),
        /// Shares of the weight gained by sinking the whole height.
        stiffness: f32 = 1.0 => SCALE,
        /// Shares of the weight gained for each m/s of sinking below that height.
        damping: f32 = 1.0 => num("s/m", (0.0, 3.0), (0.0, 20.0)),
        /// Speed beyond this adds no damping.
        damping_limit: f32 = 2.0 => SPEED,
        /// Share of its speed that is lost each second with the throttle shut.
        coasting: f32 = 0.5 => RATE,
        /// What it does with no ray on the ground.
        air: AirDamp = AirDamp::default(),
    }
}

record! {
    /// An aircraft whose lift always carries its weight, and which gains speed by tilting.
    pub struct Flight {
        /// What full rise adds along the rotor's axis.
        lift: f32 = 10.0 => ACCELERATION,
        /// What the throttle adds forward, as a VTOL's jets do.
        forward_push: f32 = 0.0 => ACCELERATION,
        /// Share of that which it has backward.
        reverse_share: f32 = 1.0 => FRACTION,
        /// What the roll keys add sideways.
        side_push: f32 = 0.0 => ACCELERATION,
        /// The throttle adds nothing above this.
        top_speed: f32 = 50.0 => SPEED,
        /// Share of its speed that is lost each second.
        drag: f32 = 0.15 => RATE,
        /// The same, up and down.
        vertical_drag: f32 = 1.0 => RATE,
        /// What is added to that while it is told neither to rise nor to sink.
        holding_drag: f32 = 0.0 => RATE,
        /// Torque for each kilogram at full input, about the left, up and forward axes.
        response: Vec3 = Vec3::splat(10.0) => num("N·m/kg", (0.0, 30.0), (0.0, 1e4)),
        /// Torque for each kilogram and each rad/s of turning.
        rotation_damping: f32 = 20.0 => num("N·m·s/kg", (0.0, 40.0), (0.0, 1e4)),
        /// No input counts for more than this.
        max_input: f32 = 1.0 => FRACTION,
        /// How far full pitch tips the nose, and full throttle if it has no jets.
        tilt_deg: f32 = 25.0 => ANGLE,
        /// The most that it banks.
        max_roll_deg: f32 = 35.0 => ANGLE,
        /// How long the power takes to build.
        warm_up: f32 = 1.0 => DURATION,
        /// It climbs no higher. 0 is no ceiling.
        ceiling: f32 = 0.0 => CEILING,
    }
}

record! {
    /// An aircraft that hovers by itself, and leans the way that it is told to go.
    pub struct ArcadeFlight {
        /// At full throttle.
        forward_speed: f32 = 25.0 => SPEED,
        /// At full brake.
        backward_speed: f32 = 10.0 => SPEED,
        /// At full roll.
        side_speed: f32 = 10.0 => SPEED,
        /// At full rise or sink.
        vertical_speed: f32 = 10.0 => SPEED,
        /// At full steering.
        turn_rate: f32 = 1.0 => TURN_RATE,
        /// Share of the missing velocity that it gains each second.
        response: f32 = 1.0 => RATE,
        /// The hardest that it does so.
        acceleration: f32 = 20.0 => ACCELERATION,
        /// Whether leaning pushes it by that acceleration, of which a tenth is left from its highest speeds on.
        /// Otherwise it takes up those speeds, and leans for show.
        pushed_by_lean: bool = false,
        /// Share of its level speed that is lost each second, and a tenth as much at rest.
        damping: f32 = 0.0 => RATE,
        /// Share of its rate of turn that is lost each second.
        turn_damping: f32 = 0.0 => RATE,
        /// Nose down at full speed forward.
        forward_tilt_deg: f32 = 20.0 => ANGLE,
        /// Nose up at full speed backward.
        back_tilt_deg: f32 = 20.0 => ANGLE,
        /// Bank at full speed sideways.
        roll_deg: f32 = 20.0 => ANGLE,
        /// Share of the missing lean that it gains each second.
        lean_rate: f32 = 1.0 => RATE,
        /// How long the power takes to build.
        warm_up: f32 = 1.0 => DURATION,
        /// It climbs no higher. 0 is no ceiling.
        ceiling: f32 = 0.0 => CEILING,
    }
}

impl ComponentLaw for CryLaw {
    fn enable(&self, can: &mut Abilities) {
        match &self.law {
            Craft::Boat { .. } => (can.swims, can.turned) = (can.floats, true),
            Craft::Hover { .. } => {
                (can.hovers, can.pushed, can.turned, can.pivots, can.parks) = (true, true, true, true, true)
            }
            Craft::Flight { .. } | Craft::ArcadeFlight { .. } => {
                can.fly();
                can.turned = true;
                can.pivots = true;
            }
        }
    }

    fn reach(&self) -> f32 {
        let Craft::Hover { model } = &self.law else { return 0.0 };
        model.thrusters.iter().map(|start| start.length()).fold(0.0, f32::max) + model.height * model.reach
    }

    fn hover_height(&self) -> Option<f32> {
        let Craft::Hover { model } = &self.law else { return None };
        Some(model.height - model.thrusters.first()?.y)
    }
}

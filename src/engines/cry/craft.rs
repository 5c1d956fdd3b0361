//! The movements that need no wheels.

use glam::{Vec2, vec3};

use super::{
    Translator,
    cursor::Cursor,
    estimate::{CUSHION, FLOTATION},
    movement::{HOVERING_AIR, Tweaks, add_boost, air_damp},
    settings::{ArcadeFlight, Boat, Craft, CryLaw, Flight, Hover, Propulsion},
};
use crate::model::{Component, Mass, Severity, Vehicle, units::STANDARD_GRAVITY};

/// The game's water pushes on each face of the mesh. A sloping bow meets this share of what a flat one would.
const STREAMLINING: f32 = 0.25;
/// The share of its speed that a Crysis helicopter loses each second, and twice that for a VTOL.
const AIR_DRAG: f32 = 0.25;
/// A helicopter's up and down, and what a VTOL adds to hold its height, in 1/s.
const CLIMB_DRAG: f32 = 1.125;
const HOLDING_DRAG: f32 = 1.0;
/// How far Skidpad's pilot tips an aircraft whose file sets no limit, in degrees.
const USUAL_TILT: f32 = 25.0;

impl Translator<'_, '_> {
    pub fn add_craft(&self, vehicle: &mut Vehicle, mass: &Mass) {
        type Law<'t> = &'t dyn Fn(Cursor, Cursor) -> Craft;
        let kind = &self.outline.movement;
        let laws: [(Option<Cursor>, &str, Law); 3] = [
            (kind.boat, "boat", &|at, boosting| Craft::Boat { model: self.boat(at, boosting, mass) }),
            (kind.hover, "hovercraft", &|at, boosting| Craft::Hover { model: self.hover(at, boosting, mass) }),
            (kind.flight, "flight", &|at, _| flight(at, kind.vtol)),
        ];
        for (written, name, law) in laws {
            let Some(written) = written else { continue };
            let tweaks = Tweaks::of(written);
            let at = written.tweaked(&tweaks.driving);
            let boosting = written.tweaked(&tweaks.boosting);
            let translated = law(at, boosting);
            if translated != law(at, at) {
                add_boost(vehicle, at);
            }
            vehicle.components.push(Component::CryLaw(CryLaw { name: name.to_owned(), law: translated }));
        }
    }

    fn boat(&self, at: Cursor, boosting: Cursor, mass: &Mass) -> Boat {
        let flotation = self.estimates.hull(FLOTATION).map_or(self.hull(), |hull| (hull.position, hull.size));
        let size = self.hull().1;
        let waterline = flotation.0.y - flotation.1.y / 6.0;
        let draught = (waterline - (self.hull().0.y - size.y / 2.0)).max(0.1);
        // With no helper named, the force is at the centre of mass, or as far below that as the water is.
        let place =
            |key| self.helper(at.text(key)).unwrap_or(mass.centre.with_y(mass.centre.y.min(waterline - draught / 2.0)));
        let propulsion = |at: Cursor| Propulsion {
            top_share: at.number("accelerationVelMax"),
            reverse_pedal: at.number("pedalLimitReverse").min(1.0),
            damps_steering: !self.outline.is_crysis,
            push_at: place("pushHelper").with_x(mass.centre.x),
            corner_at: place("cornerHelper").with_x(mass.centre.x),
            ..propulsion(at)
        };
        let per_metre = self.outline.root.get("Physics").get("Buoyancy").number("waterResistance").max(0.0) * draught;
        // The box that floats it has the mesh's volume, and so tells its length better than a MassBox does.
        let length = size.z.max(flotation.1.z);
        Boat {
            propulsion: propulsion(at),
            boosted: propulsion(boosting),
            resistance: per_metre * size.x * STREAMLINING,
            side_resistance: per_metre * length,
            turn_resistance: per_metre * length.powi(3) / 12.0,
            propeller_reach: if self.outline.is_crysis { 0.5 } else { 0.15 },
        }
    }

    fn hover(&self, at: Cursor, boosting: Cursor, mass: &Mass) -> Hover {
        let propulsion = |at: Cursor| Propulsion {
            reverse_turn_rate: at.number("turnRateReverse"),
            damps_steering: false,
            push_at: at.point("pushOffset") + mass.centre.with_y(0.0),
            corner_at: at.point("cornerOffset") + mass.centre.with_y(0.0),
            ..propulsion(at)
        };
        let (centre, size) = self.estimates.hull(CUSHION).map_or(self.hull(), |hull| (hull.position, hull.size));
        // An even number stand around the cushion's edge, and an odd one out in its middle.
        let count = at.number("numThrusters").clamp(4.0, 64.0) as usize;
        let around = count - count % 2;
        let thrusters = (0..count).map(|index| {
            let start = if around.is_multiple_of(4) { std::f32::consts::FRAC_PI_4 } else { 0.0 };
            let way = Vec2::from_angle(start + std::f32::consts::TAU * index as f32 / around as f32);
            let edge = if index < around { way / way.abs().max_element() } else { Vec2::ZERO };
            centre + vec3(edge.x, -1.0, edge.y) * size / 2.0
        });
        Hover {
            propulsion: propulsion(at),
            boosted: propulsion(boosting),
            thrusters: thrusters.collect(),
            height: at.number("hoverHeight"),
            reach: at.number("thrusterMaxHeightCoeff"),
            stiffness: at.number("stiffness"),
            damping: at.number("damping"),
            damping_limit: at.number("dampingLimit"),
            coasting: at.number("linearDamping"),
            air: air_damp(at, HOVERING_AIR),
        }
    }
}

fn propulsion(at: Cursor) -> Propulsion {
    Propulsion {
        acceleration: at.number("acceleration"),
        braking_scale: at.number("accelerationMultiplier"),
        top_speed: at.number("velMax"),
        reverse_speed: at.number("velMaxReverse"),
        push_tilt_deg: 0.0 - at.number("pushTilt"),
        turn_acceleration: at.number("turnAccel"),
        counter_scale: at.number("turnAccelMultiplier"),
        turn_rate: at.number("turnRateMax"),
        reverse_turn_rate: at.number("turnRateMax"),
        turn_damping: at.number("turnDamping"),
        cornering: at.number("cornerForce"),
        corner_tilt_deg: at.number("cornerTilt"),
        ..Propulsion::default()
    }
}

fn flight(at: Cursor, vtol: bool) -> Craft {
    if at.get("HandlingArcade").exists() {
        return Craft::ArcadeFlight { model: arcade_flight(at) };
    }
    let power = at.number("enginePowerMax");
    let limited = |key| at.number(key).min(at.number("maxYawRate"));
    let helicopter = Flight {
        lift: power * STANDARD_GRAVITY,
        top_speed: 1000.0,
        drag: AIR_DRAG,
        vertical_drag: CLIMB_DRAG,
        response: vec3(
            at.number("pitchResponsiveness") * limited("pitchInputConst"),
            at.number("yawResponsiveness") * limited("yawInputConst"),
            at.number("rollResponsiveness") * at.number("pitchActionPerTilt").min(10.0),
        ),
        rotation_damping: at.number("rotationDamping"),
        tilt_deg: USUAL_TILT,
        max_roll_deg: at.number("maxRollAngle").min(80.0),
        ..Flight::default()
    };
    let model = if vtol {
        Flight {
            // While it rises, nothing else carries its weight.
            lift: (power * (1.0 + at.number("powerInputConst")) - 1.0).max(0.0) * STANDARD_GRAVITY,
            forward_push: power * at.number("horizFwdForce"),
            reverse_share: 0.2,
            side_push: power * at.number("horizLeftForce") * at.number("strafeForce"),
            drag: 2.0 * AIR_DRAG,
            vertical_drag: AIR_DRAG,
            holding_drag: HOLDING_DRAG,
            warm_up: at.number("engineIgnitionTime"),
            ..helicopter
        }
    } else {
        // The game begins to resist at half of its limit, and the rotor tips further than the body.
        let pitch = Some(at.number("maxPitchAngleMov") / 2.0).filter(|&pitch| pitch > 0.0).unwrap_or(USUAL_TILT);
        let tilt_deg = (pitch * (1.0 + at.number("rotorDiskTiltScale"))).clamp(0.0, 45.0);
        Flight { tilt_deg, warm_up: at.number("engineWarmupDelay"), ..helicopter }
    };
    Craft::Flight { model }
}

fn arcade_flight(at: Cursor) -> ArcadeFlight {
    let speed = at.get("HandlingArcade").get("Speed");
    let lean = at.get("HandlingArcade").get("AutoPitch");
    if speed.number("damping") <= 0.0 {
        let message = "with no `damping` here, a player flies on past `maxSpeedForward`, and hardly slows again";
        speed.report(Severity::Note, message);
    }
    ArcadeFlight {
        forward_speed: speed.number("maxSpeedForward"),
        backward_speed: speed.number("maxSpeedBackward"),
        side_speed: speed.number("maxSpeedLeftRight"),
        vertical_speed: speed.number("maxSpeedUpDown"),
        turn_rate: speed.number("maxYawSpeed"),
        response: speed.number("accelerationStrength"),
        acceleration: speed.number("acceleration"),
        pushed_by_lean: true,
        damping: speed.number("damping"),
        turn_damping: speed.number("angDamping"),
        forward_tilt_deg: lean.number("autoPitchForward"),
        back_tilt_deg: lean.number("autoPitchBack"),
        roll_deg: lean.number("autoRoll"),
        lean_rate: lean.number("changeSpeed"),
        warm_up: at.number("engineIgnitionTime"),
        ceiling: 0.0,
    }
}

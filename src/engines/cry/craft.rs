//! The movements that need no wheels.

use glam::{Vec2, Vec3, vec3};

use super::{
    Translator,
    cursor::Cursor,
    estimate::{CUSHION, FLOTATION},
    movement::{Tweaks, add_boost, air_damp},
    settings::{ArcadeFlight, Boat, Craft, CryLaw, Flight, Hover, Propulsion},
};
use crate::model::{Component, Mass, Vehicle, units::STANDARD_GRAVITY};

/// The game's water pushes on each face of the mesh. A sloping bow meets this share of what a flat one would.
const STREAMLINING: f32 = 0.25;

impl Translator<'_, '_> {
    pub fn add_craft(&self, vehicle: &mut Vehicle, mass: &Mass) {
        type Law<'t> = &'t dyn Fn(Cursor, Cursor) -> Craft;
        let kind = &self.outline.movement;
        let laws: [(Option<Cursor>, &str, Law); 3] = [
            (kind.boat, "boat", &|at, boosting| Craft::Boat { model: self.boat(at, boosting, mass) }),
            (kind.hover, "hovercraft", &|at, boosting| Craft::Hover { model: self.hover(at, boosting, mass) }),
            (kind.flight, "flight", &|at, _| flight(at)),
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
            push_at: place("pushHelper").with_x(mass.centre.x),
            corner_at: place("cornerHelper").with_x(mass.centre.x),
            ..propulsion(at)
        };
        let per_metre = self.outline.root.get("Physics").get("Buoyancy").number("waterResistance").max(0.0) * draught;
        Boat {
            propulsion: propulsion(at),
            boosted: propulsion(boosting),
            resistance: per_metre * size.x * STREAMLINING,
            side_resistance: per_metre * size.z,
            turn_resistance: per_metre * size.z.powi(3) / 12.0,
        }
    }

    fn hover(&self, at: Cursor, boosting: Cursor, mass: &Mass) -> Hover {
        let propulsion = |at: Cursor| Propulsion {
            reverse_turn_rate: at.number("turnRateReverse"),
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
            air: air_damp(at, 1.0),
        }
    }
}

fn propulsion(at: Cursor) -> Propulsion {
    Propulsion {
        acceleration: at.number("acceleration"),
        braking_scale: at.number("accelerationMultiplier"),
        top_speed: at.number("velMax"),
        reverse_speed: at.number("velMaxReverse"),
        push_tilt_deg: at.number("pushTilt"),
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

fn flight(at: Cursor) -> Craft {
    let warm_up = at.number("engineWarmupDelay");
    let ceiling = at.number("altitudeMax");
    let arcade = at.get("HandlingArcade");
    if arcade.exists() {
        let speed = arcade.get("Speed");
        let lean = arcade.get("AutoPitch");
        let model = ArcadeFlight {
            forward_speed: speed.number("maxSpeedForward"),
            backward_speed: speed.number("maxSpeedBackward"),
            side_speed: speed.number("maxSpeedLeftRight"),
            vertical_speed: speed.number("maxSpeedUpDown"),
            turn_rate: speed.number("maxYawSpeed"),
            response: speed.number("accelerationStrength"),
            acceleration: speed.number("acceleration"),
            forward_tilt_deg: lean.number("autoPitchForward"),
            back_tilt_deg: lean.number("autoPitchBack"),
            roll_deg: lean.number("autoRoll"),
            lean_rate: lean.number("changeSpeed"),
            warm_up,
            ceiling,
        };
        return Craft::ArcadeFlight { model };
    }
    let lift = at.number("enginePowerMax") * STANDARD_GRAVITY;
    let drag = at.number("velDamping");
    let forward_push = at.number("horizFwdForce");
    let model = Flight {
        lift,
        forward_push,
        side_push: at.number("horizLeftForce"),
        top_speed: if forward_push > 0.0 { at.number("maxFwdSpeed") } else { 0.0 },
        drag,
        vertical_drag: (lift / at.number("maxUpSpeed").max(0.1)).max(drag),
        response: Vec3::from_array(
            ["pitchResponsiveness", "yawResponsiveness", "rollResponsiveness"].map(|key| at.number(key)),
        ),
        rotation_damping: at.number("rotationDamping"),
        max_input: at.number("maxYawRate").min(1.0),
        tilt_deg: at.number("maxTiltAngle").to_degrees().min(60.0),
        max_roll_deg: at.number("maxRollAngle").min(80.0),
        warm_up,
        ceiling,
    };
    Craft::Flight { model }
}

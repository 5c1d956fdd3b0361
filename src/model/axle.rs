//! Where the wheels are, and what each is connected to.

use glam::{Vec3, vec3};

use super::{
    Debris, Differential, Linkage,
    body::FOLDED,
    declare::{choice, record},
    schema::{DIRECTION, Meta, PLAIN, POSITION, Role, num},
};

const ALIGNMENT: Meta = num("°", (-10.0, 10.0), (-180.0, 180.0));
const STEERING_AXIS: Meta = num("°", (-5.0, 20.0), (-180.0, 180.0));
const SHARE: Meta = num("", (0.0, 1.0), (0.0, 1e7));
pub(crate) const BRAKE_TORQUE: Meta = num("N·m", (0.0, 5000.0), (0.0, 1e7));

record! {
    /// A pair of wheels, or a single one.
    pub struct Axle {
        /// What plots and anti-roll bars call it.
        name: String = "axle".to_owned(),
        /// The left hub with its suspension fully extended: half the track, then up and forward of the body's origin.
        /// Raise it to lower the body.
        position: Vec3 = vec3(0.75, 0.2, 0.0) => num("m", (-2.5, 2.5), (-1000.0, 1000.0)),
        /// Whether there is a matching wheel on the other side.
        mirror: bool = true,
        /// The suspension settings that these wheels use.
        suspension: String = "standard".to_owned() => PLAIN.role(Role::NameIn(&["suspensions"])),
        /// The tyre that these wheels wear.
        tyre: String = "standard".to_owned() => PLAIN.role(Role::NameIn(&["tyres"])),
        /// Share of the steering angle that this axle takes. Negative turns it the other way, for rear steering.
        steer: f32 = 0.0 => num("", (-1.0, 1.0), (-1.0, 1.0)),
        /// Share of the drive torque, relative to the other axles. 0 is not driven.
        drive: f32 = 0.0 => SHARE,
        /// How the two wheels share their torque.
        differential: Differential = Differential::default(),
        /// Share of the footbrake, relative to the other axles at the same end.
        brake: f32 = 1.0 => SHARE,
        /// Handbrake torque on each wheel.
        handbrake_torque: f32 = 0.0 => BRAKE_TORQUE,
        /// Lean of the wheels. Negative tips their tops inward, and each then pulls toward the middle.
        camber_deg: f32 = 0.0 => ALIGNMENT,
        /// Positive points the wheels' noses together, which steadies the axle and costs some speed.
        toe_deg: f32 = 0.0 => num("°", (-2.0, 2.0), (-180.0, 180.0)),
        /// Backward lean of the steering axis. It tips steered wheels into the turn.
        caster_deg: f32 = 0.0 => STEERING_AXIS,
        /// Inward lean of the steering axis.
        kingpin_deg: f32 = 0.0 => STEERING_AXIS,
        /// How much of the vehicle's mass moves up and down with each of these wheels. A car's is near 35. More lets the
        /// tyres hop on a rough road. At 0 they follow the ground at once.
        unsprung_mass: f32 = 0.0 => num("kg", (0.0, 120.0), (0.0, 1e6)),
        /// Roll centre, anti-dive, camber gain and bump steer.
        linkage: Linkage = Linkage::default(),
        /// The way the left wheel moves as its suspension extends.
        direction: Vec3 = Vec3::NEG_Y => DIRECTION,
        /// Where the tyres' forces reach the body.
        force_point: ForcePoint = ForcePoint::default(),
        /// Whether these wheels run inside the tracks, where the vehicle has a Tracks component.
        in_track: bool = true,
        /// Only for show, like an idler or a spare: they are drawn turning with the road, and carry nothing.
        visual_only: bool = false,
        /// Whether they are drawn turning.
        spins: bool = true,
        /// Where the wheel is drawn, from where it acts: left, up and forward. Only for show.
        drawn_offset: Vec3 = Vec3::ZERO => POSITION,
        /// The node of the vehicle's model that is drawn as this wheel, or as the left one of a pair.
        node: String = String::new(),
        /// The node that is drawn as the right wheel of a pair.
        mirror_node: String = String::new(),
        /// What becomes of a wheel that damage takes off.
        debris: Debris = Debris::default() => FOLDED,
    }
}

choice! {
    /// Where a tyre's forces reach the body.
    pub enum ForcePoint by "kind" {
        /// Where the tyre touches the ground, as on a real car.
        Contact {}
        /// At a fixed point of the body. The nearer to the height of the centre of mass, the less it rolls and pitches.
        Fixed {
            /// For the left wheel: left, up and forward of the body's origin.
            position: Vec3 = vec3(0.75, 0.3, 0.0) => POSITION,
        }
    }
}

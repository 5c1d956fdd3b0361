//! Everything besides wheels that pushes on the body: as a native component where that acts the same, or else as a law.

use glam::{Vec3, vec3};

use super::{
    keys::Controller,
    settings::{Action, EtqwLaw, TICK},
    values::Block,
};
use crate::{
    document::game::Estimates,
    geometry::md5::INCH,
    model::{
        Component,
        component::{
            AirBrake, Boost, FlightAssist, HoverDrive, HurtZone, Leg, MainRotor, Medium, TailRotor, ThrustControl,
            Thruster,
        },
    },
};

/// The most that the game takes from the mouse for a main rotor, which stands for full input.
const FULL_STICK: f32 = 2.0;
/// A hover tank's top speeds, plain and boosting, in inches a second. No key changes them.
const HOVER_SPEEDS: (f32, f32) = (380.0, 605.0);

pub(super) fn components(root: Block, estimates: &Estimates) -> Vec<Component> {
    let entity = root.entity();
    let controller = root.controller();
    let mut all = Vec::new();
    let mass = root.mass();
    let joint = |block: Block, key| estimates.point(block.text(key)).unwrap_or_default();
    for (kind, _) in super::keys::COMPONENTS {
        for (index, block) in root.all(kind).enumerate() {
            let name = block.label(kind, index);
            all.extend(match kind {
                "hurtZone" => {
                    let (low, high) = block.corners();
                    let size = (high - low).max(Vec3::splat(0.01));
                    Some(Component::HurtZone(HurtZone { name, position: low.midpoint(high), mirror: false, size }))
                }
                "suspension" => Some(leg(root, block, name, (joint(block, "startJoint"), joint(block, "joint")), mass)),
                "rotor" if controller == Controller::Aircraft => {
                    Some(rotor(entity, block, name, joint(block, "joint"), mass))
                }
                "thruster" => thruster(root, block, name),
                "airBrake" if is_air_brake(block) && controller == Controller::Aircraft => {
                    Some(Component::AirBrake(AirBrake {
                        name,
                        strength: per_second(block.number("factor")),
                        max_deceleration: block.si("max_speed") / TICK,
                    }))
                }
                "pseudoHover" if index == 0 && controller == Controller::Hover => {
                    Some(hover(root, block, name, estimates))
                }
                "dragPlane" | "rudder" => Some(law(name, plane(block, kind == "rudder"))),
                "antiRoll" | "antiPitch" => Some(law(name, upright(block, kind == "antiPitch"))),
                _ => None,
            });
        }
    }
    if root.boosts_gears() && entity.number("overdrive_factor") != 1.0 {
        all.push(Component::Boost(Boost {
            // Tracks gain speed, and no force.
            engine_scale: if controller == Controller::Tracks { 1.0 } else { entity.number("overdrive_factor") },
            duration: 0.0,
            ..Boost::default()
        }));
    }
    if controller == Controller::Aircraft {
        all.push(simple_mode(entity));
    }
    if !root.is_massless() {
        let [linear, angular] = ["linear_friction_water", "angular_friction_water"].map(|key| entity.number(key));
        all.push(law("water drag".to_owned(), Action::WaterDamping { linear, angular }));
    }
    all
}

fn law(name: String, action: Action) -> Component {
    Component::EtqwLaw(EtqwLaw { name, action })
}

/// The rate that removes this share in each of the game's ticks.
fn per_second(share: f32) -> f32 {
    -(1.0 - share.clamp(0.0, 0.999)).ln() / TICK
}

pub(super) fn is_air_brake(brake: Block) -> bool {
    brake.text("name").eq_ignore_ascii_case("air_brake")
}

/// Whether it is the left one, if it is one of the two that controllers look for. They work neither without the other.
pub(super) fn thruster_side(root: Block, thruster: Block) -> Option<bool> {
    let first = |name: &str| root.all("thruster").find(|other| other.text("name").eq_ignore_ascii_case(name));
    let pair = [first("left_thruster")?, first("right_thruster")?];
    pair.iter().position(|one| std::ptr::eq(one.0, thruster.0)).map(|side| side == 0)
}

fn upright(block: Block, pitch: bool) -> Action {
    let [start_deg, end_deg, strength] = ["angle_start", "angle_end", "strength"].map(|key| block.number(key));
    Action::Upright { pitch, start_deg, end_deg, strength, needs_ground: block.flag("needs_ground") }
}

fn plane(block: Block, rudder: bool) -> Action {
    Action::Plane {
        position: block.place("origin"),
        normal: if rudder { Vec3::Z } else { block.direction("normal") },
        coefficient: block.number("coefficient") / INCH,
        min_force: block.si("min_force"),
        max_force: block.si("max_force"),
        double_sided: block.flag("double_sided"),
        fades: block.flag("use_angle_scale"),
        steering_lever: if rudder { 600.0 * INCH } else { 0.0 },
    }
}

fn thruster(root: Block, block: Block, name: String) -> Option<Component> {
    let entity = root.entity();
    let left = thruster_side(root, block)?;
    let needs_water = block.flag("need_water");
    let position = block.place("origin");
    let force = block.si("force");
    let reverse_scale = block.number("reverse_scale");
    // A negative force is the same as the opposite directions.
    let [direction, fixed_direction] =
        ["direction", "direction_fixed"].map(|key| block.direction(key) * force.signum());
    let force = force.abs();
    let works_in = if needs_water { Medium::Afloat } else { Medium::Air };
    let plain = Thruster {
        name,
        position,
        direction,
        fixed_direction,
        force,
        works_in,
        reverse_scale,
        spool_time: 0.0,
        ..Thruster::default()
    };
    Some(match root.controller() {
        Controller::Aircraft => {
            let brakes = root.all("airBrake").any(is_air_brake);
            let control = if brakes { ThrustControl::Boost } else { ThrustControl::BoostAndBrake };
            Component::Thruster(Thruster { control, force: force * entity.number("overdrive_factor"), ..plain })
        }
        Controller::Boat => Component::Thruster(Thruster {
            boost_scale: entity.number("thrust_scale"),
            reverse_scale: 0.25 * reverse_scale,
            ..plain
        }),
        Controller::Amphibian => law(
            plain.name,
            Action::WaterJet { position, direction, fixed_direction, force, reverse_scale, left, needs_water },
        ),
        _ => return None,
    })
}

/// The game's leg asks for a speed within a force limit. This is a spring that is critically damped, and extends no
/// faster than the game's would at rest.
fn leg(root: Block, block: Block, name: String, (top, foot): (Vec3, Vec3), mass: f32) -> Component {
    let rate = block.number("suspensionKCompress").max(1.0);
    let share = mass / root.all("suspension").count() as f32;
    let sag = share * root.entity().si("gravity") / rate;
    let rebound = sag * block.number("suspensionVelocityScale") / (1.0 + block.number("suspensionDamping").max(0.0));
    Component::Leg(Leg {
        name,
        position: top,
        mirror: false,
        direction: (foot - top).normalize_or(Vec3::NEG_Y),
        length: top.distance(foot).max(0.01),
        rate,
        damping: 2.0 * (rate * share).sqrt(),
        end_rate: 2.0,
        max_rebound_speed: if block.flag("aggressiveDampening") { 0.05 } else { rebound.clamp(0.05, 100.0) },
        friction: block.friction(),
        foot_radius: block.si("radius"),
    })
}

fn rotor(entity: Block, block: Block, name: String, hub: Vec3, mass: f32) -> Component {
    if block.is_tail() {
        // A key gives an input of 1, of which the game takes half.
        let force = -0.5 * block.si("lift");
        return Component::TailRotor(TailRotor { name, position: hub + Vec3::Y * block.si("z_offset"), force });
    }
    // The stick moves the lift off the centre of mass.
    let torque = |key| mass * entity.si("gravity") * FULL_STICK * block.si(key) * TICK / 180.0;
    Component::MainRotor(MainRotor {
        name,
        position: hub,
        climb: entity.number("collective_max"),
        sink: -entity.number("collective_min"),
        collective_time: 1.0 / entity.number("collective_rate").max(1e-3),
        pitch_torque: torque("cyclicPitchRate"),
        roll_torque: torque("cyclicBankRate"),
        pitch_dead_zone_deg: block.number("maxPitchDeflect"),
        roll_dead_zone_deg: block.number("maxYawDeflect"),
        tilt_scale: block.number("force_side_scale"),
        ..MainRotor::default()
    })
}

/// The game's simple flight mode, which levels the craft. It dives no further than the collective can hold its height.
fn simple_mode(entity: Block) -> Component {
    let held = (1.0 / (1.0 + entity.number("collective_max").max(0.0))).acos().to_degrees();
    Component::FlightAssist(FlightAssist {
        name: "simple mode".to_owned(),
        forward_tilt_deg: held.clamp(10.0, 45.0),
        back_tilt_deg: 30.0,
        max_roll_deg: 30.0,
        hold_position: 0.0,
        hold_height: 0.0,
        ..FlightAssist::default()
    })
}

fn hover(root: Block, block: Block, name: String, estimates: &Estimates) -> Component {
    let floor = |part: Block| {
        estimates.hull(part.text("cm_model")).map_or(part.corners().0.y, |hull| hull.position.y - hull.size.y / 2.0)
    };
    let floor = root.all("part").map(floor).reduce(f32::min).unwrap_or(0.0);
    let probe = |key| vec3(80.0 * INCH, block.si("cast_offset"), block.si(key));
    let power = block.number("fwd_speed_damping_pow");
    let acceleration = 0.925 * block.si("fwd_coeff");
    Component::HoverDrive(HoverDrive {
        name,
        height: (block.si("height") - 0.3 * block.si("cast_offset") - floor).max(0.0),
        park_height: (block.si("height_park") - floor).max(0.0),
        park_time: block.number("park_time"),
        // Its casts close an error in half a second, with weights that add up to 1.3.
        frequency: (1.3f32 * 2.0).sqrt() / 0.5 / std::f32::consts::TAU,
        reach: block.si("repulsion_speed_height"),
        // It is halved while rising.
        cushion: 0.75 * block.number("repulsion_speed_coeff") / TICK,
        max_lift: 4000.0 * INCH,
        front_probe: probe("front_cast"),
        rear_probe: probe("back_cast"),
        look_ahead: 0.3,
        acceleration,
        strafe_acceleration: acceleration,
        top_speed: HOVER_SPEEDS.0 * INCH,
        boost_scale: HOVER_SPEEDS.1 / HOVER_SPEEDS.0,
        drag: 0.8 * block.number("fwd_speed_damping_coeff") * INCH.powf(1.0 - power.clamp(0.0, 5.0)),
        drag_power: power,
        max_drag: 0.8 * block.si("fwd_speed_damping_max"),
        turn_rate_deg_s: (0.6 * 0.04 * block.number("yaw_coeff")).to_degrees(),
        max_slope_deg: block.number("max_slope"),
        slope_dropoff: block.number("slope_dropoff"),
        ..HoverDrive::default()
    })
}

//! The rigid body and the parts it is built from.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::{
    Shape,
    declare::{choice, record, words},
    schema::{FRACTION, Meta, PLAIN, POSITION, Role, num},
};

pub(super) const FRICTION: Meta = num("", (0.0, 1.0), (0.0, 10.0));
pub(super) const FOLDED: Meta = PLAIN.role(Role::Folded);
const INERTIA: Meta = num("kg·m²", (10.0, 8000.0), (0.01, 1e9));
pub(crate) const DECAY: Meta = num("1/s", (0.0, 1.0), (0.0, 1000.0));

record! {
    /// The one rigid body that every component pushes on.
    pub struct Body {
        /// The paint: red, green and blue, each from 0 to 1.
        colour: Vec3 = vec3(0.16, 0.42, 0.8) => FRACTION.role(Role::Colour),
        /// The lamps, grille and bumpers that a Shell is drawn with. Only for show.
        face: Face = Face::Plain,
        /// Where the weight acts. Lower it against rolling over; move it forward for understeer.
        centre_of_mass: CentreOfMass = CentreOfMass::default(),
        /// How hard the body is to set turning. Less makes it dart, more makes it lazy.
        inertia: Inertia = Inertia::default(),
        /// Friction of the body itself where it scrapes.
        friction: f32 = 0.4 => FRICTION,
        /// Share of its speed that the body loses each second, as game engines model drag. Prefer `aero`.
        linear_damping: f32 = 0.0 => DECAY,
        /// Share of its rate of turn that the body loses each second.
        angular_damping: f32 = 0.0 => DECAY,
        /// Whether a tumbling body wobbles as a real one does. Many game engines leave this out.
        gyroscopic: bool = true,
        /// The body is stopped from leaning further than this from upright. 180 lets it roll over.
        max_tilt_deg: f32 = 180.0 => num("°", (10.0, 180.0), (0.0, 180.0)),
        /// The pieces that give the body its mass, its collision shape and its look.
        parts: Vec<Part> = vec![Part { mass: 1200.0, position: vec3(0.0, 0.55, 0.0), ..Part::default() }]
            => PLAIN.items(1, 128),
    }
}

choice! {
    /// How the centre of mass is found.
    pub enum CentreOfMass by "kind" {
        /// The balance point of the parts.
        FromParts {}
        /// A point of your choice, wherever the parts lie.
        Given {
            /// Left, up and forward of the body's origin.
            position: Vec3 = vec3(0.0, 0.5, 0.0) => POSITION,
        }
    }
}

choice! {
    /// How the moments of inertia are found.
    pub enum Inertia by "kind" {
        /// That of the parts as solids, about the centre of mass.
        FromParts {}
        /// Measured or chosen values, about the centre of mass.
        Given {
            /// About the forward axis.
            roll: f32 = 400.0 => INERTIA,
            /// About the sideways axis.
            pitch: f32 = 1800.0 => INERTIA,
            /// About the upright axis.
            yaw: f32 = 2000.0 => INERTIA,
        }
    }
}

record! {
    /// A piece of the body.
    pub struct Part {
        /// What the component tree calls it.
        name: String = "part".to_owned(),
        /// Spread evenly through the shape. The vehicle weighs the sum of its parts.
        mass: f32 = 0.0 => num("kg", (0.0, 2500.0), (0.0, 1e6)),
        /// Its centre: left, up and forward of the body's origin.
        position: Vec3 = Vec3::ZERO => POSITION,
        /// Turned about the left, up and forward axes.
        rotation_deg: Vec3 = Vec3::ZERO => num("°", (-90.0, 90.0), (-360.0, 360.0)),
        /// Its form and size.
        shape: Shape = Shape::default(),
        /// Adds a twin, with the same mass, on the other side.
        mirror: bool = false,
        /// Whether it hits the scenery.
        collides: bool = true,
        /// Its own friction where it scrapes. None takes the body's.
        friction: Option<f32> = None => FRICTION,
        /// How it is drawn.
        finish: Finish = Finish::Paint,
        /// What it does in water.
        in_water: InWater = InWater::default() => FOLDED,
        /// What becomes of it when damage takes it off.
        debris: Debris = Debris::default() => FOLDED,
    }
}

record! {
    /// What a part does in water. Parts that overlap each count in full.
    pub struct InWater {
        /// Share of its volume that keeps water out. 1 is a sealed hull, and 0 sinks like an open frame.
        buoyancy: f32 = 0.0 => num("", (0.0, 1.0), (0.0, 100.0)),
        /// How hard the water resists the faces that push into it. A blunt box is near 1, a fine bow near 0.2.
        drag: f32 = 1.0 => num("", (0.0, 1.5), (0.0, 100.0)),
        /// Friction of the water along its skin, as a share of the dynamic pressure. A smooth hull is near 0.004.
        skin_friction: f32 = 0.004 => num("", (0.0, 0.01), (0.0, 1.0)),
        /// Lift from the underside as it skims, which raises a fast boat onto the plane and makes it carve turns.
        planing: f32 = 0.0 => num("", (0.0, 1.5), (0.0, 10.0)),
        /// Calms bobbing and rocking. 0 rocks for ever, 1 settles without overshoot.
        damping_ratio: f32 = 0.3 => num("", (0.0, 1.0), (0.0, 10.0)),
    }
}

record! {
    /// What becomes of a part or a wheel that damage takes off.
    pub struct Debris {
        /// Whether the SpawnDebris behaviour takes it off.
        loose: bool = false,
        /// When there is too much debris, that of the lowest priority goes first.
        priority: u32 = 1 => num("", (0.0, 3.0), (0.0, 3.0)),
        /// How hard it is thrown, in m/s away from the body and in rad/s of tumbling.
        flip_power: f32 = 5.0 => num("", (0.0, 20.0), (0.0, 100.0)),
        /// Other debris is thrown away from this part, and shares its flight.
        flip_master: bool = false,
        /// Keeps drawing it on the vehicle as well.
        stays_visible: bool = false,
    }
}

words! {
    /// What is drawn on the ends of a Shell.
    pub enum Face {
        /// Square lamps and a slot between them.
        Plain,
        /// Four round lamps and a bright grille.
        Saloon,
        /// Two large round lamps over a wide mouth.
        Hatch,
        /// Slits over large intakes, and round tail lamps.
        Sports,
        /// Four square lamps over an intercooler, and one long tail lamp.
        Coupe,
        /// A row of spot lamps.
        Rally,
        /// Big eyes and a grin.
        Toy,
        /// Upright slots between round lamps.
        Utility,
        /// A tall grille, as on a van or a lorry.
        Commercial,
    }
}

words! {
    /// How a part is drawn.
    pub enum Finish {
        /// In the body's colour.
        Paint,
        /// White, for stripes and helmets.
        Accent,
        /// Dark plastic or rubber.
        Trim,
        /// Bare metal.
        Metal,
        /// Dark glass, which the cockpit camera sees through.
        Glass,
        /// Not drawn: an engine, ballast or cargo.
        Hidden,
    }
}

/// What x is multiplied by for a thing and its mirrored twin.
pub(crate) fn sides(mirror: bool) -> impl Iterator<Item = f32> + Clone {
    [1.0, -1.0].into_iter().take(1 + usize::from(mirror))
}

/// A point or a direction, on the given side.
pub(crate) fn on_side(vector: Vec3, side: f32) -> Vec3 {
    vector.with_x(vector.x * side)
}

impl Part {
    /// Whether it hits the scenery. A point has nothing to hit it with.
    pub(crate) fn is_solid(&self) -> bool {
        self.collides && self.shape != Shape::Point {}
    }

    /// Where the part and its twin stand in the body, as position and rotation.
    pub(crate) fn placements(&self) -> impl Iterator<Item = (Vec3, Quat)> {
        let turn = self.rotation_deg.map(f32::to_radians);
        let position = self.position;
        sides(self.mirror).map(move |side| {
            (on_side(position, side), Quat::from_euler(EulerRot::YXZ, turn.y * side, turn.x, turn.z * side))
        })
    }
}

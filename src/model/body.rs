//! The rigid body and the parts it is built from.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::{
    Curve,
    declare::{choice, record, words},
    schema::{FRACTION, Meta, PLAIN, POSITION, Role, num},
};

const SIZE: Meta = num("m", (0.05, 5.0), (0.001, 200.0));
const INERTIA: Meta = num("kg·m²", (10.0, 8000.0), (0.01, 1e9));
pub(crate) const DECAY: Meta = num("1/s", (0.0, 1.0), (0.0, 1000.0));

record! {
    /// The one rigid body that every component pushes on.
    pub struct Body {
        /// The paint: red, green and blue, each from 0 to 1.
        colour: Vec3 = vec3(0.16, 0.42, 0.8) => FRACTION.role(Role::Colour),
        /// Where the weight acts. Lower it against rolling over; move it forward for understeer.
        centre_of_mass: CentreOfMass = CentreOfMass::default(),
        /// How hard the body is to set turning. Less makes it dart, more makes it lazy.
        inertia: Inertia = Inertia::default(),
        /// Friction of the body itself where it scrapes.
        friction: f32 = 0.4 => num("", (0.0, 1.0), (0.0, 10.0)),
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
        /// How it is drawn.
        finish: Finish = Finish::Paint,
    }
}

choice! {
    /// The form of a part.
    pub enum Shape by "kind" {
        /// A box.
        Box {
            /// Width, height and length.
            size: Vec3 = vec3(1.6, 0.5, 4.0) => SIZE,
        }
        /// Bodywork with a side profile, rounded shoulders, lamps and wheel arches.
        Shell {
            /// Width, height and length.
            size: Vec3 = vec3(1.7, 0.65, 4.4) => SIZE,
            /// Height as a share of the whole, from the tail (0) to the nose (1).
            profile: Curve = Curve::new([(0.0, 0.8), (0.05, 0.97), (0.65, 1.0), (0.95, 0.82), (1.0, 0.65)])
                => num("", (0.0, 1.0), (0.05, 1.0)).against(FRACTION),
        }
        /// Windows, pillars and a roof. The cockpit camera sits in it.
        Cabin {
            /// Width, height and length at the base of the windows.
            size: Vec3 = vec3(1.5, 0.48, 2.4) => SIZE,
            /// Share of the length that the windscreen covers.
            front_slope: f32 = 0.27 => num("", (0.0, 0.6), (0.0, 0.6)),
            /// Share of the length that the rear window covers.
            rear_slope: f32 = 0.2 => num("", (0.0, 0.39), (0.0, 0.39)),
        }
        /// An upright cylinder.
        Cylinder {
            /// From the axis to the side.
            radius: f32 = 0.3 => SIZE,
            /// Along the axis.
            length: f32 = 0.5 => SIZE,
        }
        /// A ball.
        Sphere {
            /// From the centre to the surface.
            radius: f32 = 0.2 => SIZE,
        }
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
        /// Not drawn: an engine, ballast or cargo.
        Hidden,
    }
}

/// How wide a cabin's roof is, as a share of its base.
pub(crate) const ROOF_WIDTH: f32 = 0.8;

impl Part {
    /// Where the part and its twin stand in the body, as position and rotation.
    pub(crate) fn placements(&self) -> impl Iterator<Item = (Vec3, Quat)> {
        let turn = self.rotation_deg.map(f32::to_radians);
        let position = self.position;
        [1.0, -1.0].into_iter().take(1 + usize::from(self.mirror)).map(move |side| {
            (position * vec3(side, 1.0, 1.0), Quat::from_euler(EulerRot::YXZ, turn.y * side, turn.x, turn.z * side))
        })
    }
}

impl Shape {
    /// Width, height and length of the box around it.
    pub(crate) fn size(&self) -> Vec3 {
        match *self {
            Self::Box { size } | Self::Shell { size, .. } | Self::Cabin { size, .. } => size,
            Self::Cylinder { radius, length } => vec3(2.0 * radius, length, 2.0 * radius),
            Self::Sphere { radius } => Vec3::splat(2.0 * radius),
        }
    }

    /// The solid that collides and holds the mass.
    pub(crate) fn solid(&self) -> rapier3d::geometry::SharedShape {
        use rapier3d::geometry::SharedShape;
        let half = self.size() / 2.0;
        // Corners of one side, in a unit box centred on the origin.
        let hull = |side: Vec<Vec3>| {
            let both: Vec<Vec3> = side.iter().flat_map(|&p| [p * half, p * half * vec3(-1.0, 1.0, 1.0)]).collect();
            SharedShape::convex_hull(&both)
        };
        let sill = [vec3(1.0, -1.0, -1.0), vec3(1.0, -1.0, 1.0)];
        match self {
            Self::Box { .. } => None,
            Self::Shell { profile, .. } => {
                let stations = profile.points().iter().map(|point| point.0).chain([0.0, 1.0]);
                hull(stations.map(|s| vec3(1.0, 2.0 * profile.at(s) - 1.0, 2.0 * s - 1.0)).chain(sill).collect())
            }
            Self::Cabin { front_slope, rear_slope, .. } => {
                let roof = [1.0 - 2.0 * front_slope, 2.0 * rear_slope - 1.0].map(|z| vec3(ROOF_WIDTH, 1.0, z));
                hull([roof, sill].concat())
            }
            Self::Cylinder { radius, .. } => Some(SharedShape::cylinder(half.y, *radius)),
            Self::Sphere { radius } => Some(SharedShape::ball(*radius)),
        }
        .unwrap_or_else(|| SharedShape::cuboid(half.x, half.y, half.z))
    }
}

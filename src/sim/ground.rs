//! A place to drive: what it is made of, where things stand, and how it is marked.

use glam::{Vec2, Vec3, Vec3Swizzles};
use rapier3d::prelude::{
    CoefficientCombineRule, Collider, ColliderBuilder, PhysicsWorld, Pose, RigidBodyBuilder, RigidBodyHandle,
    SharedShape,
};

use crate::{
    geometry::{Route, scene::Scene},
    model::Surface,
};

/// Colliders carry this plus their surface's index as user data. The floor carries one less.
const FIRST_SURFACE: u128 = 2;
const FLOOR: u128 = 1;
/// In rad/s. Slow enough that a vehicle on the table is as good as at rest.
pub(crate) const TILT_RATE: f32 = 0.025;

/// Positions on the floor are (x, z).
#[derive(Default)]
pub(crate) struct Ground {
    /// What the endless floor at y = 0 is made of, if there is one.
    pub floor: Option<Surface>,
    /// Other surfaces on the floor. Later ones cover earlier ones.
    pub patches: Vec<(Area, Surface)>,
    /// Paint on the floor, which changes nothing.
    pub markings: Vec<(Area, Paint)>,
    pub solids: Vec<Solid>,
    pub props: Vec<Prop>,
    pub ornaments: Vec<Ornament>,
    pub places: Vec<Place>,
    /// Where there is water, and the height of its surface.
    pub water: Option<(Area, f32)>,
    /// The user's own level, which is drawn in place of the solids.
    pub level: Option<Level>,
}

/// What a ground keeps of the level that it was built from.
pub(crate) struct Level {
    pub scene: std::sync::Arc<Scene>,
    pub scale: f32,
    pub lap: Option<Lap>,
}

pub(crate) struct Lap {
    pub route: Route,
    /// The height and the surface of the ground, evenly along the route.
    pub(super) footing: Vec<(f32, Surface)>,
}

impl Lap {
    pub fn footing(&self, distance: f32) -> (f32, Surface) {
        let share = (distance / self.route.length()).rem_euclid(1.0);
        self.footing[(share * self.footing.len() as f32) as usize % self.footing.len()]
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Area {
    Rectangle {
        low: Vec2,
        high: Vec2,
    },
    Disc {
        centre: Vec2,
        radius: f32,
    },
    /// Between two offsets to the left of a route.
    Band {
        route: Route,
        from: f32,
        to: f32,
    },
    /// Four corners in turn. Only for paint.
    Quad([Vec2; 4]),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Paint {
    White,
    Yellow,
    Red,
    Concrete,
}

pub(crate) struct Solid {
    pub shape: SharedShape,
    pub pose: Pose,
    pub surface: Surface,
    /// Without paint it looks like its surface.
    pub paint: Option<Paint>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Prop {
    pub kind: PropKind,
    pub pose: Pose,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PropKind {
    Cone,
    Crate,
    Barrel,
    Plank,
    /// A platform that tips to the right at [`TILT_RATE`], and grips like a rail.
    TiltTable,
    /// A platform that moves up and down as it is told.
    Shaker,
}

/// Scenery that nothing collides with.
#[derive(Debug, Clone)]
pub(crate) struct Ornament {
    pub kind: OrnamentKind,
    pub position: Vec3,
    pub heading: f32,
}

#[derive(Debug, Clone)]
pub(crate) enum OrnamentKind {
    Tree {
        height: f32,
    },
    /// A person 1.8 m tall.
    Figure,
    /// A sign that faces those who travel along its heading.
    Board(String),
    Cone,
    Buoy,
    Windsock,
    Gantry {
        span: f32,
    },
}

/// Somewhere to jump to.
#[derive(Debug, Clone)]
pub(crate) struct Place {
    pub name: &'static str,
    pub position: Vec3,
    pub heading: f32,
}

impl Area {
    fn contains(&self, point: Vec2) -> bool {
        match self {
            Self::Rectangle { low, high } => point.cmpge(*low).all() && point.cmple(*high).all(),
            Self::Disc { centre, radius } => point.distance_squared(*centre) <= radius * radius,
            Self::Band { route, from, to } => route
                .nearest_within(point, from.abs().max(to.abs()))
                .is_some_and(|near| (*from..=*to).contains(&near.offset)),
            Self::Quad(_) => false,
        }
    }
}

impl PropKind {
    /// Half its width, height and length.
    pub fn half_size(self) -> Vec3 {
        match self {
            Self::Cone => Vec3::new(0.19, 0.3, 0.19),
            Self::Crate => Vec3::splat(0.4),
            Self::Barrel => Vec3::new(0.3, 0.44, 0.3),
            Self::Plank => Vec3::new(1.8, 0.04, 4.5),
            Self::TiltTable | Self::Shaker => Vec3::new(5.0, 0.1, 10.0),
        }
    }

    /// Crates and barrels slide easily, or they would tumble under a tall vehicle and lever it over.
    fn collider(self) -> ColliderBuilder {
        let half = self.half_size();
        match self {
            Self::Cone => ColliderBuilder::cone(half.y, half.x).mass(1.5).friction(0.5),
            Self::Crate => ColliderBuilder::cuboid(half.x, half.y, half.z).mass(15.0).friction(0.25),
            Self::Barrel => ColliderBuilder::cylinder(half.y, half.x).mass(18.0).friction(0.25),
            Self::Plank => ColliderBuilder::cuboid(half.x, half.y, half.z).mass(700.0).friction(1.0),
            Self::Shaker => ColliderBuilder::cuboid(half.x, half.y, half.z).friction(1.0),
            Self::TiltTable => ColliderBuilder::cuboid(half.x, half.y, half.z).friction(50.0),
        }
    }
}

impl Ground {
    pub fn flat() -> Self {
        Self { floor: Some(Surface::Asphalt), ..Self::default() }
    }

    pub fn rectangle(&mut self, low: Vec2, high: Vec2, surface: Surface) {
        self.patches.push((Area::Rectangle { low, high }, surface));
    }

    pub fn line(&mut self, from: Vec2, to: Vec2, width: f32, paint: Paint) {
        let half = (to - from).normalize().perp() * width / 2.0;
        self.markings.push((Area::Quad([from - half, to - half, to + half, from + half]), paint));
    }

    pub fn dashes(&mut self, from: Vec2, to: Vec2) {
        let (along, length) = (to - from).normalize_and_length();
        for start in (0..length as u32).step_by(12).map(|start| from + along * start as f32) {
            self.line(start, start + along * 3.0, 0.15, Paint::White);
        }
    }

    pub fn circle(&mut self, centre: Vec2, radius: f32, paint: Paint) {
        self.markings.push((Area::Band { route: Route::circle(centre, radius), from: -0.1, to: 0.1 }, paint));
    }

    pub fn solid(&mut self, shape: SharedShape, pose: Pose, surface: Surface, paint: Option<Paint>) {
        self.solids.push(Solid { shape, pose, surface, paint });
    }

    /// The convex solid whose side, as (z, y), has these corners.
    pub fn prism(&mut self, at: Vec2, half_width: f32, side: &[Vec2], paint: Paint) {
        let corners: Vec<Vec3> = side
            .iter()
            .flat_map(|corner| [half_width, -half_width].map(|x| Vec3::new(x, corner.y, corner.x)))
            .collect();
        if let Some(hull) = SharedShape::convex_hull(&corners) {
            self.solid(hull, Pose::translation(at.x, 0.0, at.y), Surface::Asphalt, Some(paint));
        }
    }

    /// A prop with the middle of its underside at `base`, turned by `pitch` about +X.
    pub fn prop(&mut self, kind: PropKind, base: Vec3, pitch: f32) {
        self.props.push(Prop { kind, pose: Pose::new(base + Vec3::Y * kind.half_size().y, Vec3::X * pitch) });
    }

    pub fn ornament(&mut self, kind: OrnamentKind, at: Vec2, heading: f32) {
        self.ornaments.push(Ornament { kind, position: Vec3::new(at.x, 0.0, at.y), heading });
    }

    pub fn patch_at(&self, point: Vec2) -> Option<Surface> {
        self.patches.iter().rev().find(|patch| patch.0.contains(point)).map(|patch| patch.1)
    }

    pub fn water_at(&self, point: Vec3) -> Option<f32> {
        self.water.as_ref().filter(|(area, _)| area.contains(point.xz())).map(|water| water.1)
    }

    /// How far above a place to look down from for its ground, in m. A level may have roofs and bridges.
    pub fn headroom(&self) -> f32 {
        if self.level.is_some() { 2.0 } else { 60.0 }
    }

    /// The lap that the user drove on their level.
    pub fn lap(&self) -> Option<&Lap> {
        self.level.as_ref()?.lap.as_ref()
    }

    pub fn place(&self, name: &str) -> Option<&Place> {
        self.places.iter().find(|place| place.name == name)
    }

    /// A rapier world with this ground in it, and the props' bodies. Shapes are shared between such worlds.
    pub(super) fn build(&self) -> (PhysicsWorld, Vec<RigidBodyHandle>) {
        let mut physics = PhysicsWorld::new();
        if self.floor.is_some() {
            physics.insert_collider(
                ColliderBuilder::new(SharedShape::halfspace(Vec3::Y)).friction(1.0).user_data(FLOOR),
                None,
            );
        }
        for solid in &self.solids {
            let collider = ColliderBuilder::new(solid.shape.clone()).position(solid.pose).friction(1.0);
            physics.insert_collider(collider.user_data(FIRST_SURFACE + solid.surface as u128), None);
        }
        let props = self.props.iter().map(|prop| {
            // The damping stands for rolling resistance, without which a barrel would roll, and cost time, for ever.
            let loose = RigidBodyBuilder::dynamic().linear_damping(0.1).angular_damping(0.8).sleeping(true);
            let driven = RigidBodyBuilder::kinematic_velocity_based().can_sleep(false);
            let body = match prop.kind {
                PropKind::TiltTable => driven.angvel(Vec3::Z * TILT_RATE),
                PropKind::Shaker => driven,
                _ => loose,
            };
            physics
                .insert(
                    body.pose(prop.pose),
                    prop.kind.collider().friction_combine_rule(CoefficientCombineRule::Multiply),
                )
                .0
        });
        let props = props.collect();
        (physics, props)
    }

    pub(super) fn surface_at(&self, collider: &Collider, point: Vec3) -> Surface {
        match (self.floor, collider.user_data) {
            (Some(floor), FLOOR) => self.patch_at(point.xz()).unwrap_or(floor),
            (_, data) if !self.solids.is_empty() => data
                .checked_sub(FIRST_SURFACE)
                .and_then(|index| Surface::ALL.get(index as usize))
                .copied()
                .unwrap_or_default(),
            _ => Surface::Asphalt,
        }
    }
}

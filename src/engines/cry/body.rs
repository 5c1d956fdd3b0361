//! The body: the file's masses where they act, and a look of its kind on the estimated hull.

use glam::{Vec3, vec3};

use super::{
    Translator,
    estimate::{BODY, FLOTATION, STAND_IN_MASS},
    outline::{Build, Outline, Turret},
};
use crate::model::{
    Body, Component, Curve, Debris, Face, Finish, InWater, Part, Severity, Shape,
    component::{AntiRoll, Blades, Fan, Leg, TiltingEngine},
    units::{STANDARD_GRAVITY, WATER_DENSITY},
};

/// No more of the file's parts than this get a piece of their own. The rest join the hull.
const MOST_PIECES: usize = 110;

fn piece(name: &str, position: Vec3, shape: Shape, finish: Finish) -> Part {
    Part { name: name.to_owned(), position, shape, finish, collides: false, ..Part::default() }
}

fn solid(part: Part) -> Part {
    Part { collides: true, ..part }
}

fn frustum(size: Vec3, top_width: f32, top_length: f32, top_shift: f32) -> Shape {
    Shape::Frustum { size, top_width, top_length, top_shift }
}

/// A rod that points forward.
fn rod(name: &str, position: Vec3, radius: f32, length: f32, finish: Finish) -> Part {
    Part { rotation_deg: Vec3::X * 90.0, ..piece(name, position, Shape::Cylinder { radius, length, sides: 0 }, finish) }
}

impl Translator<'_, '_> {
    /// The estimated hull's centre and size.
    pub fn hull(&self) -> (Vec3, Vec3) {
        self.estimates.hull(BODY).map_or((Vec3::Y, Vec3::ONE), |hull| (hull.position, hull.size))
    }

    pub fn place(&self, part: usize) -> Vec3 {
        self.estimates.point(&self.outline.parts[part].name).unwrap_or(self.hull().0)
    }

    /// Where the file or else the model puts a helper.
    pub fn helper(&self, name: &str) -> Option<Vec3> {
        self.outline.helper(name).or_else(|| self.estimates.point(name))
    }

    pub fn body(&self) -> Body {
        let outline = self.outline;
        let physics = self.outline.root.get("Physics");
        let mut parts = looks(outline.build, self.hull());
        let loose = outline.detachable();
        // For each of the file's parts, the piece that takes its mass, and that of what hangs from it.
        let mut homes: Vec<usize> = Vec::new();
        for (index, part) in outline.parts.iter().enumerate() {
            let turret = outline.turrets.iter().find(|turret| [turret.yaw, turret.pitch].contains(&Some(index)));
            let own = if part.is("MassBox") {
                let settings = part.at.get("MassBox");
                let position = part.at.point("position") + Vec3::Y * settings.number("drivingOffset");
                let size = (2.0 * settings.extents("size").abs()).max(Vec3::splat(0.01));
                Some(piece(&part.name, position, Shape::Box { size }, Finish::Hidden))
            } else if part.is("SubPartWheel") {
                (part.mass > 0.0).then(|| piece(&part.name, self.place(index), Shape::Point {}, Finish::Hidden))
            } else if let Some(turret) = turret {
                Some(self.turret_piece(turret, index))
            } else if loose.contains(&index) {
                Some(self.panel(index))
            } else {
                let position = (part.mass > 0.0 && part.parent.is_none()).then(|| part.at.point("position"));
                let placed = position.filter(|&position| position != Vec3::ZERO && !part.is("Animated"));
                placed.map(|position| piece(&part.name, position, Shape::Point {}, Finish::Hidden))
            };
            let own = own.filter(|_| parts.len() < MOST_PIECES);
            homes.push(if own.is_some() { parts.len() } else { part.parent.map_or(0, |parent| homes[parent]) });
            parts.extend(own);
            parts[homes[index]].mass += part.mass;
        }
        if outline.mass() < 1.0 {
            outline.root.get("Parts").warn(format!("no part has a `mass`, so {STAND_IN_MASS} kg stands in"));
            parts[0].mass = STAND_IN_MASS;
        }
        note_densities(outline);
        if let Some(flotation) = self.estimates.hull(FLOTATION) {
            // The movement has the water's resistance, in the game's own terms.
            parts.iter_mut().for_each(|part| (part.in_water.drag, part.in_water.skin_friction) = (0.0, 0.0));
            let buoyancy = physics.get("Buoyancy").number("waterDensity").max(0.0) / WATER_DENSITY;
            let in_water = InWater { buoyancy, drag: 0.0, skin_friction: 0.0, planing: 0.0, damping_ratio: 0.5 };
            let shape = Shape::Box { size: flotation.size };
            parts.push(Part { in_water, ..piece(FLOTATION, flotation.position, shape, Finish::Hidden) });
        }
        // Wheeled movements have a damping of their own, and the Crysis aircraft set theirs to next to nothing.
        let has_own = outline.movement.wheeled.is_some()
            || outline.movement.flight.is_some_and(|flight| !flight.get("HandlingArcade").exists());
        let damping = if has_own { 0.0 } else { physics.number("dampingFreefall").max(0.0) };
        Body {
            colour: paint(outline.build),
            face: Face::Utility,
            linear_damping: damping,
            angular_damping: damping,
            parts,
            ..Body::default()
        }
    }

    fn turret_piece(&self, turret: &Turret, part: usize) -> Part {
        let name = &self.outline.parts[part].name;
        let pivot = self.place(part);
        let heavy = self.outline.is_heavy(turret);
        let drawn = if turret.yaw == Some(part) {
            let size = if heavy { (self.hull().1 * vec3(0.7, 0.0, 0.42)).with_y(1.4) } else { vec3(0.6, 0.4, 0.6) };
            // Much of a turret hangs below its ring.
            piece(name, pivot + Vec3::Y * 0.2, frustum(size, 0.75, 0.7, -0.05 * size.z), Finish::Paint)
        } else {
            let length = turret.muzzle.map_or(1.2, |muzzle| muzzle.z - pivot.z).clamp(1.0, 10.0);
            rod(name, pivot + Vec3::Z * length / 2.0, if heavy { 0.09 } else { 0.05 }, length, Finish::Trim)
        };
        Part { debris: Debris { loose: true, ..Debris::default() }, ..drawn }
    }

    /// A plate that suits its mass, lying along the side of the hull if it is near one. Its place is only a
    /// guess, so it is not drawn until it comes off.
    fn panel(&self, part: usize) -> Part {
        let found = &self.outline.parts[part];
        let position = self.place(part);
        let (centre, size) = self.hull();
        let side = (found.mass.cbrt() / 8.0).clamp(0.12, 0.9);
        let at_side = (position.x - centre.x).abs() > 0.4 * size.x;
        let size = if at_side { vec3(0.05, side, side) } else { vec3(side, 0.05, side) };
        let debris = Debris { loose: true, ..Debris::default() };
        Part { debris, ..piece(&found.name, position, Shape::Box { size }, Finish::Hidden) }
    }

    /// What the model would give a body of this mass: rotors, fans, landing gear and a hull that rights itself.
    pub fn component_plans(&self, mass: f32) -> Vec<Component> {
        let (centre, size) = self.hull();
        let at = |x: f32, y: f32, z: f32| centre + vec3(x, y, z) * size;
        let mut all = match self.outline.build {
            Build::Helicopter => vec![
                Component::Blades(Blades {
                    name: "main rotor".to_owned(),
                    position: at(0.0, 0.85, 0.0),
                    radius: 0.82 * size.z,
                    ..Blades::default()
                }),
                Component::Blades(Blades {
                    name: "tail rotor".to_owned(),
                    position: at(-0.1, 0.7, -1.1),
                    axis: Vec3::X,
                    radius: 0.16 * size.z,
                    speed_rpm: 1200.0,
                    ..Blades::default()
                }),
            ],
            Build::Vtol => {
                let engine = TiltingEngine {
                    position: at(1.25, 0.15, 0.0),
                    radius: 0.2 * size.x,
                    length: 0.7 * size.x,
                    ..TiltingEngine::default()
                };
                vec![Component::TiltingEngine(engine)]
            }
            Build::Hovercraft => {
                vec![Component::Fan(Fan { position: at(0.2, 0.45, -0.36), radius: 0.17 * size.x, ..Fan::default() })]
            }
            // The cornering force leans a boat hard, and what holds it up is in the shape of its mesh.
            Build::Boat => {
                let name = "hull's stability".to_owned();
                vec![Component::AntiRoll(AntiRoll {
                    name,
                    start_deg: 5.0,
                    end_deg: 20.0,
                    strength: 40.0,
                    ..AntiRoll::default()
                })]
            }
            _ => Vec::new(),
        };
        if self.outline.movement.flight.is_some() && self.outline.wheels.is_empty() {
            // Each of four sinks by a tenth of its length, with half of critical damping.
            let length = 0.5 * size.y;
            let rate = mass * STANDARD_GRAVITY / 4.0 / (0.1 * length);
            all.extend([("front leg", 0.25), ("rear leg", -0.3)].map(|(name, z)| {
                let position = at(0.35, -0.2, z);
                let damping = (rate * mass / 4.0).sqrt();
                let direction = vec3(0.3, -1.0, 0.0);
                Component::Leg(Leg {
                    name: name.to_owned(),
                    position,
                    direction,
                    length,
                    rate,
                    damping,
                    foot_radius: 0.15 * length,
                    ..Leg::default()
                })
            }));
        }
        all
    }
}

/// The game multiplies a density by the mesh's volume, which the file cannot give.
fn note_densities(outline: &Outline) {
    let has_density = |part: &&super::outline::Part| {
        [part.at, part.at.get(part.class)].iter().any(|holder| holder.get("density").value.as_f64() > Some(0.0))
    };
    let mut dense = outline.parts.iter().filter(|part| part.mass == 0.0).filter(has_density);
    if let Some(first) = dense.next() {
        let count = 1 + dense.count();
        let message = format!(
            "parts with a density and no mass weigh nothing here, as their volume is in the model. There are {count}"
        );
        first.at.report(Severity::Note, message);
    }
}

fn paint(build: Build) -> Vec3 {
    match build {
        Build::Car => vec3(0.62, 0.54, 0.36),
        Build::Bike => vec3(0.75, 0.2, 0.12),
        Build::Boat => vec3(0.15, 0.36, 0.6),
        Build::Armour | Build::Helicopter => vec3(0.31, 0.36, 0.24),
        Build::Hovercraft | Build::Vtol => vec3(0.38, 0.43, 0.48),
    }
}

/// The first piece is the one that takes whatever mass has no other place.
fn looks(build: Build, (centre, size): (Vec3, Vec3)) -> Vec<Part> {
    use Finish::{Accent, Glass, Metal, Paint, Trim};
    // Both as shares of the hull.
    let at = |x, y, z| centre + vec3(x, y, z) * size;
    let of = |x, y, z| vec3(x, y, z) * size;
    let oval = |x, y, z| Shape::Ellipsoid { size: of(x, y, z) };
    let cabin = |x, y, z| Shape::Cabin { size: of(x, y, z), front_slope: 0.14, rear_slope: 0.12 };
    let paired = |part: Part| Part { mirror: true, ..part };
    match build {
        Build::Car => {
            let profile = Curve::new([(0.0, 0.95), (0.05, 1.0), (0.68, 1.0), (0.97, 0.92), (1.0, 0.8)]);
            vec![
                solid(piece("bodywork", at(0.0, -0.2, 0.0), Shape::Shell { size: of(1.0, 0.6, 1.0), profile }, Paint)),
                solid(piece("cabin", at(0.0, 0.3, -0.14), cabin(0.93, 0.4, 0.64), Paint)),
            ]
        }
        Build::Bike => vec![
            solid(piece("frame", at(0.0, -0.1, 0.0), frustum(of(0.6, 0.7, 0.4), 1.2, 2.0, 0.0), Metal)),
            piece("tank", at(0.0, 0.38, 0.2), oval(1.1, 0.4, 0.5), Paint),
            piece("saddle", at(0.0, 0.36, -0.27), frustum(of(0.7, 0.2, 0.5), 1.3, 1.0, 0.0), Trim),
            Part {
                rotation_deg: Vec3::X * -30.0,
                ..piece("fork", at(0.0, 0.1, 0.62), Shape::Box { size: of(0.5, 1.4, 0.04) }, Metal)
            },
        ],
        Build::Armour => vec![
            solid(piece("lower hull", at(0.0, -0.2, 0.0), frustum(of(0.68, 0.6, 0.82), 1.0, 1.2, 0.0), Paint)),
            solid(piece("deck", at(0.0, 0.31, 0.0), frustum(of(1.0, 0.38, 1.0), 0.86, 0.82, -0.05 * size.z), Paint)),
            piece("engine grille", at(0.0, 0.5, -0.34), Shape::Box { size: of(0.55, 0.03, 0.15) }, Trim),
        ],
        Build::Boat => vec![
            solid(piece("boat's hull", centre, Shape::Hull { size, deadrise: 0.32, bow: 0.45 }, Paint)),
            piece("cockpit", at(0.0, 0.5, -0.2), Shape::Box { size: of(0.8, 0.02, 0.52) }, Accent),
            piece("windscreen", at(0.0, 0.68, 0.1), frustum(of(0.75, 0.36, 0.08), 0.86, 0.15, -0.05 * size.z), Glass),
            paired(piece("outboard", at(0.18, 0.5, -0.52), oval(0.2, 0.5, 0.1), Trim)),
        ],
        Build::Hovercraft => vec![
            piece("deck", at(0.0, 0.0, 0.0), frustum(of(0.9, 0.3, 0.9), 0.85, 0.9, 0.0), Paint),
            solid(piece("skirt", at(0.0, -0.32, 0.0), frustum(of(0.8, 0.36, 0.85), 1.25, 1.17, 0.0), Trim)),
            solid(piece("cabin", at(0.0, 0.4, 0.05), cabin(0.6, 0.5, 0.45), Paint)),
        ],
        Build::Helicopter => {
            let boom = frustum(vec3(0.4 * size.x, 0.75 * size.z, 0.45 * size.y), 0.35, 0.35, 0.0);
            vec![
                solid(piece("fuselage", centre, oval(1.0, 1.0, 1.0), Paint)),
                piece("canopy", at(0.0, 0.08, 0.27), oval(0.82, 0.72, 0.45), Glass),
                piece("engines", at(0.0, 0.48, -0.06), oval(0.7, 0.4, 0.5), Paint),
                piece(
                    "mast",
                    at(0.0, 0.72, 0.0),
                    Shape::Cylinder { radius: 0.05 * size.x, length: 0.3 * size.y, sides: 0 },
                    Metal,
                ),
                solid(Part { rotation_deg: Vec3::X * -88.0, ..piece("boom", at(0.0, 0.12, -0.72), boom, Paint) }),
                piece("fin", at(0.0, 0.48, -1.06), frustum(of(0.06, 0.7, 0.12), 0.8, 0.55, -0.04 * size.z), Paint),
            ]
        }
        Build::Vtol => vec![
            solid(piece("fuselage", centre, oval(1.0, 1.0, 1.0), Paint)),
            piece("canopy", at(0.0, 0.3, 0.25), oval(0.55, 0.5, 0.3), Glass),
            solid(piece("wings", at(0.0, 0.15, 0.0), frustum(of(2.4, 0.08, 0.22), 1.0, 0.7, 0.0), Paint)),
            paired(Part {
                rotation_deg: Vec3::Z * -25.0,
                ..piece("fin", at(0.35, 0.45, -0.38), frustum(of(0.04, 0.7, 0.15), 0.7, 0.45, -0.06 * size.z), Paint)
            }),
        ],
    }
}

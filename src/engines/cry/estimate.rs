//! Guesses at what is in the vehicle's `.cga` model: its hull, its wheels, and the joints that the file names.

use glam::{Mat3, Vec3, vec3};

use super::{
    cursor::FILE_FROM_BODY,
    outline::{Build, Outline, Wheel, own_box},
};
use crate::{
    document::game::{Estimates, Hull, Point},
    geometry::scene::{Scene, bounds},
    model::units::RPM,
};

pub(super) const BODY: &str = "body";
pub(super) const FLOTATION: &str = "flotation";
/// Its underside is where a hovercraft's rays start.
pub(super) const CUSHION: &str = "cushion";
/// The share of the heaviest MassBox that the wheels span.
const SPREAD: f32 = 0.8;
/// What a file with no mass at all is taken to weigh, in kg.
pub(super) const STAND_IN_MASS: f32 = 1500.0;

/// The box whose width and height are those of an axle's tyres.
pub(super) fn tyres_of(axle: i32) -> String {
    format!("tyres of axle {axle}")
}

/// A box by its centre and its size.
type Extent = (Vec3, Vec3);

struct Guess<'o, 'a> {
    outline: &'o Outline<'a>,
    estimates: Estimates,
    /// Where the file does put its seats.
    seats: Vec<Vec3>,
    mass: f32,
}

pub(super) fn estimate(outline: &Outline) -> Estimates {
    let seats = outline.seats().filter_map(|seat| outline.helper(seat.text("sitHelper"))).collect();
    let mass = Some(outline.mass()).filter(|&mass| mass >= 1.0).unwrap_or(STAND_IN_MASS);
    let mut guess = Guess { outline, estimates: Estimates::default(), seats, mass };
    let rough = guess.rough_box();
    let wheels = guess.wheels(rough);
    let body = guess.body(rough, wheels);
    guess.hull(BODY, body);
    guess.afloat(body);
    guess.turrets(body);
    guess.loose_parts(body);
    guess.seats(body);
    guess.estimates
}

/// Exporters leave a model in the game's axes, or stand it up facing either way. The order of the axles tells which.
pub(super) fn body_from_skeleton(outline: &Outline, skeleton: &Scene) -> Mat3 {
    let bone = |wheel: &Wheel| {
        Some((wheel.axle as f32, skeleton.nodes[skeleton.find(&outline.parts[wheel.part].name)?].position))
    };
    let bones: Vec<(f32, Vec3)> = outline.wheels.iter().filter(|wheel| !wheel.outrigger).filter_map(bone).collect();
    let middle = bones.iter().map(|bone| bone.0).sum::<f32>() / bones.len().max(1) as f32;
    let forward: Vec3 = bones.iter().map(|&(axle, position)| position * (middle - axle)).sum();
    if forward.y > forward.z.abs() {
        FILE_FROM_BODY
    } else if forward.z < 0.0 {
        Mat3::from_diagonal(vec3(-1.0, 1.0, -1.0))
    } else {
        Mat3::IDENTITY
    }
}

/// The radius at which the top gear ends at `maxSpeed`, which real files keep near. 0 if the file does not tell.
fn geared_radius(outline: &Outline) -> f32 {
    let Some(wheeled) = outline.movement.wheeled.map(|movement| movement.get("Wheeled")) else { return 0.0 };
    let ratio = wheeled.values("gearRatios").last().map_or(0.0, |ratio| ratio.as_number());
    wheeled.number("maxSpeed") * ratio * RPM / wheeled.number("engineMaxRPM").max(1.0)
}

impl Guess<'_, '_> {
    fn point(&mut self, name: &str, position: Vec3, wheel: bool) {
        if !name.is_empty() && self.estimates.point(name).is_none() && self.estimates.points.len() < 256 {
            self.estimates.points.push(Point { name: name.to_owned(), wheel, position });
        }
    }

    fn hull(&mut self, name: &str, (position, size): Extent) {
        if self.estimates.hull(name).is_none() {
            self.estimates.hulls.push(Hull { name: name.to_owned(), position, size });
        }
    }

    /// The heaviest MassBox, or else the hull component's box, or else one that suits the mass.
    fn rough_box(&self) -> Extent {
        let boxes = self.outline.parts.iter().filter(|part| part.is("MassBox"));
        let heaviest = boxes.max_by(|a, b| a.mass.total_cmp(&b.mass));
        let of_mass =
            heaviest.map(|part| (part.at.point("position"), 2.0 * part.at.get("MassBox").extents("size").abs()));
        let of_hull = self.outline.component("hull").and_then(own_box);
        let flies = self.outline.movement.flight.is_some();
        let size = vec3(2.2, 1.3, 3.8) * (self.mass / STAND_IN_MASS).cbrt();
        let (centre, size) = match (of_mass, of_hull) {
            // A helicopter's box takes in its rotor and its tail, and a VTOL's its wings.
            (_, Some((centre, size))) if flies => {
                let length = size.z * if self.outline.build == Build::Vtol { 0.85 } else { 0.42 };
                (centre.with_z(0.0), vec3(0.25, 0.25, 1.0) * length)
            }
            (None, None) if flies => (Vec3::Y * size.y * 0.6, size * vec3(0.6, 1.0, 1.2)),
            // A MassBox is often narrower than the stance that the hull's own box shows.
            (Some((centre, size)), Some((_, hull))) if !self.outline.wheels.is_empty() => {
                (centre, size.with_x(hull.x.clamp(size.x, 1.25 * size.x)))
            }
            _ => of_mass.or(of_hull).unwrap_or((Vec3::Y * size.y * 0.6, size)),
        };
        (centre.with_x(0.0).clamp_length_max(50.0), size.clamp(vec3(0.6, 0.4, 1.5), Vec3::splat(40.0)))
    }

    /// Lays the wheels out on the ground. Gives the box around them.
    fn wheels(&mut self, (centre, size): Extent) -> Option<(Vec3, Vec3)> {
        let outline = self.outline;
        let mut sorted: Vec<&Wheel> = outline.wheels.iter().take(64).collect();
        sorted.sort_by_key(|wheel| (wheel.outrigger, wheel.axle));
        let axles = sorted.chunk_by(|a, b| (a.axle, a.outrigger) == (b.axle, b.outrigger));
        let rows: Vec<&[&Wheel]> = axles.flat_map(|axle| axle.chunks(2)).collect();
        let is_sprung = |row: &[&Wheel]| row[0].at.number("lenMax") > 0.0;
        let has_idlers = outline.movement.tracked && rows.iter().filter(|row| is_sprung(row)).count() > 1;
        let bears = |row: &&[&Wheel]| !row[0].outrigger && (is_sprung(row) || !has_idlers);
        let first = rows.iter().position(bears).unwrap_or(0);
        let last = rows.iter().rposition(bears).unwrap_or(0);
        let half = SPREAD * size / 2.0;
        let mut corners = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let at = row[0].at;
            let usual = if outline.movement.tracked { 0.35 } else { geared_radius(outline).clamp(0.4, 0.7) };
            let radius = Some(1.4 * at.number("rimRadius")).filter(|&radius| radius > 0.05).unwrap_or(usual).min(5.0);
            let slimness = if outline.build == Build::Bike {
                0.3
            } else if outline.movement.tracked {
                1.6
            } else {
                0.75
            };
            let tyre = vec3(slimness, 2.0, 2.0) * radius;
            let back = (index as f32 - first as f32) / (last - first).max(1) as f32;
            let (x, lift, back) = match (row[0].outrigger, bears(row)) {
                // They just touch when fully extended.
                (true, _) => (half.x / 2.0, (at.number("lenMax") - at.number("suspLength")).max(0.0), 1.0),
                (false, false) => (half.x, 1.2 * radius, back),
                (false, true) => (half.x, 0.0, back),
            };
            let middle = vec3(0.0, radius + lift, centre.z + half.z * (1.0 - 2.0 * back));
            self.hull(&tyres_of(row[0].axle), (middle, tyre));
            for (wheel, side) in row.iter().zip([1.0, -1.0]) {
                let position = middle.with_x(if row.len() == 2 { side * x } else { 0.0 });
                self.point(&outline.parts[wheel.part].name, position, true);
                corners.extend([position - tyre / 2.0, position + tyre / 2.0].into_iter().filter(|_| !wheel.outrigger));
            }
        }
        bounds(corners.into_iter())
    }

    fn body(&self, (centre, size): Extent, wheels: Option<(Vec3, Vec3)>) -> Extent {
        let top = centre.y + size.y / 2.0;
        let lowest_seat = self.seats.iter().map(|seat| seat.y).reduce(f32::min);
        let between =
            |bottom: f32, top: f32, z: f32, plan: Vec3| (vec3(0.0, bottom.midpoint(top), z), plan.with_y(top - bottom));
        match (self.outline.build, wheels) {
            (Build::Helicopter | Build::Vtol, _) => {
                (centre.with_y(lowest_seat.map_or(centre.y, |seat| seat + 0.15 * size.y)), size)
            }
            (Build::Boat, _) => {
                let deck = top.max(lowest_seat.map_or(top, |seat| seat - 0.3));
                between(deck - size.y, deck, centre.z, size)
            }
            (Build::Hovercraft, _) | (_, None) => (centre, size),
            (build, Some((low, high))) => {
                let span = high - low;
                let z = low.z.midpoint(high.z);
                let diameter = self.estimates.hulls.first().map_or(0.8, |tyres| tyres.size.y);
                match build {
                    Build::Bike => between(0.5 * diameter, 1.6 * diameter, z, vec3(0.3, 0.0, 0.65 * span.z)),
                    Build::Armour => {
                        let deck = (centre.y + 0.35 * size.y).max(high.y + 0.45);
                        between(0.7 * diameter, deck, z, span + vec3(0.0, 0.0, 0.5))
                    }
                    _ => {
                        let roof = top.max(lowest_seat.map_or(0.0, |seat| seat + 0.9)).max(2.0 * diameter);
                        between(0.45 * diameter, roof, z, span + vec3(-0.05, 0.0, 0.6 * diameter))
                    }
                }
            }
        }
    }

    /// A box that floats the vehicle at its waterline and is two thirds dry, and the places that water and rays need.
    fn afloat(&mut self, (centre, size): Extent) {
        let movement = &self.outline.movement;
        let bottom = centre.y - size.y / 2.0;
        let mut waterline = bottom + size.y * if self.outline.wheels.is_empty() { 1.0 / 3.0 } else { 0.7 };
        if let Some(boat) = movement.boat {
            let stern = vec3(0.0, bottom + 0.05 * size.y, centre.z - 0.3 * size.z);
            for (key, otherwise) in [("pushHelper", stern), ("cornerHelper", centre.with_y(stern.y))] {
                match self.outline.helper(boat.text(key)) {
                    Some(propeller) if key == "pushHelper" => waterline = waterline.max(propeller.y + 0.2),
                    Some(_) => {}
                    None => self.point(boat.text(key), otherwise, false),
                }
            }
        } else if let Some(hover) = movement.hover {
            let start = bottom + (hover.number("hoverHeight") - 0.5).max(0.0);
            self.hull(CUSHION, (centre.with_y(start + 0.05), (SPREAD * size).with_y(0.1)));
        } else {
            return;
        }
        let density = self.outline.root.get("Physics").get("Buoyancy").number("waterDensity").max(1.0);
        let volume = self.mass / density;
        let footprint = size.x * size.z;
        let draught = (volume / footprint).min(waterline - bottom);
        let plan = size * (volume / draught / footprint).sqrt();
        self.hull(FLOTATION, (centre.with_y(waterline + draught / 2.0), plan.with_y(3.0 * draught)));
    }

    fn turrets(&mut self, (centre, size): Extent) {
        for turret in &self.outline.turrets {
            let top = centre + vec3(0.0, 0.5, 0.05) * size;
            let muzzle = turret.muzzle.unwrap_or(top + vec3(0.0, 0.4, 1.2));
            let (yaw, ahead) = match self.outline.is_heavy(turret) {
                true => (top, 0.15 * size.z),
                false => {
                    let mount = muzzle - vec3(0.0, 0.3, 1.2);
                    (mount.clamp(centre - size / 2.0, (centre + size / 2.0).with_y(top.y + 0.6)), 0.0)
                }
            };
            let pitch = vec3(yaw.x, muzzle.y.clamp(yaw.y - 0.4, yaw.y + 0.7), yaw.z + ahead);
            for (part, position) in [(turret.yaw, yaw), (turret.pitch, pitch)] {
                part.into_iter().for_each(|part| self.point(&self.outline.parts[part].name, position, false));
            }
        }
    }

    /// A part that can come off lies where the component that it belongs to does.
    fn loose_parts(&mut self, (centre, size): Extent) {
        for part in self.outline.detachable().into_iter().map(|part| &self.outline.parts[part]) {
            let place = self.outline.component(part.at.text("component")).and_then(own_box).map_or(centre, |own| own.0);
            self.point(&part.name, place.clamp(centre - size / 2.0, centre + size / 2.0), false);
        }
    }

    /// Seats that the file does not place are set in rows from the front, the first on the left.
    fn seats(&mut self, body: Extent) {
        let count = self.outline.seats().count();
        for (index, seat) in self.outline.seats().enumerate() {
            if self.outline.helper(seat.text("sitHelper")).is_none() {
                self.point(seat.text("sitHelper"), seat_in(self.outline.build, body, index, count), false);
            }
        }
    }
}

pub(super) fn seat_in(build: Build, (centre, size): Extent, index: usize, count: usize) -> Vec3 {
    if build == Build::Bike {
        return centre + vec3(0.0, size.y / 2.0 + 0.05, -0.1 - 0.4 * index as f32);
    }
    let side = if index.is_multiple_of(2) { 0.22 } else { -0.22 };
    let spacing = (0.5 * size.z / count.div_ceil(2) as f32).min(0.95);
    let height = if build == Build::Boat { size.y / 2.0 } else { (size.y / 2.0 - 0.95).max(-0.3 * size.y) };
    centre + vec3(side * size.x, height, 0.03 * size.z - (index / 2) as f32 * spacing)
}

//! What a file says the vehicle is made of, before anything has a place.

use std::collections::HashMap;

use glam::Vec3;

use super::cursor::Cursor;

/// No more than a native vehicle can have.
pub(super) const MOST_SEATS: usize = 64;

/// What the body looks like, which follows from how it moves.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Build {
    Car,
    Bike,
    /// A tank, or a heavy turret on wheels.
    Armour,
    Boat,
    Hovercraft,
    Helicopter,
    Vtol,
}

pub(super) struct Part<'a> {
    pub at: Cursor<'a>,
    /// Unique among the parts.
    pub name: String,
    pub class: &'a str,
    pub parent: Option<usize>,
    pub mass: f32,
}

pub(super) struct Wheel<'a> {
    pub part: usize,
    pub at: Cursor<'a>,
    pub axle: i32,
    /// One that only holds a two-wheeler up.
    pub outrigger: bool,
}

/// A seat action that turns parts.
pub(super) struct Turret<'a> {
    pub at: Cursor<'a>,
    pub yaw: Option<usize>,
    pub pitch: Option<usize>,
    pub muzzle: Option<Vec3>,
}

/// The movements that act. Only Amphibious has two.
#[derive(Default)]
pub(super) struct Movement<'a> {
    pub wheeled: Option<Cursor<'a>>,
    pub arcade: bool,
    pub tracked: bool,
    pub boat: Option<Cursor<'a>>,
    pub hover: Option<Cursor<'a>>,
    pub flight: Option<Cursor<'a>>,
    pub vtol: bool,
}

pub(super) struct Outline<'a> {
    pub root: Cursor<'a>,
    pub movement: Movement<'a>,
    /// Parents before their children.
    pub parts: Vec<Part<'a>>,
    pub wheels: Vec<Wheel<'a>>,
    pub turrets: Vec<Turret<'a>>,
    pub build: Build,
    /// Whether its helpers are inside its parts, where only Crysis looks for them. A few laws differ there.
    pub is_crysis: bool,
    helpers: Vec<Cursor<'a>>,
}

/// Gives names that differ in more than letter case.
#[derive(Default)]
pub(super) struct Namer(HashMap<String, usize>);

impl Namer {
    pub fn unique(&mut self, name: &str, otherwise: &str) -> String {
        let name = if name.is_empty() { otherwise } else { name };
        let count = *self.0.entry(name.to_lowercase()).and_modify(|count| *count += 1).or_insert(1);
        if count == 1 { name.to_owned() } else { self.unique(&format!("{name} {count}"), otherwise) }
    }
}

impl<'a> Movement<'a> {
    fn of(root: Cursor<'a>) -> Self {
        let params = root.get("MovementParams");
        let mut movement = Self::default();
        match params.fields().find(|(_, model)| model.value.is_object() || model.value.is_array()) {
            Some((name, model)) if name.eq_ignore_ascii_case("Amphibious") => {
                model.fields().for_each(|(name, inner)| _ = movement.take(name, inner));
            }
            Some((name, model)) if !movement.take(name, model) => {
                model.warn(format!("the movement `{name}` is not simulated, so nothing drives the vehicle"));
            }
            Some(_) => {}
            None => params.warn("there is no movement in `MovementParams`, so nothing drives the vehicle"),
        }
        movement
    }

    /// False if the name is not a movement's.
    fn take(&mut self, name: &str, model: Cursor<'a>) -> bool {
        match name.to_lowercase().as_str() {
            name @ ("stdwheeled" | "arcadewheeled" | "tank" | "stdtank") => {
                self.arcade = name == "arcadewheeled" || name == "tank" && model.get("Handling").exists();
                self.tracked = match self.arcade {
                    true => model.get("TankHandling").number("additionalSteeringAtMaxSpeed") > 0.0,
                    false => name.ends_with("tank"),
                };
                self.wheeled = Some(model);
            }
            "stdboat" => self.boat = Some(model),
            "hovercraft" => self.hover = Some(model),
            name @ ("helicopter" | "vtol") => (self.flight, self.vtol) = (Some(model), name == "vtol"),
            _ => return false,
        }
        true
    }
}

/// Only a MassBox has a volume that the file gives.
fn mass_of(part: Cursor) -> f32 {
    let mass = part.number("mass");
    if mass != 0.0 || !part.says("class", "MassBox") {
        return mass.max(0.0);
    }
    (part.number("density") * 8.0 * part.get("MassBox").extents("size").abs().element_product()).clamp(0.0, 1e9)
}

fn flatten<'a>(holder: Cursor<'a>, parent: Option<usize>, namer: &mut Namer, parts: &mut Vec<Part<'a>>) {
    for at in holder.items("Parts") {
        let name = namer.unique(at.text("name"), "part");
        parts.push(Part { at, name, class: at.text("class"), parent, mass: mass_of(at) });
        flatten(at, Some(parts.len() - 1), namer, parts);
    }
}

impl<'a> Outline<'a> {
    pub fn of(root: Cursor<'a>) -> Self {
        let movement = Movement::of(root);
        let mut parts = Vec::new();
        flatten(root, None, &mut Namer::default(), &mut parts);
        let helpers =
            parts.iter().map(|part| part.at).chain([root]).flat_map(|holder| holder.items("Helpers")).collect();
        let mask = movement.wheeled.map_or(0, |model| model.number("wheelDisableMask") as u64);
        let wheels = parts.iter().enumerate().filter(|(_, part)| part.is("SubPartWheel")).enumerate();
        let wheels = wheels.map(|(index, (part, found))| {
            let at = found.at.get("SubPartWheel");
            Wheel { part, at, axle: at.number("axle") as i32, outrigger: index < 64 && (mask >> index) & 1 == 1 }
        });
        let wheels = wheels.collect();
        let is_crysis = !root.get("Helpers").exists() && parts.iter().any(|part| part.at.get("Helpers").exists());
        let mut outline =
            Self { root, movement, wheels, parts, turrets: Vec::new(), build: Build::Car, is_crysis, helpers };
        outline.turrets = outline.seats().flat_map(|seat| outline.turrets_of(seat)).collect();
        outline.build = outline.guess_build();
        outline
    }

    fn turrets_of(&self, seat: Cursor<'a>) -> Vec<Turret<'a>> {
        let muzzle =
            weapons(seat).flat_map(|weapon| weapon.values("Helpers")).find_map(|name| self.helper(name.as_text()));
        let turret = |at: Cursor<'a>| {
            let part = |axis, old_key| self.part(at.get(axis).text("part")).or_else(|| self.part(at.text(old_key)));
            Turret { at, yaw: part("Yaw", "yawPart"), pitch: part("Pitch", "pitchPart"), muzzle }
        };
        actions(seat, "RotateTurret").map(turret).filter(|turret| turret.yaw.or(turret.pitch).is_some()).collect()
    }

    fn guess_build(&self) -> Build {
        let movement = &self.movement;
        let rolling = self.wheels.iter().filter(|wheel| !wheel.outrigger).count();
        match movement {
            Movement { flight: Some(_), vtol, .. } => [Build::Helicopter, Build::Vtol][usize::from(*vtol)],
            Movement { hover: Some(_), .. } => Build::Hovercraft,
            Movement { boat: Some(_), .. } if rolling == 0 => Build::Boat,
            _ if movement.tracked || self.turrets.iter().any(|turret| self.is_heavy(turret)) => Build::Armour,
            _ if rolling == 2 => Build::Bike,
            _ => Build::Car,
        }
    }

    /// Whether it is a turret proper, and not a gun on a mount.
    pub fn is_heavy(&self, turret: &Turret) -> bool {
        turret.yaw.is_some_and(|yaw| {
            self.parts[yaw].mass >= 1000.0
                || self.movement.tracked && self.parts[yaw].name.eq_ignore_ascii_case("turret")
        })
    }

    pub fn mass(&self) -> f32 {
        self.parts.iter().map(|part| part.mass).sum()
    }

    pub fn seats(&self) -> impl Iterator<Item = Cursor<'a>> + use<'a> {
        self.root.items("Seats").take(MOST_SEATS)
    }

    pub fn part(&self, name: &str) -> Option<usize> {
        self.parts.iter().position(|part| part.name.eq_ignore_ascii_case(name))
    }

    /// Where the file puts a helper. `None` if it leaves that to the model.
    pub fn helper(&self, name: &str) -> Option<Vec3> {
        let helper = self.helpers.iter().find(|helper| !name.is_empty() && helper.says("name", name))?;
        Some(helper.point("position")).filter(|&position| position != Vec3::ZERO)
    }

    /// The parts that a DetachPart behaviour names, other than wheels.
    pub fn detachable(&self) -> Vec<usize> {
        let groups = self.root.get("Damages").items("DamagesGroups").flat_map(|group| group.items("DamagesSubGroups"));
        let behaviours = self.root.items("Components").chain(groups).flat_map(|holder| holder.items("DamageBehaviors"));
        let mut parts: Vec<_> =
            behaviours.filter_map(|behaviour| self.part(behaviour.get("DetachPart").text("part"))).collect();
        parts.sort_unstable();
        parts.dedup();
        parts.retain(|&part| !["SubPartWheel", "MassBox"].iter().any(|class| self.parts[part].is(class)));
        parts.truncate(32);
        parts
    }

    pub fn component(&self, name: &str) -> Option<Cursor<'a>> {
        self.root.items("Components").find(|component| component.says("name", name))
    }
}

impl Part<'_> {
    pub fn is(&self, class: &str) -> bool {
        self.class.eq_ignore_ascii_case(class)
    }
}

/// The settings of a seat's actions of one class.
pub(super) fn actions<'a>(seat: Cursor<'a>, class: &'static str) -> impl Iterator<Item = Cursor<'a>> {
    seat.items("SeatActions").filter(move |action| action.says("class", class)).map(|action| action.of_class().1)
}

pub(super) fn weapons<'a>(seat: Cursor<'a>) -> impl Iterator<Item = Cursor<'a>> {
    actions(seat, "Weapons")
        .flat_map(|action| action.items("Weapons"))
        .filter(|weapon| !weapon.text("class").is_empty())
}

/// The centre and the size of the box that a component gives itself, if it gives one.
pub(super) fn own_box(component: Cursor) -> Option<(Vec3, Vec3)> {
    if component.flag("useBoundsFromParts") {
        return None;
    }
    let size = component.extents("size");
    let found = if size == Vec3::ZERO {
        let low = component.point("minBound");
        let high = component.point("maxBound");
        (low.midpoint(high), high - low)
    } else {
        (component.point("position"), size)
    };
    (found.1 != Vec3::ZERO).then(|| (found.0, found.1.abs()))
}

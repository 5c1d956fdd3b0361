//! The cameras.

use std::f32::consts::{PI, TAU};

use glam::{Mat4, Quat, Vec2, Vec3, vec3};

use crate::{
    model::{
        Blueprint, CameraFeel, Shape,
        seat::{FirstPerson, Seat, SeatAction},
    },
    sim::WorldState,
};

const NEAR: f32 = 0.12;
const FAR: f32 = 6000.0;
/// In radians.
const PLACING_VIEW: f32 = 0.06;
/// How far a camera stays from the scenery, in m.
const CLEARANCE: f32 = 0.35;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Mode {
    #[default]
    Chase,
    Cockpit,
    Orbit,
    Top,
    /// This and the next two are fixed to the body and have next to no perspective, for placing things.
    Side,
    Front,
    Plan,
}

impl Mode {
    pub const DRIVING: [Self; 4] = [Self::Chase, Self::Cockpit, Self::Orbit, Self::Top];
    pub const PLACING: [Self; 3] = [Self::Side, Self::Front, Self::Plan];

    pub fn name(self) -> &'static str {
        ["Chase", "Cockpit", "Orbit", "Top", "Side", "Front", "Plan"][self as usize]
    }
}

/// How the user has set the cameras. All viewports share it.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Rig {
    pub mode: Mode,
    /// Round from behind the vehicle, and up from level, in radians.
    orbit: Vec2,
    zoom: f32,
    /// Where the head is turned in the cockpit: to the left and down, in radians.
    #[serde(skip)]
    look: Vec2,
}

impl Default for Rig {
    fn default() -> Self {
        Self { mode: Mode::Chase, orbit: Vec2::new(2.3, 0.22), zoom: 1.0, look: Vec2::ZERO }
    }
}

impl Rig {
    pub fn is_usable(&self) -> bool {
        self.orbit.is_finite() && self.zoom.is_finite()
    }

    /// In the cockpit, dragging turns the head as far as the seat allows. In any other view it takes hold of the orbit
    /// camera, from where the chase camera was.
    pub fn drag(&mut self, radians: Vec2, world: &WorldState) {
        if self.mode == Mode::Cockpit {
            return self.look = within_limits(self.look + radians * Vec2::new(-0.5, 0.5), &seat(world).first_person);
        }
        if std::mem::replace(&mut self.mode, Mode::Orbit) != Mode::Orbit {
            self.orbit = Vec2::new(0.0, 0.28);
        }
        self.orbit = Vec2::new((self.orbit.x - radians.x) % TAU, (self.orbit.y + radians.y).clamp(-0.05, 1.5));
    }

    pub fn zoom_by(&mut self, factor: f32, world: &WorldState) {
        self.zoom *= factor;
        self.zoom = self.zoom_for(world);
    }

    /// Within the seat's range of distances.
    fn zoom_for(&self, world: &WorldState) -> f32 {
        let (range, usual) = (seat(world).third_person, world.vehicle.blueprint.vehicle().camera.distance);
        (self.zoom * usual).min(range.max_distance).max(range.min_distance).max(0.5) / usual
    }

    pub fn next(&mut self) {
        self.mode = Mode::DRIVING.get(self.mode as usize + 1).copied().unwrap_or_default();
        self.look = Vec2::ZERO;
    }
}

/// What a camera that follows one vehicle remembers.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Follower {
    heading: f32,
    height: f32,
    last: Option<Vec3>,
}

/// A place to look from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View {
    pub eye: Vec3,
    pub forward: Vec3,
    up: Vec3,
    field_of_view: f32,
    /// Only what lies this far from the point looked at is drawn, against a plain backdrop.
    pub(super) slice: Option<f32>,
    /// What is being looked at, which is where shadows must be sharp.
    pub focus: Vec3,
    pub from_inside: bool,
}

impl View {
    /// The whole vehicle from one direction: round from behind it, and up from level.
    pub fn around(world: &WorldState, orbit: Vec2, zoom: f32) -> Self {
        let away = Quat::from_rotation_y(orbit.x) * Quat::from_rotation_x(orbit.y) * Vec3::NEG_Z;
        Self::framing(world, (away, Vec3::Y), 0.5, zoom)
    }

    /// From `away`, in the body's axes, at the distance where a `zoom` of 1 just holds it.
    fn framing(world: &WorldState, (away, up): (Vec3, Vec3), field_of_view: f32, zoom: f32) -> Self {
        let (low, high) = world.vehicle.blueprint.bounds();
        let reach = low.distance(high) / 2.0;
        let focus = world.origin.as_vec3() + world.rotation * low.midpoint(high);
        // A bike is tall for its length, and has a rider on top.
        let zoom =
            zoom * (1.5 * (high.y - low.y) / reach).clamp(1.0, if field_of_view == PLACING_VIEW { 1.5 } else { 1.0 });
        let distance = reach * zoom / (field_of_view / 2.0).tan();
        let away = world.rotation * away;
        Self {
            eye: focus + away * distance,
            forward: -away,
            up: world.rotation * up,
            field_of_view,
            slice: (field_of_view == PLACING_VIEW).then_some(1.5 * reach),
            focus,
            from_inside: false,
        }
    }

    pub fn clip_from_world(&self, aspect: f32) -> Mat4 {
        self.clip_from_eye(aspect) * Mat4::from_translation(-self.eye)
    }

    /// From world axes with the eye as their origin.
    pub(super) fn clip_from_eye(&self, aspect: f32) -> Mat4 {
        let distance = self.eye.distance(self.focus);
        let (near, far) = self.slice.map_or((NEAR, FAR), |slice| ((distance - slice).max(NEAR), distance + slice));
        // A narrow viewport keeps the width of view that a square one has.
        let vertical = 2.0 * ((self.field_of_view / 2.0).tan() / aspect.min(1.0)).atan();
        glam::camera::rh::proj::directx::perspective(vertical, aspect, near, far)
            * glam::camera::rh::view::look_to_mat4(Vec3::ZERO, self.forward, self.up)
    }
}

/// The vehicle's own settings, drawn back and up to see over what it tows. And how far back the train's middle is.
fn with_train(world: &WorldState) -> (CameraFeel, f32) {
    let mut feel = world.vehicle.blueprint.vehicle().camera.clone();
    let mut middle = 0.0;
    for trailer in world.towed.iter().map(|&index| &world.others[index].blueprint) {
        let (low, high) = trailer.bounds();
        middle += 0.35 * (high.z - low.z);
        feel.distance += high.z - low.z;
        feel.height = feel.height.max(high.y - low.y + 0.25 * feel.distance);
    }
    (feel, middle)
}

impl Follower {
    /// Trails the vehicle, as it is drawn at `time`, by `seconds` more.
    pub fn follow(&mut self, world: &WorldState, seconds: f32) {
        let (centre, rotation) = drawn_centre(world);
        let (nose, chassis) = (rotation * Vec3::Z, world.vehicle.chassis);
        // Looking partly along the path shows a slide for what it is, and steadies the view in a spin.
        let ahead =
            nose + chassis.velocity.clamp_length_max(8.0) * if chassis.forward_speed() > -1.0 { 0.1 } else { 0.0 };
        let ahead = match world.walker {
            Some(_) => nose,
            None => Quat::from_rotation_y(-aim(world).x) * ahead,
        };
        let jumped = self
            .last
            .replace(centre)
            .is_none_or(|last| last.distance(centre) > 3.0 + 2.0 * chassis.velocity.length() * seconds);
        let caught_up = |lag: f32| if jumped || lag == 0.0 { 1.0 } else { 1.0 - (-seconds / lag).exp() };
        let lag = world.vehicle.blueprint.vehicle().camera.lag;
        self.heading += ((ahead.x.atan2(ahead.z) - self.heading + PI).rem_euclid(TAU) - PI) * caught_up(lag);
        self.height =
            (self.height + (centre.y - self.height) * caught_up(lag / 2.0)).clamp(centre.y - 1.0, centre.y + 1.0);
    }

    pub fn view(&self, rig: &Rig, world: &WorldState) -> View {
        let (centre, rotation) = drawn_centre(world);
        let blueprint = &world.vehicle.blueprint;
        let (feel, middle) = with_train(world);
        let seat = seat(world);
        let zoom = if world.walker.is_some() { rig.zoom } else { rig.zoom_for(world) };
        let target = centre + rotation * (seat.third_person.look_at - Vec3::Z * middle);
        let offset = seat.third_person.offset;
        let (field_of_view, behind) = (feel.field_of_view_deg.to_radians(), Quat::from_rotation_y(self.heading));
        let looking = |eye: Vec3, at: Vec3, up| View {
            eye,
            forward: (at - eye).normalize_or(Vec3::Z),
            up,
            field_of_view,
            slice: None,
            focus: centre,
            from_inside: false,
        };
        match rig.mode {
            Mode::Chase => {
                let steady = target + Vec3::Y * (self.height - centre.y);
                let eye = steady + behind * vec3(0.0, feel.height, -feel.distance) * zoom + offset;
                looking(clear_of_scenery(world, centre, eye), steady + Vec3::Y * 0.3 * feel.height + offset, Vec3::Y)
            }
            Mode::Cockpit => {
                let (look, aim) = (within_limits(rig.look, &seat.first_person), aim(world));
                let facing = Quat::from_rotation_y(seat.heading_deg.to_radians());
                let eye = centre
                    + rotation
                        * if world.walker.is_some() {
                            Vec3::Y * 0.6
                        } else {
                            eye_point(world, &seat) - blueprint.mass().centre
                        };
                let rotation =
                    rotation * facing * Quat::from_rotation_y(look.x - aim.x) * Quat::from_rotation_x(look.y - aim.y);
                View {
                    field_of_view: 1.15 * field_of_view,
                    from_inside: true,
                    ..looking(eye, eye + rotation * vec3(0.0, -0.07, 1.0), rotation * Vec3::Y)
                }
            }
            Mode::Orbit => {
                let away =
                    behind * Quat::from_rotation_y(rig.orbit.x) * Quat::from_rotation_x(rig.orbit.y) * Vec3::NEG_Z;
                looking(
                    clear_of_scenery(world, centre, target + away * 0.9 * feel.distance * zoom + offset),
                    target + offset,
                    Vec3::Y,
                )
            }
            Mode::Top => looking(centre + Vec3::Y * 4.0 * feel.distance * zoom, centre, behind * Vec3::Z),
            Mode::Side => View::framing(world, (Vec3::X, Vec3::Y), PLACING_VIEW, 0.7 * zoom),
            Mode::Front => View::framing(world, (Vec3::Z, Vec3::Y), PLACING_VIEW, 0.7 * zoom),
            Mode::Plan => View::framing(world, (Vec3::Y, Vec3::NEG_X), PLACING_VIEW, 0.7 * zoom),
        }
    }
}

/// Your seat, or one that stands in where there is none.
fn seat(world: &WorldState) -> Seat {
    let blueprint = &world.vehicle.blueprint;
    let own = world.vehicle.crew.seat.and_then(|seat| blueprint.vehicle().seats.get(seat)).cloned();
    own.unwrap_or_else(|| Seat { position: usual_eye(blueprint) - FirstPerson::default().eye, ..Seat::default() })
}

/// Where your seat's turret points: to the right and up, in radians.
fn aim(world: &WorldState) -> Vec2 {
    let vehicle = world.vehicle;
    let turret =
        |index: usize| Some(vehicle.crew.turrets(index, vehicle.blueprint.vehicle().seats.get(index)?).next()?.1);
    vehicle.crew.seat.and_then(turret).unwrap_or_default()
}

fn within_limits(look: Vec2, view: &FirstPerson) -> Vec2 {
    let most = Vec2::new(view.max_yaw_deg, view.max_pitch_deg).map(f32::to_radians);
    look.clamp(-most, most)
}

/// A seat that works a turret goes round with it.
fn eye_point(world: &WorldState, seat: &Seat) -> Vec3 {
    let head = Quat::from_rotation_y(seat.heading_deg.to_radians())
        * Quat::from_rotation_x(0.6 * (15.0 - seat.recline_deg).to_radians());
    let pivot = seat
        .actions
        .iter()
        .find_map(|action| if let SeatAction::Turret(turret) = action { Some(turret.position) } else { None });
    let eye = seat.position + head * seat.first_person.eye;
    pivot.map_or(eye, |pivot| pivot + Quat::from_rotation_y(-aim(world).x) * (eye - pivot))
}

/// Of the vehicle, or of you on foot.
fn drawn_centre(world: &WorldState) -> (Vec3, Quat) {
    if let Some(walker) = world.walker {
        return (walker.position + Vec3::Y, Quat::from_rotation_y(walker.heading));
    }
    let (origin, rotation) = (world.origin, world.rotation);
    (origin.as_vec3() + rotation * world.vehicle.blueprint.mass().centre, rotation)
}

/// `wanted`, or a point near it from which the vehicle can be seen: over the ground if that will do, and else closer in.
fn clear_of_scenery(world: &WorldState, centre: Vec3, wanted: Vec3) -> Vec3 {
    let reach = 0.8 * wanted.distance(centre);
    let ground =
        world.scenery.cast(wanted + Vec3::Y * reach, Vec3::NEG_Y, reach + 2.0 * CLEARANCE).filter(|hit| hit.0 > 0.0);
    let raised = ground.map_or(wanted, |(depth, _)| wanted + Vec3::Y * (reach - depth + 2.0 * CLEARANCE));
    let raised =
        raised.with_y(raised.y.max(world.scenery.water_at(raised).map_or(f32::MIN, |level| level + CLEARANCE)));
    let from = centre + Vec3::Y * CLEARANCE;
    let (direction, distance) = (raised - from).normalize_and_length();
    match world.scenery.cast(from, direction, distance + CLEARANCE) {
        Some((blocked, normal)) if blocked > 0.0 => from + direction * blocked.min(distance) + normal * CLEARANCE,
        _ => raised,
    }
}

fn usual_eye(blueprint: &Blueprint) -> Vec3 {
    let vehicle = blueprint.vehicle();
    let in_cabin = vehicle.body.parts.iter().find_map(|part| match part.shape {
        Shape::Cabin { size, front_slope, .. } => {
            Some(part.position + vec3(0.2 * size.x, 0.12 * size.y, size.z * (0.5 - front_slope) - 0.16))
        }
        _ => None,
    });
    in_cabin.unwrap_or_else(|| blueprint.mass().centre.with_y(blueprint.bounds().1.y + 0.3))
}

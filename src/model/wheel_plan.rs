//! One wheel of a blueprint, with its share of the weight, the brakes and the drive.

use glam::{Quat, Vec3, vec3};

use super::{
    Axle, Contact, ForcePoint, Linkage, Mass, Surface, Vehicle,
    component::of_kind,
    friction::Friction,
    jolt,
    law::{DrivenWheel, GameEngine, Setting},
    layout,
    linkage::LinkagePlan,
    suspension::Rates,
};

/// One wheel, in the body's axes.
#[derive(Debug, Clone)]
pub(crate) struct WheelPlan {
    pub name: String,
    pub axle: usize,
    pub suspension: usize,
    pub tyre: usize,
    /// The hub at full extension.
    pub hub: Vec3,
    /// The way the hub moves as the suspension extends.
    pub direction: Vec3,
    pub steering_axis: Vec3,
    /// Points left when not steered.
    pub spin_axis: Vec3,
    pub force_point: Option<Vec3>,
    pub radius: f32,
    pub width: f32,
    pub inertia: f32,
    pub contact: Contact,
    pub rates: Rates,
    /// For a strut that is placed by its top and whose spring is wholly implicit, its length at the hard stop.
    pub min_length: Option<f32>,
    /// Whose laws its spring and its tyre follow.
    pub spring_law: GameEngine,
    pub tyre_law: GameEngine,
    /// Metres that the tyre gives for each newton.
    pub compliance: f32,
    pub friction: Friction,
    /// What each of [`Surface::ALL`] multiplies this tyre's friction by.
    pub grip_on: [f32; Surface::ALL.len()],
    pub static_load: f32,
    /// That, less the wheel's own weight.
    pub sprung_load: f32,
    /// What moves with the wheel, in kg. At 0 the wheel follows the ground at once.
    pub unsprung_mass: f32,
    pub linkage: Option<LinkagePlan>,
    /// How far behind the steering axis the tyre touches, in m.
    pub caster_trail: f32,
    /// This corner's share of the sprung mass.
    pub corner_mass: f32,
    /// The mass that its spring's law converts a frequency with.
    pub law_mass: f32,
    pub steer: f32,
    /// Share of the engine's torque, times the final drive.
    pub drive: f32,
    pub brake_torque: f32,
    pub handbrake_torque: f32,
    pub in_track: bool,
}

impl Axle {
    /// What x is multiplied by for each of its wheels, left first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = f32> + use<> {
        let first = if self.mirror && self.position.x < 0.0 { -1.0 } else { 1.0 };
        [first, -first].into_iter().take(1 + usize::from(self.mirror))
    }
}

impl WheelPlan {
    pub(super) fn new(vehicle: &Vehicle, axle_index: usize, side: f32) -> Self {
        let axle = &vehicle.axles[axle_index];
        let suspension = vehicle.suspensions.iter().position(|item| item.name == axle.suspension).unwrap_or(0);
        let tyre = vehicle.tyres.iter().position(|item| item.name == axle.tyre).unwrap_or(0);
        let (settings, tread) = (&vehicle.suspensions[suspension], &vehicle.tyres[tyre]);
        let mirror = vec3(side, 1.0, 1.0);
        let hub = axle.position * mirror;
        // A turn about +Z takes +Y toward −X, which is inward for a wheel on the left.
        let left = if hub.x < 0.0 { -1.0 } else { 1.0 };
        let inward = |degrees: f32| Quat::from_rotation_z(left * degrees.to_radians());
        let rigid = tread.vertical_rate == 0.0 || !settings.spring.reads(Setting::VerticalRate);
        Self {
            name: layout::sided(&axle.name, axle.mirror, hub.x),
            axle: axle_index,
            suspension,
            tyre,
            hub,
            direction: (axle.direction * mirror).normalize(),
            steering_axis: Quat::from_rotation_x(-axle.caster_deg.to_radians()) * inward(axle.kingpin_deg) * Vec3::Y,
            spin_axis: Quat::from_rotation_y(-left * axle.toe_deg.to_radians()) * inward(-axle.camber_deg) * Vec3::X,
            force_point: match axle.force_point {
                ForcePoint::Contact {} => None,
                ForcePoint::Fixed { position } => Some(position * mirror),
            },
            radius: tread.radius,
            width: tread.width,
            inertia: tread.inertia,
            contact: settings.contact,
            rates: Rates::default(),
            min_length: settings.spring.min_length(),
            spring_law: settings.spring.engine(),
            tyre_law: tread.grip.engine(),
            compliance: if rigid { 0.0 } else { 1.0 / tread.vertical_rate },
            friction: Friction::new(&tread.grip),
            grip_on: Surface::ALL.map(|surface| surface.grip() * tread.surfaces.on(surface)),
            static_load: 0.0,
            sprung_load: 0.0,
            unsprung_mass: if settings.spring.reads(Setting::UnsprungMass) { axle.unsprung_mass } else { 0.0 },
            linkage: None,
            caster_trail: tread.radius * axle.caster_deg.clamp(-60.0, 60.0).to_radians().tan(),
            corner_mass: 0.0,
            law_mass: 0.0,
            steer: axle.steer,
            drive: 0.0,
            brake_torque: 0.0,
            handbrake_torque: axle.handbrake_torque,
            in_track: axle.in_track && of_kind!(vehicle, Tracks).next().is_some(),
        }
    }

    /// The frequency in Hz and the damping ratio with which this corner really bounces.
    pub fn bounce(&self) -> (f32, f32) {
        self.rates.frequency(self.corner_mass)
    }

    /// The frequency and the damping ratio that would give these rates under this spring's law.
    pub fn as_frequency(&self) -> (f32, f32) {
        self.rates.frequency(self.law_mass)
    }

    pub fn has_native_spring(&self) -> bool {
        self.spring_law == GameEngine::Native
    }

    /// Above the ground, in m.
    pub fn roll_centre(&self) -> f32 {
        self.linkage.map_or(0.0, |linkage| -linkage.sideways * self.hub.x)
    }

    /// Its compression at rest.
    pub fn sag(&self) -> f32 {
        self.rates.sag(self.sprung_load)
    }

    /// How far to the left of its place at rest the links hold the wheel.
    #[inline]
    pub fn scrub(&self, compression: f32) -> f32 {
        self.linkage.as_ref().map_or(0.0, |linkage| linkage.sideways * (linkage.rest - compression))
    }

    /// The hub at this compression.
    pub fn hub_at(&self, compression: f32) -> Vec3 {
        self.hub - self.direction * compression
    }
}

/// `rest` is a point that also bears weight, as a trailer's coupler does.
pub(super) fn share_weight(vehicle: &Vehicle, mass: &Mass, wheels: &mut [WheelPlan], rest: Option<Vec3>) {
    let count = wheels.len() as f32;
    let supports: Vec<Vec3> = wheels.iter().map(|wheel| wheel.hub).chain(rest).collect();
    let is_front = at_front(&wheels.iter().map(|wheel| wheel.hub.z).collect::<Vec<_>>());
    for ((wheel, share), is_front) in wheels.iter_mut().zip(mass.shares(&supports)).zip(is_front) {
        let suspension = &vehicle.suspensions[wheel.suspension];
        // A wheel that carries nothing at rest still needs a spring.
        wheel.corner_mass = (mass.total * share - wheel.unsprung_mass).max(mass.total * (0.1 / count));
        let point = wheel.force_point.unwrap_or(wheel.hub_at(suspension.travel / 2.0));
        wheel.law_mass = wheel.min_length.map_or(wheel.corner_mass, |_| jolt::effective_mass(mass, point));
        wheel.static_load = mass.total * vehicle.gravity * share;
        wheel.sprung_load = wheel.static_load - wheel.unsprung_mass * vehicle.gravity;
        wheel.rates = Rates::new(suspension, wheel.law_mass);
        let linkage = &vehicle.axles[wheel.axle].linkage;
        let is_read =
            suspension.spring.reads(Setting::Linkage) && vehicle.tyres[wheel.tyre].grip.reads(Setting::Linkage);
        if is_read && *linkage != Linkage::default() {
            wheel.linkage = Some(LinkagePlan::new(linkage, wheel.hub.x, is_front, wheel.sag()));
        }
    }
}

/// Each wheel's axle, counted from 0 at the front. Wheels that are abreast share one, however their file lists them.
pub(crate) fn axles_of(wheels: &[WheelPlan]) -> Vec<usize> {
    const ABREAST: f32 = 0.1;
    let mut lines: Vec<f32> = wheels.iter().map(|wheel| wheel.hub.z).collect();
    lines.sort_by(|a, b| b.total_cmp(a));
    lines.dedup_by(|behind, ahead| *ahead - *behind < ABREAST);
    wheels.iter().map(|wheel| lines.iter().position(|z| z - wheel.hub.z < ABREAST).unwrap_or(0)).collect()
}

/// Whether each of these positions along the body belongs to the front, for the brake bias.
pub(crate) fn at_front(along: &[f32]) -> Vec<bool> {
    let middle = along.iter().sum::<f32>() / along.len() as f32;
    along.iter().map(|&z| z > middle).collect()
}

pub(super) fn share_brakes(vehicle: &Vehicle, wheels: &mut [WheelPlan]) {
    let front = at_front(&wheels.iter().map(|wheel| wheel.hub.z).collect::<Vec<_>>());
    let mut weights = [0.0; 2];
    for (wheel, &front) in wheels.iter().zip(&front) {
        weights[usize::from(front)] += vehicle.axles[wheel.axle].brake;
    }
    let bias = vehicle.brakes.front_bias;
    let ends = if weights.contains(&0.0) { [1.0; 2] } else { [1.0 - bias, bias] };
    for (wheel, &front) in wheels.iter_mut().zip(&front) {
        let (end, weight) = (usize::from(front), vehicle.axles[wheel.axle].brake);
        wheel.brake_torque =
            if weight > 0.0 { vehicle.brakes.torque * ends[end] * (weight / weights[end]) } else { 0.0 };
    }
}

pub(super) fn share_drive(vehicle: &Vehicle, wheels: &mut [WheelPlan]) {
    let driven = wheels.iter().map(|wheel| {
        let axle = &vehicle.axles[wheel.axle];
        DrivenWheel { axle_share: axle.drive, is_paired: axle.mirror, radius: wheel.radius }
    });
    let shares = vehicle.drivetrain.ask(|law| law.shares(&driven.collect::<Vec<_>>())).unwrap_or_default();
    wheels.iter_mut().zip(shares).for_each(|(wheel, share)| wheel.drive = share);
}

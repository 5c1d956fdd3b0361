//! A vehicle that has passed validation, with what follows from its definition worked out once.

use std::{collections::BTreeSet, ops::Range, path::PathBuf, sync::OnceLock};

use glam::{Quat, Vec3, vec3};

use super::{
    Aero, AntiRollBar, Axle, Contact, ForcePoint, Grip, Mass, Problem, Surface, Tyre, Vehicle,
    abilities::Abilities,
    component::{Component, of_kind},
    friction::Friction,
    jolt,
    law::{DrivenWheel, GameEngine, Setting},
    layout::{self, ComponentPlan, Wetted, ZonePlan},
    schema::{Slot, to_value},
    suspension::Rates,
    validate,
    vehicle::SCHEMA,
};

/// A [`Vehicle`] that can be simulated.
#[derive(Debug, Clone)]
pub struct Blueprint {
    vehicle: Vehicle,
    mass: Mass,
    pub(crate) wheels: Vec<WheelPlan>,
    /// The wheels that are only for show.
    pub(crate) dummies: Vec<WheelPlan>,
    pub(crate) component_plans: Vec<ComponentPlan>,
    pub(crate) zones: Vec<ZonePlan>,
    wetted: OnceLock<Vec<Wetted>>,
    pub(crate) can: Abilities,
    /// Those whose laws act on it, in the list's order.
    pub(crate) engines: Vec<GameEngine>,
    /// Where the vehicle's model is, if it names one.
    pub(crate) model_file: Option<PathBuf>,
    /// The wheels of each axle. None for an axle that is only for show.
    pub(crate) axles: Vec<Range<usize>>,
    pub(crate) bars: Vec<BarPlan>,
    /// The line across the body, as z, that the centre of a slow turn lies on.
    pub(crate) pivot: f32,
    /// The engine's highest torque, in N·m.
    pub(crate) peak_torque: f32,
    /// Its highest power, in W.
    pub(crate) peak_power: f32,
    /// The cosine of the furthest that it may lean, if there is a limit.
    pub(crate) least_up: Option<f32>,
}

/// All else follows from the definition.
impl PartialEq for Blueprint {
    fn eq(&self, other: &Self) -> bool {
        self.vehicle == other.vehicle
    }
}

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
    /// This corner's share of the mass.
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

#[derive(Debug, Clone, Copy)]
pub(crate) enum BarPlan {
    /// `rate` is the force on each wheel for a metre of difference in compression.
    Torsion { wheels: [usize; 2], rate: f32 },
    /// It shifts the target velocities of implicit springs.
    Offset { wheels: [usize; 2], stiffness: f32 },
}

impl Blueprint {
    /// Validates a definition.
    ///
    /// # Errors
    /// Every value that cannot be simulated, with its path and the reason.
    pub fn new(vehicle: Vehicle) -> Result<Self, Vec<Problem>> {
        refuse(Slot::root(&SCHEMA).check(&to_value(&vehicle)))?;
        Self::in_range(vehicle)
    }

    /// Validates a definition whose single values are known to be within their ranges.
    pub(crate) fn in_range(vehicle: Vehicle) -> Result<Self, Vec<Problem>> {
        refuse(validate::errors(&vehicle))?;
        let mass = Mass::of(&vehicle.body);
        refuse(validate::mass_errors(&mass))?;

        let (mut wheels, mut dummies, mut axles) = (Vec::new(), Vec::new(), Vec::new());
        for (index, axle) in vehicle.axles.iter().enumerate() {
            let first = wheels.len();
            let plans = axle.sides().map(|side| WheelPlan::new(&vehicle, index, side));
            if axle.visual_only {
                dummies.extend(plans)
            } else {
                wheels.extend(plans)
            }
            axles.push(first..wheels.len());
        }
        share_weight(&vehicle, &mass, &mut wheels);
        share_brakes(&vehicle, &mut wheels);
        share_drive(&vehicle, &mut wheels);
        let bars =
            vehicle.anti_roll_bars.iter().filter_map(|bar| BarPlan::new(bar, &vehicle, &wheels, &axles)).collect();
        let can = abilities(&vehicle, &wheels);
        let mut blueprint = Self {
            engines: engines(&vehicle, &wheels, can),
            least_up: Some(vehicle.body.max_tilt_deg)
                .filter(|&limit| limit < 180.0)
                .map(|limit| limit.to_radians().cos()),
            component_plans: layout::component_plans(&vehicle),
            model_file: Some(&vehicle.model.file).filter(|file| !file.is_empty()).map(PathBuf::from),
            pivot: pivot(&wheels),
            peak_torque: vehicle.drivetrain.peak(|_, torque| torque).0,
            peak_power: vehicle.drivetrain.peak(|speed, torque| speed * torque).0,
            zones: Vec::new(),
            wetted: OnceLock::new(),
            vehicle,
            mass,
            wheels,
            dummies,
            can,
            axles,
            bars,
        };
        blueprint.zones = layout::zones(&blueprint.vehicle, blueprint.bounds()).map_err(|problem| vec![problem])?;
        Ok(blueprint)
    }

    /// The definition.
    pub fn vehicle(&self) -> &Vehicle {
        &self.vehicle
    }

    /// Mass, centre of mass and inertia.
    pub fn mass(&self) -> &Mass {
        &self.mass
    }

    /// How many wheels it has. They are counted through the axles, left before right.
    pub fn wheel_count(&self) -> usize {
        self.wheels.len()
    }

    pub(crate) fn component(&self, plan: &ComponentPlan) -> &Component {
        &self.vehicle.components[plan.component]
    }

    /// Whether there is more to it than wheels.
    pub(crate) fn is_craft(&self) -> bool {
        self.can.floats || self.vehicle.components.iter().any(Component::acts)
    }

    pub(crate) fn wetted(&self) -> &[Wetted] {
        self.wetted.get_or_init(|| layout::wetted(&self.vehicle))
    }

    /// The most water that it can displace, in m³.
    pub(crate) fn displacement(&self) -> f32 {
        self.wetted().iter().map(|part| part.volume * part.settings.buoyancy).sum()
    }

    /// In N, under its own gravity.
    pub(crate) fn weight(&self) -> f32 {
        self.mass.total * self.vehicle.gravity
    }

    /// The seat that it is driven from. Without seats it is driven all the same.
    pub(crate) fn driver_seat(&self) -> usize {
        self.vehicle.seats.iter().position(|seat| seat.driver).unwrap_or(0)
    }

    pub(crate) fn tyre(&self, wheel: &WheelPlan) -> &Tyre {
        &self.vehicle.tyres[wheel.tyre]
    }

    /// The wheels that stand abreast, from the front, however the file lists them.
    pub(crate) fn rows(&self) -> Vec<Vec<usize>> {
        let axles = axles_of(&self.wheels);
        let count = axles.iter().max().map_or(0, |last| last + 1);
        (0..count).map(|row| (0..axles.len()).filter(|&wheel| axles[wheel] == row).collect()).collect()
    }

    /// The rearmost and the foremost hub, as z.
    pub(crate) fn axle_span(&self) -> (f32, f32) {
        let along = || self.wheels.iter().map(|wheel| wheel.hub.z);
        (along().reduce(f32::min).unwrap_or(0.0), along().reduce(f32::max).unwrap_or(0.0))
    }

    pub(crate) fn wheelbase(&self) -> f32 {
        let (rear, front) = self.axle_span();
        front - rear
    }

    /// Curvature of a slow turn for each radian of steering, in 1/m. Zero if it cannot steer.
    pub(crate) fn curvature_per_steer(&self) -> f32 {
        let lever = |wheel: &WheelPlan| wheel.hub.z - self.pivot;
        let spread: f32 = self.wheels.iter().map(|wheel| lever(wheel).powi(2)).sum();
        self.wheels.iter().map(|wheel| wheel.steer * lever(wheel)).sum::<f32>() / spread.max(1e-3)
    }

    pub(crate) fn steers_wheels(&self) -> bool {
        self.can.drives_on_wheels()
            && self.vehicle.steering.max_angle_deg > 0.0
            && self.curvature_per_steer().abs() > 1e-4
    }

    /// Whether anything moves it forward where it is at home.
    pub(crate) fn is_driven(&self) -> bool {
        self.gearing() * self.peak_torque > 0.0 || self.can.pushed || self.can.swims && !self.can.rolls
    }

    /// Engine speed in rad/s for each m/s of road speed, in a gear of ratio 1.
    pub(crate) fn gearing(&self) -> f32 {
        self.wheels.iter().map(|wheel| wheel.drive / wheel.radius).sum()
    }

    /// What holds it back at a steady speed on level asphalt, in N.
    pub(crate) fn resistance(&self, speed: f32) -> f32 {
        let rolling = self.wheels.iter().map(|plan| match self.tyre(plan).grip {
            Grip::Jolt { angular_damping, .. } => angular_damping * plan.inertia * speed / plan.radius.powi(2),
            ref grip if grip.reads(Setting::RollingResistance) => self.tyre(plan).rolling_resistance * plan.static_load,
            _ => 0.0,
        });
        Aero::force(self.vehicle.aero.drag_area, speed)
            + self.vehicle.body.linear_damping * self.mass.total * speed
            + rolling.sum::<f32>()
    }

    /// The corners of the box around every part and wheel.
    pub(crate) fn bounds(&self) -> (Vec3, Vec3) {
        let parts = self.vehicle.body.parts.iter().flat_map(|part| {
            let half = part.shape.size() / 2.0;
            part.placements().map(move |(centre, rotation)| (centre, glam::Mat3::from_quat(rotation).abs() * half))
        });
        let wheels = self.wheels.iter().map(|wheel| (wheel.hub, vec3(wheel.width / 2.0, wheel.radius, wheel.radius)));
        parts
            .chain(wheels)
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), (at, half)| (low.min(at - half), high.max(at + half)))
    }

    /// About how high the origin is at rest on level ground.
    pub(crate) fn resting_height(&self) -> f32 {
        let over = |wheel: &WheelPlan| {
            wheel.radius - wheel.hub_at(wheel.rates.sag(wheel.static_load)).y - wheel.static_load * wheel.compliance
        };
        let games = self.vehicle.components.iter().filter_map(|component| component.game_law()?.1.hover_height());
        if let Some(height) = of_kind!(self.vehicle, HoverDrive).map(|drive| drive.height).chain(games).next() {
            height.max(self.standing_height())
        } else if self.wheels.is_empty() {
            self.standing_height()
        } else {
            self.wheels.iter().map(over).sum::<f32>() / self.wheels.len() as f32
        }
    }

    /// How high the origin is when the lowest wheel or leg, fully extended, or the lowest solid part just touches.
    pub(crate) fn standing_height(&self) -> f32 {
        let solids = self.vehicle.body.parts.iter().filter(|part| part.is_solid()).flat_map(|part| {
            let solid = part.shape.solid();
            part.placements()
                .map(move |(at, turn)| -solid.compute_aabb(&rapier3d::math::Pose::from_parts(at, turn)).mins.y)
        });
        let legs = of_kind!(self.vehicle, Leg).map(|leg| -(leg.position + leg.direction.normalize() * leg.length).y);
        self.wheels
            .iter()
            .map(|wheel| wheel.radius - wheel.hub.y)
            .chain(solids)
            .chain(legs)
            .reduce(f32::max)
            .unwrap_or(0.0)
    }
}

fn refuse(problems: Vec<Problem>) -> Result<(), Vec<Problem>> {
    if problems.is_empty() { Ok(()) } else { Err(problems) }
}

fn abilities(vehicle: &Vehicle, wheels: &[WheelPlan]) -> Abilities {
    let floats = vehicle.body.parts.iter().any(|part| part.in_water.buoyancy > 0.0);
    let mut can = Abilities { rolls: !wheels.is_empty(), floats, ..Abilities::default() };
    let has_track_wheels = wheels.iter().any(|wheel| wheel.in_track);
    vehicle.components.iter().for_each(|component| component.enable(&mut can, has_track_wheels));
    can
}

fn engines(vehicle: &Vehicle, wheels: &[WheelPlan], can: Abilities) -> Vec<GameEngine> {
    let mut all: BTreeSet<_> = wheels.iter().flat_map(|wheel| [wheel.spring_law, wheel.tyre_law]).collect();
    all.extend(vehicle.drivetrain.engine());
    all.extend(vehicle.components.iter().filter_map(|component| Some(component.game_law()?.0)));
    // The belts of tracks are native rows under any law.
    all.extend(can.tracked.then_some(GameEngine::Native));
    all.into_iter().collect()
}

impl Axle {
    /// What x is multiplied by for each of its wheels, left first.
    pub(crate) fn sides(&self) -> impl Iterator<Item = f32> + use<> {
        let first = if self.mirror && self.position.x < 0.0 { -1.0 } else { 1.0 };
        [first, -first].into_iter().take(1 + usize::from(self.mirror))
    }
}

impl WheelPlan {
    fn new(vehicle: &Vehicle, axle_index: usize, side: f32) -> Self {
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

    /// The hub at this compression.
    pub fn hub_at(&self, compression: f32) -> Vec3 {
        self.hub - self.direction * compression
    }
}

fn share_weight(vehicle: &Vehicle, mass: &Mass, wheels: &mut [WheelPlan]) {
    let hubs: Vec<Vec3> = wheels.iter().map(|wheel| wheel.hub).collect();
    for (wheel, share) in wheels.iter_mut().zip(mass.shares(&hubs)) {
        let suspension = &vehicle.suspensions[wheel.suspension];
        // A wheel that carries nothing at rest still needs a spring.
        wheel.corner_mass = mass.total * share.max(0.1 / hubs.len() as f32);
        let point = wheel.force_point.unwrap_or(wheel.hub_at(suspension.travel / 2.0));
        wheel.law_mass = wheel.min_length.map_or(wheel.corner_mass, |_| jolt::effective_mass(mass, point));
        wheel.static_load = mass.total * vehicle.gravity * share;
        wheel.rates = Rates::new(suspension, wheel.law_mass);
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

fn share_brakes(vehicle: &Vehicle, wheels: &mut [WheelPlan]) {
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

fn share_drive(vehicle: &Vehicle, wheels: &mut [WheelPlan]) {
    let driven = wheels.iter().map(|wheel| {
        let axle = &vehicle.axles[wheel.axle];
        DrivenWheel { axle_share: axle.drive, is_paired: axle.mirror, radius: wheel.radius }
    });
    let shares = vehicle.drivetrain.ask(|law| law.shares(&driven.collect::<Vec<_>>())).unwrap_or_default();
    wheels.iter_mut().zip(shares).for_each(|(wheel, share)| wheel.drive = share);
}

/// Where a straight line fitted through the wheels' steering shares crosses zero.
fn pivot(wheels: &[WheelPlan]) -> f32 {
    let mean = |of: &dyn Fn(&WheelPlan) -> f32| wheels.iter().map(of).sum::<f32>() / wheels.len().max(1) as f32;
    let (z, steer) = (mean(&|wheel| wheel.hub.z), mean(&|wheel| wheel.steer));
    let covariance = mean(&|wheel| (wheel.hub.z - z) * (wheel.steer - steer));
    // Wheels that all steer alike move the body sideways, about a centre far away.
    if covariance.abs() < 1e-4 { -1e4 } else { z - steer * mean(&|wheel| (wheel.hub.z - z).powi(2)) / covariance }
}

impl BarPlan {
    /// `None` for a bar that joins nothing.
    fn new(bar: &AntiRollBar, vehicle: &Vehicle, wheels: &[WheelPlan], axles: &[Range<usize>]) -> Option<Self> {
        match bar {
            AntiRollBar::Torsion { axle, stiffness } => {
                let pair = &axles[vehicle.axles.iter().position(|item| item.name == *axle)?];
                let track = 2.0 * wheels[pair.clone()].first()?.hub.x;
                (pair.len() == 2 && track > 0.01 && wheels[pair.start].has_native_spring())
                    .then(|| Self::Torsion { wheels: [pair.start, pair.start + 1], rate: stiffness / (track * track) })
            }
            &AntiRollBar::Jolt { left_wheel, right_wheel, stiffness } => {
                let pair = [left_wheel as usize, right_wheel as usize];
                pair.iter()
                    .all(|&wheel| wheels[wheel].min_length.is_some())
                    .then_some(Self::Offset { wheels: pair, stiffness })
            }
        }
    }

    /// The plan of the vehicle's bar of this index, if it joins two wheels whose springs it can act on.
    pub fn of(blueprint: &Blueprint, index: usize) -> Option<Self> {
        let Blueprint { vehicle, wheels, axles, .. } = blueprint;
        Self::new(&vehicle.anti_roll_bars[index], vehicle, wheels, axles)
    }
}

/// What the `stiffness` of a [`BarPlan::Offset`] is multiplied by on a wheel with this spring: `dt·(c + k·dt)`.
pub(crate) fn bar_gain(spring: f32, damping: f32, step_rate: f32) -> f32 {
    (damping + spring / step_rate) / step_rate
}

//! A vehicle that has passed validation, with what follows from its definition worked out once.

use std::{
    collections::BTreeSet,
    ops::Range,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use glam::{Vec3, vec3};

use super::{
    Aero, AntiRollBar, Grip, Hitch, Mass, Path, Problem, Tyre, Vehicle,
    abilities::Abilities,
    component::{Component, of_kind},
    law::{GameEngine, Setting},
    layout::{self, ComponentPlan, Wetted, ZonePlan},
    schema::{Slot, to_value},
    unsprung, validate,
    vehicle::SCHEMA,
    wheel_plan::{WheelPlan, axles_of, share_brakes, share_drive, share_weight},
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
    pub(crate) trailers: Vec<Arc<Self>>,
    /// Whether the file is of a tyre alone, and the rest is only there to roll it on.
    pub(crate) is_tyre_rig: bool,
}

/// All else follows from the definition.
impl PartialEq for Blueprint {
    fn eq(&self, other: &Self) -> bool {
        self.vehicle == other.vehicle
    }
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
        let trailer = |(index, trailer)| {
            let within =
                |problems: Vec<Problem>| problems.into_iter().map(|it| it.within(&trailer_path(index))).collect();
            Self::alone(vehicle.of_trailer(trailer), true).map(Arc::new).map_err(within)
        };
        let trailers = vehicle.trailers.iter().enumerate().map(trailer).collect::<Result<_, Vec<Problem>>>()?;
        Ok(Self { trailers, ..Self::alone(vehicle, false)? })
    }

    fn alone(vehicle: Vehicle, is_towed: bool) -> Result<Self, Vec<Problem>> {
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
        let leans_on_hitch = is_towed && wheels.iter().all(|wheel| wheel.steer == 0.0);
        let coupler = leans_on_hitch.then(|| coupler(&vehicle, bounds(&vehicle, &wheels).1.z, 0.0));
        share_weight(&vehicle, &mass, &mut wheels, coupler);
        refuse(unsprung::errors(&mass, &wheels))?;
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
            trailers: Vec::new(),
            is_tyre_rig: false,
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

    /// Its trailers, the nearest first. A [`World`](crate::sim::World) couples them by itself.
    pub fn trailers(&self) -> &[Arc<Self>] {
        &self.trailers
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

    pub(crate) fn counter_steers(&self) -> bool {
        of_kind!(self.vehicle, Lean).any(|lean| lean.counter_steers)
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
        bounds(&self.vehicle, &self.wheels)
    }

    /// Those that it can tow by. Any vehicle has at least one.
    pub(crate) fn towing_hitches(&self) -> Vec<Hitch> {
        let own: Vec<Hitch> = self.vehicle.hitches.iter().filter(|hitch| hitch.tows()).cloned().collect();
        if !own.is_empty() {
            return own;
        }
        let height = self.wheels.last().map_or(0.45, |wheel| 1.4 * wheel.radius);
        vec![Hitch::Ball { position: vec3(0.0, height - self.resting_height(), self.bounds().0.z - 0.1) }]
    }

    /// The point that it is towed by. Without a coupler it has a bar, at this height above the ground.
    pub(crate) fn coupler(&self, height: f32) -> Vec3 {
        coupler(&self.vehicle, self.bounds().1.z, height - self.resting_height())
    }

    /// What it presses its hitch down with when it is towed, in N. One that steers stands on its own wheels.
    pub(crate) fn tongue_load(&self) -> f32 {
        if self.wheels.iter().any(|wheel| wheel.steer != 0.0) {
            return 0.0;
        }
        let axle = self.wheels.iter().map(|wheel| wheel.hub.z).sum::<f32>() / self.wheels.len().max(1) as f32;
        self.weight() * (self.mass.centre.z - axle) / (self.coupler(0.0).z - axle).max(0.01)
    }

    pub(crate) fn without_trailers(self: &Arc<Self>) -> Arc<Self> {
        if self.trailers.is_empty() {
            self.clone()
        } else {
            Arc::new(Self { trailers: Vec::new(), ..Self::clone(self) })
        }
    }

    /// It, then its trailers, each with the path of its properties.
    pub(crate) fn train(&self) -> impl Iterator<Item = (Path, &Self)> {
        let trailers = self.trailers.iter().enumerate().map(|(index, trailer)| (trailer_path(index), &**trailer));
        [(Path::ROOT, self)].into_iter().chain(trailers)
    }

    /// About how high the origin is at rest on level ground.
    pub(crate) fn resting_height(&self) -> f32 {
        let over =
            |wheel: &WheelPlan| wheel.radius - wheel.hub_at(wheel.sag()).y - wheel.static_load * wheel.compliance;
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

pub(crate) fn trailer_path(index: usize) -> Path {
    Path::of("trailers").index(index)
}

fn bounds(vehicle: &Vehicle, wheels: &[WheelPlan]) -> (Vec3, Vec3) {
    let parts = vehicle.body.parts.iter().flat_map(|part| {
        let half = part.shape.size() / 2.0;
        part.placements().map(move |(centre, rotation)| (centre, glam::Mat3::from_quat(rotation).abs() * half))
    });
    let wheels = wheels.iter().map(|wheel| (wheel.hub, vec3(wheel.width / 2.0, wheel.radius, wheel.radius)));
    parts
        .chain(wheels)
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), (at, half)| (low.min(at - half), high.max(at + half)))
}

/// `nose` is the z of its foremost point, and `y` the height of a bar that stands in for a coupler.
fn coupler(vehicle: &Vehicle, nose: f32, y: f32) -> Vec3 {
    const BAR: f32 = 1.0;
    vehicle.hitches.iter().find(|hitch| !hitch.tows()).map_or(vec3(0.0, y, nose + BAR), Hitch::position)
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

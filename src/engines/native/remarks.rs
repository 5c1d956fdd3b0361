//! What the inspector says beside a native file's properties: what follows from them, and which have no effect.

use super::{figures, unread};
use crate::{
    document::{
        Remark::{self, Derived, NoEffect},
        derived,
    },
    model::{
        AntiRollBar, Blueprint, Component, Contact, Drivetrain, Path, Spring,
        blueprint::BarPlan,
        component::of_kind,
        units::{STANDARD_GRAVITY, WATER_DENSITY},
        wheel_plan::WheelPlan,
    },
};

struct Remarks<'a> {
    blueprint: &'a Blueprint,
    all: Vec<(Path, Remark)>,
}

pub(super) fn of(blueprint: &Blueprint) -> Vec<(Path, Remark)> {
    let mut remarks = Remarks { blueprint, all: Vec::new() };
    remarks.body();
    remarks.axles();
    remarks.suspensions();
    remarks.bars();
    remarks.tyres();
    remarks.drivetrain();
    remarks.controls();
    remarks.components();
    remarks.seats_and_damage();
    remarks.all.extend(unread::marks(blueprint));
    remarks.all
}

impl<'a> Remarks<'a> {
    fn add(&mut self, path: Path, remark: Remark) {
        self.all.push((path, remark));
    }

    fn idle_if(&mut self, idle: bool, parent: &Path, keys: &str, why: &'static str) {
        self.all.extend(keys.split(' ').filter(|_| idle).map(|key| (parent.key(key), NoEffect(why))));
    }

    /// Notes which wheels use the item at `path`, and gives the first.
    fn users(&mut self, path: &Path, uses: impl Fn(&WheelPlan) -> bool) -> Option<&'a WheelPlan> {
        let wheels = &self.blueprint.wheels;
        let users: Vec<usize> = (0..wheels.len()).filter(|&index| uses(&wheels[index])).collect();
        let first = users.first().map(|&index| &wheels[index]);
        self.add(path.clone(), if first.is_some() { Remark::Wheels(users) } else { NoEffect("no axle uses this") });
        first
    }

    fn body(&mut self) {
        let centre = self.blueprint.mass().centre;
        self.add(Path::of("body"), derived::weight(self.blueprint));
        self.add(
            Path::of("body.centre_of_mass"),
            Derived(format!("at {:.2}, {:.2}, {:.2} m", centre.x, centre.y, centre.z)),
        );
        self.add(Path::of("body.inertia"), derived::inertia(self.blueprint));
        for index in 0..self.blueprint.vehicle().body.parts.len() {
            let path = Path::of("body.parts").index(index);
            let part = &self.blueprint.vehicle().body.parts[index];
            self.add(path.key("mass"), derived::weight(self.blueprint));
            if part.in_water.buoyancy > 0.0 {
                let most = self.blueprint.displacement() * WATER_DENSITY;
                self.add(path.key("in_water.buoyancy"), Derived(format!("the whole can float {most:.0} kg")));
            }
            self.idle_if(!part.is_solid(), &path, "friction", "it does not collide");
            self.idle_if(
                !part.collides && part.in_water.buoyancy == 0.0,
                &path,
                "in_water.drag in_water.planing in_water.damping_ratio",
                "it neither collides nor floats",
            );
            self.idle_if(
                part.shape == crate::model::Shape::Point {},
                &path,
                "collides finish in_water rotation_deg",
                "a point has no size",
            );
        }
    }

    fn axles(&mut self) {
        let vehicle = self.blueprint.vehicle();
        let geared = matches!(vehicle.drivetrain, Drivetrain::Geared { .. });
        let total_drive: f32 = vehicle.axles.iter().map(|axle| axle.drive).sum();
        for (index, axle) in vehicle.axles.iter().enumerate() {
            let path = Path::of("axles").index(index);
            self.idle_if(of_kind!(vehicle, Tracks).next().is_none(), &path, "in_track", "there is no Tracks component");
            self.idle_if(vehicle.model.file.is_empty(), &path, "node mirror_node", "it wears no model");
            if axle.visual_only {
                let unread = "suspension drive differential brake handbrake_torque direction force_point debris unsprung_mass linkage";
                self.idle_if(true, &path, unread, "these wheels are only for show");
                continue;
            }
            let Some(wheel) = self.users(&path, |wheel| wheel.axle == index) else { continue };
            self.idle_if(wheel.in_track, &path, "differential", "the tracks take its place");
            let track = if axle.mirror { format!("track {:.2} m, ", 2.0 * wheel.hub.x) } else { String::new() };
            self.add(path.key("position"), Derived(format!("{track}{:.0} N a wheel", wheel.static_load)));
            self.add(path.key("brake"), Derived(format!("{:.0} N·m a wheel", wheel.brake_torque)));
            if geared && axle.drive > 0.0 {
                self.add(path.key("drive"), Derived(format!("{:.0}% of the torque", 100.0 * axle.drive / total_drive)));
            }
            self.idle_if(
                geared && (axle.drive == 0.0 || !axle.mirror),
                &path,
                "differential",
                "this is not a driven pair",
            );
            let is_fixed = axle.steer == 0.0 && wheel.linkage.is_none_or(|it| it.steer == 0.0 && it.compliance == 0.0);
            self.idle_if(is_fixed, &path, "caster_deg kingpin_deg", "this axle does not steer");
            self.all.extend(figures::of_axle(self.blueprint, wheel, &path));
        }
    }

    fn suspensions(&mut self) {
        for (index, suspension) in self.blueprint.vehicle().suspensions.iter().enumerate() {
            let path = Path::of("suspensions").index(index);
            let Some(wheel) = self.users(&path, |wheel| wheel.suspension == index) else { continue };
            let (spring, damper) = match suspension.spring {
                Spring::Frequency { .. } | Spring::JoltFrequency { .. } => ("spring.frequency", "spring.damping_ratio"),
                Spring::Rate { .. } | Spring::JoltStiffness { .. } => ("spring.rate", "spring.damping"),
                _ => ("spring", "spring.law"),
            };
            self.add(path.key(spring), derived::spring(wheel));
            self.add(path.key(damper), derived::damper(wheel));
            self.add(path.key("travel"), derived::travel(wheel));
            self.all.extend(figures::of_damper(self.blueprint, wheel, &path));
            self.idle_if(suspension.bump_stop == 0.0, &path, "bump_stop_rate", "the bump stop has no length");
        }
    }

    fn bars(&mut self) {
        let blueprint = self.blueprint;
        for (index, bar) in blueprint.vehicle().anti_roll_bars.iter().enumerate() {
            let path = Path::of("anti_roll_bars").index(index);
            let remark = match (BarPlan::of(blueprint, index), bar) {
                (Some(BarPlan::Torsion { wheels: [left, _], rate }), _) => {
                    let share = 200.0 * rate / (2.0 * rate + blueprint.wheels[left].rates.spring);
                    Derived(format!("{share:.0}% of this axle's roll stiffness"))
                }
                (Some(BarPlan::Offset { wheels: [left, _], stiffness }), _) => {
                    derived::offset_bar(blueprint, &blueprint.wheels[left], stiffness)
                }
                (None, AntiRollBar::Torsion { .. }) => NoEffect("it needs a pair of wheels on native springs"),
                (None, AntiRollBar::Jolt { .. }) => NoEffect("it needs wheels on Jolt's springs"),
            };
            self.add(path.key("stiffness"), remark);
        }
    }

    fn tyres(&mut self) {
        let wheels = &self.blueprint.wheels;
        for index in 0..self.blueprint.vehicle().tyres.len() {
            let path = Path::of("tyres").index(index);
            if wheels.iter().all(|wheel| wheel.tyre != index)
                && self.blueprint.dummies.iter().any(|wheel| wheel.tyre == index)
            {
                self.add(path, Derived("only for show, so only its radius and width count".to_owned()));
                continue;
            }
            let Some(wheel) = self.users(&path, |wheel| wheel.tyre == index) else { continue };
            let all = |test: fn(&WheelPlan) -> bool| wheels.iter().filter(|wheel| wheel.tyre == index).all(test);
            let [ratio, tangent] = wheel.friction.peak_slip;
            let [along, across] = wheel.friction.peak;
            self.add(path.key("grip.longitudinal"), Derived(format!("peak {along:.2} at slip {ratio:.2}")));
            self.add(
                path.key("grip.lateral"),
                Derived(format!("peak {across:.2} at {:.1}°", tangent.atan().to_degrees())),
            );
            if wheel.compliance > 0.0 {
                self.add(
                    path.key("vertical_rate"),
                    Derived(format!("gives {:.0} mm at rest", wheel.static_load * wheel.compliance * 1e3)),
                );
            }
            self.idle_if(
                all(|wheel| wheel.contact == Contact::Ray),
                &path,
                "width",
                "with ray contact it is only drawn",
            );
            let handbrake = "handbrake_friction handbrake_slip";
            self.all.extend(figures::of_tyre(self.blueprint, wheel, &path));
            self.idle_if(
                all(|wheel| wheel.handbrake_torque == 0.0),
                &path,
                handbrake,
                "these wheels have no handbrake",
            );
        }
    }

    fn drivetrain(&mut self) {
        let blueprint = self.blueprint;
        let path = Path::of("drivetrain");
        let vehicle = blueprint.vehicle();
        let ratios = match &vehicle.drivetrain {
            Drivetrain::Geared { gearbox, traction_control, .. } => {
                let one_axle = vehicle.axles.iter().filter(|axle| axle.drive > 0.0).count() < 2;
                self.idle_if(one_axle, &path, "centre_differential", "fewer than two axles are driven");
                self.idle_if(!traction_control, &path, "traction_slip", "traction control is off");
                let shifting = "gearbox.automatic gearbox.shift_up_rpm gearbox.shift_down_rpm";
                self.idle_if(gearbox.ratios.len() < 2, &path, shifting, "there is only one gear");
                self.all.extend(
                    derived::gear(blueprint, gearbox.reverse_ratio)
                        .map(|speed| (path.key("gearbox.reverse_ratio"), speed)),
                );
                path.key("gearbox.ratios")
            }
            Drivetrain::Jolt { differentials, .. } => {
                self.idle_if(
                    differentials.len() < 2,
                    &path,
                    "limited_slip_ratio",
                    "there are fewer than two differentials",
                );
                path.key("transmission.gearRatios")
            }
            _ => return,
        };
        self.add(path.key("engine"), derived::power(blueprint));
        self.add(path.key("engine"), Remark::Engine);
        for (index, &ratio) in vehicle.drivetrain.forward_ratios().iter().enumerate() {
            self.all.extend(derived::gear(blueprint, ratio).map(|speed| (ratios.index(index), speed)));
        }
    }

    fn components(&mut self) {
        let blueprint = self.blueprint;
        let can = self.blueprint.can;
        let vehicle = blueprint.vehicle();
        let weight = blueprint.weight().max(1e-3);
        for (index, component) in vehicle.components.iter().enumerate() {
            let path = Path::of("components").index(index);
            let component_plans: Vec<usize> = (0..blueprint.component_plans.len())
                .filter(|&at| blueprint.component_plans[at].component == index)
                .collect();
            let count = component_plans.len() as f32;
            let share = |force: f32| Derived(format!("{:.2} of the weight", force / weight));
            self.all.extend(component.has_readings().then(|| (path.clone(), Remark::Components(component_plans))));
            let mut idle = |idle: bool, keys: &str, why| {
                self.all.extend(
                    keys.split(' ')
                        .filter(|_| idle)
                        .map(|key| (if key.is_empty() { path.clone() } else { path.key(key) }, NoEffect(why))),
                )
            };
            match component {
                Component::Thruster(thruster) => {
                    idle(thruster.position.x == 0.0, "steer_share", "it is on the centre line");
                    self.add(path.key("force"), share(count * thruster.force * thruster.direction.length()));
                }
                Component::MainRotor(rotor) => {
                    idle(true, "position", "the cyclic is trimmed for it");
                    idle(
                        rotor.tilt_scale == 1.0 && rotor.pitch_dead_zone_deg + rotor.roll_dead_zone_deg == 0.0,
                        "height_offset",
                        "the lift is along the body's own axis",
                    );
                    self.all
                        .extend((rotor.max_thrust > 0.0).then(|| (path.key("max_thrust"), share(rotor.max_thrust))));
                }
                Component::TailRotor(rotor) => {
                    let torque = rotor.force * rotor.position.distance(blueprint.mass().centre);
                    self.add(path.key("force"), Derived(format!("{torque:.0} N·m")));
                }
                Component::HoverSpring(spring) => {
                    let sag = vehicle.gravity / (std::f32::consts::TAU * spring.frequency).powi(2);
                    self.add(path.key("reach"), Derived(format!("rides at {:.2} m", spring.reach - sag)));
                }
                Component::Lean(lean) => self
                    .add(path.key("max_lean_deg"), Derived(format!("{:.2} g", lean.max_lean_deg.to_radians().tan()))),
                Component::FlightAssist(_) => {
                    idle(of_kind!(vehicle, MainRotor).next().is_none(), "", "there is no main rotor")
                }
                Component::Tracks(_) => idle(!can.tracked, "", "no axle is in the tracks"),
                Component::Boost(_) => {
                    idle(vehicle.drivetrain.speed_range().is_none(), "engine_scale", "there is no engine")
                }
                _ => {}
            }
        }
    }

    fn seats_and_damage(&mut self) {
        let vehicle = self.blueprint.vehicle();
        let root = Path::ROOT;
        self.idle_if(
            vehicle.model.file.is_empty(),
            &root,
            "model.scale model.forward model.up model.offset",
            "it wears no model",
        );
        let unread = "invulnerable collision_min_speed collision_max_speed collision_damage water_damage debris_budget";
        self.idle_if(vehicle.damage.zones.is_empty(), &Path::of("damage"), unread, "there are no zones");
        for (index, zone) in vehicle.damage.zones.iter().enumerate() {
            let path = Path::of("damage.zones").index(index);
            self.idle_if(zone.whole_vehicle, &path, "position size mirror", "its bounds are the whole vehicle's");
            self.idle_if(zone.hull, &path, "hull_share", "it is the hull");
        }
        let (low, high) = self.blueprint.bounds();
        self.add(
            Path::of("flipping.torque"),
            Derived(format!("about {:.0} N·m is needed", self.blueprint.weight() * (high.x - low.x) / 2.0)),
        );
    }

    fn controls(&mut self) {
        let blueprint = self.blueprint;
        let root = Path::ROOT;
        let vehicle = blueprint.vehicle();
        let force: f32 = blueprint.wheels.iter().map(|wheel| wheel.brake_torque / wheel.radius).sum();
        let stopping = force / blueprint.mass().total / STANDARD_GRAVITY;
        self.add(Path::of("brakes.torque"), Derived(format!("{stopping:.2} g, if the tyres hold")));
        let curvature =
            blueprint.curvature_per_steer().abs() * vehicle.steering.max_angle_deg.min(89.0).to_radians().tan();
        if curvature > 1e-4 {
            self.add(
                Path::of("steering.max_angle_deg"),
                Derived(format!("turns on a radius of {:.1} m", 1.0 / curvature)),
            );
        }
        let turns = vehicle.steering.ratio * vehicle.steering.max_angle_deg / 180.0;
        self.add(Path::of("steering.ratio"), Derived(format!("{turns:.1} turns from lock to lock")));
        self.idle_if(blueprint.wheels.iter().all(|wheel| wheel.steer == 0.0), &root, "steering", "no axle steers");
        let on_wheels = "brakes assists.countersteer assists.keep_speed input.key_limit_g sounds.tyre_volume";
        self.idle_if(blueprint.wheels.is_empty(), &root, on_wheels, "there are no wheels");
        self.idle_if(!vehicle.brakes.abs, &root, "brakes.abs_slip", "ABS is off");
        self.idle_if(vehicle.assists.drift_hold == 0.0, &root, "assists.drift_angle_deg", "drift hold is 0");
    }
}

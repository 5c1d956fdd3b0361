//! Wheels and their tyres.

use super::{
    Curve, SurfaceGrip,
    body::DECAY,
    declare::{laws, record, words},
    law::{GameEngine, GripLaw},
    pacejka::Pacejka,
    schema::{Meta, num},
};
use crate::engines::list::with_engines;

const FRICTION: Meta = num("", (0.0, 1.6), (0.0, 100.0));
pub(crate) const AGAINST_SLIP_RATIO: Meta = FRICTION.against(num("slip ratio", (0.0, 1.0), (0.0, 1000.0)));
pub(crate) const AGAINST_SLIP_ANGLE: Meta = FRICTION.against(num("°", (0.0, 30.0), (0.0, 1000.0)));
pub(crate) const RADIUS: Meta = num("m", (0.1, 0.8), (0.01, 20.0));
pub(crate) const WIDTH: Meta = num("m", (0.05, 0.5), (0.0, 20.0));
pub(crate) const SPIN_INERTIA: Meta = num("kg·m²", (0.05, 5.0), (1e-4, 1e5));
pub(crate) const IMPULSE_MULTIPLIER: Meta = num("×", (1.0, 10.0), (0.0, 100.0));
const THRESHOLD: Meta = num("m/s", (0.5, 10.0), (0.0, 1000.0));

words! {
    /// How a wheel and its tyre are drawn.
    pub enum WheelLook {
        /// Five broad spokes.
        Alloy,
        /// Many fine spokes.
        Mesh,
        /// Six dark spokes and a thin sidewall.
        Racing,
        /// Ten gold spokes.
        Rally,
        /// A flat cover with slots.
        Hubcap,
        /// A white pressed dish.
        Steel,
        /// Blocks of tread round a black dish.
        OffRoad,
        /// Ten studs and a proud hub. One that is wider than its radius is drawn as twins.
        Lorry,
        /// A balloon with deep chevrons.
        Tractor,
        /// Wire spokes, a brake disc and a round tread.
        Wire,
    }
}

record! {
    /// A wheel with its tyre, which any number of axles can name.
    pub struct Tyre {
        /// What axles call it.
        name: String = "standard".to_owned(),
        /// From the hub to the tread. A larger wheel gears the car up and raises it.
        radius: f32 = 0.3 => RADIUS,
        /// Across the tread. It shapes the contact, not the grip.
        width: f32 = 0.2 => WIDTH,
        /// How the wheel is drawn. Only for show.
        look: WheelLook = WheelLook::Alloy,
        /// Resistance to spinning up: about half its mass times its radius squared.
        inertia: f32 = 1.0 => SPIN_INERTIA,
        /// How friction grows with slip.
        grip: Grip = Grip::default(),
        /// The tyre's own spring, in series with the suspension. A road tyre is near 200,000. 0 makes it rigid.
        vertical_rate: f32 = 0.0 => num("N/m", (0.0, 500e3), (0.0, 1e9)),
        /// How much friction falls as load rises. This is what lets bars and weight distribution change the balance.
        /// Real tyres are near 0.15.
        load_sensitivity: f32 = 0.0 => num("", (0.0, 0.4), (0.0, 0.9)),
        /// How much cornering stiffness per newton falls as load rises. Raise it for bars and weight to matter more short of
        /// the limit. Real tyres have 0.2 to 0.5. Left out, stiffness falls just as friction does.
        stiffness_sensitivity: Option<f32> = None => num("", (0.0, 0.7), (0.0, 0.9)),
        /// The load at which the tyre has exactly the friction of its curves.
        rated_load: f32 = 3000.0 => num("N", (200.0, 10e3), (1.0, 1e7)),
        /// Drag from rolling, as a share of the load. A road tyre is near 0.012. Soft ground adds its own.
        rolling_resistance: f32 = 0.0 => num("", (0.0, 0.05), (0.0, 1.0)),
        /// Degrees of slip angle that each degree of lean is worth. A car tyre is near 0.1.
        camber_thrust: f32 = 0.1 => num("", (0.0, 0.3), (0.0, 1.0)),
        /// The share of side grip that is gained at the best lean into a turn. Leaning the other way loses more, and any lean
        /// costs a little traction. Raise it for camber to matter at the limit. A road tyre is near 0.03.
        camber_grip: f32 = 0.0 => num("", (0.0, 0.1), (0.0, 0.5)),
        /// The lean into a turn at which side grip is highest. Lower it for a wide tyre that needs to lie flat.
        best_camber_deg: f32 = 5.0 => num("°", (2.0, 10.0), (0.5, 60.0)),
        /// How far behind the middle of the contact the side force acts. It turns the wheel toward its way of travel, and
        /// fades as grip runs out. Raise it for heavier steering and a little understeer. A car tyre is near 0.03.
        pneumatic_trail: f32 = 0.0 => num("m", (0.0, 0.08), (0.0, 2.0)),
        /// How far the tyre rolls while its side force builds to 63%. Raise it for a later, softer answer to the
        /// steering, most of all when slow. A car tyre is near 0.4.
        relaxation_length: f32 = 0.0 => num("m", (0.0, 1.0), (0.0, 10.0)),
        /// Multiplies friction while the handbrake holds this wheel. Lower it for easy handbrake turns.
        handbrake_friction: f32 = 1.0 => num("×", (0.2, 1.0), (0.0, 10.0)),
        /// Multiplies the slip angle that the tyre needs for its grip while the handbrake holds this wheel.
        handbrake_slip: f32 = 1.0 => num("×", (1.0, 5.0), (0.1, 100.0)),
        /// When the tread spins this much faster or slower than the road, it throws up smoke or dust. Only for show.
        spin_threshold: f32 = 3.0 => THRESHOLD,
        /// When it slides sideways this fast, it throws up smoke or dust. Only for show.
        skid_threshold: f32 = 3.8 => THRESHOLD,
        /// How this tread does on each surface, as a multiple of an ordinary road tyre.
        surfaces: SurfaceGrip = SurfaceGrip::default(),
    }
}

with_engines! { grips, laws {
    /// A law for friction against slip.
    pub enum Grip: GripLaw, "tyre" {
        /// Two drawn curves, combined within a friction ellipse.
        Curves {
            /// Friction against slip ratio, when driving and braking.
            longitudinal: Curve = Curve::new([(0.0, 0.0), (0.05, 0.8), (0.12, 1.05), (1.0, 0.85)]) => AGAINST_SLIP_RATIO,
            /// Friction against slip angle, when cornering. A steep start feels sharp; a fall after the peak, snappy.
            lateral: Curve = Curve::new([(0.0, 0.0), (3.0, 0.75), (7.0, 1.0), (30.0, 0.9)]) => AGAINST_SLIP_ANGLE,
        }
        /// Pacejka's formula, in which measured tyres are published, combined within a friction ellipse.
        MagicFormula {
            /// Against slip ratio.
            longitudinal: MagicFormula = MagicFormula { shape: 1.65, ..MagicFormula::default() },
            /// Against slip angle in radians.
            lateral: MagicFormula = MagicFormula::default(),
        }
        /// Jolt's tyre: two independent limits, each the square root of its curve times the ground's friction.
        Jolt {
            /// Against slip ratio.
            longitudinal: Curve = jolt_longitudinal() => AGAINST_SLIP_RATIO,
            /// Against slip angle.
            lateral: Curve = jolt_lateral() => AGAINST_SLIP_ANGLE,
            /// Share of its spin that the wheel loses each second.
            angular_damping: f32 = 0.2 => DECAY,
            /// Multiplies the longitudinal limit. Jolt's library uses 1 and its C++ car sample 10.
            impulse_multiplier: f32 = 1.0 => IMPULSE_MULTIPLIER,
        }
    } {
        /// A measured tyre, by the whole Magic Formula 5.2 of a `.tir` file. It is mirrored on the other side.
        Measured {
            /// The file's coefficients.
            law: Box<Pacejka> = Box::default(),
        }
    }
}}

pub(crate) fn jolt_longitudinal() -> Curve {
    Curve::new([(0.0, 0.0), (0.06, 1.2), (0.2, 1.0)])
}

pub(crate) fn jolt_lateral() -> Curve {
    Curve::new([(0.0, 0.0), (3.0, 1.2), (20.0, 1.0)])
}

record! {
    /// Friction as `D·sin(C·atan(B·x − E·(B·x − atan(B·x))))` of the slip `x`.
    pub struct MagicFormula {
        /// D: the highest friction.
        peak: f32 = 1.0 => num("", (0.3, 1.8), (0.01, 10.0)),
        /// B·C·D: friction per unit of slip at the start. Higher responds more sharply.
        stiffness: f32 = 20.0 => num("", (5.0, 40.0), (0.1, 1000.0)),
        /// C: how much is lost when sliding. 1 loses nothing, 1.65 about half.
        shape: f32 = 1.35 => num("", (1.0, 1.9), (0.5, 2.0)),
        /// E: higher moves the peak to more slip and rounds it.
        curvature: f32 = 0.0 => num("", (-2.0, 1.0), (-20.0, 1.0)),
    }
}

impl MagicFormula {
    /// Friction at this slip.
    #[inline(always)]
    pub fn at(&self, slip: f32) -> f32 {
        use super::trigonometry::{atan, sin};
        let x = slip * (self.stiffness / (self.shape * self.peak));
        let angle = self.shape * atan(x - self.curvature * (x - atan(x)));
        self.peak * if self.shape.abs() <= 2.0 { sin(angle) } else { angle.sin() }
    }
}

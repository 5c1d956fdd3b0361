//! A measured tyre on a vehicle: as it is, or with a simpler law fitted to it.

use crate::{
    document::Remark,
    model::{
        Curve, Grip, MagicFormula, Path, Tyre, friction::Friction, law::Axis, pacejka::Pacejka, units::four_figures,
    },
};

/// Which law a tyre takes a measured one's forces by.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Simplified {
    No,
    MagicFormula,
    Curves,
}

fn neat(number: f32) -> f32 {
    four_figures(((f64::from(number) * 1e4).round() / 1e4) + 0.0) as f32
}

/// `tyre` with the measured one's forces, about this load. It keeps its size and its spring, and so the vehicle its stance.
///
/// The simpler laws' settings are filled in even when it stays as measured, so that a change of law later keeps them.
pub(crate) fn worn(tyre: &Tyre, law: &Pacejka, load: f32, simplified: Simplified) -> Tyre {
    let measured = Tyre { grip: Grip::Measured { law: law.clone().into() }, ..tyre.clone() };
    let sensitivity = |of: &dyn Fn(f32) -> f32| {
        let slope = (of(0.8 * load) - of(1.2 * load)) / (0.4 * of(load).max(1e-6));
        neat(slope.clamp(0.0, 0.9))
    };
    let small = measured.small_slip(load);
    let curves = [Axis::Longitudinal, Axis::Lateral].map(|axis| Measured { law, load, axis });
    let [along, across] = &curves;
    Tyre {
        rated_load: load.round().max(1.0),
        load_sensitivity: sensitivity(&|load| law.under(load, 0.0).peak().y / load),
        stiffness_sensitivity: Some(sensitivity(&|load| law.under(load, 0.0).stiffness().y / load)),
        camber_thrust: neat(small.camber_thrust.clamp(0.0, 1.0)),
        pneumatic_trail: neat(small.trail.clamp(0.0, 2.0)),
        relaxation_length: neat(small.relaxation_length.min(10.0)),
        grip: match simplified {
            Simplified::No => measured.grip.clone(),
            Simplified::MagicFormula => Grip::MagicFormula { longitudinal: along.formula(), lateral: across.formula() },
            Simplified::Curves => Grip::Curves { longitudinal: along.table(), lateral: across.table() },
        },
        ..measured
    }
}

/// One of a measured tyre's curves.
struct Measured<'a> {
    law: &'a Pacejka,
    load: f32,
    axis: Axis,
}

impl Measured<'_> {
    fn at(&self, slip: f32) -> f32 {
        self.law.axle_friction(self.axis, slip, self.load)
    }

    /// Up to a locked wheel, or to about 34°.
    fn slips(&self) -> impl Iterator<Item = f32> + use<> {
        let end = [1.0, 0.6][self.axis as usize];
        (1..=60).map(move |step| end * (step as f32 / 60.0).powi(2))
    }

    fn peak_slip(&self) -> f32 {
        self.slips().max_by(|a, b| self.at(*a).total_cmp(&self.at(*b))).unwrap_or(0.1)
    }

    /// The peak and the first slope are kept, and the two numbers of its shape are searched.
    fn formula(&self) -> MagicFormula {
        let peak = neat(self.at(self.peak_slip()).clamp(0.01, 10.0));
        let stiffness = neat((self.at(5e-3) / 5e-3).clamp(0.1, 1000.0));
        let points: Vec<(f32, f32)> = self.slips().map(|slip| (slip, self.at(slip))).collect();
        let error = |formula: &MagicFormula| points.iter().map(|&(x, y)| (formula.at(x) - y).powi(2)).sum::<f32>();
        let shapes = (50..=100).map(|shape| shape as f32 / 50.0);
        let all = shapes.flat_map(|shape| {
            (-160..=20).map(move |step| MagicFormula { peak, stiffness, shape, curvature: step as f32 / 20.0 })
        });
        all.map(|formula| (error(&formula), formula)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1
    }

    fn table(&self) -> Curve {
        let end = self.slips().last().unwrap_or(1.0);
        let shares = [0.0, 0.08, 0.16, 0.25, 0.35, 0.5, 0.7, 1.0, 1.5, 2.5, 4.0];
        let slips = shares.into_iter().map(|share| share * self.peak_slip().max(0.01)).filter(|&slip| slip < 0.9 * end);
        let place = |slip: f32| if self.axis == Axis::Lateral { slip.to_degrees() } else { slip };
        Curve::new(
            slips
                .chain([end])
                .map(|slip| (neat(place(slip)), neat(self.at(slip).clamp(0.0, 100.0))))
                .collect::<Vec<_>>(),
        )
    }
}

/// What follows from the coefficients at `path`, at this load.
pub(in crate::engines::native) fn remarks(law: &Pacejka, load: f32, path: &Path) -> Vec<(Path, Remark)> {
    let loaded = law.under(load, 0.0);
    let tyre = Tyre { grip: Grip::Measured { law: law.clone().into() }, ..Tyre::default() };
    let [ratio, tangent] = Friction::new(&tyre.grip).peak_slip;
    let peak = loaded.peak() / loaded.load;
    let lengths = loaded.relaxation_lengths();
    let combined = match law.has_combined_slip() {
        true => "with its own combined slip",
        false => "it has no combined slip, so a friction ellipse stands in",
    };
    let figures = [
        ("FNOMIN", format!("figures are at {load:.0} N, {combined}")),
        ("scaling.LMUX", format!("peak {:.2} at slip {ratio:.2}", peak.x)),
        ("scaling.LKX", format!("{:.0} N for a slip of 1", loaded.stiffness().x)),
        ("scaling.LMUY", format!("peak {:.2} at {:.1}°", peak.y, tangent.atan().to_degrees())),
        ("scaling.LKY", format!("{:.0} N/rad", loaded.stiffness().y)),
        ("scaling.LTR", format!("trail {:.0} mm", tyre.small_slip(load).trail * 1e3)),
        ("scaling.LSGAL", format!("{:.3} m", lengths.y)),
        ("scaling.LSGKP", format!("{:.3} m", lengths.x)),
    ];
    let idle = ["scaling.LSGKP", "longitudinal.PTX1", "longitudinal.PTX2", "longitudinal.PTX3"];
    let idle = idle.map(|key| (path.key(key), Remark::NoEffect("only the side force relaxes in Skidpad")));
    figures.into_iter().map(|(key, text)| (path.key(key), Remark::Derived(text))).chain(idle).collect()
}

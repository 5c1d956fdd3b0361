//! The arctangent and the sine, as polynomials fitted for the least relative error. Unlike calls to the system's library they are inlined,
//! so a tyre's two curves are worked out side by side. They are within a few roundings of f32.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

#[inline(always)]
pub(crate) fn atan(x: f32) -> f32 {
    // Each third of the quarter turn is measured from where the series is short.
    let size = x.abs();
    let (base, rest) = match size {
        _ if size <= SQRT_2 - 1.0 => (0.0, size),
        _ if size <= SQRT_2 + 1.0 => (FRAC_PI_4, (size - 1.0) / (size + 1.0)),
        _ => (FRAC_PI_2, -1.0 / size),
    };
    let square = rest * rest;
    let series = (-0.333_329_5 + square * 0.199_777_1) + square * square * (-0.138_776_78 + square * 0.080_537_19);
    (base + (rest + rest * square * series)).copysign(x)
}

/// For an angle within half a turn of zero.
#[inline(always)]
pub(crate) fn sin(angle: f32) -> f32 {
    let size = angle.abs();
    let near = if size > FRAC_PI_2 { PI - size } else { size };
    let square = near * near;
    let series = (-0.166_666_6 + square * 0.008_333_066_5)
        + square * square * (-0.000_198_096_02 + square * 0.000_002_605_780_5);
    (near + near * square * series) * 1f32.copysign(angle)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_are_within_rounding_of_double_precision() {
        for x in (-3141..=3141).map(|step| step as f32 / 1000.0) {
            for x in [x, x * x * x * 50.0, x * 1e-6] {
                let exact = f64::from(x).atan();
                assert!((f64::from(atan(x)) - exact).abs() <= 3e-7 * exact.abs(), "atan({x})");
            }
            assert!((f64::from(sin(x)) - f64::from(x).sin()).abs() <= 2e-7 * f64::from(x.abs()), "sin({x})");
        }
    }
}

//! Numbers as people type them, with a unit: `20 kN/m`, `250mm`, `60 mph`.

use std::f64::consts::{PI, TAU};

use super::units::STANDARD_GRAVITY;

const INCH: f64 = 0.0254;
const POUND: f64 = 0.453_592_37;
const POUND_FORCE: f64 = 4.448_221_615;

/// A size in SI, and the powers of metres, kilograms, seconds and radians.
#[derive(Clone, Copy)]
struct Unit(f64, [i32; 4]);

const LENGTH: [i32; 4] = [1, 0, 0, 0];
const MASS: [i32; 4] = [0, 1, 0, 0];
const TIME: [i32; 4] = [0, 0, 1, 0];
const ANGLE: [i32; 4] = [0, 0, 0, 1];
const SPEED: [i32; 4] = [1, 0, -1, 0];
const FORCE: [i32; 4] = [1, 1, -2, 0];
const POWER: [i32; 4] = [2, 1, -3, 0];

/// A name that stands twice has two meanings, and the one that fits is taken.
const NAMES: [(&str, Unit); 26] = [
    ("1", Unit(1.0, [0; 4])),
    ("%", Unit(0.01, [0; 4])),
    ("m", Unit(1.0, LENGTH)),
    ("in", Unit(INCH, LENGTH)),
    ("ft", Unit(12.0 * INCH, LENGTH)),
    ("g", Unit(1e-3, MASS)),
    ("g", Unit(STANDARD_GRAVITY as f64, [1, 0, -2, 0])),
    ("t", Unit(1e3, MASS)),
    ("lb", Unit(POUND, MASS)),
    ("lb", Unit(POUND_FORCE, FORCE)),
    ("lbf", Unit(POUND_FORCE, FORCE)),
    ("s", Unit(1.0, TIME)),
    ("min", Unit(60.0, TIME)),
    ("h", Unit(3600.0, TIME)),
    ("Hz", Unit(1.0, [0, 0, -1, 0])),
    ("rad", Unit(1.0, ANGLE)),
    ("°", Unit(PI / 180.0, ANGLE)),
    ("deg", Unit(PI / 180.0, ANGLE)),
    ("rpm", Unit(TAU / 60.0, [0, 0, -1, 1])),
    ("mph", Unit(0.447_04, SPEED)),
    ("kph", Unit(1.0 / 3.6, SPEED)),
    ("N", Unit(1.0, FORCE)),
    ("Nm", Unit(1.0, [2, 1, -2, 0])),
    ("Ns", Unit(1.0, [1, 1, -1, 0])),
    ("W", Unit(1.0, POWER)),
    ("hp", Unit(550.0 * 12.0 * INCH * POUND_FORCE, POWER)),
];
const PREFIXES: [(&str, f64); 5] = [("", 1.0), ("k", 1e3), ("M", 1e6), ("c", 1e-2), ("m", 1e-3)];
/// Each factor may double the meanings.
const MAX_FACTORS: usize = 6;

/// The meanings of one factor, such as `kN` or `s²`, raised to `sign`.
fn factor(text: &str, sign: i32) -> Vec<Unit> {
    let powers = [("²", 2), ("^2", 2), ("2", 2), ("³", 3), ("^3", 3), ("3", 3)];
    let (name, power) =
        powers.iter().find_map(|&(mark, power)| Some((text.strip_suffix(mark)?, power))).unwrap_or((text, 1));
    let meanings = |same: fn(&str, &str) -> bool| {
        let named = PREFIXES.iter().filter_map(|&(prefix, scale)| Some((name.strip_prefix(prefix)?, scale)));
        let found = named.flat_map(|(name, scale)| {
            NAMES.iter().filter(move |known| same(known.0, name)).map(move |known| (known.1, scale))
        });
        let raised = |(Unit(size, base), scale): (Unit, f64)| {
            Unit((size * scale).powi(power * sign), base.map(|own| own * power * sign))
        };
        found.map(raised).collect::<Vec<_>>()
    };
    Some(meanings(|a, b| a == b))
        .filter(|exact| !exact.is_empty())
        .unwrap_or_else(|| meanings(str::eq_ignore_ascii_case))
}

/// The meanings of a unit such as `N·s/m`. All that follows a slash divides.
fn meanings(text: &str) -> Vec<Unit> {
    let (above, below) = text.split_once('/').unwrap_or((text, ""));
    let sides = [(above, 1), (below, -1)].into_iter();
    let factors = sides.flat_map(|(side, sign)| {
        side.split(['·', '*', '.', '-', ' ', '(', ')', '/'])
            .filter(|name| !name.is_empty())
            .map(move |name| factor(name, sign))
    });
    let times =
        |Unit(a, own): Unit, Unit(b, other): Unit| Unit(a * b, std::array::from_fn(|base| own[base] + other[base]));
    factors.enumerate().fold(vec![Unit(1.0, [0; 4])], |so_far, (index, next)| {
        let next = if index < MAX_FACTORS { &next[..] } else { &[] };
        so_far.iter().flat_map(|&unit| next.iter().map(move |&factor| times(unit, factor))).collect()
    })
}

/// The number that `text` begins with, and what follows it.
pub(crate) fn split(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let length = text.bytes().take(64).take_while(|byte| byte.is_ascii_digit() || b"+-.eE".contains(byte)).count();
    let read = |end: usize| Some((text[..end].parse::<f64>().ok().filter(|number| number.is_finite())?, &text[end..]));
    (1..=length).rev().find_map(read)
}

/// What `text` comes to in `unit`, which it is taken to be in if it names none.
pub(crate) fn parse(text: &str, unit: &str) -> Option<f64> {
    let (number, typed) = split(text)?;
    let typed = typed.trim();
    let factor = match typed {
        _ if typed.is_empty() || typed == unit => return Some(number),
        _ if typed.starts_with(|letter: char| letter.is_ascii_digit() || ".,-".contains(letter)) => return None,
        "k" => 1e3,
        _ => {
            let wanted = meanings(unit);
            let fits = |from: Unit| wanted.iter().find(|to| to.1 == from.1).map(|to| from.0 / to.0);
            meanings(typed).into_iter().find_map(fits)?
        }
    };
    // Through text, so that 121 mm is 0.121 and not 0.12100000000000001.
    format!("{:.6e}", number * factor).parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn a_number_is_converted_to_the_unit_that_is_wanted() {
        for (typed, unit, value) in [
            (".25", "m", 0.25),
            ("4600.", "N·m", 4600.0),
            ("20 kN/m", "N/m", 20e3),
            ("20 N/mm", "N/m", 20e3),
            ("100 lb/in", "N/m", 17_512.68),
            ("121mm", "m", 0.121),
            ("1.3 t", "kg", 1300.0),
            ("2 ft", "in", 24.0),
            ("60 mph", "km/h", 96.560_64),
            ("36 km/h", "m/s", 10.0),
            ("100 lb-ft", "N·m", 135.5818),
            ("300 Nm", "N·m", 300.0),
            ("1 rad", "°", 57.295_78),
            ("2 g", "m/s²", 19.62),
            ("3 /s", "1/s", 3.0),
            ("6000 RPM", "rpm", 6000.0),
            ("65%", "", 0.65),
            ("5 UU", "UU", 5.0),
        ] {
            assert_eq!(parse(typed, unit), Some(value), "{typed}");
        }
    }

    #[test]
    fn a_unit_of_another_kind_or_a_second_number_is_not_taken() {
        for (typed, unit) in [("20 kg", "N/m"), ("1 000", "kg"), ("1 1", ""), ("0,25", "m"), ("2 m", "UU"), ("m", "m")]
        {
            assert_eq!(parse(typed, unit), None, "{typed}");
        }
    }
}

//! Values that can be simulated, but that their author can hardly have meant. Each gives the words of a warning.

use super::schema::Scale;

/// Which way a list of gears goes from first to top.
#[derive(Clone, Copy)]
pub(crate) enum Gears {
    /// Engine turns for each turn of the wheels.
    Falling,
    /// Speeds, or wheel turns for each turn of the engine.
    Rising,
}

/// A forward gear that is slower than the one before it.
pub(crate) fn gear_order(gears: &[f32], way: Gears) -> Option<String> {
    let (verb, is_wrong): (_, fn(&[f32]) -> bool) = match way {
        Gears::Falling => ("fall", |pair| pair[1] >= pair[0]),
        // The games' tables repeat their last speed to fill a fixed length.
        Gears::Rising => ("rise", |pair| pair[1] < pair[0]),
    };
    let gear = gears.windows(2).position(is_wrong)? + 1;
    Some(format!("these should {verb} from first gear to top, but gear {} is no faster than gear {gear}", gear + 1))
}

/// A game takes any number, but some things have no negative amount.
pub(crate) fn negative_amount(number: f64, scale: Scale) -> Option<String> {
    const AMOUNTS: [&str; 12] =
        ["kg", "kg/m³", "kg/s²", "kg/in", "kg·in/s²", "kg·in²", "N/m", "kW", "rpm", "m", "in", "s"];
    (number < 0.0 && scale.usual.0 >= 0.0 && AMOUNTS.contains(&scale.unit))
        .then(|| format!("{number} {} is negative, which this cannot well be", scale.unit))
}

/// A list such as `3,7, 2,1`, where commas with and without a space seem to have different jobs.
pub(crate) fn decimal_commas(list: &str) -> Option<String> {
    let list = list.trim_matches(|letter: char| letter.is_whitespace() || "[](){},".contains(letter));
    let is_whole = |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    let words = || list.split_whitespace().map(|word| word.trim_end_matches(','));
    let as_decimal = |word: &str| {
        let (whole, fraction) = word.split_once(',')?;
        (is_whole(whole.trim_start_matches('-')) && is_whole(fraction)).then(|| format!("{whole}.{fraction}"))
    };
    let (word, decimal) = words().find_map(|word| Some((word, as_decimal(word)?))).filter(|_| words().count() > 1)?;
    Some(format!("`{word}` is read as two numbers. If that is a decimal comma, write `{decimal}`"))
}

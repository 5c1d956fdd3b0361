//! What goes by the wheels' order and their axles, when one is added or removed.

use roxmltree::Node;

use super::{splice::Splices, xml};

/// CryPhysics takes any more for pieces of the hull.
const MOST_WHEELS: usize = 30;
/// With any more, the arcade models do not drive at all.
const MOST_ARCADE_WHEELS: usize = 18;

pub(super) fn most_wheels(arcade: bool) -> usize {
    if arcade { MOST_ARCADE_WHEELS } else { MOST_WHEELS }
}

/// The parts in and below an element that are wheels, in the game's order.
pub(super) fn wheels<'a, 't>(within: Node<'a, 't>) -> Vec<Node<'a, 't>> {
    let is_listed = |part: Node| part.parent_element().is_some_and(|list| xml::is(list, "Parts"));
    let is_wheel = |part: &Node| xml::text(*part, "class").eq_ignore_ascii_case("SubPartWheel") && is_listed(*part);
    within.descendants().filter(is_wheel).collect()
}

fn axle_of(wheel: Node) -> i64 {
    xml::child(wheel, "SubPartWheel").map_or(0, |settings| xml::number(xml::text(settings, "axle")).0 as i32).into()
}

/// The axles of the copies of some wheels. A copy joins a last axle that still lacks its second wheel, or starts one.
pub(super) fn new_axles(all: &[Node], copied: &[Node]) -> Vec<i64> {
    let axles: Vec<i64> = all.iter().map(|&wheel| axle_of(wheel)).collect();
    let count = |axle: i64| axles.iter().filter(|&&other| other == axle).count();
    let last = axles.iter().copied().max().unwrap_or(0);
    if copied.len() == 1 && count(last) == 1 && axles.iter().any(|&axle| count(axle) > 1) {
        return vec![last];
    }
    let first = copied.iter().map(|&wheel| axle_of(wheel)).min().unwrap_or(0);
    copied.iter().map(|&wheel| last + 1 + axle_of(wheel) - first).collect()
}

/// Has the particles and the outriggers follow their wheels. `moved` gives a wheel's new index, unless it is gone.
pub(super) fn renumber(splices: &mut Splices, vehicle: Node, moved: impl Fn(usize) -> Option<usize>) {
    // These count from 1.
    let number = |entry: Node| (xml::number(xml::text(entry, "value")).0 as usize).checked_sub(1);
    for group in vehicle.descendants().filter(|node| xml::is(*node, "WheelGroup")) {
        let entries: Vec<_> = xml::items(group, "Wheels").filter_map(|entry| Some((entry, number(entry)?))).collect();
        if !entries.is_empty() && entries.iter().all(|&(_, old)| moved(old).is_none()) {
            splices.remove(group.range());
        }
        for (entry, old) in entries {
            match moved(old) {
                Some(new) if new != old => splices.set(entry, "value", &(new + 1).to_string()),
                Some(_) => {}
                None => splices.remove(entry.range()),
            }
        }
    }
    for mask in vehicle.descendants().filter_map(|node| xml::attribute(node, "wheelDisableMask")) {
        let old = xml::number(mask.value()).0 as u32;
        let bits = (0..32).filter(|bit| (old >> bit) & 1 == 1).filter_map(&moved).filter(|&bit| bit < 32);
        let new: u32 = bits.map(|bit| 1 << bit).sum();
        if new != old {
            splices.replace(mask.range_value(), new.to_string());
        }
    }
}

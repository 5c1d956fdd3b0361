//! Modifications: named sets of overrides for the attributes of elements that have an `id`.

use std::collections::HashMap;

use roxmltree::Node;

use super::xml;
use crate::{
    document::lines::Lines,
    model::{Problem, schema::clipped},
};

/// The `Elem` that wins for each id and attribute, with its modification's name.
pub(super) type Overrides<'a, 't> = HashMap<(&'a str, &'a str), (Node<'a, 't>, &'a str)>;

pub(super) fn all<'a, 't>(vehicle: Node<'a, 't>) -> impl Iterator<Item = Node<'a, 't>> {
    xml::items(vehicle, "Modifications")
}

/// The names of those in a vehicle's text that can be chosen.
pub(super) fn names(text: &str) -> Vec<String> {
    let of = |list: Node| -> Vec<String> {
        let names = xml::elements(list).map(|modification| xml::text(modification, "name"));
        names.filter(|name| !name.is_empty() && !name.contains(',')).map(str::to_owned).collect()
    };
    // This is asked at every edit. The list nearly always ends the file, and can then be parsed by itself.
    let last = text.trim_end().strip_suffix("</Vehicle>").and_then(|body| Some(&body[body.find("<Modifications>")?..]));
    if let Some(Ok(list)) = last.map(xml::parse) {
        return of(list.root_element());
    }
    let document = xml::parse(text).ok();
    document.iter().filter_map(|whole| xml::child(whole.root_element(), "Modifications")).flat_map(of).collect()
}

/// Elements by their `name`, in any letter case. Of two with one name, the first counts.
pub(super) struct ByName<'a, 't>(HashMap<String, Node<'a, 't>>);

impl<'a, 't> ByName<'a, 't> {
    pub fn new(all: &[Node<'a, 't>]) -> Self {
        Self(all.iter().rev().map(|&node| (xml::text(node, "name").to_ascii_lowercase(), node)).collect())
    }

    pub fn get(&self, name: &str) -> Option<&Node<'a, 't>> {
        self.0.get(&name.to_ascii_lowercase()).filter(|_| !name.is_empty())
    }
}

/// Follows links by name from `first` through `among`. Gives the elements met, and if they come round, a warning.
pub(super) fn chain<'a, 't>(
    first: Node<'a, 't>,
    link: &str,
    among: &ByName<'a, 't>,
) -> (Vec<Node<'a, 't>>, Option<String>) {
    /// Real chains have two or three links.
    const LONGEST: usize = 64;
    let mut chain = vec![first];
    while chain.len() < LONGEST {
        match among.get(xml::text(chain[chain.len() - 1], link)) {
            Some(next) if chain.contains(next) => {
                let names: Vec<_> = chain.iter().chain([next]).map(|node| clipped(xml::text(*node, "name"))).collect();
                return (chain, Some(format!("`{link}` forms a cycle, which is cut short: {}", names.join(" → "))));
            }
            Some(next) => chain.push(*next),
            None => break,
        }
    }
    (chain, None)
}

/// What the modifications that are `chosen`, between commas, override.
pub(super) fn overrides<'a, 't>(vehicle: Node<'a, 't>, chosen: &str, problems: &mut Vec<Problem>) -> Overrides<'a, 't> {
    /// Real files have a handful.
    const MOST: usize = 256;
    let all: Vec<_> = all(vehicle).take(MOST).collect();
    let named = ByName::new(&all);
    let lines = Lines::of(vehicle.document().input_text());
    for &modification in &all {
        let parent = xml::text(modification, "parent");
        let missing = (!parent.is_empty() && named.get(parent).is_none())
            .then(|| format!("there is no modification `{parent}` to be this one's parent"));
        problems.extend(
            chain(modification, "parent", &named)
                .1
                .or(missing)
                .map(|message| Problem::warning(message).on_line(lines.at(modification.range().start))),
        );
    }
    let mut overrides = Overrides::new();
    for name in chosen.split(',').map(str::trim).filter(|name| !name.is_empty()) {
        let Some(&first) = named.get(name) else {
            problems.push(Problem::warning(format!("the chosen modification `{name}` is not in the file")));
            continue;
        };
        for modification in chain(first, "parent", &named).0.into_iter().rev() {
            for elem in xml::items(modification, "Elems").filter(|elem| xml::attribute(*elem, "value").is_some()) {
                let target = (xml::text(elem, "idRef"), xml::text(elem, "name"));
                overrides.insert(target, (elem, clipped(xml::text(modification, "name"))));
            }
        }
    }
    overrides
}

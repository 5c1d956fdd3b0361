//! Writing modifications: a new one, and the `Elem` that gives one attribute its value in it.

use roxmltree::Node;

use super::{
    modifications::{self, ByName},
    names::Taken,
    splice::{Splices, escaped},
    tree::MODIFICATIONS,
    xml,
};
use crate::model::{Path, Problem};

/// An attribute that is written, with its key as the game asks for it.
#[derive(Clone, Copy)]
pub(super) struct Target<'a, 't> {
    pub element: Node<'a, 't>,
    pub key: &'a str,
}

/// Of those between commas, the one that is applied last.
fn last_of(chosen: &str) -> &str {
    chosen.rsplit(',').next().unwrap_or_default().trim()
}

/// The text with one more modification, which changes nothing yet and starts from the `chosen` one.
pub(super) fn add_modification(text: &str, name: &str, chosen: &str) -> Result<String, Problem> {
    let document = xml::parse(text)?;
    let vehicle = document.root_element();
    if modifications::all(vehicle).any(|other| xml::text(other, "name").eq_ignore_ascii_case(name)) {
        return Err(Problem::error(format!("it has a modification `{name}` already. Choose another name")));
    }
    let mut tag = format!("Modification name=\"{}\"", escaped(name));
    if !chosen.is_empty() {
        tag += &format!(" parent=\"{}\"", escaped(last_of(chosen)));
    }
    let mut splices = Splices::of(&document);
    match xml::child(vehicle, MODIFICATIONS) {
        Some(list) => splices.adopt(list, &[&tag, "Elems"]),
        None => splices.adopt(vehicle, &[MODIFICATIONS, &tag, "Elems"]),
    }
    Ok(splices.made())
}

/// Refuses a key that the game treats otherwise when it is absent than at any value.
pub(super) fn require_default(path: &Path, key: &str) -> Result<(), Problem> {
    let is_in_component = path.to_string().to_lowercase().starts_with("components");
    let is_bound = is_in_component && ["size", "minBound", "maxBound"].contains(&key);
    if is_bound || ["boostAcceleration", "boostTopSpeed"].contains(&key) {
        let why = "a modification needs the vehicle itself to have this, and adding it would change the vehicle. \
            Set it with no modification chosen first";
        return Err(Problem::error(why).at(path.clone()));
    }
    Ok(())
}

/// The text in which the `chosen` modification gives the target an escaped value, or with `None` leaves it alone.
pub(super) fn give(chosen: &str, target: Target, value: Option<&str>) -> Result<String, &'static str> {
    let Target { element, key } = target;
    let document = element.document();
    let vehicle = document.root_element();
    if key.eq_ignore_ascii_case("id") {
        return Err("a modification finds an element by its id, and cannot change that");
    } else if element == vehicle && key == "name" {
        return Err("the game registers the vehicle under this name before it applies a modification");
    }
    let all: Vec<_> = modifications::all(vehicle).collect();
    let modification = *ByName::new(&all).get(last_of(chosen)).ok_or("the chosen modification is not in the file")?;
    let old_id = xml::id(element).filter(|id| !id.is_empty());
    let is_its = |elem: &Node| Some(xml::text(*elem, "idRef")) == old_id && xml::text(*elem, "name") == key;
    let own: Vec<_> = xml::items(modification, "Elems").filter(is_its).collect();
    if value.is_none() && own.is_empty() {
        return Err("a modification cannot take a value away. Give it one, or choose no modification first");
    }
    let value = value.filter(|value| !alike(value, &escaped(inherited(modification, target))));

    let mut splices = Splices::of(document);
    let is_shared = vehicle.descendants().any(|other| other != element && old_id.is_some() && xml::id(other) == old_id);
    let id = match old_id.filter(|_| !is_shared) {
        Some(id) => {
            if let (Some(&last), Some(value)) = (own.last(), value) {
                splices.set(last, "value", value);
                return Ok(splices.made());
            }
            own.iter().for_each(|elem| splices.remove(elem.range()));
            escaped(id)
        }
        None => {
            let id = Taken::ids(vehicle).fresh(&id_for(element));
            splices.set(element, "id", &id);
            old_id
                .into_iter()
                .for_each(|old| repeat_elems(&mut splices, vehicle, old, &id, |elem| !own.contains(&elem)));
            id
        }
    };
    if let Some(value) = value {
        let elem = format!("Elem idRef=\"{id}\" name=\"{key}\" value=\"{value}\"");
        match xml::child(modification, "Elems") {
            Some(elems) => splices.adopt(elems, &[&elem]),
            None => splices.adopt(modification, &["Elems", &elem]),
        }
    }
    Ok(splices.made())
}

/// Has the modifications do for the id `new` what they do for `old`, in those `Elem`s that are `wanted`.
pub(super) fn repeat_elems(splices: &mut Splices, vehicle: Node, old: &str, new: &str, wanted: impl Fn(Node) -> bool) {
    let elems = modifications::all(vehicle).flat_map(|modification| xml::items(modification, "Elems"));
    for elem in elems.filter(|&elem| xml::text(elem, "idRef") == old && wanted(elem)) {
        let mut copy = Splices::of(vehicle.document());
        copy.set(elem, "idRef", new);
        splices.follow(elem.range(), &copy.made_in(elem.range()));
    }
}

/// What the target would be if the modification left it alone.
fn inherited<'a>(modification: Node<'a, '_>, Target { element, key }: Target<'a, '_>) -> &'a str {
    let vehicle = modification.document().root_element();
    let earlier = modifications::overrides(vehicle, xml::text(modification, "parent"), &mut Vec::new());
    let elem = xml::id(element).and_then(|id| earlier.get(&(id, key)));
    elem.map_or(xml::text(element, key), |&(elem, _)| xml::text(elem, "value"))
}

/// Whether two texts are the same, or the same numbers.
fn alike(a: &str, b: &str) -> bool {
    let numbers = |text: &str| -> Option<Vec<f64>> {
        text.split(',').map(xml::number).map(|(number, is_whole)| is_whole.then_some(number)).collect()
    };
    a == b || numbers(a).is_some_and(|own| Some(own) == numbers(b))
}

/// As the games' own are: `idWheeled`, or `idWheel1SubPartWheel` within a part of that name.
fn id_for(element: Node) -> String {
    let name = xml::text(element, "name");
    let owner = element.parent_element().filter(|parent| parent.parent_element().is_some());
    let owner = owner.map_or("", |owner| xml::text(owner, "name"));
    let words = if name.is_empty() { [owner, xml::tag(element)] } else { ["", name] };
    let capitalised = words.iter().flat_map(|word| {
        let letters = word.chars().filter(char::is_ascii_alphanumeric).take(40).enumerate();
        letters.map(|(index, letter)| if index == 0 { letter.to_ascii_uppercase() } else { letter })
    });
    "id".chars().chain(capitalised).collect()
}

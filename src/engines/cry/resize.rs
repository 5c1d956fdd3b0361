//! Adding, copying and removing the elements of a list.

use roxmltree::Node;

use super::{
    cursor::{Cursor, Log},
    keys, modifications,
    names::{Named, Taken},
    outline::{MOST_SEATS, Outline},
    overriding::repeat_elems,
    patch::{FIXED_LISTS, is_under},
    place::Place,
    splice::{Splices, escaped},
    tree::{self, MODIFICATIONS},
    wheel_order::{self, wheels},
    xml,
};
use crate::{
    document::{Reading, Resize, game::Files, lines::line_at},
    model::{Path, Problem, Step, units::four_figures},
};

/// How far behind the original a copied seat is put, in m.
const SEAT_PITCH: f64 = 0.8;

/// The main text after the change.
pub(super) fn resize(files: Files, reading: &Reading, list: &Path, how: Resize) -> Result<String, Problem> {
    let refuse = |why: String| Problem::error(why).at(list.clone());
    if !files.variant.is_empty() && (!is_under(list, MODIFICATIONS) || list.steps().len() == 1) {
        return Err(refuse(FIXED_LISTS.to_owned()));
    }
    let document = xml::parse(&files.texts[0].text)?;
    let tree = tree::around(files, &document, list)?;
    let element_at = |path: &Path| match tree.place_of(path) {
        Some((0, Place::Element(range))) => Some(xml::element_at(&document, range.start)),
        _ => None,
    };
    let Some((owner, Step::Key(tag))) = list.split_last() else { return Err(refuse("this is no list".to_owned())) };
    let owner = element_at(&owner).unwrap_or(document.root_element());
    let written = element_at(list);
    let items: Vec<Node> = written.into_iter().flat_map(xml::elements).collect();
    let item = |index: usize| items.get(index).copied().ok_or_else(|| refuse("the list has no such item".to_owned()));
    let mut splices = Splices::of(&document);
    match (how, items.last()) {
        (Resize::Add, None) => add_plain(&mut splices, owner, written, tag),
        (Resize::Add, Some(&last)) => duplicate(&mut splices, last, reading),
        (Resize::Duplicate(index), _) => duplicate(&mut splices, item(index)?, reading),
        (Resize::Remove(index), _) => {
            let refuse = |why| Problem::error(why).at(list.index(index));
            return remove(&mut splices, item(index)?, reading).map(|()| splices.made()).map_err(refuse);
        }
    }
    .map_err(refuse)?;
    Ok(splices.made())
}

/// Gives the list `tag` of `owner` its first item, and writes the list if that is not `written` yet.
fn add_plain(splices: &mut Splices, owner: Node, written: Option<Node>, tag: &str) -> Result<(), String> {
    let vehicle = owner.document().root_element();
    let table = keys::items_of(owner, tag).ok_or("Skidpad does not know this list's items")?;
    let mut attributes = table.plain.to_owned();
    let name = attributes.strip_prefix("name=\"").and_then(|rest| rest.split_once('"'));
    if let Some(((name, rest), kind)) = name.zip(Named::listed_in(tag)) {
        attributes = format!("name=\"{}\"{rest}", Taken::names(vehicle).fresh(name));
        if kind == Named::Helper {
            attributes += &helper_part(owner, written.is_some())?;
        }
    }
    let item = format!("{} {attributes}", tag.strip_suffix(['s', 'S']).unwrap_or(tag));
    match written {
        Some(list) => splices.adopt(list, &[&item]),
        None => splices.adopt(owner, &[tag, &item]),
    }
    Ok(())
}

/// Crysis keeps a helper inside its part. Later games keep them together, and each names its part.
fn helper_part(owner: Node, has_list: bool) -> Result<String, String> {
    let vehicle = owner.document().root_element();
    let mut helpers = vehicle.descendants().filter(|&node| matches!(Named::defined_by(node), Some((Named::Helper, _))));
    let is_elsewhere = |helper: Node| (helper.ancestors().nth(2) == Some(vehicle)) != (owner == vehicle);
    if !has_list && helpers.next().is_some_and(is_elsewhere) {
        let home = if owner == vehicle { "inside their parts" } else { "in the vehicle's own `Helpers`" };
        return Err(format!("this file keeps its helpers {home}, and its game looks nowhere else"));
    }
    let part = xml::items(vehicle, "Parts").next().filter(|_| owner == vehicle);
    Ok(part.map(|part| format!(" part=\"{}\"", escaped(xml::text(part, "name")))).unwrap_or_default())
}

fn duplicate(splices: &mut Splices, item: Node, reading: &Reading) -> Result<(), String> {
    let document = item.document();
    let vehicle = document.root_element();
    let mut copy = Splices::of(document);
    let mut names = Taken::names(vehicle);
    rename(&mut copy, item, &mut names);
    let mut ids = Taken::ids(vehicle);
    for (element, old) in item.descendants().filter_map(|node| Some((node, xml::id(node)?))) {
        let new = escaped(&ids.fresh(old));
        copy.set(element, "id", &new);
        // One that renames would give both the same name.
        repeat_elems(splices, vehicle, old, &new, |elem| xml::text(elem, "name") != "name");
    }
    copy_wheels(splices, &mut copy, item, reading)?;
    if matches!(Named::defined_by(item), Some((Named::Seat, _))) {
        copy_seat(splices, &mut copy, item, &mut names)?;
    }
    splices.follow(item.range(), &copy.made_in(item.range()));
    Ok(())
}

/// Gives all that a copy defines names of their own, which its own uses of them follow.
fn rename(copy: &mut Splices, item: Node, names: &mut Taken) {
    for element in item.descendants() {
        if let Some((kind, old)) = Named::defined_by(element) {
            let new = escaped(&names.fresh(old));
            copy.set(element, "name", &new);
            kind.uses(old, item).into_iter().for_each(|(_, used)| copy.replace(used.range_value(), &new));
        }
    }
    // In these lists the name says what an item is for, and not which it is.
    let is_purpose = ["Elem", "Tweak", "TweakGroup", "EnvironmentLayer"].iter().any(|tag| xml::is(item, tag));
    let name = xml::text(item, "name");
    if !is_purpose && !name.is_empty() && Named::defined_by(item).is_none() {
        copy.set(item, "name", &escaped(&names.fresh(name)));
    }
}

fn copy_wheels(splices: &mut Splices, copy: &mut Splices, item: Node, reading: &Reading) -> Result<(), String> {
    let vehicle = item.document().root_element();
    let all = wheels(vehicle);
    let copied = wheels(item);
    let Some(last) = all.iter().position(|wheel| Some(wheel) == copied.last()) else { return Ok(()) };
    let most = wheel_order::most_wheels(Outline::of(Cursor::new(&reading.values, &Log::default())).movement.arcade);
    if all.len() + copied.len() > most {
        return Err(format!("the game drives no more than {most} wheels with this movement"));
    }
    for (&wheel, axle) in copied.iter().zip(wheel_order::new_axles(&all, &copied)) {
        xml::child(wheel, "SubPartWheel")
            .into_iter()
            .for_each(|settings| copy.set(settings, "axle", &axle.to_string()));
    }
    wheel_order::renumber(splices, vehicle, |old| {
        Some(if old > last { old.saturating_add(copied.len()) } else { old })
    });
    Ok(())
}

/// A copy does not drive, sits behind the original, and is entered and changed to as that is.
fn copy_seat(splices: &mut Splices, copy: &mut Splices, seat: Node, names: &mut Taken) -> Result<(), String> {
    let document = seat.document();
    let vehicle = document.root_element();
    if xml::items(vehicle, "Seats").count() >= MOST_SEATS {
        return Err(format!("no more than {MOST_SEATS} seats can be simulated"));
    }
    if xml::attribute(seat, "isDriver").is_some() {
        copy.set(seat, "isDriver", "0");
    }
    let old = xml::text(seat, "name");
    let new = escaped(&Taken::names(vehicle).fresh(old));
    for (entry, _) in Named::Seat.uses(old, vehicle).into_iter().filter(|(user, _)| is_entry(*user, Named::Seat)) {
        let mut listed = Splices::of(document);
        listed.set(entry, "value", &new);
        xml::attribute(entry, "id").into_iter().for_each(|id| listed.remove(id.range()));
        splices.follow(entry.range(), &listed.made_in(entry.range()));
    }
    let sits_at = Some((Named::Helper, xml::text(seat, "sitHelper")));
    let Some(helper) = vehicle.descendants().find(|&node| Named::defined_by(node) == sits_at) else { return Ok(()) };
    let position = |helper: Node| xml::vector(xml::text(helper, "position")).map(|found| found.0);
    let Some([x, mut y, z]) = position(helper).filter(|&position| position != [0.0; 3]) else { return Ok(()) };
    let others: Vec<_> = vehicle.descendants().filter(|node| xml::is(*node, "Helper")).filter_map(position).collect();
    let is_taken = |y: f64| others.iter().any(|other| (other[0] - x).hypot(other[1] - y).hypot(other[2] - z) < 0.3);
    for _ in 0..MOST_SEATS {
        y -= f64::from(is_taken(y)) * SEAT_PITCH;
    }
    let name = escaped(&names.fresh(xml::text(helper, "name")));
    let mut place = Splices::of(document);
    place.set(helper, "name", &name);
    place.set(helper, "position", &format!("{x},{},{z}", four_figures(y)));
    xml::attribute(helper, "id").into_iter().for_each(|id| place.remove(id.range()));
    splices.follow(helper.range(), &place.made_in(helper.range()));
    copy.set(seat, "sitHelper", &name);
    Ok(())
}

/// Whether an element only lists a seat or a part among others, and so comes and goes with it.
fn is_entry(user: Node, kind: Named) -> bool {
    matches!(kind, Named::Seat | Named::Part) && xml::attribute(user, "value").is_some()
}

fn remove(splices: &mut Splices, item: Node, reading: &Reading) -> Result<(), String> {
    let document = item.document();
    let vehicle = document.root_element();
    let stays = |node: &Node| !item.range().contains(&node.range().start);
    let staying: Vec<Node> = vehicle.descendants().filter(stays).collect();
    for (kind, name) in item.descendants().filter_map(Named::defined_by) {
        if staying.iter().any(|&other| Named::defined_by(other) == Some((kind, name))) {
            continue;
        }
        for (user, used) in kind.uses(name, vehicle).into_iter().filter(|(user, _)| stays(user)) {
            if !is_entry(user, kind) {
                let path = reading.spans.iter().find(|(_, span)| **span == used.range_value());
                let path = path.map_or(used.name().to_owned(), |(path, _)| path.to_string());
                let line = line_at(document.input_text(), used.range().start);
                return Err(format!(
                    "`{name}` is in use by `{path}`, on line {line}. Choose another there, or remove that, first"
                ));
            }
            splices.remove(user.range());
        }
    }
    let ids = item.descendants().filter_map(xml::id);
    let gone: Vec<_> = ids.filter(|&id| staying.iter().all(|&other| xml::id(other) != Some(id))).collect();
    let elems = modifications::all(vehicle).flat_map(|modification| xml::items(modification, "Elems"));
    elems.filter(|&elem| gone.contains(&xml::text(elem, "idRef"))).for_each(|elem| splices.remove(elem.range()));

    let removed = wheels(item);
    if let Some(first) = wheels(vehicle).iter().position(|wheel| Some(wheel) == removed.first()) {
        let moved = |old: usize| {
            if old < first { Some(old) } else { old.checked_sub(removed.len()).filter(|&new| new >= first) }
        };
        wheel_order::renumber(splices, vehicle, moved);
    }
    splices.remove(item.range());
    Ok(())
}

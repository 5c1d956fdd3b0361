//! A class under the name of another file. The compiler needs the two to agree.

use super::{
    family,
    search::package,
    syntax::{self, Form},
};
use crate::document::{
    Text,
    game::{Layout, Request},
    lines::spliced,
};

pub(super) fn layout(request: &Request) -> Layout {
    let mut layout = Layout::bare(request.files);
    let Some(name) = request.new_name else { return layout };
    let is_word = name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_');
    let obstacle = if !is_word || name.starts_with(|letter: char| letter.is_ascii_digit()) {
        "a class's name is a letter followed by letters, digits and `_`"
    } else if is_ancestor(name, request.files.texts) {
        "one of its ancestors has that name"
    } else {
        if syntax::declaration(&layout.main).is_ok_and(|class| family::is_base(class.name)) {
            let why = "this is one of the engine's own classes, and its native code does not come with a copy";
            layout.warnings.push(why.to_owned());
        }
        layout.main = renamed(&layout.main, name, package(request.file));
        return layout;
    };
    layout
        .warnings
        .push(format!("the class cannot be named `{name}` as its file is, so it will not compile: {obstacle}"));
    layout
}

/// Whether any of these classes extends one of this name.
pub(super) fn is_ancestor(name: &str, texts: &[Text]) -> bool {
    texts.iter().any(|text| syntax::declaration(&text.text).is_ok_and(|class| class.parent.eq_ignore_ascii_case(name)))
}

/// With its declaration changed, and each reference to one of its own sub-objects.
fn renamed(text: &str, name: &str, package: Option<&str>) -> String {
    let Ok(class) = syntax::parse(text) else { return text.to_owned() };
    let mut changes = vec![(class.name, name)];
    let entries = class.entries.iter().chain(class.objects.iter().flat_map(|object| &object.entries));
    let mut nodes: Vec<_> = entries.map(|entry| &entry.node).collect();
    while let Some(node) = nodes.pop() {
        match &node.form {
            Form::Struct(members) => nodes.extend(members.iter().map(|member| &member.node)),
            Form::List(items) => nodes.extend(items),
            Form::Atom(reference) => {
                if let [object, owner, outer @ ..] = &syntax::parts(reference).collect::<Vec<_>>()[..]
                    && owner.eq_ignore_ascii_case(class.name)
                    && class.objects.iter().any(|own| own.name.eq_ignore_ascii_case(object))
                {
                    changes.push((owner, name));
                    changes.extend(outer.first().copied().zip(package));
                }
            }
            Form::Lost | Form::Broken(_) => {}
        }
    }
    spliced(text, changes.into_iter().map(|(old, new)| (syntax::span_in(text, old), new)))
}

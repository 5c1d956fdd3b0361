//! `docs/properties.md`, made from the declarations. `SKIDPAD_WRITE_DOCS=1 scripts/test reference` rewrites it.

use std::{collections::HashSet, fmt::Write};

use super::{
    schema::{Field, Kind},
    vehicle::SCHEMA,
};
use crate::document::diff::brief;

#[derive(Default)]
struct Page {
    text: String,
    /// The groups that have been listed, by their help, since several lists can hold one kind.
    listed: HashSet<String>,
}

impl Page {
    fn group(&mut self, title: &str, about: &str, fields: &[Field]) {
        let identity = fields.iter().fold(about.to_owned(), |identity, field| identity + field.help.as_str());
        if !self.listed.insert(identity) {
            return;
        }
        _ = write!(self.text, "\n## `{title}`\n");
        _ = write!(self.text, "{}", if about.is_empty() { String::new() } else { format!("\n{about}\n") });
        self.text +=
            if fields.is_empty() { "" } else { "\n| Property | Default | Usually | What it is |\n|---|---|---|---|\n" };
        for Field { name, help, meta, kind, default } in fields {
            let (low, high) = meta.scale.usual;
            let (default, usual) = match kind {
                Kind::Number | Kind::Integer | Kind::Vector | Kind::Optional(_) => {
                    (brief(Some(default)), format!("{low} to {high} {}", meta.scale.unit))
                }
                Kind::Word(words) => {
                    (brief(Some(default)), words.iter().map(|word| word.0).collect::<Vec<_>>().join(", "))
                }
                Kind::Bool | Kind::Text | Kind::Curve | Kind::Choice { .. } => (brief(Some(default)), String::new()),
                _ => Default::default(),
            };
            _ = writeln!(self.text, "| `{name}` | {default} | {} | {} |", usual.trim_end(), help.replace('|', "\\|"));
        }
        fields
            .iter()
            .for_each(|field| self.kind(format!("{title}.{}", field.name).trim_start_matches("Vehicle."), &field.kind));
    }

    fn kind(&mut self, path: &str, kind: &Kind) {
        match kind {
            Kind::List(item) => self.kind(&format!("{path}[]"), item),
            Kind::Record(fields) => self.group(path, "", fields),
            Kind::Choice { variants, .. } => variants
                .iter()
                .for_each(|variant| self.group(&format!("{path}({})", variant.name), &variant.help, &variant.fields)),
            _ => {}
        }
    }
}

#[test]
fn the_property_reference_is_up_to_date() {
    let mut page = Page::default();
    page.text += "# Properties of a native file\n\nThis page is generated from the declarations in `src/model`. A kind that stands in several places is listed once.\n";
    page.kind("Vehicle", &SCHEMA);
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/properties.md");
    if std::env::var_os("SKIDPAD_WRITE_DOCS").is_some() {
        std::fs::write(file, &page.text).unwrap();
    }
    assert!(
        std::fs::read_to_string(file).is_ok_and(|text| text.lines().eq(page.text.lines())),
        "run this test with SKIDPAD_WRITE_DOCS=1"
    );
}

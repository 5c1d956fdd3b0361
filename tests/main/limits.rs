//! Each limit in `docs/limits.md` that no format's own tests cover refuses with its file, line and cause.

use std::fs;

use skidpad::{from_text, model::Path};

#[track_caller]
fn assert_refused(name: &str, text: &str, line: usize, cause: &str) {
    let refusal = from_text(name, text).err().expect("it should be refused").to_string();
    assert!(refusal.starts_with(&format!("{name}:{line}: error")) && refusal.contains(cause), "{refusal:.500}");
}

/// `pattern` this many times, with a count in place of each `@`.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('@', &number.to_string())).collect()
}

/// Its first default is on line 3.
fn class(defaults: &str) -> String {
    format!("class A extends ONSWheeledCraft;\ndefaultproperties {{\n{defaults}}}\n")
}

#[test]
fn a_file_may_have_4_mb() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("car.ron");
    fs::write(&file, format!("(){}", " ".repeat((4 << 20) - 2))).unwrap();
    assert_eq!(skidpad::open(&file).unwrap().blueprint().wheel_count(), 4);
    fs::write(&file, " ".repeat((4 << 20) + 1)).unwrap();
    assert!(
        skidpad::open(&file)
            .err()
            .unwrap()
            .to_string()
            .ends_with("car.ron: error: cannot read it: it is larger than 4 MB")
    );
}

#[test]
fn deep_nesting_is_refused_and_does_not_overflow_the_stack() {
    for open in ["[", "(", "(name", "Some(", "a(b: ),", "a(a(b: ),", "a(]", "(a: "] {
        assert_refused("a.ron", &format!("\n{}", open.repeat(50_000)), 2, "nested more than 128 deep");
    }
    assert_refused("a.json", &format!("\n{}", "{\"a\": ".repeat(50_000)), 2, "nesting depth");
    assert_refused("a.xml", &format!("\n{}", "<a>".repeat(65)), 2, "more than 64 levels");
    let brackets = "(".repeat(200);
    let quoted = from_text("a.ron", &format!("/* {brackets} */ (name: r#\"{brackets}\"#)")).unwrap();
    assert_eq!(quoted.blueprint().vehicle().name, brackets);
}

#[test]
fn lists_and_curves_have_a_greatest_length() {
    let lists = [
        ("axles: [@]", "(),", 64),
        ("body: (parts: [@])", "(),", 128),
        ("components: [@]", "Thruster,", 256),
        ("drivetrain: Geared(gearbox: (ratios: [@]))", "1.0,", 24),
        ("tyres: [(grip: Curves(lateral: [@]))]", "(1, 1),", 256),
    ];
    for ((list, item, most), excess) in lists.into_iter().flat_map(|list| [(list, 1), (list, 5000)]) {
        let text = format!("(\n{})", list.replace('@', &item.repeat(most + excess)));
        assert_refused("a.ron", &text, 2, &format!("to {most} "));
    }
    let assignment = format!("components=[{}]", "Thruster(force: 1.0),".repeat(1000));
    let refusal = from_text("a.ron", "()").unwrap().assign(&[assignment]).unwrap_err().to_string();
    assert!(refusal.contains("components: ") && refusal.contains("to 256 "), "{refusal}");
    assert_refused("a.json", &format!("{{\n\"wheels\": [{}]}}", "{},".repeat(65)), 2, "to 64 items");
}

#[test]
fn a_games_vehicle_may_have_64_wheels() {
    let etqw = |count| {
        format!("vehicleDef v {{ mass {{ \"mass\" \"900\" }}\n{}}}", "wheel { \"footprint\" \"8\" }\n".repeat(count))
    };
    let unreal = |count| {
        class(&format!("{}Begin Object Class=SVehicleWheel Name=W\nEnd Object\n", numbered("Wheels(@)=W\n", count)))
    };
    let cry = |count| format!("<Vehicle>\n<Parts>{}</Parts></Vehicle>", "<Part class=\"SubPartWheel\"/>".repeat(count));
    let formats: [(_, &dyn Fn(usize) -> String, _); 3] =
        [("a.vscript", &etqw, 66), ("a.uc", &unreal, 67), ("a.xml", &cry, 2)];
    for (name, text, line) in formats {
        assert_eq!(from_text(name, &text(64)).unwrap().blueprint().wheel_count(), 64, "{name}");
        assert_refused(name, &text(65), line, "it has 65 wheels, and at most 64");
    }
    assert_refused("a.uc", &unreal(1000), 67, "it has 1000 wheels");
}

#[test]
fn etqw_declarations_have_limits() {
    let refused = |text: String, cause| assert_refused("a.vscript", &format!("vehicleDef v {{ }}\n{text}"), 2, cause);
    refused("skin s { } ".repeat(20_000), "more than 20000 declarations");
    refused(format!("stringMap m {{ {} }}", numbered("\"k@\" 1 ", 2001)), "more than 2000 keys");
    refused(format!("table t {{ {{ {} }} }}", "1, ".repeat(257)), "more than 256 entries");
    refused(format!("stringMap m {{ useTemplate t< {} > }}", "a, ".repeat(65)), "at most 64 parameters");
    let parents = (numbered("\"inherit@\" \"e@\" ", 65), numbered("entityDef e@ { } ", 65));
    refused(format!("entityDef vehicle_v {{ {} }} {}", parents.0, parents.1), "more than 64 ancestors");
}

#[test]
fn unreal_defaults_have_limits() {
    assert_refused("a.uc", &class("A(1024)=1\n"), 3, "index above 1023");
    assert_refused("a.uc", &class(&numbered("K@=1\n", 20_001)), 20_003, "more than 20000 values");
    let object = format!("Begin Object Name=O\nA={}\nEnd Object\n", "a".repeat(1 << 20));
    assert_refused("a.uc", &class(&format!("{}{object}", numbered("K@=O\n", 100))), 66, "more than 64 MB");
}

#[test]
fn cry_elements_have_limits() {
    assert_refused("a.xml", &format!("\n<Vehicle {}/>", numbered("a@=\"1\" ", 501)), 2, "more than 500 attributes");
    let elem = format!("<Elem idRef=\"i\" name=\"a\" value=\"{}\"/>", "a".repeat(1 << 20));
    let modifications =
        format!("<Modifications><Modification name=\"m\"><Elems>{elem}</Elems></Modification></Modifications>");
    let text = format!("<Vehicle>{}\n{modifications}</Vehicle>", "<k id=\"i\" a=\"b\"/>".repeat(100));
    let refusal = from_text("a.xml", &text).unwrap().assign(&["estimates.modification=m"]).unwrap_err().to_string();
    assert!(refusal.starts_with("a.xml:2: error: the modification gives more than 64 MB"), "{refusal}");
}

#[test]
fn a_very_long_name_is_cut_short_in_paths_and_kept_in_the_text() {
    let name = "a".repeat(5000);
    let files = [
        ("a.vscript", format!("vehicleDef v {{ lightDef {{ {name} {{ k 7 }} }} }}")),
        ("a.uc", class(&format!("{name}=(k=7)\n"))),
        ("a.xml", format!("<Vehicle><{name} k=\"7\"/></Vehicle>")),
    ];
    for (file, text) in files {
        let mut document = from_text(file, &text).unwrap();
        let mut paths = document.properties(&Path::ROOT).unwrap().into_iter().map(|row| row.path.to_string());
        let path = paths.find(|path| path.contains("aaa")).unwrap();
        assert_eq!(path.matches('a').count(), 256, "{file}");
        document.assign(&[format!("{path}=8")]).unwrap();
        assert_eq!(document.text(), text.replace('7', "8"));
    }
}

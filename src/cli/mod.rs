//! The command line.

mod bench;
mod curves;
mod files;
mod fleet;
mod new;
mod set;
mod study;

use std::{
    io::{ErrorKind, Write},
    path::PathBuf,
    process::ExitCode,
};

use clap::{
    CommandFactory, Parser, Subcommand,
    builder::{PossibleValue, PossibleValuesParser, TypedValueParser},
};

use crate::{
    Error,
    document::game::bases,
    engines::export::Destination,
    lab::{
        bench::{MANOEUVRES, Manoeuvre},
        curves::Plot,
        study::tuner::Bound,
    },
    model::{
        law::GameEngine,
        problem::{printable, suggestion},
        quantity,
    },
};

/// Tune a vehicle while you drive it. With no subcommand, this opens the editor.
///
/// FILE is a path, or the name of a preset: sedan, hatchback, sports, rally, offroader, van, kart, arcade, drift,
/// caravan, lorry, jolt, tank, six-wheeler, monster-truck, motorcycle, boat, amphibian, helicopter, vtol or hover-tank. Values are in the file's own units.
#[derive(Parser)]
#[command(name = "skidpad", version)]
struct Arguments {
    /// Vehicles to open in the editor
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A base game's folder, in which to look for parents, templates, definitions and meshes. It repeats
    #[arg(long, value_name = "FOLDER", global = true)]
    base: Vec<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Make a vehicle from a model, or like another
    New(new::Arguments),
    /// Load a vehicle, summarise it and list its problems
    Check {
        /// A path or a preset's name
        file: PathBuf,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List properties
    Get {
        /// A path or a preset's name
        file: PathBuf,
        /// A property or a group of them, like suspensions[0].spring
        path: Option<String>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Change properties and save, leaving the rest of the file as it is
    Set(set::Arguments),
    /// List many vehicles with chosen properties and results
    Table(fleet::Arguments),
    /// Write a vehicle in another format
    Convert {
        /// A path or a preset's name
        #[arg(value_name = "IN")]
        file: PathBuf,
        /// The file to write
        #[arg(value_name = "OUT")]
        output: PathBuf,
        /// What to write. By default OUT's ending says: .ron, .tscn, .gd, .json, .h, or .mjs for PlayCanvas
        #[arg(long, value_parser = destination())]
        to: Option<&'static Destination>,
        /// Your game's steps a second, if they are not the vehicle's own
        #[arg(long, value_name = "HZ", value_parser = rate)]
        rate: Option<f32>,
    },
    /// Run the test bench over a range of one or two properties
    Sweep {
        /// A path or a preset's name
        file: PathBuf,
        /// A number and its range, like suspensions[0].travel=0.1..0.3. Give it twice for a grid
        #[arg(long, value_name = "PATH=FROM..TO", required = true)]
        vary: Vec<String>,
        /// How many values of each
        #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u8).range(2..=101))]
        steps: u8,
        /// Run only these manoeuvres
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = manoeuvre)]
        only: Vec<&'static Manoeuvre>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Find the nearest tune that meets some targets
    Tune {
        /// A path or a preset's name
        file: PathBuf,
        /// A result of the test bench, like time_to_100_kmh_s=6, 'time_to_100_kmh_s<6' or tip_speed_kmh=never
        #[arg(long, value_name = "METRIC=VALUE", required_unless_present = "like", value_parser = target)]
        target: Vec<(String, Bound, String)>,
        /// Take this vehicle's results as targets. Without --vary, the numbers that may change are found too
        #[arg(long, value_name = "FILE")]
        like: Option<PathBuf>,
        /// Of that vehicle, take all the results of these manoeuvres and no others
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = manoeuvre, requires = "like")]
        only: Vec<&'static Manoeuvre>,
        /// A number that may change, or a group of them. Without bounds it may get 2.5 times smaller or larger
        #[arg(long, value_name = "PATH[=LOW..HIGH]", required_unless_present = "like")]
        vary: Vec<String>,
        /// Save the tune to this file
        #[arg(short, long, value_name = "OUT")]
        output: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Run the test bench
    Test {
        /// A path or a preset's name
        file: PathBuf,
        /// Run only these manoeuvres
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = manoeuvre)]
        only: Vec<&'static Manoeuvre>,
        /// Change a property for this run only
        #[arg(long = "set", value_name = "PATH=VALUE", value_parser = assignment)]
        assignments: Vec<String>,
        /// Step at this rate, and not at the file's
        #[arg(long, value_name = "HZ", value_parser = rate)]
        rate: Option<f32>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Write each manoeuvre's telemetry into this folder
        #[arg(long, value_name = "DIR")]
        csv: Option<PathBuf>,
    },
    /// Print or draw the curves of tyres, springs, dampers, engine and steering
    Curves {
        /// Paths or presets' names
        #[arg(value_name = "FILE", required = true)]
        files: Vec<PathBuf>,
        /// Only these curves
        #[arg(long, value_name = "ID,...", value_delimiter = ',', value_parser = plot())]
        only: Vec<Plot>,
        /// Friction at this load on each tyre, and not at its static load
        #[arg(long, value_name = "N", value_parser = load)]
        load: Option<f32>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Write each curve's points into this folder
        #[arg(long, value_name = "DIR")]
        csv: Option<PathBuf>,
        /// Draw each curve into this folder
        #[arg(long, value_name = "DIR")]
        svg: Option<PathBuf>,
    },
    /// Print a script that completes these commands in your shell
    Completions { shell: clap_complete::Shell },
    /// Run the test bench on several vehicles, and show the results side by side
    Compare {
        /// Paths or presets' names
        #[arg(value_name = "FILE", num_args = 2.., required = true)]
        files: Vec<PathBuf>,
        /// Run only these manoeuvres
        #[arg(long, value_name = "NAME,...", value_delimiter = ',', value_parser = manoeuvre)]
        only: Vec<&'static Manoeuvre>,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Write a report with plots, as one page
        #[arg(long, value_name = "OUT")]
        html: Option<PathBuf>,
    },
}

fn assignment(text: &str) -> Result<String, &'static str> {
    if text.contains('=') { Ok(text.to_owned()) } else { Err("expected PATH=VALUE") }
}

/// The metric's unit is not known yet, so its value stays text.
fn target(text: &str) -> Result<(String, Bound, String), &'static str> {
    let expected = "expected METRIC=NUMBER, METRIC<NUMBER or METRIC>NUMBER, with a point and not a decimal comma";
    let (id, rest) = text.split_at(text.find(['=', '<', '>']).ok_or(expected)?);
    let value = rest[1..].trim_start_matches('=').trim();
    let bound = match &rest[..1] {
        "=" if value == "never" => return Ok((id.trim().to_owned(), Bound::Never, "0".to_owned())),
        "<" => Bound::AtMost,
        ">" => Bound::AtLeast,
        _ => Bound::Equal,
    };
    let is_number = quantity::split(value).is_some_and(|(_, unit)| !unit.starts_with(','));
    is_number.then(|| (id.trim().to_owned(), bound, value.to_owned())).ok_or(expected)
}

fn manoeuvre(name: &str) -> Result<&'static Manoeuvre, String> {
    let names = || MANOEUVRES.iter().map(|manoeuvre| manoeuvre.name);
    Manoeuvre::named(name.trim()).ok_or_else(|| {
        format!("the manoeuvres are {}.{}", names().collect::<Vec<_>>().join(", "), suggestion(name, names()))
    })
}

fn destination() -> impl TypedValueParser<Value = &'static Destination> {
    let ids = GameEngine::destinations().map(|to| PossibleValue::new(to.id).help(to.about));
    PossibleValuesParser::new(ids).try_map(|id| GameEngine::destinations().find(|to| to.id == id).ok_or("unknown"))
}

fn plot() -> impl TypedValueParser<Value = Plot> {
    let named = |id: String| Plot::ALL.into_iter().find(|plot| plot.about().id == id).ok_or("unknown");
    PossibleValuesParser::new(Plot::ALL.map(|plot| plot.about().id)).try_map(named)
}

fn load(text: &str) -> Result<f32, &'static str> {
    let load = quantity::parse(text, "N").filter(|load| *load > 0.0 && *load <= 1e7);
    load.map(|load| load as f32).ok_or("expected a load above 0 and up to 10,000,000 N")
}

fn rate(text: &str) -> Result<f32, String> {
    let (low, high) = crate::model::vehicle::STEP_RATE.scale.valid;
    quantity::parse(text, "Hz")
        .filter(|rate| (low..=high).contains(rate))
        .map(|rate| rate as f32)
        .ok_or_else(|| format!("expected a rate from {low} to {high} Hz"))
}

/// Why a subcommand did not succeed.
enum Failure {
    /// A file, a path or a value is at fault.
    Fault(String),
    Usage(String),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Fault(error.to_string())
    }
}

/// Runs the whole program, editor and subcommands, on this process's arguments. Call it from your own `main` after
/// [registering](crate::extend) your extensions.
pub fn main() -> ExitCode {
    match run(Arguments::parse()) {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Fault(message)) => tell(message),
        Err(Failure::Usage(message)) => {
            Arguments::command().error(clap::error::ErrorKind::MissingRequiredArgument, printable(&message)).exit()
        }
    }
    ExitCode::FAILURE
}

fn run(arguments: Arguments) -> Result<(), Failure> {
    bases::set(&arguments.base)?;
    match arguments.command {
        None => open_editor(arguments.files),
        Some(Command::New(arguments)) => new::new(&arguments),
        Some(Command::Check { file, json }) => files::check(&file, json),
        Some(Command::Get { file, path, json }) => files::get(&file, path.as_deref().unwrap_or_default(), json),
        Some(Command::Set(arguments)) => set::set(arguments),
        Some(Command::Table(arguments)) => fleet::table(&arguments),
        Some(Command::Convert { file, output, to, rate }) => study::convert(&file, &output, to, rate),
        Some(Command::Sweep { file, vary, steps, only, json }) => study::sweep(&file, &vary, steps.into(), &only, json),
        Some(Command::Tune { file, target, like, only, vary, output, json }) => {
            study::tune(&file, &target, like.as_deref().map(|like| (like, &only[..])), &vary, output.as_deref(), json)
        }
        Some(Command::Test { file, only, assignments, rate, json, csv }) => {
            bench::test(&file, &only, &assignments, rate, json, csv.as_deref())
        }
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "skidpad", &mut script);
            write_out(String::from_utf8_lossy(&script).trim_end())
        }
        Some(Command::Compare { files, only, json, html }) => bench::compare(&files, &only, json, html.as_deref()),
        Some(Command::Curves { files, only, load, json, csv, svg }) => {
            curves::curves(&files, &only, load, json, [csv.as_deref(), svg.as_deref()])
        }
    }
}

fn open_editor(files: Vec<PathBuf>) -> Result<(), Failure> {
    // A lone word that names nothing is more likely a mistyped subcommand than a file to open a window for.
    if let Some(word) = files.first().and_then(|file| file.to_str()).filter(|word| !word.contains(['.', '/', '\\']))
        && !files[0].exists()
        && crate::preset_names().all(|name| name != word)
    {
        let command = Arguments::command();
        let valid = command
            .get_subcommands()
            .map(clap::Command::get_name)
            .chain(crate::preset_names().map(|name| name as &str));
        return Err(Failure::Usage(format!(
            "`{word}` is not a subcommand, a preset or a file.{}",
            suggestion(word, valid)
        )));
    }
    #[cfg(feature = "editor")]
    let opened = crate::editor::run(files);
    #[cfg(not(feature = "editor"))]
    let opened = Err("Skidpad cannot open its window, because it was built without the `editor` feature.".to_owned());
    opened.map_err(Failure::Fault)
}

/// Prints a result, which may hold a file's text.
fn print(text: &str) -> Result<(), Failure> {
    write_out(&printable_lines(text.trim_end()))
}

/// A reader that has stopped listening, as `head` does, is no fault.
fn write_out(text: &str) -> Result<(), Failure> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::Fault(format!("cannot print the result: {cause}")))
        }
        _ => Ok(()),
    }
}

/// To standard error. Unlike `eprintln!`, it does not panic when nobody is listening.
fn tell(message: impl std::fmt::Display) {
    _ = writeln!(std::io::stderr(), "{}", printable_lines(&message.to_string()));
}

/// Line breaks and tabs stay, as a difference needs.
fn printable_lines(text: &str) -> String {
    let line = |line: &str| line.split('\t').map(printable).collect::<Vec<_>>().join("\t");
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

fn print_json(value: &serde_json::Value) -> Result<(), Failure> {
    print(&format!("{value:#}"))
}

/// Columns as wide as their widest cell. Those in `numeric` are set to the right.
fn table(rows: &[Vec<String>], numeric: std::ops::Range<usize>) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0).min(48)
    };
    let widths: Vec<usize> = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            // A line break or a tab would spoil the columns.
            let cell = cell.replace(char::is_control, " ");
            if numeric.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:<width$}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

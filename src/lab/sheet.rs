//! Columns of numbers, as a spreadsheet saves them or puts them on the clipboard.

use std::path::Path;

use super::curves::Point;
use crate::{
    document::{Encoding, Error, storage},
    model::{Problem, quantity},
};

const MAX_COLUMNS: usize = 512;

#[derive(Debug, Clone)]
pub(crate) struct Sheet {
    pub columns: Vec<Column>,
    /// Each row's line in the file.
    pub lines: Vec<usize>,
}

#[derive(Debug, Clone)]
pub(crate) struct Column {
    /// Empty if the sheet has no heading.
    pub title: String,
    /// Not a number where a cell is empty or is text.
    pub values: Vec<f32>,
    /// The first cell that is neither empty nor a number.
    fault: Option<Problem>,
    /// Whether any cell is meant as a number.
    has_figures: bool,
}

fn is_figure(cell: &str) -> bool {
    cell.trim_start_matches(['-', '−', '+', '.']).starts_with(|letter: char| letter.is_ascii_digit())
}

/// `comma` is whether the table has decimal commas.
fn number(cell: &str, comma: bool) -> Result<f64, &'static str> {
    let cell = cell.replace('−', "-");
    match cell.to_lowercase().as_str() {
        "true" => return Ok(1.0),
        "false" => return Ok(0.0),
        _ => {}
    }
    if comma && cell.contains('.') {
        return Err("has a point where others have a decimal comma, so it may mark thousands");
    }
    let plain = if comma { cell.replacen(',', ".", 1) } else { cell };
    let cause =
        if plain.contains(',') { "has a comma, which may mark thousands or decimals" } else { "is not a number" };
    plain.parse().ok().filter(|value: &f64| (*value as f32).is_finite()).ok_or(cause)
}

impl Sheet {
    pub fn open(file: &Path) -> Result<Self, Error> {
        let unreadable = |cause: &dyn std::fmt::Display| Error::io(file, "read it", cause);
        let bytes = storage::read(file, storage::MAX_RECORDING_BYTES).map_err(|cause| unreadable(&cause))?;
        let (text, _) = Encoding::decode(&bytes).map_err(|cause| unreadable(&cause))?;
        Self::parse(&text).map_err(|problem| Error::new(file.display(), problem))
    }

    pub fn parse(text: &str) -> Result<Self, Problem> {
        let is_note = |line: &str| line.trim().is_empty() || line.starts_with('#') || line.starts_with("sep=");
        let first: Vec<&str> = text.split(['\n', '\r']).filter(|line| !is_note(line)).take(100).collect();
        let parts_most =
            |byte: &u8| 2 * first.iter().filter(|line| line.contains(char::from(*byte))).count() > first.len();
        let parting = b"\t;,".iter().copied().find(parts_most).unwrap_or(b' ');
        let mut reader = csv::ReaderBuilder::new();
        reader.delimiter(parting).has_headers(false).flexible(true).trim(csv::Trim::All).comment(Some(b'#'));
        let mut sheet = Self { columns: Vec::new(), lines: Vec::new() };
        // `1,500` beside no other comma could be either.
        let is_thousands = |cell: &str| {
            cell.rsplit_once(',')
                .is_some_and(|(whole, end)| end.len() == 3 && !whole.ends_with('0') | (whole.len() > 1))
        };
        let comma = parting != b','
            && text.split([char::from(parting), '\n', '\r']).any(|cell| {
                cell.contains(',')
                    && number(cell.trim(), true).is_ok()
                    && (parting == b';' || !is_thousands(cell.trim()))
            });
        let mut origins = Vec::new();
        for record in reader.from_reader(text.as_bytes()).records() {
            let record = record.map_err(|cause| Problem::error(cause.to_string()))?;
            let line = record.position().map_or(0, |position| position.line() as usize);
            let cells: Vec<&str> = record.iter().filter(|cell| parting != b' ' || !cell.is_empty()).collect();
            if cells.len() > MAX_COLUMNS {
                return Err(Problem::error(format!("a table may have up to {MAX_COLUMNS} columns")).on_line(line));
            } else if cells.iter().filter(|cell| !cell.is_empty()).count() < 1 + usize::from(sheet.lines.is_empty()) {
                // An empty row, or a title above the table.
                continue;
            }
            if sheet.lines.is_empty() {
                let blank = Column { title: String::new(), values: Vec::new(), fault: None, has_figures: false };
                sheet.columns.resize(cells.len().max(sheet.columns.len()), blank);
                if !cells.iter().any(|cell| is_figure(cell)) {
                    // A second row of words gives the units.
                    for (column, cell) in
                        sheet.columns.iter_mut().zip(cells).filter(|(_, cell)| !matches!(*cell, "" | "-"))
                    {
                        column.title = if column.title.is_empty() {
                            cell.to_owned()
                        } else {
                            format!("{} ({cell})", column.title)
                        };
                    }
                    continue;
                }
            } else if cells.iter().skip(sheet.columns.len()).any(|cell| !cell.is_empty()) {
                let message = format!("this row has {} cells, and the first has {}", cells.len(), sheet.columns.len());
                return Err(Problem::error(message).on_line(line));
            }
            origins.resize(sheet.columns.len(), None);
            for (index, column) in sheet.columns.iter_mut().enumerate() {
                let cell = cells.get(index).copied().unwrap_or_default();
                let value = number(cell, comma);
                column.has_figures |= is_figure(cell);
                if let Some(cause) = value.err().filter(|_| !cell.is_empty() && column.fault.is_none()) {
                    let shown: String = cell.chars().take(40).collect();
                    column.fault =
                        Some(Problem::error(format!("`{shown}` in column {} {cause}", index + 1)).on_line(line));
                }
                // A clock that counts from long ago would lose its fractions in an f32.
                let origin =
                    value.map_or(0.0, |value| *origins[index].get_or_insert(if value > 1e7 { value } else { 0.0 }));
                column.values.push(value.map_or(f32::NAN, |value| (value - origin) as f32));
            }
            sheet.lines.push(line);
        }
        match (sheet.lines.len(), sheet.columns.len()) {
            (2.., 2..) => Ok(sheet),
            _ => Err(Problem::error("this is not a table: it needs two columns of numbers, and two rows")),
        }
    }

    /// The columns whose units suit, or else the only two. They ascend in x.
    pub fn points(&self, [x_unit, y_unit]: [&str; 2]) -> Result<Vec<Point>, Problem> {
        let mut columns: Vec<&Column> = self.columns.iter().filter(|column| column.has_figures).collect();
        if columns.len() < 2 {
            let fault = self.columns.iter().find_map(|column| column.fault.clone());
            return Err(fault.unwrap_or_else(|| Problem::error("it needs two columns of numbers")));
        }
        let suited =
            |columns: &[&Column], unit| columns.iter().position(|it| it.unit().is_some() && it.factor(unit).is_some());
        let x = columns.remove(suited(&columns, x_unit).unwrap_or(0));
        let Some(y) = suited(&columns, y_unit).or((columns.len() == 1).then_some(0)).map(|index| columns[index]) else {
            let message = "several columns could be meant. Keep two, or give each title its unit in brackets";
            return Err(Problem::error(message).on_line(1));
        };
        let [x, y] = [x.in_unit(x_unit)?, y.in_unit(y_unit)?];
        let mut points: Vec<Point> =
            x.into_iter().zip(y).map(|(x, y)| [x, y]).filter(|[x, y]| (x + y).is_finite()).collect();
        points.sort_by(|a, b| a[0].total_cmp(&b[0]));
        points.dedup_by_key(|point| point[0]);
        if points.len() < 2 { Err(Problem::error("it has fewer than two points")) } else { Ok(points) }
    }
}

impl Column {
    /// What stands in brackets at the end of its title.
    pub fn unit(&self) -> Option<&str> {
        Some(self.title.strip_suffix([')', ']', '）'])?.rsplit_once(['(', '[', '（'])?.1.trim())
            .filter(|unit| !matches!(*unit, "" | "-"))
    }

    /// Its title without the unit.
    pub fn name(&self) -> &str {
        self.title.split(['(', '[', '（']).next().unwrap_or_default().trim()
    }

    /// What gives its values in `unit`. Without a unit of its own it is taken to have that one.
    pub fn factor(&self, unit: &str) -> Option<f64> {
        self.unit().filter(|own| *own != unit).map_or(Some(1.0), |own| quantity::parse(&format!("1 {own}"), unit))
    }

    pub fn numbers(&self) -> Result<impl Iterator<Item = f64>, Problem> {
        self.fault.clone().map_or(Ok(self.values.iter().copied().map(f64::from)), Err)
    }

    fn in_unit(&self, unit: &str) -> Result<Vec<f64>, Problem> {
        let wanted = if unit.is_empty() { "a plain number" } else { unit };
        let unlike = || Problem::error(format!("`{}` cannot be turned into {wanted}", self.title)).on_line(1);
        let factor = self.factor(unit).ok_or_else(unlike)?;
        Ok(self.numbers()?.map(|value| value * factor).collect())
    }
}

use comfy_table::{Table, presets};

use super::text::clean;

pub struct Rows {
    pub header: &'static [&'static str],
    pub cells: Vec<Vec<String>>,
}

impl Rows {
    /// Aligned, with a dash for an empty cell so that tools can split lines into fields. `hidden` names columns.
    pub fn to_text(&self, hidden: &[&str]) -> String {
        if self.cells.is_empty() {
            return String::new();
        }
        let shown: Vec<_> = (0..self.header.len()).filter(|&column| !hidden.contains(&self.header[column])).collect();
        let mut table = Table::new();
        table.load_style(presets::NOTHING).set_header(shown.iter().map(|&column| self.header[column].to_uppercase()));
        for row in &self.cells {
            table.add_row(shown.iter().map(|&column| clean(if row[column].is_empty() { "-" } else { &row[column] })));
        }
        table.column_iter_mut().for_each(|column| _ = column.set_padding((0, 2)));
        table.trim_fmt() + "\n"
    }

    pub fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.header)?;
        for row in &self.cells {
            writer.write_record(row.iter().map(|cell| defuse(clean(cell))))?;
        }
        writer.into_inner().map_err(|error| error.into_error().into())
    }
}

/// A spreadsheet would run a cell that starts like a formula.
fn defuse(cell: String) -> String {
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

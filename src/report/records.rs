//! One list of typed values, from which a table, CSV and JSON all come.

use serde_json::Value as Json;

use super::Rows;

pub struct Records {
    pub header: &'static [&'static str],
    /// Each is a list as long as the header.
    pub values: Vec<Json>,
}

impl Records {
    pub fn json(&self) -> Json {
        self.values
            .iter()
            .map(|record| self.header.iter().copied().zip(members(record).cloned()).collect::<Json>())
            .collect()
    }

    pub fn rows(&self) -> Rows {
        Rows {
            header: self.header,
            cells: self.values.iter().map(|record| members(record).map(cell).collect()).collect(),
        }
    }

    /// Without the `hidden` columns, nor those that are empty throughout.
    pub fn text(&self, hidden: &[&str]) -> String {
        let rows = self.rows();
        let is_empty = |column: &usize| rows.cells.iter().all(|row| row[*column].is_empty());
        let empty = (0..self.header.len()).filter(is_empty).map(|column| self.header[column]);
        rows.to_text(&empty.chain(hidden.iter().copied()).collect::<Vec<_>>())
    }
}

fn members(list: &Json) -> impl Iterator<Item = &Json> {
    list.as_array().into_iter().flatten()
}

pub fn cell(value: &Json) -> String {
    match value {
        Json::Null => String::new(),
        Json::String(text) => text.clone(),
        Json::Array(members) => members.iter().map(cell).collect::<Vec<_>>().join(","),
        Json::Object(fields) => {
            fields.iter().map(|(key, it)| format!("{key}: {}", cell(it))).collect::<Vec<_>>().join("; ")
        }
        other => other.to_string(),
    }
}

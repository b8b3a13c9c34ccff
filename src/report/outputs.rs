//! A stack's outputs. A secret one is never shown.

use serde_json::{Value as Json, json};

use super::text::{PLAIN, line};
use super::{Complaint, Place, Report, Rows};
use crate::model::{Identity, LiveOutput, OutputValue};

const MASK: &str = "(secret)";

pub struct OutputReport<'a> {
    pub identity: &'a Identity,
    pub place: &'a Place,
    pub outputs: &'a [LiveOutput],
}

impl Report for OutputReport<'_> {
    fn text(&self) -> String {
        if self.outputs.is_empty() { line(PLAIN, "The file has no outputs.") } else { self.rows().to_text(&[]) }
    }

    fn json(&self) -> Json {
        json!({ "stack": self.place.stack_json(self.identity), "outputs": json(self.outputs) })
    }

    fn rows(&self) -> Rows {
        rows(self.outputs)
    }
}

pub fn variable(output: &LiveOutput) -> String {
    format!("EARMARK_OUT_{}", output.name.to_ascii_uppercase())
}

pub fn is_secret(output: &LiveOutput) -> bool {
    matches!(output.value, Ok(OutputValue::Secret(_)))
}

/// Text as it is, and all else as JSON. `None` where there is no value to show.
pub fn text(output: &LiveOutput) -> Option<String> {
    match &output.value {
        Ok(OutputValue::Plain(Json::String(text))) => Some(text.clone()),
        Ok(OutputValue::Plain(value)) if !value.is_null() => Some(value.to_string()),
        _ => None,
    }
}

pub(super) fn json(outputs: &[LiveOutput]) -> Json {
    let value = |output: &LiveOutput| match &output.value {
        Ok(OutputValue::Plain(value)) => value.clone(),
        Ok(OutputValue::Secret(_)) => json!(MASK),
        Ok(OutputValue::Lacking(_) | OutputValue::Missing(_)) | Err(_) => Json::Null,
    };
    Json::Object(outputs.iter().map(|output| (output.name.clone(), value(output))).collect())
}

pub(super) fn rows(outputs: &[LiveOutput]) -> Rows {
    let shown =
        |output: &LiveOutput| if is_secret(output) { MASK.to_owned() } else { text(output).unwrap_or_default() };
    Rows { header: &["output", "value"], cells: outputs.iter().map(|it| vec![it.name.clone(), shown(it)]).collect() }
}

/// One for each output that should have a value and has none.
pub fn complaints(outputs: &[LiveOutput]) -> Vec<Complaint> {
    let complain = |LiveOutput { name, value }: &LiveOutput| {
        let (why, fix) = match value {
            Ok(OutputValue::Missing(key)) => {
                (format!("{key} was not found"), "apply the stack; or check the variables that its name comes from")
            }
            Ok(OutputValue::Lacking(flaw)) | Err(flaw) => (flaw.message.clone(), flaw.fix.as_str()),
            Ok(OutputValue::Plain(_) | OutputValue::Secret(_)) => return None,
        };
        Some(Complaint::new(format!("the output `{name}` has no value: {why}")).hint(fix))
    };
    outputs.iter().filter_map(complain).collect()
}

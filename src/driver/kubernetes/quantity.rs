//! Kubernetes' quantities, which the server respells as it likes: `15.5` comes back as `15500m`.

const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
const DECIMAL: [(&str, i32); 10] =
    [("n", -9), ("u", -6), ("m", -3), ("", 0), ("k", 3), ("M", 6), ("G", 9), ("T", 12), ("P", 15), ("E", 18)];

/// `None` for what no node can have, too.
pub fn parse(text: &str) -> Option<f64> {
    let text = text.strip_prefix('+').unwrap_or(text);
    let (digits, suffix) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len()));
    let value = match (1..).zip(BINARY).find(|(_, unit)| *unit == suffix) {
        Some((power, _)) => digits.parse::<f64>().ok()? * 1024_f64.powi(power),
        None => {
            let named = DECIMAL.iter().find(|(unit, _)| *unit == suffix).map(|(_, exponent)| *exponent);
            let exponent = named.or_else(|| suffix.strip_prefix(['e', 'E'])?.parse().ok())?;
            format!("{digits}e{exponent}").parse().ok()?
        }
    };
    (value <= i64::MAX as f64).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn every_spelling_is_read_and_nothing_else() {
        let spellings = [
            ("16", 16.0),
            ("15500m", 15.5),
            ("+.5", 0.5),
            ("128G", 128e9),
            ("128e9", 128e9),
            ("1E", 1e18),
            ("1E3", 1e3),
            ("25e-1", 2.5),
            ("1.5Ki", 1536.0),
            ("1Ti", 1_099_511_627_776.0),
            ("1044536046387200m", 1_044_536_046_387.2),
        ];
        spellings.iter().for_each(|(text, value)| assert_eq!(parse(text), Some(*value), "{text}"));
        for text in ["", "Gi", "-1", "1K", "1 Gi", "1.2.3", "1e", "1e999", "9Ei", "NaN", "inf", "1é"] {
            assert_eq!(parse(text), None, "{text}");
        }
    }
}

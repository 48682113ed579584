//! Parameters, which FalkorDB takes as literals in front of a query: `CYPHER name="value" MATCH ...`.

use serde_json::Value;

use crate::{Error, text::excerpt};

/// `cypher` with its parameters.
pub fn with_params<'p>(cypher: &str, params: impl IntoIterator<Item = (&'p str, &'p Value)>) -> Result<String, Error> {
    let mut out = String::from("CYPHER ");
    for (name, value) in params {
        write_name(&mut out, name)?;
        out.push('=');
        write(&mut out, value)?;
        out.push(' ');
    }
    out.push_str(cypher);
    // The server reads a query as a C string, and has no escape for this character.
    match out.contains('\0') {
        true => Err(Error::Invalid("FalkorDB cannot take a NUL character".into())),
        false => Ok(out),
    }
}

/// Only these two characters are escaped. The server does not know `\u`, and takes all others as they are.
pub fn write_text(out: &mut String, text: &str) {
    out.push('"');
    for c in text.chars() {
        if matches!(c, '"' | '\\') {
            out.push('\\');
        }
        out.push(c);
    }
    out.push('"');
}

fn write(out: &mut String, value: &Value) -> Result<(), Error> {
    match value {
        Value::String(text) => write_text(out, text),
        Value::Number(number) if !number.is_i64() => out.push_str(&format!("{:?}", number.as_f64().unwrap_or(0.0))),
        Value::Null | Value::Bool(_) | Value::Number(_) => out.push_str(&value.to_string()),
        Value::Array(items) => {
            out.push('[');
            for (place, item) in items.iter().enumerate() {
                out.push_str(if place == 0 { "" } else { "," });
                write(out, item)?;
            }
            out.push(']');
        }
        Value::Object(entries) => {
            out.push('{');
            for (place, (key, item)) in entries.iter().enumerate() {
                out.push_str(if place == 0 { "" } else { "," });
                write_name(out, key)?;
                out.push(':');
                write(out, item)?;
            }
            out.push('}');
        }
    }
    Ok(())
}

/// The server has no escape for a backtick in a name.
fn write_name(out: &mut String, name: &str) -> Result<(), Error> {
    if name.is_empty() || name.contains('`') {
        return Err(Error::Invalid(format!("FalkorDB cannot take {:?} as a name or key", excerpt(name, "", 80))));
    }
    out.extend(["`", name, "`"]);
    Ok(())
}

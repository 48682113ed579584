//! The entry in a JSON file, whose comments and layout are kept.

use jsonc_parser::{
    ParseOptions,
    cst::{CstInputValue, CstNode, CstObject, CstRootNode},
};

use super::{Launch, NAME};

pub type Fields = Vec<(&'static str, CstInputValue)>;

pub fn entry(launch: &Launch) -> Fields {
    let args = CstInputValue::Array(launch.args.iter().map(Into::into).collect());
    vec![("command", (&launch.command).into()), ("args", args)]
}

/// Sets `fields` in the entry under `keys`. Any other field that the entry has stays.
pub fn add(text: &str, keys: &[&str], fields: Fields) -> Result<String, String> {
    let root = parse(text)?;
    let mut object = root.object_value_or_create().ok_or("it does not hold a JSON object")?;
    for key in keys.iter().chain([&NAME]) {
        object = object.object_value_or_create(key).ok_or_else(|| format!("its `{key}` is not an object"))?;
    }
    for (key, value) in fields {
        let wanted = parse("")?;
        wanted.set_value(value.clone());
        match object.get(key) {
            Some(field) if field.to_serde_value() == wanted.to_serde_value() => {}
            Some(field) => field.set_value(value),
            None => _ = object.append(key, value),
        }
    }
    Ok(root.to_string())
}

pub fn remove(text: &str, keys: &[&str]) -> Result<Option<String>, String> {
    let root = parse(text)?;
    let objects = objects(&root, keys);
    let Some(entry) = objects.get(keys.len()).and_then(|servers| servers.get(NAME)) else {
        return Ok(Some(text.into()));
    };
    entry.remove();
    for (pair, key) in objects.windows(2).zip(keys).rev() {
        let is_bare = pair[1].properties().is_empty() && !pair[1].children().iter().any(CstNode::is_comment);
        if let Some(emptied) = pair[0].get(key).filter(|_| is_bare) {
            emptied.remove();
        }
    }
    Ok(Some(root.to_string()).filter(|text| !text.split_whitespace().flat_map(str::chars).eq("{}".chars())))
}

pub fn has_object(text: &str, keys: &[&str]) -> bool {
    parse(text).is_ok_and(|root| objects(&root, keys).len() > keys.len())
}

/// The top object, and those that `keys` lead to as far as they are there.
fn objects(root: &CstRootNode, keys: &[&str]) -> Vec<CstObject> {
    let mut keys = keys.iter();
    std::iter::successors(root.object_value(), |object| object.object_value(keys.next()?)).collect()
}

/// Takes comments and trailing commas, and none of the parser's other liberties, which no client shares.
fn parse(text: &str) -> Result<CstRootNode, String> {
    let options = ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    };
    CstRootNode::parse(text, &options).map_err(|cause| format!("it is not valid JSON: {cause}"))
}

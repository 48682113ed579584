//! The table of functions.

use std::f64::consts;

use indexmap::IndexSet;

use super::{
    Machine,
    matching::{edges_in, node_in},
    operators::{checked, spell},
};
use crate::cypher::{
    budget::{Run, refuse},
    compare::as_integer,
    plan::Way,
    store::Mask,
    value::{Types, VALUE_BYTES, Value},
};

type Body = for<'a> fn(&Machine<'a>, &[Value<'a>]) -> Run<Value<'a>>;

/// A body is given as many arguments as the row allows, each of its type, and none null unless it `sees_null`.
pub struct Function {
    pub name: &'static str,
    takes: &'static [Types],
    pub least: usize,
    pub most: usize,
    pub gives: Types,
    sees_null: bool,
    body: Body,
}

const fn row(name: &'static str, takes: &'static [Types], gives: Types, body: Body) -> Function {
    Function { name, takes, least: takes.len(), most: takes.len(), gives, sees_null: false, body }
}

impl Function {
    const fn arity(self, least: usize, most: usize) -> Self {
        Self { least, most, ..self }
    }

    const fn seeing_null(self) -> Self {
        Self { sees_null: true, ..self }
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|function| function.name.eq_ignore_ascii_case(name))
    }

    /// The types of the argument at `place`. The last stand for all that follow.
    pub fn takes(&self, place: usize) -> Types {
        self.takes.get(place).or(self.takes.last()).copied().unwrap_or(ANY)
    }

    pub(super) fn call<'a>(&self, machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
        for (place, argument) in arguments.iter().enumerate() {
            argument.expect(self.takes(place), self.name)?;
            // A body that reads a whole list builds another, which is counted then.
            machine.meter.spend(argument.as_str().map_or(0, |_| argument.weight()))?;
        }
        match !self.sees_null && arguments.iter().any(Value::is_null) {
            true => Ok(Value::Null),
            false => (self.body)(machine, arguments),
        }
    }
}

const ANY: Types = Types::ANY;
const BOOL: Types = Types::BOOL;
const INT: Types = Types::INT;
const FLOAT: Types = Types::FLOAT;
const NUMBER: Types = Types::NUMBER;
const STRING: Types = Types::STRING;
const LIST: Types = Types::LIST;
const NODE: Types = Types::NODE;
const EDGE: Types = Types::EDGE;
const PATH: Types = Types::PATH;
const SEQUENCE: Types = LIST.or(STRING);
const SCALAR: Types = NUMBER.or(STRING).or(BOOL);

macro_rules! of_float {
    ($name:literal, $method:ident) => {
        row($name, &[NUMBER], FLOAT, |_, a| Ok(Value::Float(float(&a[0]).$method())))
    };
}

pub static NEGATE: Function = row("-", &[NUMBER], NUMBER, |_, a| match a[0] {
    Value::Int(number) => checked(number.checked_neg()),
    _ => Ok(Value::Float(-float(&a[0]))),
});
pub static PLUS: Function = row("+", &[NUMBER], NUMBER, |_, a| Ok(a[0].clone()));
pub static SLICE: Function = row("[..]", &[LIST, INT, INT], LIST, |m, a| {
    let length = a[0].items().len() as i64;
    let [start, end] =
        [int(&a[1]), int(&a[2])].map(|at| if at < 0 { at + length } else { at }.clamp(0, length) as usize);
    Value::list(m.meter, a[0].items().get(start..end).unwrap_or_default().iter().cloned())
});

pub static FUNCTIONS: &[Function] = &[
    // The graph.
    row("id", &[Types::ELEMENT], INT, |m, a| Ok(id(m, &a[0]))),
    row("elementId", &[Types::ELEMENT], STRING, |m, a| to_string(m, &[id(m, &a[0])])),
    row("labels", &[NODE], LIST, |m, a| {
        Value::list(m.meter, node_in(&a[0]).into_iter().flat_map(|node| m.store.label_names(node)).map(Value::Str))
    }),
    row("hasLabels", &[NODE, LIST], BOOL, |m, a| {
        m.meter.spend(a[1].weight())?;
        let has = |label| node_in(&a[0]).is_some_and(|node| m.store.label_names(node).any(|own| Some(own) == label));
        Ok(Value::Bool(a[1].items().iter().map(Value::as_str).all(has)))
    }),
    row("type", &[EDGE], STRING, |m, a| {
        some(edges_in(&a[0]).next().map(|&edge| Value::Str(m.store.relation_name(edge))))
    }),
    row("startNode", &[EDGE], NODE, |_, a| some(edges_in(&a[0]).next().map(|edge| Value::Node(edge.source)))),
    row("endNode", &[EDGE], NODE, |_, a| some(edges_in(&a[0]).next().map(|edge| Value::Node(edge.target)))),
    row("properties", &[Types::KEYED], Types::MAP, |m, a| Value::map(m.meter, m.properties(&a[0]).into_iter().map(Ok))),
    row("keys", &[Types::KEYED], LIST, |m, a| {
        Value::try_list(m.meter, m.properties(&a[0]).iter().map(|(key, _)| Value::text(m.meter, &**key)))
    }),
    row("nodes", &[PATH], LIST, |m, a| match &a[0] {
        Value::Path(path) => Value::list(m.meter, path.nodes().map(Value::Node)),
        _ => Ok(Value::Null),
    }),
    row("relationships", &[PATH], LIST, |m, a| match &a[0] {
        Value::Path(path) => Value::list(m.meter, path.edges.iter().copied().map(Value::Edge)),
        _ => Ok(Value::Null),
    }),
    row("indegree", &[NODE, SEQUENCE], INT, |m, a| degree(m, a, Way::In)).arity(1, usize::MAX),
    row("outdegree", &[NODE, SEQUENCE], INT, |m, a| degree(m, a, Way::Out)).arity(1, usize::MAX),
    row("length", &[PATH.or(SEQUENCE)], INT, |_, a| Ok(Value::Int(size(&a[0])))),
    // Lists.
    row("size", &[SEQUENCE], INT, |_, a| Ok(Value::Int(size(&a[0])))),
    row("isEmpty", &[SEQUENCE.or(Types::MAP)], BOOL, |_, a| Ok(Value::Bool(size(&a[0]) == 0))),
    row("head", &[LIST], ANY, |_, a| some(a[0].items().first().cloned())),
    row("last", &[LIST], ANY, |_, a| some(a[0].items().last().cloned())),
    row("tail", &[LIST], LIST, |m, a| Value::list(m.meter, a[0].items().iter().skip(1).cloned())),
    row("reverse", &[SEQUENCE], SEQUENCE, |m, a| match a[0].as_str() {
        Some(text) => Value::text(m.meter, String::from_iter(text.chars().rev())),
        None => Value::list(m.meter, a[0].items().iter().rev().cloned()),
    }),
    row("range", &[INT], LIST, range).arity(2, 3),
    row("list.sort", &[LIST], LIST, |m, a| Value::list(m.meter, m.sorted(&a[0])?)),
    row("list.dedup", &[LIST], LIST, |m, a| {
        m.meter.spend(a[0].weight())?;
        Value::list(m.meter, IndexSet::<_>::from_iter(a[0].items()).into_iter().cloned())
    }),
    // Nulls and conversions.
    row("coalesce", &[ANY], ANY, |_, a| some(a.iter().find(|value| !value.is_null()).cloned()))
        .arity(1, usize::MAX)
        .seeing_null(),
    row("toString", &[SCALAR], STRING, to_string),
    row("toStringOrNull", &[ANY], STRING, to_string),
    row("toInteger", &[SCALAR], INT, to_integer),
    row("toIntegerOrNull", &[ANY], INT, to_integer),
    row("toFloat", &[NUMBER.or(STRING)], FLOAT, to_float),
    row("toFloatOrNull", &[ANY], FLOAT, to_float),
    row("toBoolean", &[BOOL.or(STRING).or(INT)], BOOL, to_boolean),
    row("toBooleanOrNull", &[ANY], BOOL, to_boolean),
    // Strings.
    row("toLower", &[STRING], STRING, to_lower),
    row("lower", &[STRING], STRING, to_lower),
    row("toUpper", &[STRING], STRING, to_upper),
    row("upper", &[STRING], STRING, to_upper),
    row("trim", &[STRING], STRING, |m, a| a[0].part(m.meter, str::trim)),
    row("lTrim", &[STRING], STRING, |m, a| a[0].part(m.meter, str::trim_start)),
    row("rTrim", &[STRING], STRING, |m, a| a[0].part(m.meter, str::trim_end)),
    row("left", &[STRING, INT], STRING, |m, a| characters(m, &a[0], 0, int(&a[1]))),
    row("right", &[STRING, INT], STRING, |m, a| {
        characters(m, &a[0], size(&a[0]).saturating_sub(int(&a[1])).max(0), int(&a[1]))
    }),
    row("substring", &[STRING, INT], STRING, |m, a| characters(m, &a[0], int(&a[1]), a.get(2).map_or(i64::MAX, int)))
        .arity(2, 3),
    row("replace", &[STRING; 3], STRING, |m, a| {
        let [whole, old, new] = [text(&a[0]), text(&a[1]), text(&a[2])];
        m.meter.afford(whole.matches(old).count().saturating_mul(new.len()).saturating_add(whole.len()))?;
        Value::text(m.meter, whole.replace(old, new))
    }),
    row("split", &[STRING; 2], LIST, split),
    row("string.join", &[LIST, STRING], STRING, join).arity(1, 2),
    // Numbers.
    row("abs", &[NUMBER], NUMBER, |_, a| match a[0] {
        Value::Int(number) => checked(number.checked_abs()),
        _ => Ok(Value::Float(float(&a[0]).abs())),
    }),
    row("sign", &[NUMBER], INT, |_, a| Ok(Value::Int(float(&a[0]).partial_cmp(&0.0).map_or(0, |sign| sign as i64)))),
    row("round", &[NUMBER, INT], FLOAT, |_, a| {
        let scale = 10f64.powi(a.get(1).map_or(0, int).clamp(-15, 15) as i32);
        Ok(Value::Float((float(&a[0]) * scale).round() / scale))
    })
    .arity(1, 2),
    row("pow", &[NUMBER; 2], FLOAT, |_, a| Ok(Value::Float(float(&a[0]).powf(float(&a[1]))))),
    row("atan2", &[NUMBER; 2], FLOAT, |_, a| Ok(Value::Float(float(&a[0]).atan2(float(&a[1]))))),
    row("pi", &[], FLOAT, |_, _| Ok(Value::Float(consts::PI))),
    row("e", &[], FLOAT, |_, _| Ok(Value::Float(consts::E))),
    row("rand", &[], FLOAT, |m, _| Ok(Value::Float(m.chance.borrow_mut().f64()))),
    of_float!("ceil", ceil),
    of_float!("floor", floor),
    of_float!("sqrt", sqrt),
    of_float!("exp", exp),
    of_float!("log", ln),
    of_float!("log10", log10),
    of_float!("sin", sin),
    of_float!("cos", cos),
    of_float!("tan", tan),
    of_float!("asin", asin),
    of_float!("acos", acos),
    of_float!("atan", atan),
    of_float!("degrees", to_degrees),
    of_float!("radians", to_radians),
];

fn some(value: Option<Value<'_>>) -> Run<Value<'_>> {
    Ok(value.unwrap_or_default())
}

fn int(value: &Value<'_>) -> i64 {
    value.as_int().unwrap_or_default()
}

fn float(value: &Value<'_>) -> f64 {
    value.as_float().unwrap_or_default()
}

fn text<'v>(value: &'v Value<'_>) -> &'v str {
    value.as_str().unwrap_or_default()
}

fn size(value: &Value<'_>) -> i64 {
    (match value {
        Value::Path(path) => path.edges.len(),
        Value::Map(map) => map.len(),
        Value::List(list) => list.items.len(),
        _ => text(value).chars().count(),
    }) as i64
}

fn id<'a>(machine: &Machine<'a>, element: &Value<'a>) -> Value<'a> {
    match *element {
        Value::Node(node) => Value::Int(machine.store.node_id(node)),
        Value::Edge(edge) => Value::Int(machine.store.edge_id(edge)),
        _ => Value::Null,
    }
}

/// How many edges a node has, of the relations that follow it or of all.
fn degree<'a>(machine: &Machine<'a>, arguments: &[Value<'a>], way: Way) -> Run<Value<'a>> {
    let (mut relations, mut edges) = (if arguments.len() == 1 { Mask::MAX } else { 0 }, Vec::new());
    for name in arguments[1..].iter().flat_map(|names| names.items().iter().chain([names])) {
        machine.meter.spend(1)?;
        let place = machine.store.vocabulary().relations.iter().position(|known| Some(known.as_str()) == name.as_str());
        relations |= place.map_or(0, |place| 1 << place);
    }
    node_in(&arguments[0]).map_or(Ok(()), |node| machine.edges(node, way, relations, &mut edges))?;
    Ok(Value::Int(edges.len() as i64))
}

fn range<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    let [start, end, step] = [int(&arguments[0]), int(&arguments[1]), arguments.get(2).map_or(1, int)].map(i128::from);
    if step == 0 {
        return refuse("the step of `range` cannot be 0");
    }
    let count = ((end - start + step) / step).max(0);
    machine.meter.afford(usize::try_from(count * VALUE_BYTES as i128).unwrap_or(usize::MAX))?;
    Value::list(machine.meter, (0..count).map(|place| Value::Int((start + place * step) as i64)))
}

fn characters<'a>(machine: &Machine<'a>, whole: &Value<'a>, start: i64, count: i64) -> Run<Value<'a>> {
    let (Ok(start), Ok(count)) = (usize::try_from(start), usize::try_from(count)) else {
        return refuse("a place or length in a string cannot be negative");
    };
    let offset = |text: &str, place| text.char_indices().nth(place).map_or(text.len(), |(at, _)| at);
    whole.part(machine.meter, |text| {
        let rest = &text[offset(text, start)..];
        &rest[..offset(rest, count)]
    })
}

fn split<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    let separator = text(&arguments[1]);
    // An empty separator gives the characters.
    let is_wanted = |part: &&str| !separator.is_empty() || !part.is_empty();
    match &arguments[0] {
        Value::Str(whole) => Value::list(machine.meter, whole.split(separator).filter(is_wanted).map(Value::Str)),
        whole => {
            let parts = text(whole).split(separator).filter(is_wanted);
            Value::try_list(machine.meter, parts.map(|part| Value::text(machine.meter, part)))
        }
    }
}

fn join<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    let (separator, mut joined) = (arguments.get(1).map_or("", text), String::new());
    for (place, item) in arguments[0].items().iter().filter(|item| !item.is_null()).enumerate() {
        item.expect(STRING, "string.join")?;
        machine.meter.afford(joined.len() + separator.len() + text(item).len())?;
        joined.extend([if place == 0 { "" } else { separator }, text(item)]);
    }
    machine.meter.spend(arguments[0].items().len())?;
    Value::text(machine.meter, joined)
}

fn to_lower<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    match text(&arguments[0]) {
        text if text.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) => Ok(arguments[0].clone()),
        text => Value::text(machine.meter, text.to_lowercase()),
    }
}

fn to_upper<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    Value::text(machine.meter, text(&arguments[0]).to_uppercase())
}

fn to_string<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    spell(&arguments[0]).map_or(Ok(Value::Null), |text| Value::text(machine.meter, text))
}

fn to_float<'a>(_: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    some(arguments[0].as_float().or_else(|| text(&arguments[0]).trim().parse().ok()).map(Value::Float))
}

fn to_integer<'a>(machine: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    let whole = match &arguments[0] {
        Value::Bool(truth) => Some(i64::from(*truth)),
        other => other.as_int().or_else(|| text(other).trim().parse().ok()),
    };
    let fractional = to_float(machine, arguments)?.as_float();
    some(whole.or_else(|| as_integer(fractional?.trunc())).map(Value::Int))
}

fn to_boolean<'a>(_: &Machine<'a>, arguments: &[Value<'a>]) -> Run<Value<'a>> {
    Ok(Value::from(match &arguments[0] {
        Value::Bool(truth) => Some(*truth),
        Value::Int(number) => Some(*number != 0),
        other => text(other).trim().to_ascii_lowercase().parse().ok(),
    }))
}

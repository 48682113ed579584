//! What the binary operators make of two values.

use std::{borrow::Cow, cmp::Ordering};

use regex::RegexBuilder;

use super::Machine;
use crate::cypher::{
    budget::{Run, refuse},
    compare::Comparison,
    plan::Operator,
    value::{Types, Value},
};

/// Matching takes time in proportion to the compiled size times the text's length, and cannot be interrupted.
const MAX_REGEX_BYTES: usize = 1024;
const MAX_COMPILED_BYTES: usize = 1 << 20;
const MAX_MATCHED_BYTES: usize = 1 << 16;
const STEPS_A_COMPILE: usize = 50_000;
const REGEXES_KEPT: usize = 32;

impl Operator {
    /// Whether it compares or matches its operands, as against making a value of them.
    #[inline]
    pub(super) fn is_test(self) -> bool {
        use Operator::*;
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual | In | Text(_) | Matches)
    }

    /// The types that its operands may have, with its name, if it is particular.
    pub fn takes(self) -> Option<(Types, &'static str)> {
        Some(match self {
            Self::Subtract => (Types::NUMBER, "-"),
            Self::Multiply => (Types::NUMBER, "*"),
            Self::Divide => (Types::NUMBER, "/"),
            Self::Remainder => (Types::NUMBER, "%"),
            Self::Power => (Types::NUMBER, "^"),
            Self::Xor => (Types::BOOL, "XOR"),
            _ => return None,
        })
    }
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn test(&self, operator: Operator, left: &Value<'a>, right: &Value<'a>) -> Run<Option<bool>> {
        let compare = |test: fn(Ordering) -> bool| match left.compare(right) {
            Comparison::Is(ordering) => Some(test(ordering)),
            Comparison::Unordered => Some(false),
            Comparison::Unknown => None,
        };
        let texts = || left.as_str().zip(right.as_str());
        let truth = match operator {
            Operator::In => return left.is_in(right, self.meter),
            Operator::Equal => left.equals(right),
            Operator::NotEqual => left.equals(right).map(|is_equal| !is_equal),
            Operator::Less => compare(Ordering::is_lt),
            Operator::LessOrEqual => compare(Ordering::is_le),
            Operator::Greater => compare(Ordering::is_gt),
            Operator::GreaterOrEqual => compare(Ordering::is_ge),
            Operator::Text(test) => texts().map(|(text, part)| test.holds(text, part)),
            _ => texts().map(|(text, pattern)| self.matches(text, pattern)).transpose()?,
        };
        self.meter.spend(left.weight())?;
        Ok(truth)
    }

    #[inline]
    pub(super) fn combine(&self, operator: Operator, left: &Value<'a>, right: &Value<'a>) -> Run<Value<'a>> {
        if let Some((types, name)) = operator.takes() {
            left.expect(types, name)?;
            right.expect(types, name)?;
        }
        match (operator, left, right) {
            (_, Value::Null, _) | (_, _, Value::Null) => Ok(Value::Null),
            (Operator::Xor, ..) => Ok(Value::Bool(left != right)),
            (Operator::Index, ..) => self.index(left, right),
            (_, Value::Int(left), Value::Int(right)) if operator != Operator::Power => whole(operator, *left, *right),
            _ => match left.as_float().zip(right.as_float()) {
                Some((left, right)) => Ok(Value::Float(fractional(operator, left, right))),
                None => self.join(left, right),
            },
        }
    }

    fn index(&self, base: &Value<'a>, index: &Value<'a>) -> Run<Value<'a>> {
        base.expect(Types::LIST.or(Types::KEYED), "[]")?;
        if let Value::List(list) = base {
            index.expect(Types::INT, "a list's []")?;
            let index = index.as_int().unwrap_or_default();
            let place = usize::try_from(if index < 0 { index + list.items.len() as i64 } else { index });
            return Ok(place.ok().and_then(|place| list.items.get(place)).cloned().unwrap_or_default());
        }
        index.expect(Types::STRING, "a map's []")?;
        self.meter.spend(index.weight())?;
        self.property(base, &self.key(index.as_str().unwrap_or_default()))
    }

    /// `+` of lists or strings.
    fn join(&self, left: &Value<'a>, right: &Value<'a>) -> Run<Value<'a>> {
        if matches!((left, right), (Value::List(_), _) | (_, Value::List(_))) {
            let [left, right] = [left, right]
                .map(|side| if let Value::List(_) = side { side.items() } else { std::slice::from_ref(side) });
            return Value::list(self.meter, left.iter().chain(right).cloned());
        }
        match (left.as_str().or(right.as_str()), spell(left), spell(right)) {
            (Some(_), Some(left), Some(right)) => {
                self.meter.afford(left.len() + right.len())?;
                Value::text(self.meter, [left, right].concat())
            }
            _ => refuse(format_args!("`+` cannot add {} and {}", left.types(), right.types())),
        }
    }

    /// Whether all of `text` matches `pattern`.
    pub fn matches(&self, text: &str, pattern: &str) -> Run<bool> {
        if text.len() > MAX_MATCHED_BYTES {
            return refuse(format_args!("`=~` takes a text of at most {MAX_MATCHED_BYTES} bytes"));
        }
        self.meter.spend(1 + text.len() / 8)?;
        let mut regexes = self.regexes.borrow_mut();
        if let Some((_, regex)) = regexes.iter().find(|(known, _)| known == pattern) {
            return Ok(regex.is_match(text));
        }
        if pattern.len() > MAX_REGEX_BYTES {
            return refuse(format_args!("the regular expression is over {MAX_REGEX_BYTES} bytes long"));
        }
        self.meter.spend(STEPS_A_COMPILE)?;
        // An unbalanced `a)|(b` would be well-formed between the anchors, so it is first parsed alone.
        let anchored = || RegexBuilder::new(&format!(r"\A(?:{pattern})\z")).size_limit(MAX_COMPILED_BYTES).build();
        let compiled = match RegexBuilder::new(pattern).size_limit(0).build() {
            Err(error @ regex::Error::Syntax(_)) => Err(error),
            _ => anchored(),
        };
        let regex = compiled.or_else(|error| {
            let report = error.to_string();
            refuse(format_args!("bad regular expression: {}", report.rsplit("error: ").next().unwrap_or(&report)))
        })?;
        let is_match = regex.is_match(text);
        regexes.truncate(REGEXES_KEPT);
        regexes.push((pattern.into(), regex));
        Ok(is_match)
    }
}

/// A string, number or boolean as text.
pub(super) fn spell<'v>(value: &'v Value<'_>) -> Option<Cow<'v, str>> {
    match value {
        Value::Bool(truth) => Some(truth.to_string().into()),
        Value::Int(number) => Some(number.to_string().into()),
        Value::Float(number) => Some(format!("{number:?}").replace("inf", "Infinity").into()),
        _ => value.as_str().map(Cow::Borrowed),
    }
}

pub(super) fn checked(result: Option<i64>) -> Run<Value<'static>> {
    result.map_or_else(|| refuse("an integer is past the range of 64 bits"), |number| Ok(Value::Int(number)))
}

fn whole(operator: Operator, left: i64, right: i64) -> Run<Value<'static>> {
    checked(match operator {
        Operator::Add => left.checked_add(right),
        Operator::Subtract => left.checked_sub(right),
        Operator::Multiply => left.checked_mul(right),
        _ if right == 0 => return refuse("division by zero"),
        Operator::Divide => left.checked_div(right),
        _ => Some(left.wrapping_rem(right)),
    })
}

fn fractional(operator: Operator, left: f64, right: f64) -> f64 {
    match operator {
        Operator::Add => left + right,
        Operator::Subtract => left - right,
        Operator::Multiply => left * right,
        Operator::Divide => left / right,
        Operator::Remainder => left % right,
        _ => left.powf(right),
    }
}

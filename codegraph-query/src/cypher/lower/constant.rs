//! Literals and parameters.

use open_cypher::{
    Span,
    ast::{self, LiteralKind},
};

use super::Lowering;
use crate::cypher::{
    budget::{Meter, Run, refuse},
    plan::Expr,
    syntax::MAX_NESTING,
    value::Value,
};

impl<'a> Lowering<'_, 'a> {
    pub(super) fn literal(&self, literal: &ast::Literal, sign: &str) -> Run<Expr<'a>> {
        let out_of_range = || self.refuse(literal.span, "the number is past the range of 64 bits");
        Ok(Expr::Const(match &literal.kind {
            LiteralKind::Null => Value::Null,
            LiteralKind::Boolean(truth) => Value::Bool(*truth),
            LiteralKind::String(string) => Value::text(self.machine.meter, string.value.as_str())?,
            LiteralKind::Integer(ast::IntegerLiteral { text, radix }) => {
                let (radix, prefix) = match radix {
                    ast::IntegerRadix::Hexadecimal => (16, 2),
                    ast::IntegerRadix::Octal => (8, 2),
                    _ => (10, 0),
                };
                let digits = format!("{sign}{}", text.get(prefix..).unwrap_or_default().replace('_', ""));
                i64::from_str_radix(&digits, radix).map(Value::Int).or_else(|_| out_of_range())?
            }
            LiteralKind::Float(ast::FloatLiteral { text }) => {
                let is_named = text.starts_with(char::is_alphabetic);
                let digits = if is_named { text } else { text.trim_end_matches(char::is_alphabetic) };
                let number = format!("{sign}{}", digits.replace('_', "")).parse::<f64>().ok();
                number
                    .filter(|number| is_named || number.is_finite())
                    .map(Value::Float)
                    .map_or_else(out_of_range, Ok)?
            }
            _ => return self.source.unsupported(literal.span, "this literal"),
        }))
    }

    pub(super) fn parameter(&self, parameter: &ast::Parameter, span: Span) -> Run<Expr<'a>> {
        let (ast::ParameterName::Named(name) | ast::ParameterName::Positional(name)) = &parameter.name else {
            return self.source.unsupported(span, "this parameter");
        };
        match self.params.get(name) {
            Some(json) => self.at(span, from_json(self.machine.meter, json, MAX_NESTING)).map(Expr::Const),
            None => self.refuse(span, format_args!("the parameter `${name}` was not given")),
        }
    }
}

fn from_json<'a>(meter: &'a Meter, json: &serde_json::Value, levels: usize) -> Run<Value<'a>> {
    use serde_json::Value as Json;
    let inner = |json| from_json(meter, json, levels - 1);
    match json {
        Json::Null => Ok(Value::Null),
        Json::Bool(truth) => Ok(Value::Bool(*truth)),
        Json::Number(number) => {
            Ok(number.as_i64().map(Value::Int).or(number.as_f64().map(Value::Float)).unwrap_or_default())
        }
        Json::String(text) => Value::text(meter, text.as_str()),
        _ if levels == 0 => refuse(format_args!("the parameter is nested more than {MAX_NESTING} deep")),
        Json::Array(items) => Value::try_list(meter, items.iter().map(inner)),
        Json::Object(entries) => {
            Value::map(meter, entries.iter().map(|(key, json)| Ok((key.as_str().into(), inner(json)?))))
        }
    }
}

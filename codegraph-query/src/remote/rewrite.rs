//! Edits a query so that it means on the server what it means here, and returns a bounded number of rows.

use open_cypher::{
    Span,
    ast::{
        self, ClauseKind, ExprKind, LiteralKind, ParameterName, ProjectionClause, ProjectionItemKind, UnionOperator,
        visit,
    },
};

use super::{keys, literal};
use crate::{Error, cypher::Cypher};

/// A query as it is sent.
pub struct Rewritten {
    /// Its text, with the parameters.
    pub text: String,
    /// The names of its columns as they were written, unless it returns `*`.
    pub columns: Option<Vec<String>>,
    /// The strings that it mentions.
    pub strings: Vec<String>,
}

/// Rewrites a query that has passed [`Cypher::check`]. `has_our_ids` is false for a graph that another tool made.
pub fn rewrite(query: &Cypher, most_rows: usize, has_our_ids: bool) -> Result<Rewritten, Error> {
    let unparsed = || Error::Invalid("the query cannot be parsed".into());
    let program = open_cypher::parse(&query.cypher).map_err(|_| unparsed())?.program;
    let Some(ast::StatementKind::Query(statement)) = program.statements.first().map(|first| &first.kind) else {
        return Err(unparsed());
    };
    let ast::QueryKind::Regular(ast::RegularQuery { head, unions }) = &statement.query.kind else {
        return Err(unparsed());
    };
    let mut editor = Editor { query, has_our_ids, edits: Vec::new(), strings: Vec::new() };
    visit::walk_program(&mut editor, &program);
    let is_set = unions.iter().any(|union| union.operator.kind != UnionOperator::All);
    let mut columns = None;
    for part in unions.iter().map(|union| &union.query).chain([head]) {
        let Some(ast::Clause { kind: ClauseKind::Return(clause), span }) = part.kind.clauses.last() else {
            return Err(Error::Invalid("a query must end with RETURN".into()));
        };
        editor.bound(&clause.projection, span.end, most_rows, is_set);
        columns = clause.projection.items.iter().map(|item| editor.column(&item.kind)).collect();
    }
    let params = query.params.iter().flatten().map(|(name, value)| (name.as_str(), value));
    Ok(Rewritten { text: literal::with_params(&editor.apply(), params)?, columns, strings: editor.strings })
}

struct Editor<'q> {
    query: &'q Cypher,
    has_our_ids: bool,
    /// Ranges of the text that do not overlap, each with what takes its place.
    edits: Vec<(usize, usize, String)>,
    strings: Vec<String>,
}

impl<'q> Editor<'q> {
    fn replace(&mut self, span: Span, text: String) {
        self.edits.push((span.start, span.end, text));
    }

    fn insert(&mut self, at: usize, text: String) {
        self.edits.push((at, at, text));
    }

    fn apply(&mut self) -> String {
        self.edits.sort_by_key(|&(start, end, _)| (start, end));
        let (mut out, mut copied) = (String::new(), 0);
        for (start, end, text) in &self.edits {
            out.extend([self.query.cypher.get(copied..*start).unwrap_or_default(), text]);
            copied = *end;
        }
        out + self.query.cypher.get(copied..).unwrap_or_default()
    }

    fn parameter(&self, expression: &ast::Expr) -> Option<&'q serde_json::Value> {
        let ExprKind::Parameter(parameter) = &expression.kind else { return None };
        let ParameterName::Named(name) = &parameter.name else { return None };
        self.query.params.as_ref()?.get(name)
    }

    fn column(&self, item: &ProjectionItemKind) -> Option<String> {
        match item {
            ProjectionItemKind::Expression { alias: Some(alias), .. } => Some(alias.kind.text.clone()),
            ProjectionItemKind::Expression { expression, .. } => {
                expression.span.text(&self.query.cypher).map(Into::into)
            }
            _ => None,
        }
    }

    /// Limits a RETURN that ends at `end`. In a UNION that drops repeats, only distinct rows count.
    fn bound(&mut self, projection: &ProjectionClause, end: usize, most_rows: usize, is_set: bool) {
        if is_set && projection.quantifier.is_none() {
            // With its own SKIP or LIMIT, DISTINCT would change which rows it gives.
            let is_cut = projection.limit.is_some() || projection.skip.is_some() || projection.offset.is_some();
            let Some(first) = projection.items.first().filter(|_| !is_cut) else { return };
            // It goes before any other edit at that place.
            self.edits.insert(0, (first.span.start, first.span.start, " DISTINCT ".into()));
        }
        let Some(limit) = &projection.limit else { return self.insert(end, format!(" LIMIT {most_rows}")) };
        // The server takes only a number or a parameter here.
        let written = || limit.span.text(&self.query.cypher)?.parse().ok();
        let rows = self.parameter(limit).map_or_else(written, serde_json::Value::as_u64);
        if rows.is_some_and(|rows| rows > most_rows as u64) {
            self.replace(limit.span, format!(" {most_rows}"));
        }
    }
}

impl<'a> visit::Visitor<'a> for Editor<'_> {
    fn visit_expr(&mut self, expression: &'a ast::Expr) {
        let Span { start, end } = expression.span;
        match &expression.kind {
            // The server knows fewer escapes.
            ExprKind::Literal(ast::Literal { kind: LiteralKind::String(string), .. }) => {
                let mut text = String::new();
                literal::write_text(&mut text, &string.value);
                self.replace(expression.span, text);
                self.strings.push(string.value.clone());
            }
            ExprKind::Function(call) if self.has_our_ids => match &call.name.parts[..] {
                [name] if name.kind.text.eq_ignore_ascii_case("id") => {
                    self.replace(name.span, String::new());
                    self.insert(end, format!(".{}", keys::ID));
                }
                [name] if name.kind.text.eq_ignore_ascii_case("keys") => {
                    let hidden = keys::HIDDEN;
                    self.insert(start, format!("[{hidden}key IN "));
                    self.insert(end, format!(" WHERE NOT {hidden}key STARTS WITH '{hidden}']"));
                }
                _ => {}
            },
            _ => self.strings.extend(self.parameter(expression).and_then(|value| value.as_str()).map(Into::into)),
        }
        visit::walk_expr(self, expression);
    }
}

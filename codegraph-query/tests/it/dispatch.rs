use codegraph_query::{Callees, Callers, Direction, ExportFormat, Impact, Paths, Symbol};

use crate::fixture::Fixture;

/// `Tile` has `draw` from `Painted`, which is no kin of `Square`. `Shadow` replaces that of `Faded`.
const SHAPES: &str = "
=== shapes.py
class Shape:
    def draw(self): pass
class Circle(Shape):
    def draw(self): super().draw()
class Square(Shape): pass
class Cube(Square):
    def draw(self): pass
class Painted(Shape):
    def draw(self): pass
class Tile(Painted, Square): pass
class Faded(Shape):
    def draw(self): pass
class Shadow(Faded, Square):
    def draw(self): pass
def any_shape(shape: Shape): shape.draw()
def a_square(square: Square): square.draw()
def named(shape): Shape.draw(shape)
def both():
    a_square(Square())
    later()
def later(): any_shape(Shape())
";

fn names<'a>(symbols: impl Iterator<Item = &'a Symbol>) -> String {
    Vec::from_iter(symbols.map(Symbol::short_name)).join(" ")
}

#[test]
fn a_call_reaches_only_the_overrides_that_its_receiver_can_have() {
    let fixture = Fixture::new(SHAPES);
    let callees = |of| names(fixture.ask(Callees::of(of)).result.iter().map(|row| &row.symbol));
    assert_eq!(callees("a_square"), "Shape.draw Cube.draw Painted.draw Shadow.draw");
    assert_eq!([callees("named"), callees("Circle.draw")], ["Shape.draw"; 2]);
    let callers = |of| names(fixture.ask(Callers::of(of)).result.iter().map(|row| &row.symbol));
    assert_eq!([callers("Circle.draw"), callers("Faded.draw")], ["any_shape"; 2]);
    assert_eq!([callers("Cube.draw"), callers("Painted.draw")], ["any_shape a_square"; 2]);
    let paths = |to| fixture.ask(Paths::between("a_square", to)).total;
    assert_eq!((paths("Circle.draw"), paths("Cube.draw")), (0, 1));
}

#[test]
fn an_override_that_one_call_cannot_reach_is_still_reached_by_another() {
    let fixture = Fixture::new(SHAPES);
    let outward = fixture.ask(Impact { direction: Some(Direction::Out), ..Impact::of("both") }).result;
    let depth = |name| outward.iter().find(|row| row.symbol.short_name() == name).map(|row| row.depth);
    assert_eq!((depth("Cube.draw"), depth("Circle.draw")), (Some(2), Some(3)));

    fixture.write("more.py", "import shapes\ndef ink(): pass\n");
    let users = "class A(shapes.Circle):\n def draw(self): ink()\nclass B(shapes.Cube):\n def draw(self): ink()\n";
    fixture.write("users.py", format!("import shapes\nfrom more import ink\n{users}"));
    let inward = fixture.ask(Impact { depth: Some(2), ..Impact::of("ink") }).result;
    assert_eq!(names(inward.iter().filter(|row| row.depth == 2).map(|row| &row.symbol)), "any_shape a_square");
}

#[test]
fn the_export_shows_dispatch_that_is_not_open() {
    let (scope, mut out) = (Fixture::new(SHAPES).project.scope().unwrap(), Vec::new());
    scope.export(ExportFormat::Jsonl, &mut out).unwrap();
    let (out, square) = (String::from_utf8(out).unwrap(), scope.graph().nodes_named("Square")[0].id());
    assert!(out.contains(r#"{"pos":15,"resolution":"exact"}"#));
    assert!(out.contains(&format!(r#"{{"pos":16,"resolution":"exact","dispatch":"within","receiver":{square}}}"#)));
    assert!(out.contains(r#"{"pos":17,"resolution":"exact","dispatch":"direct"}"#));
}

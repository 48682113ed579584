//! Each project under `projects/` shows one kind of rule, with same-named decoys. Its comments give its calls.

use codegraph_core::{Dispatch, Relation};

use super::fixture::{check_calls, check_edges};

macro_rules! projects {
    ($($feature:literal: $($name:ident),+;)+) => {
        $($(
            #[cfg(feature = $feature)]
            #[test]
            fn $name() {
                check_calls(project(stringify!($name)));
            }
        )+)+

        /// The name and text of each project whose language is compiled in.
        pub const PROJECTS: &[(&str, &str)] = &[$($(
            #[cfg(feature = $feature)]
            (stringify!($name), include_str!(concat!("projects/", stringify!($name), ".txt"))),
        )+)+];
    };
}

projects! {
    "lang-c": c_linkage, c_macros, c_conditionals, c_flags, c_extensions;
    "lang-cpp": cpp_scopes, cpp_overloads, cpp_templates, cpp_classes, cpp_linkage;
    "lang-csharp": csharp_scopes, csharp_overloads, csharp_flow, csharp_extensions;
    "lang-go": go_packages, go_types;
    "lang-java": java_imports, java_overloads, java_generics, java_classes;
    "lang-kotlin": kotlin_scopes, kotlin_flow, kotlin_with_java;
    "lang-python": python_imports, python_exports, python_mixins, python_classes, python_flow;
    "lang-ruby": ruby_constants, ruby_methods, ruby_flow;
    "lang-rust": rust_modules, rust_traits, rust_flow;
    "lang-typescript": ts_modules, ts_classes, ts_syntax, ts_unions, js_commonjs;
}

fn project(name: &str) -> &'static str {
    PROJECTS.iter().find(|project| project.0 == name).unwrap().1
}

#[cfg(feature = "lang-c")]
#[test]
fn c_includes_and_function_tables() {
    let imports = ["app/main.c -> lib/pump.h", "app/main.c -> include/kit/gauge.h", "lib/pump.c -> lib/pump.h"];
    check_edges(project("c_linkage"), Relation::Imports, &imports);
    let table = "=== ops.c
struct ops { int (*open)(void); };
static int open(void) { return 0; }
static int mine(void) { return 1; }
const struct ops table = { .open = mine };
int run(void) { return table.open(); }
";
    let bits = "=== bits.c\nstruct f { unsigned on : 1; unsigned int : 2; };\nint get(struct f *p) { return p->on; }\n";
    check_edges(bits, Relation::References, &["get -> f.on"]);
    check_edges(table, Relation::References, &["table -> ops", "table -> mine", "run -> table", "run -> ops.open"]);
}

#[cfg(feature = "lang-cpp")]
#[test]
fn cpp_overrides_need_a_virtual_base_with_the_same_parameters() {
    let expected = ["Round.area -> Shape.area", "Disc.area()const -> Round.area", "Disc.scale(double) -> Shape.scale"];
    check_edges(project("cpp_classes"), Relation::Overrides, &expected);
}

#[cfg(feature = "lang-cpp")]
#[test]
fn a_static_members_definition_is_no_method() {
    let graph = super::fixture::Tree::parse(project("cpp_linkage")).graph();
    let labels = |name| Vec::from_iter(graph.nodes_named(name).into_iter().map(|node| node.label()));
    assert_eq!(labels("guard"), [codegraph_core::Label::Field]);
    assert_eq!(labels("make"), [codegraph_core::Label::Method]);
}

#[cfg(feature = "lang-cpp")]
#[test]
fn a_function_that_others_can_link_to_is_public() {
    let graph = super::fixture::Tree::parse(project("cpp_linkage")).graph();
    let public = graph.nodes().filter(|node| node.name().ends_with("_start") && node.is_public());
    let expected = ["global_start", "plugin::single_start", "plugin::block_start"];
    assert_eq!(Vec::from_iter(public.map(|node| node.qualified_name())), expected);
}

#[cfg(feature = "lang-csharp")]
#[test]
fn csharp_overrides_are_asked_for_and_implementations_are_not() {
    let expected = [
        "Axe.Swing -> ITool.Swing",
        "Axe.Weight -> ITool.Weight",
        "Adze.Swing -> Axe.Swing",
        "Saw.Swing@5 -> ITool.Swing",
        "Saw.Weight -> ITool.Weight",
    ];
    check_edges(project("csharp_extensions"), Relation::Overrides, &expected);
}

#[cfg(feature = "lang-csharp")]
#[test]
fn a_partial_class_is_one_node_in_each_project() {
    let graph = super::fixture::Tree::parse(project("csharp_scopes")).graph();
    let classes = graph.nodes_named("Till").into_iter().filter(|node| node.label() == codegraph_core::Label::Class);
    assert_eq!(Vec::from_iter(classes.map(|node| node.path())), ["Shop/Till.cs", "Tool/Program.cs"]);
    assert_eq!(graph.nodes_named("Last")[0].parent().unwrap().path(), "Shop/Till.cs");
    check_edges(project("csharp_scopes"), Relation::Implements, &["Shop.Till@Shop/Till.cs -> Shop.IRing"]);
}

#[cfg(feature = "lang-csharp")]
#[test]
fn csharp_docs_tests_and_method_groups() {
    let project = r#"=== Pump.cs
class Pump {
  /// <summary>
  /// Starts <see cref="Motor"/> if 1 &lt; 2.
  /// </summary>
  /// <param name="speed">In turns.</param>
  [Fact] public void Start(int speed) { System.Action stop = Stop; _ = nameof(Level); }
  void Stop() {}
  int Level => 1;
}"#;
    let graph = super::fixture::Tree::parse(project).graph();
    let (start, stop) = (graph.nodes_named("Start")[0], graph.nodes_named("Stop")[0]);
    assert_eq!(start.doc(), "Starts Motor if 1 < 2.\nspeed: In turns.");
    assert_eq!((start.signature(), start.is_test(), stop.is_test()), ("public void Start(int speed)", true, false));
    check_edges(project, Relation::References, &["Pump.Start -> Pump.Stop", "Pump.Start -> Pump.Level"]);
}

#[cfg(feature = "lang-go")]
#[test]
fn go_types_satisfy_interfaces_without_saying_so() {
    let implemented = ["plant.Engine -> plant.Stopper", "plant.Truck -> plant.Stopper", "plant.Truck -> plant.Machine"];
    check_edges(project("go_types"), Relation::Implements, &implemented);
    check_edges(
        project("go_types"),
        Relation::Overrides,
        &["Engine.Stop -> Stopper.Stop", "Truck.Serial -> Machine.Serial"],
    );
}

#[cfg(feature = "lang-java")]
#[test]
fn an_inherited_method_implements_its_heirs_interface() {
    let project = "=== A.java
interface Sized { int size(); }
class Base { public int size() { return 0; } }
class Heir extends Base implements Sized {}";
    check_edges(project, Relation::Overrides, &["Base.size -> Sized.size"]);
}

#[cfg(feature = "lang-java")]
#[test]
fn java_overrides_follow_type_arguments() {
    let expected = ["Words.put(String) -> Sink.put", "Sink$anon.put -> Sink.put", "LOUD$anon.say -> Mode.say"];
    check_edges(project("java_classes"), Relation::Overrides, &expected);
}

#[cfg(feature = "lang-java")]
#[test]
fn a_call_says_which_overrides_it_can_reach() {
    let graph = super::fixture::Tree::parse(
        "=== A.java
class A { void f() {} }
class B extends A {}
class C extends B { void f() { super.f(); } void g(A a, B b) {
  a.f();
  b.f();
} }",
    )
    .graph();
    let calls = graph.edges().filter(|(_, edge)| edge.relation == Relation::Calls);
    let within_b = Dispatch::Within(graph.nodes_named("B")[0]);
    assert_eq!(Vec::from_iter(calls.map(|(_, edge)| edge.dispatch)), [Dispatch::Direct, Dispatch::Open, within_b]);
}

#[cfg(feature = "lang-kotlin")]
#[test]
fn kotlin_overrides_cross_languages_and_platforms() {
    check_edges(project("kotlin_with_java"), Relation::Overrides, &["Clerk.send -> Parcel.send"]);
    let actual = ["js", "jvm"].map(|platform| {
        format!("mill.clock@src/{platform}Main/kotlin/mill/Clock.kt -> mill.clock@src/commonMain/kotlin/mill/Mill.kt")
    });
    check_edges(project("kotlin_scopes"), Relation::Overrides, &actual.each_ref().map(String::as_str));
}

#[cfg(feature = "lang-kotlin")]
#[test]
fn kotlin_docs_tests_and_references() {
    let project = "=== Pump.kt
interface Gauge { val level: Int }
class Pump(override val level: Int) : Gauge {
  /** Starts it. */
  @Test fun `starts up`(speed: Int) = listOf(this).forEach(Pump::stop)
  private fun stop() {}
}";
    let graph = super::fixture::Tree::parse(project).graph();
    let (start, stop) = (graph.nodes_named("starts up")[0], graph.nodes_named("stop")[0]);
    assert_eq!((start.doc(), start.signature()), ("Starts it.", "fun `starts up`(speed: Int)"));
    assert_eq!([start.is_test(), stop.is_test(), start.is_public(), stop.is_public()], [true, false, true, false]);
    check_edges(project, Relation::References, &["Pump.starts up -> Pump", "Pump.starts up -> Pump.stop"]);
    check_edges(project, Relation::Overrides, &["Pump.level -> Gauge.level"]);
}

#[cfg(feature = "lang-python")]
#[test]
fn a_mixin_overrides_the_bases_that_follow_it() {
    let expected = [
        "Store.save -> Root.save",
        "Logged.save -> Store.save",
        "Logged.size -> Store.size",
        "Own.load -> Cached.load",
        "Own.load -> Store.load",
    ];
    check_edges(project("python_mixins"), Relation::Overrides, &expected);
}

#[cfg(feature = "lang-python")]
#[test]
fn python_imports_lead_to_files() {
    let expected = [
        "src/farm/__init__.py -> src/farm/goats.py",
        "src/farm/__init__.py -> src/farm/hens.py",
        "src/farm/barn/door.py -> src/farm/goats.py",
        "src/farm/barn/door.py -> src/farm/hens.py",
        "tests/test_farm.py -> src/farm/__init__.py",
        "tests/test_farm.py -> src/farm/barn/door.py",
        "tests/test_farm.py -> src/farm/goats.py",
        "tests/test_farm.py -> tests/helpers.py",
    ];
    check_edges(project("python_imports"), Relation::Imports, &expected);
}

#[cfg(feature = "lang-rust")]
#[test]
fn rust_implementations_speak_for_their_types() {
    let implemented = ["Bell -> sound.Ring", "Gong -> sound.Ring", "Gong -> sound.Loud"];
    check_edges(project("rust_traits"), Relation::Implements, &implemented);
    check_edges(
        project("rust_traits"),
        Relation::Overrides,
        &["Bell.pitch -> Ring.pitch@src/sound.rs", "Gong.pitch@14 -> Ring.pitch@src/sound.rs"],
    );
}

#[cfg(feature = "lang-typescript")]
#[test]
fn typescript_that_the_grammar_lacks_is_read_whole() {
    let graph = super::fixture::Tree::parse(project("ts_syntax")).graph();
    assert_eq!(graph.file("clock.ts").unwrap().coverage(), codegraph_core::Coverage::Whole);
}

#[cfg(feature = "lang-typescript")]
#[test]
fn a_wrapped_function_calls_and_is_called() {
    let wrapped = "=== a.ts
import { memo } from 'outside';
function draw() {}
export const Card: { (): void } = memo(() => draw());
export const drawn = draw();
export function page() { Card(); }
";
    check_edges(wrapped, Relation::Calls, &["Card -> draw", "a.ts -> draw", "page -> Card"]);
}

#[cfg(all(feature = "lang-csharp", feature = "lang-kotlin"))]
#[test]
fn deep_and_circular_csharp_and_kotlin_cost_only_themselves() {
    let mut tree = super::fixture::Tree::parse(
        "=== Round.cs
using X = Y; using Y = X; using static A;
partial class A<T> : B where T : T { void Kept(X x, D d, T t) { x.F(); d(d)(d); t.F(); Kept(new(), e => e, t); } }
class B : A<B> {} delegate D D(D d);
=== Round.kt
import a.x as y
typealias X = Y
typealias Y = X
open class A : B()
open class B : A()
val p = q
val q = p
fun <T : T> T.Kept(x: X) = Kept(x).run { x.f(p.f()) }
",
    );
    let nested = |open: &str, close: &str| format!("{}1{}", open.repeat(1500), close.repeat(1500));
    tree.write("Deep.cs", format!("class D {{ void Kept() {{ _ = {}; }} }}", nested("F(x => ", ")")));
    tree.write("Chain.cs", format!("class C {{ C Kept() => this{}; }}", "?.Kept()".repeat(3000)));
    tree.write("Deep.kt", format!("fun Kept() = {}\n", nested("run { ", " }")));
    tree.write("Chain.kt", format!("class C {{\n fun Kept(): C = this{}\n}}\n", ".Kept()".repeat(3000)));
    assert_eq!(tree.graph().nodes_named("Kept").len(), 6);
}

#[cfg(feature = "lang-ruby")]
#[test]
fn ruby_requires_modules_and_overrides() {
    let imports = ["lib/shop.rb -> lib/shop/order.rb", "lib/shop.rb -> lib/shop/extras.rb"];
    check_edges(project("ruby_constants"), Relation::Imports, &imports);
    // A call that lands in a prepended module goes on to the class through `super`.
    check_edges(
        project("ruby_methods"),
        Relation::Overrides,
        &["Book.show -> Item.show@6", "Poster.show -> Loud.show"],
    );
    let graph = super::fixture::Tree::parse(project("ruby_constants")).graph();
    let labels = Vec::from_iter(graph.nodes_named("Shop").into_iter().map(|node| node.label()));
    assert_eq!(labels, [codegraph_core::Label::Module]);
}

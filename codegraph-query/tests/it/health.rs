use codegraph_query::{Cycles, DeadCode};

use crate::fixture::Fixture;

fn dead(fixture: &Fixture, include_public: bool) -> String {
    let rows = fixture.ask(DeadCode { include_public, ..DeadCode::default() }).result;
    Vec::from_iter(rows.iter().map(|row| row.symbol.short_name())).join(" ")
}

#[test]
fn dead_python_code_is_told_from_what_may_be_used() {
    let fixture = Fixture::new(
        "
=== app.py
import argparse
def _unused():
    _unused()
def _called(): pass
def _passed(): pass
def _named(): pass
def _on_click(): pass
@register
def _decorated(): pass
def offered(): pass
class _Lonely:
    def _inside(self): pass
class Parser(argparse.ArgumentParser):
    def _print_message(self): pass
class Base:
    def _step(self): pass
    def __len__(self): return self._step()
    def _repr_html_(self): pass
class Child(Base):
    def _step(self): pass
class Mixin:
    def _step(self): pass
def main(owner, event):
    # _unused is only named in a comment.
    _called(), print(_passed), Parser(), Child(), Mixin()
    getattr(owner, '_named'), getattr(owner, '_on_' + event)
=== test_app.py
def _helper(): pass
",
    );
    fixture.check(DeadCode::default(), r#"
2 unused symbols, 4 lines  [_default]
app.py
  2-3 Function _unused
  11-12 Class _Lonely
Left out: public API (`include_public` adds it), entry points, tests, overrides, decorated and special methods, and unresolved names
In doubt: 3 symbols with no known user that the source may name"#);
    assert_eq!(dead(&fixture, true), "_unused offered _Lonely");
}

#[test]
fn dead_c_and_java_code_is_told_from_what_may_be_used() {
    let fixture = Fixture::new(
        "
=== a.c
static int twin(void);
static int twin(void) { return 1; }
static int in_table(void) { return 1; }
int (*table[])(void) = { in_table };
int linked_from_outside(void) { return 1; }
=== b.c
static int twin(void) { return 2; }
int main(void) { return twin(); }
=== pool.h
class Pool {
 public:
  void Offered();
 private:
  ~Pool();
  void Forgotten();
  virtual void Hook();
  bool operator<(const Pool&) const;
};
=== pool.cc
#include \"pool.h\"
void Pool::Forgotten() {}
=== Box.java
public class Box {
    private Box() {}
    private void stale() {}
    protected void forHeirs() {}
    private void readObject(Object in) {}
    static class Hidden { public void run() {} }
    Object hidden = new Hidden();
}
=== Plugins.java
public class Plugins {
    private void loadZip() {}
    public Object find(String kind) throws Exception { return Plugins.class.getDeclaredMethod(kind); }
}
",
    );
    assert_eq!(dead(&fixture, false), "Box.stale twin Pool::Forgotten");
    assert_eq!(fixture.ask(DeadCode::default()).result[1].symbol.file, "a.c");
}

#[test]
fn cycles_are_listed_with_the_imports_that_close_them() {
    let fixture = Fixture::new(
        "
=== a.py
import b
=== b.py
import c
=== c.py
import a
import b
=== x.py
import y
import a
=== y.py
from x import *
",
    );
    fixture.check(
        Cycles::default(),
        r#"
2 groups of files that import each other  [_default]
3 files: a.py, b.py, c.py. One loop:
  b.py:1 import c
  c.py:2 import b
2 files:
  x.py:1 import y
  y.py:1 from x import *"#,
    );
    assert_eq!(fixture.ask(Cycles::default()).result[0].files, ["a.py", "b.py", "c.py"]);
}

#[test]
fn dead_typescript_leaves_out_what_is_handed_on_or_only_announced() {
    let fixture = Fixture::new(
        "
=== app.ts
import { start } from 'outside';
declare global { interface Extra {} }
declare module 'outside' { interface Options {} }
function unused(visit: (item: Array<string>) => void) {}
class Store { read() {} private forgotten() {} }
export function make() { return class Made {}; }
start({ onReady() {} }, new Store());
=== env.d.ts
interface Settings {}
",
    );
    assert_eq!(dead(&fixture, false), "unused Store.forgotten");
    assert!(fixture.ask(DeadCode::default()).to_string().contains("unused((item: Array) => void)"));
}

#[test]
fn code_whose_uses_are_not_all_seen_is_never_called_dead() {
    let fixture =
        Fixture::new("\n=== A.vue\n<script>\nfunction shown() {}\n</script>\n=== a.lua\nlocal function idle() end\n");
    let answer = fixture.ask(DeadCode { include_public: true, ..DeadCode::default() });
    assert_eq!(answer.total, 0);
    assert!(answer.notices.contains(&"Not checked, since not all of their uses are seen: lua, vue".into()));
}

#[test]
fn a_name_that_very_many_unused_functions_share_is_in_doubt_once_it_is_spelt() {
    let fixture =
        Fixture::new(&String::from_iter((0..70).map(|n| format!("=== {n}.c\nstatic void probe(void) {{}}\n"))));
    assert_eq!(fixture.ask(DeadCode::default()).total, 70);
    fixture.write("table.c", "const char *name = \"probe\";\n");
    assert_eq!(fixture.ask(DeadCode::default()).total, 0);
}

#[test]
fn rust_s_nested_modules_are_no_cycle_and_a_library_s_trait_keeps_its_methods_alive() {
    let fixture = Fixture::new(
        "
=== Cargo.toml
[package]
name = \"app\"
=== src/lib.rs
mod parse;
mod print;
pub use parse::Tree;
=== src/parse.rs
mod lexer;
use crate::print::Style;
pub struct Tree;
impl walker::Walkable for Tree {
    fn node_bound(&self) {}
}
impl Tree {
    fn forgotten(&self) {}
}
=== src/parse/lexer.rs
use super::Tree;
=== src/print.rs
use crate::parse::Tree;
pub struct Style;
",
    );
    let cycles = fixture.ask(Cycles::default()).result;
    assert_eq!(Vec::from_iter(cycles.into_iter().map(|cycle| cycle.files)), [["src/parse.rs", "src/print.rs"]]);
    assert_eq!(dead(&fixture, true), "Tree::forgotten");
}

#[test]
fn a_type_that_only_jsdoc_names_is_not_dead() {
    let fixture = Fixture::new(
        "=== a.ts\ninterface Scene {}\ninterface Prop {}\n=== b.js\n// Prop\n/** @type {Scene} */\nlet now\n",
    );
    assert_eq!(dead(&fixture, true), "Prop");
}

//! Collects a file's facts while an extractor walks it.

use std::{
    collections::hash_map::Entry,
    ops::{Index, IndexMut},
};

use rustc_hash::{FxHashMap, FxHashSet};

use super::{
    Access, Decl, DeclId, DeclKind, DeclText, Export, Expr, ExprId, Facts, Flags, Items, ListId, MemberRow, Name,
    NameId, NameRow, Primitive, Role, Shelf, Space,
    expr::{LIST_TAG, Operand, Reader, write_number},
    mix,
};

/// A doc is cut here. It is there to tell what a symbol is for; the source has the rest.
pub(crate) const MAX_DOC_BYTES: usize = 1024;

/// Facts under construction.
pub(crate) struct Builder {
    /// The declaration that new declarations and sites belong to.
    pub owner: DeclId,
    /// Where the lookup of a name starts. It passes over functions that add nothing but locals.
    pub scope: DeclId,
    names: Vec<NameRow>,
    name_text: Vec<u8>,
    name_ids: FxHashMap<u64, NameId>,
    decls: Vec<Decl>,
    decl_text: Vec<u8>,
    code: Vec<u8>,
    shared: FxHashMap<Expr, ExprId>,
    sites: Vec<u8>,
    /// By expression, a hash of its latest site, so that a repeat is dropped.
    latest_site: Vec<u32>,
    exports: Vec<Export>,
    /// Whether a bare name may be a property.
    has_properties: bool,
}

impl Builder {
    /// Starts the facts of a text of `size` bytes and `lines` lines.
    pub fn new(size: usize, lines: u32) -> Self {
        let mut builder = Self {
            owner: DeclId::FILE,
            scope: DeclId::FILE,
            names: Vec::with_capacity(size / 128),
            name_text: Vec::with_capacity(size / 16),
            name_ids: FxHashMap::with_capacity_and_hasher(size / 128, Default::default()),
            decls: Vec::new(),
            decl_text: Vec::with_capacity(size / 8),
            code: Vec::with_capacity(size / 4),
            shared: FxHashMap::with_capacity_and_hasher(size / 48, Default::default()),
            sites: Vec::with_capacity(size / 4),
            latest_site: Vec::new(),
            exports: Vec::new(),
            has_properties: false,
        };
        Expr::Unknown.write(&mut builder.code);
        builder.declare(DeclKind::File, "", [1, 1, lines.max(1)]);
        builder
    }

    /// For a language in which reading a bare name may be a call, so that each line with one is kept.
    pub fn with_properties(self) -> Self {
        Self { has_properties: true, ..self }
    }

    pub fn name(&mut self, text: &str) -> NameId {
        self.intern(Name::new(text))
    }

    #[inline]
    pub fn intern(&mut self, Name { hash, bytes }: Name<'_>) -> NameId {
        *self.name_ids.entry(hash).or_insert_with(|| {
            self.name_text.extend_from_slice(bytes);
            self.names.push(NameRow { hash, end: self.name_text.len() as u32 });
            NameId(self.names.len() as u32 - 1)
        })
    }

    /// Adds a declaration to the owner, given its first line, its name's line and its last line.
    pub fn declare(&mut self, kind: DeclKind, name: &str, [start_line, name_line, end_line]: [u32; 3]) -> DeclId {
        let (name, parent) = (self.name(name), self.owner);
        let (start_line, end_line) = (start_line.min(name_line), end_line.max(name_line));
        self.decls.push(Decl { name, parent, kind: kind as u8, start_line, name_line, end_line, ..Decl::default() });
        DeclId(self.decls.len() as u32 - 1)
    }

    /// Adds a name for something that is declared elsewhere.
    pub fn import(&mut self, name: &str, target: ExprId, line: u32) -> DeclId {
        let import = self.declare(DeclKind::Import, name, [line; 3]);
        self[import].value = target;
        import
    }

    /// Adds a type parameter, which is found as a local. Also returns it as a type.
    pub fn type_parameter(&mut self, name: &str, line: u32) -> (DeclId, ExprId) {
        let decl = self.declare(DeclKind::TypeParameter, name, [line; 3]);
        self[decl].flags = Flags::HIDDEN;
        (decl, self.add(Expr::Decl(decl)))
    }

    /// Files `decl` in the project-wide index, beside where [`Self::finish`] does.
    pub fn export(&mut self, shelf: Shelf, name: Name<'_>, decl: DeclId) {
        self.exports.push(Export { key: shelf.key(name), decl });
    }

    /// Sets a declaration's texts. Runs of white space in its parameters and signature become one space.
    pub fn describe(&mut self, decl: DeclId, text: DeclText<'_>) {
        let start = self.decl_text.len();
        let mut lengths = [0; 3];
        for (length, part) in lengths.iter_mut().zip([text.parameters, text.signature]) {
            let before = self.decl_text.len();
            for word in part[..part.floor_char_boundary(u16::MAX.into())].split_ascii_whitespace() {
                let joins = self.decl_text.last() == Some(&b'(') || word.starts_with(')');
                if self.decl_text.len() > before && !joins {
                    self.decl_text.push(b' ');
                }
                self.decl_text.extend_from_slice(word.as_bytes());
            }
            *length = (self.decl_text.len() - before) as u16;
        }
        let doc = &text.doc[..text.doc.floor_char_boundary(MAX_DOC_BYTES)];
        self.decl_text.extend_from_slice(doc.as_bytes());
        lengths[2] = doc.len() as u16;
        (self[decl].text, self[decl].text_lengths) = (start as u32, lengths);
    }

    /// The id that the next declaration will get.
    pub fn next_decl(&self) -> DeclId {
        DeclId(self.decls.len() as u32)
    }

    pub fn decls(&self) -> impl Iterator<Item = (DeclId, Decl)> {
        (0..).map(DeclId).zip(self.decls.iter().copied())
    }

    /// The id of `expr`. Equal expressions share one, so each is evaluated once.
    pub fn add(&mut self, expr: Expr) -> ExprId {
        let id = ExprId(self.code.len() as u32);
        let is_unique = matches!(expr, Expr::Call(_, list) | Expr::Construct(_, list) if list != ListId::EMPTY);
        if !is_unique {
            match self.shared.entry(expr) {
                Entry::Occupied(known) => return *known.get(),
                Entry::Vacant(slot) => slot.insert(id),
            };
        }
        expr.write(&mut self.code);
        id
    }

    pub fn expr(&self, id: ExprId) -> Expr {
        Expr::read(&mut Reader::at(&self.code, id.0))
    }

    pub fn items(&self, list: ListId) -> Items<'_> {
        Items::of(&self.code, list)
    }

    pub fn list(&mut self, items: &[ExprId]) -> ListId {
        if items.is_empty() {
            return ListId::EMPTY;
        }
        let record = self.code.len() as u32;
        self.code.push(LIST_TAG);
        write_number(&mut self.code, items.len() as u32);
        items.iter().for_each(|item| write_number(&mut self.code, item.stored(record)));
        ListId(record)
    }

    /// A name to be looked up from the current scope.
    pub fn lookup(&mut self, name: NameId) -> ExprId {
        self.add(Expr::Name(name, self.scope))
    }

    pub fn member(&mut self, object: ExprId, name: &str, access: Access) -> ExprId {
        let name = self.name(name);
        self.add(Expr::Member(object, name, access))
    }

    /// The member `name` of `object`, or an extension that the current scope sees.
    pub fn extended_member(&mut self, object: ExprId, name: NameId) -> ExprId {
        let seen = self.add(Expr::Seen(object, self.scope));
        self.add(Expr::Member(seen, name, Access::Dot))
    }

    /// Adds a call that the language makes of a method or extension, as indexing does, and its site.
    pub fn unwritten_call(&mut self, object: ExprId, method: &str, arguments: &[ExprId], line: u32) -> ExprId {
        let (method, arguments) = (self.name(method), self.list(arguments));
        let callee = self.extended_member(object, method);
        let call = self.add(Expr::Call(callee, arguments));
        self.site(Role::UnwrittenCall, call, line)
    }

    pub fn builtin(&mut self, name: &str) -> ExprId {
        let name = self.name(name);
        self.add(Expr::Builtin(name))
    }

    /// Some value of the written type `ty`.
    pub fn instance(&mut self, ty: ExprId) -> ExprId {
        if ty == ExprId::UNKNOWN { ty } else { self.add(Expr::Instance(ty)) }
    }

    pub fn literal(&mut self, primitive: Primitive) -> ExprId {
        let ty = self.add(Expr::Primitive(primitive));
        self.instance(ty)
    }

    pub fn apply(&mut self, generic: ExprId, arguments: &[ExprId]) -> ExprId {
        let arguments = self.list(arguments);
        self.add(Expr::Apply(generic, arguments))
    }

    /// An array of values like `element`.
    pub fn array_of(&mut self, element: ExprId) -> ExprId {
        let element = self.add(Expr::TypeOf(element));
        let array = self.add(Expr::Array(element));
        self.instance(array)
    }

    /// A value that has `values` as its items.
    pub fn tuple(&mut self, values: &[ExprId]) -> ExprId {
        let types: smallvec::SmallVec<[ExprId; 4]> =
            values.iter().map(|&value| self.add(Expr::TypeOf(value))).collect();
        let types = self.list(&types);
        let tuple = self.add(Expr::Tuple(types));
        self.instance(tuple)
    }

    /// Adds a call, and its site.
    pub fn call(&mut self, callee: ExprId, arguments: &[ExprId], line: u32) -> ExprId {
        let arguments = self.list(arguments);
        let call = self.add(Expr::Call(callee, arguments));
        self.site(Role::Call, call, line)
    }

    /// A value of the type that `call` wants at `position`, given the `arguments` that are known so far.
    ///
    /// A lambda's parameters take their types from the callee, so the callee is first chosen without its body.
    pub fn expected(&mut self, call: impl FnOnce(ListId) -> Expr, arguments: &[ExprId], position: usize) -> ExprId {
        // Each lambda costs a copy of the arguments.
        const MOST_ARGUMENTS: usize = 32;
        let so_far = self.list(if arguments.len() <= MOST_ARGUMENTS { arguments } else { &[] });
        let so_far = self.add(call(so_far));
        self.add(Expr::Expected(so_far, position as u32))
    }

    /// An instance of the builtin `class`, with the types of `contents` as its arguments.
    pub fn container(&mut self, class: &str, contents: &[ExprId]) -> ExprId {
        let arguments: smallvec::SmallVec<[ExprId; 4]> =
            contents.iter().map(|&value| self.add(Expr::TypeOf(value))).collect();
        let class = self.builtin(class);
        let ty = if contents.is_empty() { class } else { self.apply(class, &arguments) };
        self.instance(ty)
    }

    /// Adds a construction of the written type `ty`, and its site.
    pub fn construct(&mut self, ty: ExprId, arguments: &[ExprId], line: u32) -> ExprId {
        let arguments = self.list(arguments);
        let call = self.add(Expr::Construct(ty, arguments));
        self.site(Role::Call, call, line)
    }

    pub fn operator(&mut self, method: &str, left: ExprId, right: ExprId) -> ExprId {
        let method = self.name(method);
        self.add(Expr::Operator(method, left, right))
    }

    /// One of `values`.
    pub fn either(&mut self, values: &[ExprId]) -> ExprId {
        self.among(Expr::Either, values)
    }

    /// One of `values`, which have one type.
    pub fn likeliest(&mut self, values: &[ExprId]) -> ExprId {
        let known: smallvec::SmallVec<[ExprId; 8]> =
            values.iter().copied().filter(|&value| value != ExprId::UNKNOWN).collect();
        self.among(Expr::Likeliest, &known)
    }

    /// One of `values`, which have a base in common.
    pub fn common(&mut self, values: &[ExprId]) -> ExprId {
        self.among(Expr::Common, values)
    }

    /// Past a handful, more values say nothing new about a type.
    fn among(&mut self, choice: fn(ListId) -> Expr, values: &[ExprId]) -> ExprId {
        const MOST: usize = 8;
        let mut distinct = smallvec::SmallVec::<[ExprId; MOST]>::new();
        for &value in values {
            if !distinct.contains(&value) {
                if distinct.len() == MOST {
                    distinct[MOST - 1] = ExprId::UNKNOWN;
                    break;
                }
                distinct.push(value);
            }
        }
        match distinct[..] {
            [] => ExprId::UNKNOWN,
            [only] => only,
            _ => {
                let list = self.list(&distinct);
                self.add(choice(list))
            }
        }
    }

    /// Notes that the owner does something with `expr`, unless that repeats its latest site. Only calls and members,
    /// which may be properties, are kept for each line.
    pub fn site(&mut self, role: Role, expr: ExprId, line: u32) -> ExprId {
        if expr == ExprId::UNKNOWN {
            return expr;
        }
        let by_line = matches!(role, Role::Call | Role::UnwrittenCall)
            || self.has_properties && role == Role::Value
            || matches!(self.expr(expr), Expr::Member(_, _, Access::Dot));
        let mark = mix(u64::from(self.owner.0) << 8 | role as u64, if by_line { line.into() } else { 0 }) as u32;
        self.latest_site.resize(self.code.len(), 0);
        if std::mem::replace(&mut self.latest_site[expr.0 as usize], mark) != mark {
            [role as u32, expr.0, self.owner.0, line]
                .into_iter()
                .for_each(|number| write_number(&mut self.sites, number));
        }
        expr
    }

    /// Freezes the facts. With `shares_globals`, what stands at file or namespace level is filed project-wide.
    pub fn finish(mut self, shares_globals: bool) -> Facts {
        self.code.shrink_to_fit();
        self.sites.shrink_to_fit();
        self.decl_text.shrink_to_fit();
        self.name_text.shrink_to_fit();
        self.names.shrink_to_fit();
        let mut facts = Facts {
            names: self.names.into(),
            name_text: self.name_text.into(),
            decl_text: self.decl_text.into(),
            code: self.code.into(),
            sites: self.sites.into(),
            ..Facts::default()
        };
        assign_identities(&facts, &mut self.decls);
        self.decls.shrink_to_fit();
        facts.decls = self.decls.into();
        let (members, exports) = tables(&facts, shares_globals, self.exports);
        Facts { members: members.into(), exports: exports.into(), ..facts }
    }
}

impl Index<DeclId> for Builder {
    type Output = Decl;

    fn index(&self, id: DeclId) -> &Decl {
        &self.decls[id.0 as usize]
    }
}

impl IndexMut<DeclId> for Builder {
    fn index_mut(&mut self, id: DeclId) -> &mut Decl {
        &mut self.decls[id.0 as usize]
    }
}

fn assign_identities(facts: &Facts, decls: &mut [Decl]) {
    let mut paths = vec![0u64; decls.len()];
    let mut twins = FxHashMap::<u64, u64>::with_capacity_and_hasher(decls.len(), Default::default());
    let mut taken = FxHashSet::with_capacity_and_hasher(decls.len(), Default::default());
    for (index, decl) in decls.iter_mut().enumerate() {
        let qualifier = facts.last_name(decl.qualifier).map_or(0, |name| name.hash);
        paths[index] = mix(mix(paths[decl.parent.0 as usize], qualifier), facts.name_hash(decl.name));
        // What is no node, or may give way to a definition, must not shift the rank of what is one.
        let sort =
            (decl.flags & (Flags::DECLARATION | Flags::NO_NODE | Flags::CONST)).bits() << 8 | u32::from(decl.kind);
        let written = mix(mix(paths[index], Name::new(facts.text(*decl).parameters).hash), sort.into());
        let rank = twins.entry(written).or_default();
        decl.identity = loop {
            *rank += 1;
            let identity = mix(written, *rank) as u32;
            if taken.insert(identity) {
                break identity;
            }
        };
    }
}

fn tables(facts: &Facts, shares_globals: bool, mut exports: Vec<Export>) -> (Vec<MemberRow>, Vec<Export>) {
    let mut members = Vec::with_capacity(facts.decls.len());
    let mut space = (DeclId::FILE, Space::GLOBAL);
    for (id, decl) in facts.decls().skip(1).filter(|(_, decl)| !decl.is(Flags::HIDDEN)) {
        let name = facts.lookup_name(decl);
        let mut export = |shelf: Shelf| exports.push(Export { key: shelf.key(name), decl: id });
        if decl.kind() == DeclKind::Macro {
            export(Shelf::Macros);
            if decl.is(Flags::EXPANDABLE) {
                export(Shelf::Expandable);
            }
            continue;
        }
        if decl.is(Flags::PARTIAL) {
            export(Shelf::Parts(facts.path_of(decl.parent)));
        }
        if let Some(owner) = facts.last_name(decl.qualifier) {
            export(Shelf::OutOfLine(owner.hash));
            continue;
        }
        let mut parent = decl.parent;
        // Unless it is named after its class, a constructor can be called by name too.
        if decl.kind() == DeclKind::Constructor && { decl.name } != { facts.decl(parent).name } {
            members.push(MemberRow { parent, name_hash: facts.name_hash(decl.name) as u32, decl: id });
        }
        let container = loop {
            members.push(MemberRow { parent, name_hash: name.hash as u32, decl: id });
            let container = facts.decl(parent);
            if !container.is(Flags::TRANSPARENT) {
                break container;
            }
            parent = container.parent;
        };
        if decl.is(Flags::EXTENSION) {
            export(Shelf::Extensions);
        }
        if container.kind().is_class() && decl.kind() == DeclKind::Function {
            if !decl.is(Flags::EXTENSION) {
                export(Shelf::Methods);
            }
        } else if shares_globals && matches!(container.kind(), DeclKind::File | DeclKind::Namespace) {
            if space.0 != parent {
                space = (parent, facts.space_of(parent));
            }
            if !decl.is(Flags::PRIVATE) || decl.kind() != DeclKind::Import {
                export(Shelf::Space(space.1));
            }
        }
    }
    members.sort_unstable();
    exports.shrink_to_fit();
    (members, exports)
}

//! The optional second pass, which asks language servers about the calls that linking left open. See `docs/lsp.md`.
//!
//! Invariant: only [`ask`] starts a program, and nothing that it starts or reads as settings lies in the repository.

mod answers;
mod calls;
mod client;
mod places;
mod process;
mod servers;

use std::{collections::BTreeSet, path::Path};

use answers::{Answer, Target};
pub(crate) use answers::{FileAnswers, LspLayer};
use calls::{OpenCall, calls_in, open_calls};
use client::{Client, Failure};
use codegraph_core::File;
pub(crate) use places::Indexed;
use places::{Meaning, Places};
use servers::Server;
pub(crate) use servers::Servers;

use crate::{Cancelled, Control, Phase};

/// What the language servers were asked in one run, and what came of it.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct LspReport {
    /// The servers that had calls to be asked about.
    pub servers: Vec<ServerReport>,
    /// The languages that have such calls, and no server in the table.
    pub languages_without_server: Vec<String>,
}

/// One server's part in a run.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct ServerReport {
    /// Its name in the table of servers.
    pub name: String,
    /// How many calls had no answer yet.
    pub calls: usize,
    /// How many it led to a definition in the project.
    pub resolved: usize,
    /// How many it led to a library.
    pub external: usize,
    /// How many it could not lead to either. The rest got no answer, and the next run asks again.
    pub undecided: usize,
    /// Why some got no answer.
    pub note: Option<String>,
}

/// The calls of one file that have no answer yet.
struct Questions<'g> {
    file: File<'g>,
    calls: Vec<OpenCall<'g>>,
}

/// Asks about each open call of the working tree at `root` that `known` has no answer for. `view` is
/// without the answers.
pub(crate) fn ask(
    servers: &Servers,
    root: &Path,
    view: &dyn Indexed,
    known: &LspLayer,
    control: &Control,
) -> Result<(Vec<FileAnswers>, LspReport), Cancelled> {
    let (known, mut unserved) = (known.by_path(), BTreeSet::new());
    let mut work: Vec<(&Server, Vec<Questions<'_>>)> = Vec::new();
    for file in view.graph().files() {
        control.check()?;
        let mut calls = open_calls(file, &calls_in(file));
        calls.retain(|call| known.get(file.path()).is_none_or(|answers| answers.about(call).is_none()));
        let Some(text) = (!calls.is_empty()).then(|| view.source(file)).flatten() else { continue };
        let lines = Vec::from_iter(text.split('\n'));
        calls.retain_mut(|call| call.locate(&lines));
        match servers.of_language(file.language()) {
            _ if calls.is_empty() => {}
            None => _ = unserved.insert(file.language().to_owned()),
            Some(server) => match work.iter_mut().find(|(other, _)| other.name == server.name) {
                Some((_, files)) => files.push(Questions { file, calls }),
                None => work.push((server, vec![Questions { file, calls }])),
            },
        }
    }

    let mut pass = Pass { servers, root, view, control, answers: Vec::new() };
    let reports = work.iter().map(|(server, files)| pass.run(server, files)).collect::<Result<_, _>>()?;
    Ok((pass.answers, LspReport { servers: reports, languages_without_server: unserved.into_iter().collect() }))
}

struct Pass<'a> {
    servers: &'a Servers,
    root: &'a Path,
    view: &'a dyn Indexed,
    control: &'a Control,
    answers: Vec<FileAnswers>,
}

impl Pass<'_> {
    /// A server that fails keeps the answers that it gave for earlier files.
    fn run(&mut self, server: &Server, files: &[Questions<'_>]) -> Result<ServerReport, Cancelled> {
        let calls = files.iter().map(|questions| questions.calls.len()).sum();
        let mut report = ServerReport { name: server.name.clone(), calls, ..ServerReport::default() };
        match self.converse(server, files, &mut report) {
            Ok(()) => {}
            Err(Failure::Server(reason)) => report.note = Some(reason),
            Err(Failure::Cancelled(cancelled)) => return Err(cancelled),
        }
        Ok(report)
    }

    fn converse(&mut self, server: &Server, files: &[Questions<'_>], report: &mut ServerReport) -> Result<(), Failure> {
        self.control.report(Phase::Ask, 0, files.len());
        let command = self.servers.command(server).map_err(Failure::Server)?;
        let mut client = Client::start(command, server, server.options(self.view.graph()), self.root, self.control)?;
        let mut places = Places::new(self.root, self.view);
        for (done, Questions { file, calls }) in files.iter().enumerate() {
            // It may have been edited by now.
            let Some(text) = self.view.source(*file) else { continue };
            let positions = calls.iter().flat_map(|call| call.columns.iter().map(|&column| (call.line - 1, column)));
            let (path, positions) = (self.root.join(file.path()), Vec::from_iter(positions));
            let mut replies = client.definitions(&path, file.language(), &text, &positions)?.into_iter();
            let mut answers = FileAnswers::new(*file);
            for call in calls {
                let own = Vec::from_iter(replies.by_ref().take(call.columns.len()));
                match own.into_iter().collect::<Result<Vec<_>, _>>() {
                    Ok(own) => {
                        let answer = answer(call, own.iter().map(|reply| places.meaning(reply, call.name)));
                        *match (answer.targets.is_empty(), answer.is_complete) {
                            (false, _) => &mut report.resolved,
                            (true, true) => &mut report.external,
                            (true, false) => &mut report.undecided,
                        } += 1;
                        answers.add(answer);
                    }
                    Err(refusal) => {
                        report.note.get_or_insert_with(|| format!("refused {}:{}: {refusal}", file.path(), call.line));
                    }
                }
            }
            self.answers.push(answers);
            self.control.report(Phase::Ask, done + 1, files.len());
        }
        client.stop();
        Ok(())
    }
}

/// Joins what each call of one name on one line means.
fn answer<'g>(call: &OpenCall<'_>, meanings: impl Iterator<Item = Meaning<'g>>) -> Answer {
    let mut answer = Answer { line: call.line, name: call.name.into(), targets: Vec::new(), is_complete: true };
    for meaning in meanings {
        match meaning {
            Meaning::Ours(nodes) => answer.targets.extend(nodes.into_iter().map(Target::of)),
            Meaning::Library => {}
            Meaning::Unknown => answer.is_complete = false,
        }
    }
    answer.targets.sort_unstable();
    answer.targets.dedup();
    answer
}

//! One tool call: the work on a thread of its own, with its progress and cancellation.

use std::time::{Duration, Instant};

use codegraph_query::{Arguments, Call, Control, Harmless, Reply, Tool};
use rmcp::{
    RoleServer,
    model::{CallToolResult, ContentBlock, ProgressNotificationParam},
    service::RequestContext,
};

use crate::{Lane, Server};

const PROGRESS_EVERY: Duration = Duration::from_millis(250);

/// Stops the work however its call ends, even when the future is dropped, unless the control was taken out.
pub(crate) struct CancelOnDrop(pub Option<Control>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.iter().for_each(Control::cancel);
    }
}

pub(crate) async fn run(
    server: &Server,
    tool: &'static Tool,
    arguments: Arguments,
    context: RequestContext<RoleServer>,
) -> CallToolResult {
    let text = |key| arguments.get(key)?.as_str().map(Into::into);
    let lane = Lane { project: text("project").or_else(|| text("path_or_url")), branch: text("branch") };
    let (job, projects, start) = (server.jobs.start(&lane), server.projects.clone(), Instant::now());
    let (observed, worked) = (job.clone(), job.clone());
    let control = Control::observed(move |progress| observed.report(progress));
    let mut guard = CancelOnDrop(Some(control.clone()));
    let mut work = std::pin::pin!(server.lanes.run(&lane, move || {
        worked.set_refreshing(None);
        let on_refresh = &|root: Option<&_>| worked.set_refreshing(root);
        tool.call(&Call { projects: &projects, control: &control, on_refresh }, arguments)
    }));

    let (token, mut sent) = (context.meta.get_progress_token(), 0.0);
    let outcome = loop {
        tokio::select! {
            biased;
            outcome = &mut work => break outcome,
            () = context.ct.cancelled() => return failure("cancelled"),
            () = tokio::time::sleep(PROGRESS_EVERY) => {}
        }
        let Some(indexing) = server.jobs.indexing(&job) else { continue };
        if start.elapsed() >= server.patience {
            guard.0 = None;
            break Ok(Ok(indexing.reply()));
        }
        if let Some(token) = token.clone() {
            // The protocol wants a number that only grows, and each phase counts from zero.
            sent += 1.0;
            let message = format!("Indexing: {}", indexing.message());
            // A client that is gone cancels the call.
            _ = context.peer.notify_progress(ProgressNotificationParam::new(token, sent).with_message(message)).await;
        }
    };
    match outcome {
        Ok(Ok(Reply { text, json })) => {
            let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
            result.structured_content = Some(json);
            result
        }
        Ok(Err(error)) => failure(error),
        Err(panic) => failure(format_args!("internal error: {panic}")),
    }
}

fn failure(cause: impl std::fmt::Display) -> CallToolResult {
    CallToolResult::error(vec![ContentBlock::text(Harmless(cause).to_string())])
}

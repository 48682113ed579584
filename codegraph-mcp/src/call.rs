//! One tool call: the work on a thread of its own, with its progress and cancellation.

use std::{
    sync::{Arc, Mutex},
    time::Duration,
};

use codegraph_query::{Arguments, Control, Harmless, Progress, Projects, Reply, Tool};
use rmcp::{
    RoleServer,
    model::{CallToolResult, ContentBlock, ProgressNotificationParam},
    service::RequestContext,
};

const PROGRESS_EVERY: Duration = Duration::from_millis(250);

/// Stops the work however its call ends, even when the future is dropped.
struct CancelOnDrop(Control);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

pub(crate) async fn run(
    tool: &'static Tool,
    projects: Arc<Projects>,
    arguments: Arguments,
    context: RequestContext<RoleServer>,
) -> CallToolResult {
    let latest = Arc::new(Mutex::new(None::<Progress>));
    let shared = latest.clone();
    // Indexing threads never wait to report: a newer figure follows at once.
    let control = Control::observed(move |progress| _ = shared.try_lock().map(|mut slot| *slot = Some(progress)));
    let _guard = CancelOnDrop(control.clone());
    let mut work = tokio::task::spawn_blocking(move || tool.call(&projects, arguments, &control));

    let (token, mut sent) = (context.meta.get_progress_token(), 0.0);
    let outcome = loop {
        tokio::select! {
            outcome = &mut work => break outcome,
            () = context.ct.cancelled() => return failure("cancelled"),
            () = tokio::time::sleep(PROGRESS_EVERY), if token.is_some() => {}
        }
        let progress = latest.lock().ok().and_then(|mut slot| slot.take());
        if let (Some(token), Some(Progress { phase, done, total })) = (token.clone(), progress) {
            // The protocol wants a number that only grows, and each phase counts from zero.
            sent += 1.0;
            let message = format!("Indexing: {phase:?}, {done} of {total} files");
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

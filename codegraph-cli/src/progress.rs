//! The progress bar.

use std::{
    io::{self, IsTerminal},
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use codegraph_query::{Control, Phase, Progress};
use indicatif::{ProgressBar, ProgressStyle};

/// Work that ends sooner shows no bar.
const QUIET: Duration = Duration::from_millis(150);

/// A bar on stderr that appears once indexing takes a while.
#[derive(Clone, Default)]
pub struct Bar(Arc<OnceLock<ProgressBar>>);

impl Bar {
    /// A control that moves the bar, if stderr is a terminal.
    pub fn control(&self) -> Control {
        if !io::stderr().is_terminal() {
            return Control::default();
        }
        let (bar, start) = (self.clone(), Instant::now());
        Control::observed(move |progress| {
            if start.elapsed() > QUIET {
                bar.show(progress);
            }
        })
    }

    /// Takes the bar off the screen.
    pub fn clear(&self) {
        self.0.get().inspect(|bar| bar.finish_and_clear());
    }

    fn show(&self, Progress { phase, done, total }: Progress) {
        let bar = self.0.get_or_init(|| {
            let style = ProgressStyle::with_template("{msg:8} {wide_bar} {pos}/{len} files");
            ProgressBar::no_length().with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        });
        bar.set_message(match phase {
            Phase::Discover => "Listing",
            Phase::Extract => "Parsing",
            Phase::Link => "Linking",
            Phase::Ask => "Asking",
            Phase::Store => "Writing",
        });
        // A phase that counts nothing leaves the bar where it was.
        if total > 0 {
            bar.update(|state| {
                state.set_len(total as u64);
                state.set_pos(done as u64);
            });
        }
    }
}

//! Which file an `#include` means.

use super::{commands, preprocess::ANGLED};
use crate::project::{FileId, Lookups, file_name, folder, join, shared_folders};

/// Beside the includer first; then, among namesakes, where its flags lead; then the nearest file whose path ends as
/// the include does.
pub(super) fn resolve(project: &mut Lookups<'_>, from: FileId, written: &str, style: u32) -> Option<FileId> {
    let (includer, is_angled) = (project.path(from), style == ANGLED);
    let namesakes = project.files_named(file_name(&written.replace('\\', "/")));
    let beside = join(folder(includer), written).filter(|_| !is_angled && !namesakes.is_empty());
    if let Some(found) = beside.and_then(|path| project.file_at(&path)).filter(|&found| found != from) {
        return Some(found);
    }
    let has_rivals = namesakes.len() > 1;
    if has_rivals && let Some(found) = commands::search(project, from, written, style) {
        return Some(found);
    }
    let ending = join("", written.trim_start_matches(['.', '/']))?;
    let rank = |&file: &FileId| {
        let path = project.written_path(file);
        let (root, tail) = path.split_at_checked(path.len().checked_sub(ending.len())?)?;
        // Code that is built on Windows or macOS may spell a header in any case. `<string.h>` is no `String.h`.
        let is_exact = tail == ending || project.path(file).ends_with(&ending);
        let is_named = is_exact || !is_angled && tail.eq_ignore_ascii_case(&ending) && !is_standard(&ending);
        if !is_named || file == from || !(root.is_empty() || root.ends_with('/')) {
            return None;
        }
        let is_include_folder =
            matches!(file_name(root.trim_end_matches('/')), "" | "include" | "includes" | "inc" | "uapi");
        // `<time.h>` is the system's, whatever some folder of the project calls its own header.
        let is_plausible = !is_angled || is_include_folder || ending.contains('/') || !is_standard(&ending);
        // A header has no flags of its own, but some source file's must lead to what it includes.
        let is_searched = has_rivals && commands::is_searched(project, root.trim_end_matches('/'));
        let nearness =
            (is_exact, includer.starts_with(root), shared_folders(path, includer), is_searched, is_include_folder);
        is_plausible.then_some((nearness, std::cmp::Reverse((root.len(), file))))
    };
    namesakes.iter().filter_map(rank).max().map(|(_, std::cmp::Reverse((_, file)))| file)
}

fn is_standard(header: &str) -> bool {
    const HEADERS: &str = "assert complex ctype dirent dlfcn endian err errno fcntl features fenv float fnmatch getopt glob \
        grp iconv inttypes io limits link locale malloc math memory netdb paths poll process pthread pwd regex sched search \
        semaphore setjmp signal stdarg stdatomic stdbool stddef stdint stdio stdlib string strings syslog termios threads \
        time unistd utime wchar wctype windows";
    header.strip_suffix(".h").is_some_and(|stem| HEADERS.split(' ').any(|known| known == stem))
}

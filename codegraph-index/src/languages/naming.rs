//! Which language a file is in: by its extension, its name, or what it holds.

use super::Language;
use crate::project::{extension, file_name, folder};

/// How much of a file shows whether it is a script.
pub(crate) const SHEBANG_BYTES: usize = 128;

impl Language {
    /// The language that a file's name points to.
    pub(crate) fn of_path(path: &str) -> Option<&'static Self> {
        let (name, extension) = (file_name(path), extension(path).unwrap_or_default());
        // Editors keep tree-sitter's queries there, which are not Scheme.
        if extension == "scm" && folder(path).split('/').any(|part| part == "queries") {
            return None;
        }
        let is_name = |known: &&str| known.strip_suffix('*').map_or(*known == name, |start| name.starts_with(start));
        Self::all()
            .find(|language| language.extensions.iter().any(|known| known.eq_ignore_ascii_case(extension)))
            .or_else(|| Self::all().find(|language| language.file_names.iter().any(is_name)))
    }

    /// The language of the file at `path`, which holds `text`.
    pub(crate) fn of_file(path: &str, text: &str) -> Option<&'static Self> {
        let own = extension(path).unwrap_or_default();
        Self::all()
            .find(|language| {
                language.claims.iter().any(|(shared, is_its)| shared.eq_ignore_ascii_case(own) && is_its(text))
            })
            .or_else(|| Self::of_path(path))
            .or_else(|| Self::of_script(text.as_bytes()).filter(|_| may_be_script(path)))
    }

    /// The language that the `#!` line at the start of `bytes` names.
    pub(crate) fn of_script(bytes: &[u8]) -> Option<&'static Self> {
        let line = bytes[..bytes.len().min(SHEBANG_BYTES)].strip_prefix(b"#!")?.split(|&byte| byte == b'\n').next()?;
        let mut words = str::from_utf8(line).ok()?.split_whitespace().filter(|word| !word.contains('='));
        let program = words.by_ref().map(file_name).find(|&word| word != "env" && !word.starts_with('-'))?;
        let program = program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        Self::all().find(|language| language.interpreters.contains(&program))
    }
}

/// Whether the file at `path` is source if it starts with a `#!` line.
///
/// Each such file costs every query a `stat`, so names like `LICENSE`, `Kconfig` and a fuzzer's hashes do not count.
pub(crate) fn may_be_script(path: &str) -> bool {
    let name = file_name(path);
    !name.contains('.') && name.len() < 32 && !name.starts_with(char::is_uppercase)
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn a_file_is_known_by_its_extension_name_or_text() {
        let cases = [
            ("a/Makefile", "", Some("make")),
            ("Dockerfile.dev", "", Some("dockerfile")),
            ("src/CMakeLists.txt", "", Some("cmake")),
            ("notes.txt", "#!/bin/sh\n", None),
            ("Rakefile", "", Some("ruby")),
            ("bin/run", "#!/usr/bin/env -S PATH=/bin python3.12 -u\n", Some("python")),
            ("v1.0/run", "#! /bin/sh -e\r\n", Some("shell")),
            ("bin/run", "#!/usr/bin/expect\n", None),
            ("a.m", "#import \"a.h\"\n", Some("objc")),
            ("a.m", "function a()\nend\n", Some("matlab")),
            ("a.h", "@interface A\n@end\n", Some("objc")),
            ("a.h", "#ifdef __OBJC__\n@interface A\n@end\n#endif\n", Some("c")),
            ("a.pl", "use strict;\n", Some("perl")),
            ("a.pl", "a(X) :- b(X).\n", Some("prolog")),
            ("queries/lua/tags.scm", "", None),
        ];
        for (path, text, expected) in cases {
            assert_eq!(Language::of_file(path, text).map(|language| language.name), expected, "{path}: {text}");
        }
    }
}

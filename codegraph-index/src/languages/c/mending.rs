//! Settles what the C++ grammar reads wrongly. Only the parser sees the result, and no byte moves.

const RESULT_TYPES: [&str; 8] = ["void", "bool", "char", "int", "long", "float", "double", "size_t"];
/// How far the end of a prototype is looked for.
const MAX_PROTOTYPE: usize = 512;

/// The grammar takes `void f(T* x, void (*g)());` for a variable that is made from `T * x` and a call. With `g` left
/// out, it can only be a prototype.
pub(super) fn mend(text: &str) -> Vec<u8> {
    let mut mended = text.as_bytes().to_vec();
    for open in memchr::memmem::find_iter(text.as_bytes(), "(*") {
        let before = text[..open].strip_suffix(' ').unwrap_or(&text[..open]);
        let before = RESULT_TYPES.iter().find_map(|word| before.strip_suffix(word));
        if !before.is_some_and(|before| before.trim_ascii_end().ends_with(['(', ','])) {
            continue;
        }
        let rest = &mut mended[open + "(*".len()..];
        let name = rest.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
        let end = rest.iter().take(MAX_PROTOTYPE).find(|byte| b";{=".contains(byte));
        if end == Some(&b';') && rest[name..].starts_with(b")(") {
            rest[..name].fill(b' ');
        }
    }
    mended
}

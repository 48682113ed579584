// Enough lexing to colour comments, strings and keywords. It knows families of syntax, and decides nothing about calls.

const SHARED = `as async await break case class continue else false for if import in is return self super true try while yield`;
/** The keywords of languages with `#` comments, which mostly have no braces, and those of the rest. */
const KEYWORDS = [
  `and assert begin def del do elif elsif end ensure except False finally from lambda module nil None not or pass raise
  rescue then True unless when with`,
  `abstract catch const default defer do enum export extends final finally fn fun func function impl implements interface
  let loop match mod mut namespace new nil null nullptr override package private protected pub public static struct switch
  template this throw throws trait typedef use using var virtual void where`,
].map((words) => new Set(`${SHARED} ${words}`.split(/\s+/)));

const HASH_COMMENTS = ["python", "ruby", "bash", "shell", "perl", "r", "julia", "elixir", "powershell"];
const DASH_COMMENTS = ["lua", "haskell", "sql", "ada", "elm"];
const QUOTED_TEXT = ["python", "ruby", "javascript", "typescript", "php", "lua", "bash", "dart"];

/** @param {string} language */
function lexer(language) {
  const comment = HASH_COMMENTS.includes(language)
    ? /#.*/
    : DASH_COMMENTS.includes(language)
      ? /--.*/
      : /\/\/.*|\/\*[^]*?(?:\*\/|$)/;
  // Elsewhere a lone quote starts a lifetime or a label.
  const single = QUOTED_TEXT.includes(language)
    ? /'''[^]*?(?:'''|$)|'(?:\\.|[^\\'\n])*'/
    : /'(?:\\.[^'\n]{0,8}|[^\\'\n])'/;
  const double = /"""[^]*?(?:"""|$)|"(?:\\[^]|[^\\"\n])*"|`[^`]*`/;
  const parts = [
    `(?<comment>${comment.source})`,
    `(?<string>${double.source}|${single.source})`,
    /(?<number>\d[\w.]*)|(?<word>[\p{L}_$][\p{L}\p{N}_$]*)|\s+|[^]/u.source,
  ];
  return new RegExp(parts.join("|"), "gu");
}

/**
 * @param {string[]} lines
 * @param {string} language
 */
export function tokensByLine(lines, language) {
  /** @type {{ kind: string, text: string }[][]} */
  const tokens = lines.map(() => []);
  const keywords = KEYWORDS[HASH_COMMENTS.includes(language) ? 0 : 1];
  let line = 0;
  for (const { 0: token, groups = {} } of lines.join("\n").matchAll(lexer(language))) {
    const kind = keywords.has(token) ? "keyword" : (["comment", "string", "number"].find((kind) => groups[kind]) ?? "");
    token.split("\n").forEach((text, index) => {
      if (index > 0) line++;
      if (text) tokens[line].push({ kind, text });
    });
  }
  return tokens;
}

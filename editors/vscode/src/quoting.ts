/** The server quotes names, paths and values as Markdown does, in backticks. */

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/;

/** What is quoted has the odd places. */
export function splitAtQuotes(text: string): string[] {
  const [before = "", ...rest] = text.split(CODE_SPAN);
  const parts = [before];
  for (let at = 0; at < rest.length; at += 3) {
    const [fence, quoted = "", after = ""] = rest.slice(at, at + 3);
    parts.push(fence === "`" ? quoted : quoted.replace(/^ (.*) $/, "$1"), after);
  }
  return parts;
}

/** For a place that shows no Markdown. */
export function plain(text: string): string {
  return splitAtQuotes(text)
    .map((part, at) => (at % 2 ? `“${part}”` : part))
    .join("");
}

/** A diff's lines are a file's own, so their backticks quote nothing. */
export function linesOf(report: string): { line: string; inDiff: boolean }[] {
  let inDiff = false;
  return report.split("\n").map((line) => {
    inDiff = line.startsWith("@@") || (inDiff && /^[-+ \\]/.test(line));
    return { line, inDiff };
  });
}

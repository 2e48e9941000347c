// How the grid shows, orders and copies values. A number that JavaScript would round comes as a string.

const numericType = /^(u?(tiny|small|big|huge)?int(eger|\d*)$|(big)?(decimal|numeric)|number|double|float|real)/i;
const decimal = /^(-?)(\d+)(?:\.(\d+))?$/;

export function isNumeric(type: string, values: unknown[]): boolean {
  const isList = type.endsWith(']');
  return (numericType.test(type) && !isList) || values.some((value) => typeof value === 'number');
}

export function textOf(value: unknown): string {
  return value === null ? 'NULL' : typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** A value on one line of bounded length. */
export function lineOf(value: unknown): string {
  return textOf(value)
    .slice(0, 500)
    .replace(/\r\n|[\r\n]/g, '↵');
}

/** A value in full, with JSON indented. The tokens are kept as they are, so that no number is rounded. */
export function wholeOf(value: unknown): string {
  const text = textOf(value);
  if (!/^\s*[[{]/.test(text) || !isJSON(text)) {
    return text;
  }
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, 40))}`;
  return text.replace(/"(?:[^"\\]|\\.)*"|\[\s*\]|\{\s*\}|[[\]{},:]|\s+/g, (token) => {
    if (token === '[' || token === '{') {
      depth++;
      return token + newLine();
    }
    if (token === ']' || token === '}') {
      depth--;
      return newLine() + token;
    }
    return token === ',' ? token + newLine() : token === ':' ? ': ' : token.trim();
  });
}

function isJSON(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

const collator = new Intl.Collator();

/** Orders two values that are not null. */
export function compare(a: unknown, b: unknown, numeric: boolean): number {
  const [left, right] = [textOf(a), textOf(b)];
  const difference = numeric ? Number(left) - Number(right) : Number.NaN;
  if (Number.isNaN(difference)) {
    return collator.compare(left, right);
  }
  return difference || compareDecimals(left, right);
}

/** Tells apart long numbers that are the same double. */
function compareDecimals(left: string, right: string): number {
  const scale = Math.max(left.length, right.length);
  const [a = 0n, b = 0n] = [left, right].map((text) => {
    const [, sign = '', whole = '0', fraction = ''] = decimal.exec(text) ?? [];
    return BigInt(sign + whole + fraction.padEnd(scale, '0'));
  });
  return Math.sign(Number(a - b));
}

// These are the patterns of runner/datafile/formulas.go.
const formula = /^([\t\r]|\s*[-+=@])/;
const harmless = /^ *[-+][\d ().,/%-]*([eE][-+]?\d+|(x|ext\.? ?)\d+)?$/;

/** Rows as a spreadsheet pastes them. What it would run as a formula stays text. */
export function tabSeparated(rows: unknown[][]): string {
  const field = (value: unknown) => {
    const text = value === null ? '' : textOf(value);
    const safe = formula.test(text) && !harmless.test(text) ? `'${text}` : text;
    return /["\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
  };
  return rows.map((row) => row.map(field).join('\t')).join('\n');
}

// Writes numbers as the text report does (rt/format/wording.h).

const grouped = d3.format(',d');

/** "1 thread", "2 threads" */
function counted(number, one, many = one + 's') {
  return `${grouped(number)} ${number === 1 ? one : many}`;
}

function shareOf(part, whole) { return whole === 0 ? 0 : part / whole; }

/** "1.23 ms", or "~1.2 ms" for an estimate. */
function duration(ns, isEstimated = false) {
  const mark = isEstimated ? '~' : '';
  if (ns < 0.1)
    return mark + (ns <= 0 ? '0 ns' : '<0.1 ns');
  // What the last digit stands for. It and the value are in tenths of a nanosecond.
  let step = 1;
  while (Math.round(10 * ns / step) >= (isEstimated ? 100 : 1000))
    step *= 10;
  const value = Math.round(10 * ns / step) * step;
  const units = [ 'ns', 'us', 'ms', 's' ];
  const rank = d3.bisectRight([ 1e4, 1e7, 1e10 ], value);
  const unit = 10 * 1000 ** rank;
  const decimals = Math.max(0, Math.round(Math.log10(unit / step)));
  return `${mark}${(value / unit).toFixed(decimals)} ${units[rank]}`;
}

/** "12.3%". Only none is 0%, and only all is 100%. An estimate has two digits. */
function percentage(share, isEstimated = false) {
  const decimals = share > 0 && share !== 1 && (!isEstimated || share < 0.0995) ? 1 : 0;
  const scale = 10 ** decimals;
  const number = Math.round(100 * share * scale);
  if (number === 0 && share > 0)
    return '<0.1%';
  const shown = number === 100 * scale && share < 1 ? number - 1 : number;
  return (shown / scale).toFixed(decimals) + '%';
}

/** "1.50 MiB" */
function bytesText(bytes) {
  if (bytes < 1024)
    return `${Math.round(bytes)} B`;
  const rank = Math.floor(Math.log2(bytes) / 10);
  const amount = bytes / 1024 ** rank;
  return `${amount.toFixed(amount < 10 ? 2 : amount < 100 ? 1 : 0)} ${' KMGTPEZY'[rank]}iB`;
}

/** For the round numbers on an axis: "1.50 ms" becomes "1.5 ms". */
function withoutZeros(text) { return text.replace(/(\.\d*?)0+ /, '$1 ').replace('. ', ' '); }

function baseName(path) { return path.slice(path.lastIndexOf('/') + 1); }

/** "solver.cpp:12" */
function placeText({file, line}) { return baseName(file) + (line ? `:${line}` : ''); }

/** The positions just after each of a name's namespaces and classes. */
function scopeEnds(name) {
  return [...name.split(' {')[0].matchAll(/::/g) ].map(match => match.index + 2);
}

/**
 * A name without as many of its outer namespaces as it must lose to fit. One of several words then
 * loses its start, which in C is what a namespace is in C++. What is left may still be too long.
 */
function fittedName(name, characters) {
  const forms = [ 0, ...scopeEnds(name) ].map(start => name.slice(start));
  const form = forms.find(one => one.length <= characters) ?? forms.at(-1);
  const lastWord = /^\w+$/.test(form) && form.match(/^.*[^_]_+([a-z]{3}.*)/i)?.[1];
  if (form.length <= characters || !lastWord)
    return form;
  return lastWord.length + 1 <= characters ? `\u2026${form.slice(1 - Math.floor(characters))}`
                                           : lastWord;
}

// For the sections that show rows of the JSON report as they are. Those name functions by symbol.

const {reported} = profile;

const functionsBySymbol =
    new Map(functions.slice().reverse().map(fn => [fn.symbol || fullNameOf(fn), fn]));

/** A function that has no row, such as one that was inlined, still has a name. */
function functionNamed(symbol, name = symbol) {
  return functionsBySymbol.get(symbol) ?? {id : -1, name, full_name : '', file : ''};
}

function symbolPathColumn() {
  return callPathColumn(row => row.path.map(one => functionNamed(one)));
}

function durationColumn(title, key) {
  return figureColumn(title, key, ns => ns ? duration(ns) : '');
}

function bytesColumn(title, key) {
  return figureColumn(title, key, bytes => bytes ? bytesText(bytes) : '');
}

function whereColumn() { return minor(wordsColumn('where', placeText)); }

/**
 * A table whose first column picks the row that drawDetails(parent, row) shows below it. At first
 * that is the first row.
 */
function addTableWithDetails(section, [ title, remark ], columns, rows, drawDetails) {
  const [first, ...others] = columns;
  const draw = (cell, row) =>
      cell.append('a')
          .attr('href', addressOf(addressedSection(), {row : rows.indexOf(row)}))
          .attr('title', first.value(row))
          .text(first.value(row));
  const table = new Table(addCard(section, title, remark), [ {...first, draw}, ...others ], rows,
                          {pageSize : 12});
  const below = section.append('div');
  follow(below, [ 'row' ], () => {
    const row = rows[Number(stated('row'))] ?? rows[0];
    table.mark(other => other === row);
    if (row)
      drawDetails(below.text(''), row);
  });
}

/** Nothing is added where there are no rows. */
function addRows(parent, [ title, remark = '' ], columns, rows, options = {
  pageSize : 10
}) {
  if (rows.length)
    new Table(addCard(parent, title, remark), columns, rows, options);
}

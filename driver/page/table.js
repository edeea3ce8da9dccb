// A table that sorts, and that draws only its first rows however many it has.
//
// A column has a `title`, and either `text(row)` or `draw(cell, row)`. With `value(row)` it sorts,
// and with `share(row)` it has a bar, in `colour(row)` if it has that. Its `kind` is 'words' or
// 'name', or else it holds figures.

class Table {
  /**
   * Until the user sorts them, the rows are ordered by the column `sortedBy`, or left as given. The
   * address has the table's state under the name of its card.
   */
  constructor(parent, columns, rows, {sortedBy = '', pageSize = 50} = {}) {
    this.columns = columns.filter(Boolean);
    this.isMarked = _ => false;
    const name = keyOf(parent.node().closest('[data-card]').dataset.card);
    this.sortKey = `${name}.sort`;
    const rowsKey = `${name}.rows`;

    const table = parent.append('div').attr('class', 'scroller').append('table');
    this.heads = table.append('thead').append('tr').selectAll('th').data(this.columns).join('th');
    this.heads.attr('scope', 'col').attr('class', classesOf);
    this.heads.filter(column => !column.value).text(column => column.title);
    this.heads.filter(column => column.value)
        .append('button')
        .text(column => column.title)
        .on('click', column => this.sortBy(column));
    this.body = table.append('tbody');
    onKeys(this.body, {ArrowUp : () => this.moveFocus(-1), ArrowDown : () => this.moveFocus(1)});
    this.body.on('focusin', () => this.letTabReach(d3.event.target.closest('tr')));
    this.more = parent.append('button').attr('class', 'more');
    this.more.on('click', () => go({[rowsKey] : 4 * this.shown}, {isSmallStep : true}));
    this.given = rows;
    follow(this.body, [ this.sortKey, rowsKey ], () => {
      const [, sign, title] = stated(this.sortKey).match(/^(-?)(.*)/s);
      const wanted = this.columns.find(column => column.value && column.title === title);
      this.sorted =
          wanted ?? this.columns.find(column => column.value && column.title === sortedBy);
      this.isAscending = Boolean(wanted) && !sign;
      this.shown = Math.max(pageSize, Number(stated(rowsKey)) || 0);
      this.setRows(this.given);
    });
  }

  setRows(rows) {
    this.given = rows;
    this.rows = rows.slice();
    if (this.sorted) {
      const order = this.isAscending ? d3.ascending : d3.descending;
      this.rows.sort((a, b) => order(this.sorted.value(a), this.sorted.value(b)));
    }
    this.draw();
  }

  sortBy(column) {
    const isAscending = column === this.sorted ? !this.isAscending : Boolean(column.kind);
    go({[this.sortKey] : (isAscending ? '' : '-') + column.title}, {isSmallStep : true});
  }

  /**
   * Tab stops in one row only, so that it soon gets past the table. The arrows reach the others.
   */
  letTabReach(line) {
    this.body.selectAll('a').attr('tabindex', -1);
    d3.select(line).selectAll('a').attr('tabindex', null);
  }

  focusRow(row) {
    this.body.selectAll('tr').filter(one => one === row).select('a').node()?.focus();
  }

  /** Highlights the rows that pass a test. */
  mark(isMarked) {
    this.isMarked = isMarked;
    this.body.selectAll('tr').classed('marked', isMarked);
  }

  draw() {
    const direction = this.isAscending ? 'ascending' : 'descending';
    this.heads.attr('aria-sort', column => column === this.sorted ? direction : null);
    this.body.text('');
    for (const row of this.rows.slice(0, this.shown)) {
      const line = this.body.append('tr').datum(row);
      for (const column of this.columns)
        drawCell(line.append('td'), column, row);
    }
    // A click anywhere in a row follows its link.
    this.body.selectAll('tr').on('click', (_, index, lines) => {
      if (!d3.event.target.closest('a') && getSelection().isCollapsed)
        lines[index].querySelector('a[href]')?.click();
    });
    this.mark(this.isMarked);
    this.letTabReach(this.body.select('a[href]').node()?.closest('tr'));
    const left = this.rows.length - this.shown;
    this.more.attr('hidden', left > 0 ? null : '').text(`Show more (${grouped(left)} left)`);
  }

  moveFocus(step) {
    const lines = this.body.selectAll('tr').nodes();
    let index = lines.indexOf(document.activeElement.closest('tr')) + step;
    while (lines[index] && !lines[index].querySelector('a[href]'))
      index += step;
    lines[index]?.querySelector('a[href]').focus();
  }
}

function classesOf({kind, share, isMinor, isWideOnly}) {
  return [ kind, share && 'share', isMinor && 'minor', isWideOnly && 'wide-only' ]
      .filter(Boolean)
      .join(' ');
}

function drawCell(cell, column, row) {
  cell.attr('class', classesOf(column));
  if (column.draw)
    column.draw(cell.append('div'), row);
  else
    cell.text(column.text(row));
  if (column.share)
    cell.style('--share', `${100 * Math.min(1, column.share(row))}%`);
  if (column.colour)
    cell.style('--bar', column.colour(row));
}

// The columns that many tables have.

/** The same column, but the first to go where room is short. */
function minor(column) { return column && {...column, isMinor : true}; }

/** The same column, which stays beside a function's panel but goes on a narrow screen. */
function wideOnly(column) { return column && {...column, isWideOnly : true}; }

function figureColumn(title, key, text = grouped) {
  return {
    title,
    value : row => row[key] ?? -1,
    text : row => row[key] === null ? '' : text(row[key])
  };
}

function wordsColumn(title, text) { return {title, kind : 'words', text, value : text}; }

/** For words that may be long, which then take several lines. */
function wrappingColumn(title, text) { return {...wordsColumn(title, text), kind : 'words whole'}; }

/** For paths, of which the end says the most. */
function pathColumn(title, text) {
  const draw = (cell, row) => cell.append('span')
                                  .attr('class', 'function tail')
                                  .attr('title', text(row))
                                  .append('bdi')
                                  .attr('dir', 'ltr')
                                  .text(text(row));
  return {...nameColumn(title, text), draw};
}

/** Takes the room that the other columns leave, and cuts what does not fit. */
function nameColumn(title, text) {
  const draw = (cell, row) => cell.append('span').text(text(row)).attr('title', text(row));
  return {title, kind : 'name', value : text, draw};
}

/** For rows that hold a call path, whose functions framesOf(row) gives. */
function callPathColumn(framesOf) {
  const value = row => framesOf(row).map(fn => fn.name).join(' > ');
  return {
    title : 'call path',
    kind : 'name',
    value,
    draw : (cell, row) => addPath(cell, framesOf(row))
  };
}

function functionColumn(title, fnOf) {
  const draw = (cell, row) => addFunctionLink(cell, fnOf(row));
  return {title, kind : 'name', value : row => fnOf(row).name.toLowerCase(), draw};
}

function shareColumn(title, key, whole, estimated = '') {
  const share = row => shareOf(row[key], whole);
  return {title, share, value : share, text : row => percentage(share(row), row[estimated])};
}

/** `which` is 'self' or 'total'. There is no such column where nothing was timed. */
function timeColumn(which) {
  const text = row => duration(row[`${which}_ns`], row[`${which}_estimated`]);
  return isTimed && {title : which, value : row => row[`${which}_ns`], text};
}

function timeShareColumn(which, wholeNs = profile.wall_ns) {
  return isTimed && shareColumn(`${which}%`, `${which}_ns`, wholeNs, `${which}_estimated`);
}

/** A bar of parts {name, value, colour}, over a table of them. */
function addBreakdown(parent, parts, [ nameTitle, valueTitle ], text) {
  const whole = d3.sum(parts, part => part.value);
  addStackedBar(parent, parts.map(part => ({...part, text : text(part.value)})));
  const draw = (cell, part) => cell.call(addSwatch, part.colour).append('span').text(part.name);
  new Table(parent,
            [
              {title : nameTitle, kind : 'name', draw}, figureColumn(valueTitle, 'value', text),
              {title : 'share', text : part => percentage(shareOf(part.value, whole))}
            ],
            parts);
}

function partsOf(figuresByName) {
  return Object.entries(figuresByName)
      .map(([ name, value ], index) => ({name, value, colour : seriesColour(index)}));
}

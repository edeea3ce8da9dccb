// The table of functions, and beside it the callers, callees and call targets of one.

function drawFunctions(section) {
  const layout = section.append('div').attr('class', 'split');
  const card = layout.append('div').attr('class', 'card').attr('data-card', 'Functions');
  const toolbar = addToolbar(card);
  const count = toolbar.append('h2').text(countText(functions));
  const table =
      new Table(card, functionColumns(), functions, {sortedBy : isTimed ? 'self' : 'calls'});
  follow(addSearch(toolbar, 'Filter by name'), [ 'find' ], () => {
    const rows = functions.filter(matcherOf(stated('find')));
    count.text(countText(rows));
    table.setRows(rows);
  });

  if (metrics.length)
    addRemark(card, 'Metrics are complete unless marked: > some calls went unmeasured; ' +
                        '< it takes in callees that did; ? both.');

  onKeys(section, {Escape : () => go({fn : ''})});
  const panel = layout.append('aside').attr('class', 'card').attr('tabindex', -1);
  let shown;
  follow(panel, [ 'fn' ], () => {
    const fn = stated('fn') ? functionsById.get(Number(stated('fn'))) : undefined;
    table.mark(row => row === fn);
    layout.classed('open', Boolean(fn));
    panel.attr('hidden', fn ? null : '').text('');
    if (fn) {
      drawFunction(panel, fn);
      panel.property('scrollTop', 0).node().scrollIntoView({block : 'nearest'});
      panel.node().focus({preventScroll : true});
    } else {
      table.focusRow(shown);
    }
    shown = fn;
  });
}

function countText(rows) {
  return counted(rows.filter(fn => fn.id !== UNPROBED).length, 'function');
}

function nsPerCall(fn) { return shareOf(fn.total_ns, fn.calls ?? 0); }
function perCallText(fn) { return fn.calls ? duration(nsPerCall(fn), fn.total_estimated) : ''; }

/** N samples are good to about 1/sqrt(N) of their sum. */
function uncertaintyText(fn) {
  if (!fn.self_estimated)
    return '';
  return fn.samples ? `${Math.max(1, Math.round(100 / Math.sqrt(fn.samples)))}%` : 'n/a';
}

function metricColumns(metric) {
  return [ 'self', 'total' ].map(which => {
    const key = `${metric.name}_${which}`;
    const text = fn => fn[key] === null ? '' : metric.text(fn[key], fn[`${key}_doubt`]);
    return {...figureColumn(`${which} ${metric.name}`, key), text};
  });
}

function functionColumns() {
  const hasEstimates = functions.some(fn => fn.self_estimated);
  const hasHeap = 'alloc_bytes' in profile.functions;
  return [
    functionColumn('function', fn => fn),
    wideOnly(timeShareColumn('self')),
    timeColumn('self'),
    minor(hasEstimates && {title : '+/-', text : uncertaintyText}),
    minor(timeShareColumn('total')),
    wideOnly(timeColumn('total')),
    wideOnly(hasCpu && figureColumn('cpu', 'cpu_ns', cpuText)),
    hasCounts && figureColumn('calls', 'calls'),
    minor(isTimed && hasCounts && {title : 'per call', value : nsPerCall, text : perCallText}),
    minor(hasHeap && figureColumn('allocated', 'alloc_bytes', bytesText)),
    minor(hasHeap && figureColumn('live', 'live_bytes', bytesText)),
    ...metrics.flatMap(metricColumns).map(minor),
  ];
}

function drawFunction(panel, fn) {
  panel.append('button').attr('class', 'close').text('Close').on('click', () => go({fn : ''}));
  panel.append('h2').attr('class', 'function').text(fn.name);
  const time = which =>
      isTimed && `${timeColumn(which).text(fn)} (${timeShareColumn(which).text(fn)})`;
  addFacts(panel, [
    [ 'full name', fn.full_name ],
    [ 'where', fn.file + (fn.line ? `:${fn.line}` : '') ],
    [ 'groups', fn.groups.replaceAll(',', ', ') ],
    [ 'calls', fn.calls === null ? 'not counted' : grouped(fn.calls) ],
    [ 'total', time('total') ],
    [ 'self', time('self') ],
    [ 'cpu', hasCpu && `${cpuText(fn.cpu_ns)}, or ${cpuText(fn.total_cpu_ns)} with callees` ],
    [ 'blocked', fn.blocked_ns && cpuText(fn.blocked_ns) ],
    [ 'shortest call', fn.shortest_ns && duration(fn.shortest_ns) ],
    [ 'longest call', fn.longest_ns && duration(fn.longest_ns) ],
    [
      'allocated',
      fn.alloc_count && `${bytesText(fn.alloc_bytes)} in ${counted(fn.alloc_count, 'block')}`
    ],
    ...metrics.flatMap(metricColumns).map(column => [column.title, column.text(fn)]),
  ]);
  addRemark(panel)
      .append('a')
      .text('Find in the flame graph')
      .attr(
          'href',
          addressOf('flame',
                    {find : fn.name, exactly : fn.id, of : fn.idle_ns > 0 ? ALL_THREADS.key : ''}));
  if (sourceLines.some(row => row.fn === fn.id))
    addRemark(panel).append('a').text('Show its source').attr('href', addressOf('source', {
                                                                fn : fn.id
                                                              }));
  addNeighbours(panel, 'Called by', fn, 'callee', 'caller');
  addNeighbours(panel, 'Calls to', fn, 'caller', 'callee');
  addTargets(panel, fn);
}

/** The rows whose column `key` is `wanted`. */
function rowsWhere(columns, key, wanted) {
  const positions = d3.range(columns[key].length).filter(index => columns[key][index] === wanted);
  const pick = ([ name, cells ]) => [name, positions.map(index => cells[index])];
  return rowsOf(Object.fromEntries(Object.entries(columns).map(pick)));
}

function addNeighbours(panel, title, fn, ownEnd, otherEnd) {
  const rows = rowsWhere(profile.edges, ownEnd, fn.id);
  if (!rows.length)
    return;
  // The total of a callee that was already open is counted further up.
  const unlessRecursive = (column, instead) =>
      column && {...column, text : row => row.recursive ? instead : column.text(row)};
  const columns = [
    functionColumn('function', row => functionOf(row[otherEnd])),
    wideOnly(unlessRecursive(timeShareColumn('total', fn.total_ns), '')),
    unlessRecursive(timeColumn('total'), 'recursive'), figureColumn('calls', 'calls'),
    wideOnly(wordsColumn('kind', row => row.kinds))
  ];
  const part = panel.append('div').attr('data-card', title);
  part.append('h3').text(title);
  new Table(part, columns, rows, {sortedBy : isTimed ? 'total' : 'calls', pageSize : 10});
}

function addTargets(panel, fn) {
  const rows = rowsWhere(profile.sites, 'caller', fn.id).filter(row => hasTargets(row.kind));
  for (const targets of d3.group(rows, row => `${row.site} ${row.kind}`).values()) {
    const site = targets[0];
    const part = panel.append('div').attr('data-card', 'Targets');
    part.append('h3')
        .text(`Targets of the ${site.kind} call`)
        .append('small')
        .text(placeText(site));
    const columns = [
      functionColumn('function', row => functionOf(row.callee)),
      shareColumn('share', 'calls', d3.sum(targets, row => row.calls)),
      figureColumn('calls', 'calls')
    ];
    new Table(part, columns, targets, {pageSize : 10});
  }
}

// The first section: where the time went, then the call kinds and the run's setting.

function drawOverview(section) {
  for (const note of profile.notes)
    section.append('p').attr('class', 'note').text(note);
  addRunTiles(section);
  addFailedAllocations(section);
  addEndings(section);
  addFindings(addLeaders(section));
  const columns = addColumns(section);
  const left = columns.append('div');
  if (hasCounts)
    addBreakdown(addCard(left, 'Call kinds'), partsOf(profile.call_kinds), [ 'kind', 'calls' ],
                 grouped);
  addHottestPath(left);
  addSetting(columns.append('div'));
}

/** The text report's heading, without the two lines that the title and the tiles have. */
function addFindings(card) {
  const findings = profile.heading.split('\n').slice(2);
  if (findings.length)
    card.append('ul')
        .attr('class', 'findings')
        .selectAll('li')
        .data(findings)
        .join('li')
        .text(line => line);
}

function addSetting(parent) {
  const settings = rowsOf(profile.settings);
  const facts = rows => rows.map(({name, values}) => [name, values.join('\n')]);
  const differing = settings.filter(row => row.differs);
  if (differing.length)
    addFacts(addCard(parent, 'What differs between ranks'), facts(differing));
  const card = addCard(parent, 'The run');
  // Variables and the libraries' settings can be hundreds, and some settings are each rank's own.
  const isDetail = row => /^(env|tally|mpi\.[cp]var)\./.test(row.name) || row.name === 'local_rank';
  const alike = settings.filter(row => !row.differs);
  addFacts(card, facts(alike.filter(row => !isDetail(row))));
  const details = card.append('details');
  details.append('summary').text('Settings and variables');
  addFacts(details, facts(alike.filter(isDetail)));
}

function addRunTiles(section) {
  const {processes, threads, wall_ns : wallNs} = profile;
  const peak = profile.memory.peak_rss_bytes;
  addTiles(section, [
    [
      'Wall time', duration(profile.longest_ns),
      isTimed && threads > 1 && `${duration(wallNs)} in all threads`
    ],
    [ 'Calls', hasCounts && grouped(d3.sum(functions, fn => fn.calls)), countText(functions) ],
    [ 'Threads', grouped(threads), counted(processes, 'process', 'processes') ],
    [ 'Peak memory', peak && bytesText(peak), processes > 1 ? 'sum of the peaks' : 'resident' ],
  ]);
}

function addLeaders(section) {
  const {key} = mainMeasure;
  const whole = d3.sum(functions, fn => fn[key]);
  const card = isTimed ? addCard(section, 'Where the time went', 'self time, waiting included')
                       : addCard(section, 'Where the calls went', 'this run was not timed');
  const parts = leaders.map(fn => ({
                              name : fn.name,
                              value : fn[key],
                              colour : colourOf(fn),
                              text : measureText(mainMeasure, fn)
                            }));
  const rest = whole - d3.sum(parts, part => part.value);
  const isEstimated = leaders.some(fn => fn[mainMeasure.selfDoubt]);
  parts.push({
    name : 'others',
    value : rest,
    colour : OTHER_COLOUR,
    text : mainMeasure.text(rest, isEstimated)
  });
  addStackedBar(card.classed('wide-bars', true), parts, whole);
  const draw = (cell, fn) => cell.call(addSwatch, colourOf(fn)).call(addFunctionLink, fn);
  const columns = [
    {...functionColumn('function', fn => fn), draw}, {
      ...isTimed ? timeShareColumn('self') : shareColumn('calls%', 'calls', whole),
      colour : colourOf
    },
    minor(timeColumn('self')), minor(timeColumn('total')), minor(figureColumn('calls', 'calls')),
    minor(wordsColumn('where', placeText))
  ];
  new Table(card, columns, functions, {pageSize : SERIES_COLOURS});
  return card;
}

/** Follows the heaviest callee down, for as long as it outweighs what its caller does itself. */
function addHottestPath(parent) {
  const tree = topDownTree(profile.paths, mainMeasure);
  const steps = [];
  for (let frame = tree.root;;) {
    const callees = tree.childrenOf(frame);
    if (!callees.length || callees[0].value < frame.value - d3.sum(callees, one => one.value))
      break;
    steps.push(frame = callees[0]);
  }
  if (steps.length < 2)
    return;
  const columns = [
    functionColumn('function', frame => functionOf(frame.fn)),
    shareColumn('share', 'value', tree.root.value, 'doubt')
  ];
  new Table(addCard(parent, 'Heaviest call path', 'outermost first'),
            columns.map(column => ({...column, value : null})), steps, {pageSize : 12});
}

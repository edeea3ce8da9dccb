// The first section: what stands out and where the time went, then the call kinds and the run's
// setting.

function drawOverview(section) {
  addFindings(section);
  addNotes(section, profile.notes);
  addRunTiles(section);
  addDeadlocks(section);
  addFailedAllocations(section);
  addEndings(section);
  if (hasCpu) {
    addCpuLeaders(section);
    addWaits(section);
  } else {
    addLeaders(section);
  }
  const [left, right] = addTwoColumns(section);
  if (hasCounts)
    addBreakdown(addCard(left, 'Call kinds'), partsOf(profile.call_kinds), [ 'kind', 'calls' ],
                 grouped);
  addHottestPath(left);
  addSetting(right);
}

/** Where each rule of reports/findings/ has its evidence. */
function evidenceFor({rule, file, line}) {
  const isThere = row => row.file === file && row.line === line;
  const hottest = d3.maxIndex(sourceLines, row => row.cpu_ns);
  const lastSeen = addressOf('overview', {card : 'last-seen'});
  return {
    crash : lastSeen,
    mpi_abort : lastSeen,
    stuck_ranks : lastSeen,
    killed : lastSeen,
    deadlock : addressOf('overview', {card : 'deadlock'}),
    late_rank : addressOf(profile.mpi ? 'messages' : 'ranks'),
    imbalanced_region : addressOf('openmp', {row : reported.openmp.findIndex(isThere)}),
    contended_lock : addressOf('locks'),
    mostly_waiting : addressOf('flame', {measure : 'blocked_ns'}),
    hot_line : addressOf('source', {fn : sourceLines[hottest]?.fn, at : hottest}),
    heap_holder : addressOf('memory', {card : 'paths-that-hold-the-heap'}),
    one_target : addressOf('sites', {kind : 'one-virtual'}),
  }[rule];
}

function addFindings(section) {
  if (!reported.findings.length)
    return;
  const list = addCard(section, 'Findings').append('ul').attr('class', 'findings');
  for (const finding of reported.findings)
    list.append('li').append('a').attr('href', evidenceFor(finding)).text(finding.text);
}

function addCpuLeaders(section) {
  const share = shareColumn('cpu%', 'cpu_ns', profile.cpu_ns);
  new Table(addCard(section, 'Who used the processors').classed('wide-bars', true),
            [
              functionColumn('function', fn => fn), {...share, text : cpuShareText},
              minor(figureColumn('cpu', 'cpu_ns', cpuText)),
              minor(figureColumn('total cpu', 'total_cpu_ns', cpuText)), minor(timeColumn('total')),
              minor(hasCounts && figureColumn('calls', 'calls')),
              minor(wordsColumn('where', placeText))
            ],
            functions.filter(fn => fn.cpu_ns > 0), {sortedBy : 'cpu%', pageSize : SERIES_COLOURS});
}

function addWaits(section) {
  const {places, busy_wall_ns : wholeNs, idle} = profile.waits;
  const rows = rowsOf(places);
  if (!rows.length && !idle)
    return;
  const card = addCard(section, 'Where threads waited', 'as a share of the busy threads\' time');
  const share = row => shareOf(row.ns, wholeNs);
  const caller = functionColumn('called from', row => functionOf(row.caller));
  const columns = [
    functionColumn('function', row => functionOf(row.fn)),
    {...caller, draw : (cell, row) => row.caller !== UNPROBED && caller.draw(cell, row)},
    {title : 'wait%', share, value : share, text : row => percentage(share(row), true)},
    minor(figureColumn('blocked', 'ns', cpuText))
  ];
  if (rows.length)
    new Table(card.classed('wide-bars two-names', true), columns, rows,
              {sortedBy : 'wait%', pageSize : 5});
  if (idle)
    addRemark(card, idle);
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

function probeShareText() {
  return profile.probe_share < 0.01 ? 'under 1%'
                                    : `about ${Math.round(100 * profile.probe_share)}%`;
}

function addRunTiles(section) {
  const {processes, threads, wall_ns : wallNs} = profile;
  const peak = profile.memory.peak_rss_bytes;
  addTiles(section, [
    [
      'Wall time', duration(profile.longest_ns),
      isTimed && threads > 1 && `${duration(wallNs)} in all threads`
    ],
    [
      'On a CPU', hasCpu && duration(profile.cpu_ns),
      profile.probe_share > 0 && `probes: ${probeShareText()}`
    ],
    [
      'Blocked', hasCpu && duration(profile.blocked_ns),
      profile.stopped_ns > 0 ? `stopped for ${duration(profile.stopped_ns)}`
                             : idleNs > 0 && `${duration(idleNs)} in idle threads`
    ],
    [
      'Waiting for a core', hasCpu && duration(profile.runnable_ns),
      profile.lacked_cores && 'inflates wall times'
    ],
    [ 'Probes', !hasCpu && profile.probe_share > 0 && probeShareText(), 'of the time' ],
    [ 'Calls', hasCounts && grouped(d3.sum(functions, fn => fn.calls)), countText(functions) ],
    [ 'Threads', grouped(threads), counted(processes, 'process', 'processes') ],
    [ 'Peak memory', peak && bytesText(peak), processes > 1 ? 'sum of the peaks' : 'resident' ],
  ]);
}

/** For a profile without samples, which cannot tell running from waiting. */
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
}

/** Follows the heaviest callee down, for as long as it outweighs what its caller does itself. */
function addHottestPath(parent) {
  const tree = topDownTree(scopes[0].paths, mainMeasure);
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

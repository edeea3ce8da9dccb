// The first section: where the time went, then the call kinds and the run's setting.

function drawOverview(section) {
  for (const note of profile.notes)
    section.append('p').attr('class', 'note').text(note);
  addFindings(section);
  addRunTiles(section);
  addDeadlocks(section);
  addFailedAllocations(section);
  addEndings(section);
  if (hasCpu)
    addCpuLeaders(section);
  addLeaders(section);
  const [left, right] = addTwoColumns(section);
  if (hasCounts)
    addBreakdown(addCard(left, 'Call kinds'), partsOf(profile.call_kinds), [ 'kind', 'calls' ],
                 grouped);
  addHottestPath(left);
  addSetting(right);
}

/** Where each rule of reports/findings/ has its evidence. */
function evidenceFor(rule) {
  const hottest = d3.maxIndex(sourceLines, row => row.cpu_ns);
  return {
    deadlock : addressOf('locks'),
    late_rank : addressOf(profile.mpi ? 'messages' : 'ranks'),
    imbalanced_region : addressOf('openmp'),
    contended_lock : addressOf('locks'),
    mostly_waiting : addressOf('flame', {measure : 'blocked_ns'}),
    hot_line : addressOf('source', {fn : sourceLines[hottest]?.fn, at : hottest}),
    heap_holder : addressOf('memory'),
    one_target : addressOf('sites', {kind : 'one-virtual'}),
  }[rule];
}

function addFindings(section) {
  if (!reported.findings.length)
    return;
  const list = addCard(section, 'Findings').append('ul').attr('class', 'findings');
  for (const {rule, text} of reported.findings)
    list.append('li').append('a').attr('href', evidenceFor(rule)).text(text);
}

function addCpuLeaders(section) {
  const share = shareColumn('cpu%', 'cpu_ns', profile.cpu_ns);
  new Table(addCard(section, 'Who used the processors').classed('wide-bars', true),
            [
              functionColumn('function', fn => fn), {...share, text : cpuShareText},
              minor(figureColumn('cpu', 'cpu_ns', cpuText)),
              minor(figureColumn('total cpu', 'total_cpu_ns', cpuText)),
              minor(hasCounts && figureColumn('calls', 'calls')),
              minor(wordsColumn('where', placeText))
            ],
            functions.filter(fn => fn.cpu_ns > 0), {sortedBy : 'cpu%', pageSize : SERIES_COLOURS});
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
    [
      'On a CPU', hasCpu && duration(profile.cpu_ns),
      profile.probe_share > 0 && `probes: ${percentage(profile.probe_share, true)}, by estimate`
    ],
    [
      'Blocked', hasCpu && duration(profile.blocked_ns),
      profile.stopped_ns > 0 && `stopped for ${duration(profile.stopped_ns)}`
    ],
    [ 'Waiting for a core', hasCpu && duration(profile.runnable_ns) ],
    [
      'Probes', !hasCpu && profile.probe_share > 0 && percentage(profile.probe_share, true),
      'of the time, by estimate'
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

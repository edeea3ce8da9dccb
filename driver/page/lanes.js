// Ranks, processes or threads side by side. Each is a lane, which has figures for the functions
// that the level compares.

const MOST_LANES_WITHOUT_CHART = 16;

function drawLanes(section, level) {
  const lanes = level.lanes.map((lane, index) => {
    const byFunction = new Map(rowsOf(lane.functions).map(row => [row.id, row]));
    return {...lane, index, byFunction};
  });
  const compared = level.lanes[0].functions.id.map(functionOf);
  if (level.one === 'rank') {
    addJobTiles(section);
    addRankTimes(section);
    addNodes(section);
  }
  const remark = [
    areSums(level) && 'the threads of each are added up',
    areSums(level) && idleNs > 0 && 'the bars of all functions leave out idle threads',
    level.omitted && `${grouped(level.omitted)} more are left out`
  ].filter(Boolean).join('; ');
  const card = addCard(section, `${level.title} side by side`, remark);
  const toolbar = addToolbar(card);
  const body = card.append('div');
  const choices = [
    {title : 'All functions'}, ...compared.map(fn => ({key : fn.id, title : menuTitleOf(fn), fn}))
  ];
  addMenu(toolbar, 'Function', 'fn', choices);
  follow(body, [ 'fn' ], () => {
    const {fn} = chosen('fn', choices);
    const view = fn ? oneFunctionView(fn) : allFunctionsView(level);
    body.text('');
    if (lanes.length > MOST_LANES_WITHOUT_CHART)
      addLaneChart(body, lanes, view);
    addLegend(body, view.series);
    addLaneTable(body, level, lanes, view);
  });
  if (lanes.length > 1)
    addBalance(section, level);
}

function areSums({one, lanes}) { return one !== 'thread' && lanes.some(lane => lane.threads > 1); }

function minorIfTimed(column) { return isTimed ? minor(column) : column; }

/** The kind of a column of lanes' labels. Those of threads are long. */
function laneKind(level) { return level.one === 'thread' ? 'words whole' : 'words'; }

function figuresIn(lane, fn) { return lane.byFunction.get(fn.id); }

// A view splits each lane's bar into series, which have a name, a colour, and for a lane a value
// and whether that is estimated.

function ownSeries(fn, name, colour, figureOf = row => row[mainMeasure.key]) {
  return {
    name,
    colour,
    valueIn : lane => figureOf(figuresIn(lane, fn)),
    isEstimatedIn : lane => figuresIn(lane, fn)[mainMeasure.selfDoubt]
  };
}

function allFunctionsView(level) {
  const series = leaders.map(fn => ownSeries(fn, fn.name, colourOf(fn), busyFigureOf));
  const others = {
    name : 'others',
    colour : OTHER_COLOUR,
    valueIn : lane => (isTimed ? withoutIdle(lane.wall_ns, lane.idle_ns) : lane.entries) -
                      d3.sum(series, one => one.valueIn(lane)),
    isEstimatedIn : lane => series.some(one => one.isEstimatedIn(lane))
  };
  // In a sum over threads, idle ones would only make the bars look alike.
  const idle = {
    name : 'idle',
    colour : 'var(--line)',
    valueIn : lane => lane.idle_ns,
    isEstimatedIn : () => false
  };
  return {
    series : [...series, others, ...isTimed && idleNs > 0 && !areSums(level) ? [ idle ] : [] ],
    columns : [
      minor(areSums(level) && figureColumn('threads', 'threads')),
      isTimed && figureColumn(areSums(level) ? 'time of all threads' : 'time', 'wall_ns', duration),
      minorIfTimed(figureColumn('calls', 'calls'))
    ]
  };
}

function oneFunctionView(fn) {
  const inLane = column => column && {
    title : column.title,
    value : lane => column.value(figuresIn(lane, fn)),
    text : lane => column.text(figuresIn(lane, fn))
  };
  const callees = {
    name : 'in its callees',
    colour : seriesColour(1),
    valueIn : lane => Math.max(0, figuresIn(lane, fn).total_ns - figuresIn(lane, fn).self_ns),
    isEstimatedIn : lane => figuresIn(lane, fn).self_estimated
  };
  return {
    series : [
      ownSeries(fn, isTimed ? 'self' : 'calls', seriesColour(0)), ...isTimed ? [ callees ] : []
    ],
    columns : [
      inLane(timeColumn('self')), minor(inLane(timeColumn('total'))),
      minorIfTimed(inLane(figureColumn('calls', 'calls')))
    ]
  };
}

function partsIn(lane, {series}) {
  return series.map(({name, colour, valueIn, isEstimatedIn}) => {
    const value = valueIn(lane);
    return {name, colour, value, text : mainMeasure.text(value, isEstimatedIn(lane))};
  });
}

function lengthOf(lane, {series}) { return d3.sum(series, one => one.valueIn(lane)); }

function addLaneTable(parent, level, lanes, view) {
  const longest = d3.max(lanes, lane => lengthOf(lane, view));
  const name = {
    title : level.one,
    kind : laneKind(level),
    value : lane => lane.index,
    draw : (cell, lane) => cell.append('a')
                               .text(lane.label)
                               .attr('href', lane.paths ? addressOf('flame', {
                                       of : scopes.findIndex(scope => scope.paths === lane.paths)
                                     })
                                                        : null)
  };
  const bar = {
    title : isTimed ? 'self time' : 'calls by function',
    kind : 'name',
    draw : (cell, lane) => addStackedBar(cell, partsIn(lane, view), longest)
  };
  const differs = key => lanes.some(lane => lane[key] !== lanes[0][key]);
  new Table(parent,
            [
              name, minor(differs('host') && wordsColumn('host', lane => lane.host)),
              minor(differs('ended') && wordsColumn('ended', lane => lane.ended)), bar,
              ...view.columns,
              minor(lanes[0].peak_rss_bytes > 0 &&
                    figureColumn('peak memory', 'peak_rss_bytes', bytesText))
            ],
            lanes, {pageSize : MOST_LANES_WITHOUT_CHART});
}

/** Where lanes outnumber pixels, a column shows the longest of its lanes, so no outlier is lost. */
function addLaneChart(parent, lanes, view) {
  const MOST_COLUMNS = 500;
  const lengths = lanes.map(lane => lengthOf(lane, view));
  const size = Math.ceil(lanes.length / MOST_COLUMNS);
  const longestFrom = first => lanes[first + d3.maxIndex(lengths.slice(first, first + size))];
  const shown = d3.range(0, lanes.length, size).map(longestFrom);
  const stack = d3.stack().keys(view.series).value((lane, series) => series.valueIn(lane));
  // A step needs a point at its end too.
  const layers = stack([...shown, shown.at(-1) ]);
  addChart(parent, {
    label : 'All side by side',
    x : {max : lanes.length, text : index => lanes[index]?.label.replace(/ ["(].*/, '') ?? ''},
    y : {max : d3.max(lengths), text : mainMeasure.text},
    draw : (plot, x, y) => {
      const area = d3.area()
                       .curve(d3.curveStepAfter)
                       .x((_, column) => x(Math.min(column * size, lanes.length)))
                       .y0(span => y(span[0]))
                       .y1(span => y(span[1]));
      plot.selectAll('path').data(layers).join('path').attr('d', area).style(
          'fill', layer => layer.key.colour);
    },
    describe : index => {
      const lane = shown[Math.floor(index / size)];
      const parts = partsIn(lane, view).filter(part => part.value > 0);
      return [ lane.label, ...parts.map(part => `${part.name}: ${part.text}`) ];
    },
  });
  if (size > 1)
    addRemark(parent, `Each column shows the longest of ${size} neighbours.`);
}

function addBalance(section, level) {
  const figure = (title, key) =>
      ({title, value : row => row[key], text : row => mainMeasure.text(row[key], row.estimated)});
  const columns = [
    functionColumn('function', row => functionOf(row.fn)), minor(figure('min', 'least')),
    minor(wordsColumn('min in', row => row.least_in)), minor(figure('mean', 'mean')),
    figure('max', 'most'), {...wordsColumn('max in', row => row.most_in), kind : laneKind(level)},
    minor(figureColumn('max over mean', 'imbalance', share => `+${Math.round(100 * share)}%`))
  ];
  new Table(addCard(section, 'Balance', isTimed ? 'self time' : 'calls'), columns,
            rowsOf(level.balance).filter(row => row.most > 0), {sortedBy : 'max', pageSize : 12});
}

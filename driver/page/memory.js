// The memory section: what is resident, how it grew, and who holds the heap.

function drawMemory(section) {
  const {memory} = profile;
  const {heap, allocator} = memory;
  const sum = profile.processes > 1 && 'summed over processes';
  addTiles(section, [
    [ 'Resident', memory.rss_bytes && bytesText(memory.rss_bytes), sum || 'at the last sample' ],
    [ 'Peak', memory.peak_rss_bytes && bytesText(memory.peak_rss_bytes), sum ],
    [
      'Allocator', allocator && bytesText(allocator.in_use_bytes),
      allocator && `in use; ${bytesText(allocator.free_bytes)} free but held`
    ],
    [
      'Allocated', heap && bytesText(heap.alloc_bytes), heap && counted(heap.alloc_count, 'block')
    ],
    [
      'Heap at its peak', heap && bytesText(heap.peak_bytes),
      heap && `${bytesText(heap.live_bytes)} live at the end`
    ],
    [ 'Swapped out', memory.swap_bytes && bytesText(memory.swap_bytes) ],
    [
      'Page faults', grouped(memory.minor_faults + memory.major_faults),
      `${grouped(memory.major_faults)} major`
    ],
  ]);
  addFailedAllocations(section);
  if (heap) {
    addHoldingLines(section);
    addHoldingPaths(section);
    addHolders(section);
  }
  addTimelines(section);
  const [left, right] = addTwoColumns(section);
  const pages = partsOf(memory.pages).filter(part => part.value > 0);
  if (pages.length)
    addBreakdown(addCard(left, 'Resident pages'), pages.sort((a, b) => b.value - a.value),
                 [ 'part', 'bytes' ], bytesText);
  addSizes(left, [ 'Files', 'resident code and data' ], 'file', memory.files);
  addSizes(right, [ 'Running when memory grew', 'an estimate' ], 'call path', memory.growth);
  addSizes(right, [ 'Static data', 'the largest objects' ], 'object', memory.objects);
  addSizes(right, [ 'Tally\'s own records', bytesText(d3.sum(memory.records.bytes)) ], 'part',
           memory.records);
}

function addSizes(parent, [ title, remark ], what, columns) {
  const rows = rowsOf(columns).filter(row => row.bytes > 0);
  if (!rows.length)
    return;
  const largest = d3.max(rows, row => row.bytes);
  const bytes = {...figureColumn('bytes', 'bytes', bytesText), share : row => row.bytes / largest};
  new Table(addCard(parent, title, remark), [ pathColumn(what, row => row.name), bytes ], rows,
            {sortedBy : 'bytes', pageSize : 8});
}

function addFailedAllocations(section) {
  const rows = rowsOf(profile.memory.failures);
  if (!rows.length)
    return;
  const size = row => row.bytes === null ? 'uncaught std::bad_alloc' : bytesText(row.bytes);
  new Table(addCard(section, 'Out of memory', 'allocations that failed').classed('alarm', true),
            [
              callPathColumn(row => row.path.map(functionOf)),
              minor(figureColumn('pid', 'pid', String)), minor(figureColumn('failures', 'count')),
              {title : 'the last asked for', text : size}
            ],
            rows, {pageSize : 5});
}

function heapColumns() {
  const {heap} = profile.memory;
  const withBar = (title, key) =>
      ({...figureColumn(title, key, bytesText), share : row => shareOf(row[key], heap[key])});
  return [
    withBar('live', 'live_bytes'), minor(withBar('at peak', 'peak_bytes')),
    minor(figureColumn('allocations', 'alloc_count')),
    minor(figureColumn('allocated', 'alloc_bytes', bytesText))
  ];
}

/** What is live at the end comes first, unless that is little beside the peak. */
function heapOrder() {
  const {heap} = profile.memory;
  return {sortedBy : heap.live_bytes >= heap.peak_bytes / 10 ? 'live' : 'at peak', pageSize : 8};
}

function addHoldingLines(section) {
  const through = row => row.through === null ? '' : functionNamed(row.through).name;
  addRows(section, [ 'Lines that hold the heap', 'looking through wrappers of malloc' ],
          [
            functionColumn('function', row => functionNamed(row.symbol, row.name)), whereColumn(),
            minor(wordsColumn('through', through)), ...heapColumns()
          ],
          reported.heap_lines, heapOrder());
}

function addHoldingPaths(section) {
  const {paths} = profile;
  const rows =
      rowsOf(paths).map((row, path) => ({...row, path})).filter(row => row.alloc_count > 0);
  // Sorting by what is live keeps this order among the many paths that have nothing left.
  rows.sort((a, b) => b.peak_bytes - a.peak_bytes);
  new Table(addCard(section, 'Paths that hold the heap'),
            [ callPathColumn(row => functionsOnPath(paths, row.path)), ...heapColumns() ], rows,
            heapOrder());
}

function addHolders(section) {
  new Table(addCard(section, 'Who holds the heap', 'by function'),
            [ functionColumn('function', fn => fn), ...heapColumns() ],
            functions.filter(fn => fn.alloc_count > 0), heapOrder());
}

/** The timelines come with the highest peak first. */
function addTimelines(section) {
  const {timelines, sampled} = profile.memory;
  const series = timelines.map(({label, points}, index) => ({
                                 name : label,
                                 colour : seriesColour(index),
                                 points : rowsOf(points),
                               }));
  const points = series.flatMap(one => one.points);
  if (!series.some(one => one.points.length > 1))
    return;
  const remark =
      series.length < sampled
          ? `${series.length} of ${grouped(sampled)} processes, from the largest to the smallest`
          : '';
  const card = addCard(section, 'Resident memory over time', remark);
  const named = series.slice(0, SERIES_COLOURS);
  addChart(card, {
    label : 'Resident memory over time',
    x : {max : d3.max(points, point => point.time_ns), text : duration},
    y : bytesAxis(d3.max(points, point => point.rss_bytes)),
    draw : (plot, x, y) => {
      const area = d3.area().x(point => x(point.time_ns)).y0(y(0)).y1(point => y(point.rss_bytes));
      for (const one of series.slice().reverse()) {
        const marks = plot.append('g').style('color', one.colour).datum(one.points);
        if (series.length === 1)
          marks.append('path').attr('class', 'area').attr('d', area);
        marks.append('path').attr('class', 'line').attr('d', area.lineY1());
      }
    },
    describe : ns => [duration(ns),
                      ...named.filter(one => livesAt(one, ns)).map(one => describeSample(one, ns))],
  });
  if (series.length > 1)
    addLegend(card, named);
}

function livesAt({points}, ns) {
  const NEAR = 0.02 * profile.longest_ns;
  return ns >= points[0].time_ns - NEAR && ns <= points.at(-1).time_ns + NEAR;
}

function describeSample({name, points}, ns) {
  const point = d3.least(points, one => Math.abs(one.time_ns - ns));
  const headroom = point.headroom_bytes === null ? '' : `, ${bytesText(point.headroom_bytes)} left`;
  return `${name}: ${bytesText(point.rss_bytes)}${headroom}`;
}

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
    [ 'Swapped out', memory.swap_bytes && bytesText(memory.swap_bytes) ],
    [
      'Page faults', grouped(memory.minor_faults + memory.major_faults),
      `${grouped(memory.major_faults)} major`
    ],
  ]);
  addTimelines(section);
  if (heap)
    addHolders(section);
  const columns = addColumns(section);
  const [left, right] = [ columns.append('div'), columns.append('div') ];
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

function addHolders(section) {
  const peak = d3.sum(functions, fn => fn.peak_bytes);
  const columns = [
    functionColumn('function', fn => fn), figureColumn('allocations', 'alloc_count'),
    figureColumn('allocated', 'alloc_bytes', bytesText), {
      ...figureColumn('at peak', 'peak_bytes', bytesText),
      share : fn => shareOf(fn.peak_bytes, peak)
    },
    figureColumn('live', 'live_bytes', bytesText),
    profile.memory.heap.failed_allocs > 0 && figureColumn('failed', 'failed_allocs')
  ];
  new Table(addCard(section, 'Who holds the heap').classed('wide-bars', true), columns,
            functions.filter(fn => fn.alloc_count > 0 || fn.failed_allocs > 0),
            {sortedBy : 'at peak', pageSize : 8});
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
    describe : ns => [duration(ns), ...named.map(one => describeSample(one, ns))],
  });
  if (series.length > 1)
    addLegend(card, named);
}

function describeSample({name, points}, ns) {
  const point = d3.least(points, one => Math.abs(one.time_ns - ns));
  const headroom = point.headroom_bytes === null ? '' : `, ${bytesText(point.headroom_bytes)} left`;
  return `${name}: ${bytesText(point.rss_bytes)}${headroom}`;
}

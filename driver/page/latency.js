// How long single calls took: percentiles, a histogram, and the slowest with where they spent it.

function meanOf({total_ns, calls}) { return shareOf(total_ns, calls); }

function drawLatencies(section) {
  const columns = [
    nameColumn('function', row => row.name), minor(figureColumn('calls', 'calls')),
    minor({title : 'mean', value : meanOf, text : row => duration(meanOf(row))}),
    durationColumn('p50', 'p50_ns'), minor(durationColumn('p90', 'p90_ns')),
    durationColumn('p99', 'p99_ns'), minor(durationColumn('p99.9', 'p999_ns')),
    durationColumn('max', 'max_ns')
  ];
  addTableWithDetails(section, [ 'Latency', '' ], columns, reported.latencies, (below, row) => {
    addHistogram(below.append('div'), row);
    const who = call =>
        (call.rank === null ? '' : `rank ${call.rank}, `) + `${call.tid} ${call.thread_name}`;
    addRows(below, [ 'The slowest calls', row.name ],
            [
              durationColumn('took', 'ns'), minor(durationColumn('began at', 'time_ns')),
              minor(wordsColumn('thread', who)),
              {title : 'of which', text : call => duration(call.path_ns, call.estimated)},
              {...symbolPathColumn(), title : 'was in'}
            ],
            row.slowest);
  });
}

/** The bars of calls are logarithmic, or else a tail of a few calls could not be seen. */
function addHistogram(parent, {histogram, calls}) {
  const most = Math.log1p(d3.max(histogram, band => band.calls));
  const ofTime = shareColumn('of time', 'time_ns', d3.sum(histogram, band => band.time_ns));
  addRows(parent.classed('wide-bars', true), [ 'Histogram', 'the bars of calls are logarithmic' ],
          [
            {title : 'up to', text : band => withoutZeros(duration(band.max_ns))}, {
              title : 'calls',
              text : band => grouped(band.calls),
              share : band => Math.log1p(band.calls) / most
            },
            {title : 'of calls', text : band => percentage(shareOf(band.calls, calls))},
            {...ofTime, value : null}
          ],
          histogram, {pageSize : 40});
}

// OpenMP's parallel regions: how their threads' time divides, their loops, and the serial rest.

const TEAM_PARTS = [
  {name : 'work', of : row => row.work_ns},
  {name : 'at barriers', of : row => row.barrier_ns},
  {name : 'at locks and critical sections', of : row => row.lock_ns + row.critical_ns},
  {name : 'waiting for tasks', of : row => row.taskwait_ns ?? 0},
  {name : 'fork and join', of : row => (row.fork_ns ?? 0) + (row.join_ns ?? 0)},
].map((part, index) => ({...part, colour : seriesColour([ 3, 0, 5, 4, 2 ][index])}));

function teamColumns() {
  const partsOfTeam = row => TEAM_PARTS.map(
      ({name, colour, of}) => ({name, colour, value : of(row), text : duration(of(row))}));
  return [
    minor(figureColumn('entries', 'calls')), minor(durationColumn('least work', 'least_work_ns')),
    minor(durationColumn('mean', 'mean_work_ns')), minor(durationColumn('most', 'most_work_ns')),
    minor(durationColumn('waiting', 'wait_ns')),
    figureColumn('efficiency', 'efficiency', share => percentage(share)), minor({
      title : 'the threads\' time',
      kind : 'bar',
      draw : (cell, row) => addStackedBar(cell, partsOfTeam(row))
    })
  ];
}

function drawOpenMp(section) {
  const {openmp : regions, openmp_serial : serial} = reported;
  addTiles(section, [
    [
      'Parallel regions', grouped(regions.length),
      counted(d3.sum(regions, row => row.calls), 'entry', 'entries')
    ],
    [ 'In regions', duration(d3.sum(regions, row => row.level === 1 ? row.wall_ns : 0)) ],
    [ 'Serial', serial && duration(serial.wall_ns) ],
  ]);
  const columns = [
    nameColumn('region', row => `${placeText(row)} in ${row.function}`),
    durationColumn('wall', 'wall_ns'), minor(figureColumn('threads', 'threads')), ...teamColumns()
  ];
  addTableWithDetails(
      section, [ 'Parallel regions', 'work is that of one thread' ], columns, regions,
      (below, region) => addRows(
          below, [ 'Worksharing', `in the region at ${placeText(region)}` ],
          [ nameColumn('construct', row => `${row.kind} at ${placeText(row)}`), ...teamColumns() ],
          region.worksharing));
  addLegend(section.select('.card'), TEAM_PARTS).classed('minor', true);
  addRows(section, [ 'Serial time', 'outside all regions' ],
          [
            functionColumn('function', row => functionNamed(row.symbol, row.name)),
            shareColumn('share', 'ns', serial?.wall_ns), durationColumn('time', 'ns')
          ],
          serial?.functions ?? []);
}

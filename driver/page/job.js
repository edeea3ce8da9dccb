// A job's ranks by their own wall time, which no sum over threads can show.

function addJobTiles(section) {
  const {job} = reported;
  const {efficiency} = job;
  const factor = (label, key) => `${label} ${percentage(efficiency[key], true)}`;
  addTiles(section, [
    [
      'Ranks', grouped(job.ranks.length) + (job.missing_ranks ? ` of ${grouped(job.size)}` : ''),
      job.missing_ranks ? `missing: ${job.missing_ranks}`
                        : `on ${counted(job.nodes.length, 'node')}`
    ],
    [ 'Outside MPI', duration(job.wall_ns - job.mpi_ns), 'of all ranks' ],
    [ 'In MPI', job.mpi_ns && duration(job.mpi_ns), `${percentage(job.mpi_share)} of their time` ],
    [ 'Waiting for a partner', job.waiting_ns && duration(job.waiting_ns) ],
    [
      'Parallel efficiency', efficiency && percentage(efficiency.parallel, true),
      efficiency &&
          [
            factor('load balance', 'load_balance'), factor('serialisation', 'serialisation'),
            factor('transfer', 'transfer')
          ].join(', ')
    ],
  ]);
}

function addRankTimes(section) {
  const rows = reported.job.ranks.map(row => ({...row, outside_ns : row.wall_ns - row.mpi_ns}));
  const series = [
    {name : 'outside MPI', colour : seriesColour(3), of : row => row.outside_ns},
    {name : 'waiting for a partner', colour : seriesColour(0), of : row => row.waiting_ns},
    {name : 'otherwise in MPI', colour : OTHER_COLOUR, of : row => row.mpi_ns - row.waiting_ns},
  ];
  const longest = d3.max(rows, row => row.wall_ns);
  const draw = (cell, row) =>
      addStackedBar(cell,
                    series.map(({name, colour, of}) =>
                                   ({name, colour, value : of(row), text : duration(of(row))})),
                    longest);
  const card = addCard(section, 'Wall time of each rank');
  addLegend(card, series);
  new Table(card,
            [
              figureColumn('rank', 'rank', String),
              minor(reported.job.nodes.length > 1 && wordsColumn('host', row => row.host)),
              {title : '', kind : 'name', draw}, durationColumn('outside MPI', 'outside_ns'),
              minor(durationColumn('in MPI', 'mpi_ns')), minor(durationColumn('wall', 'wall_ns'))
            ],
            rows, {sortedBy : 'outside MPI', pageSize : 16});
}

// A job's ranks by their own wall time, which no sum over threads can show.

function addJobTiles(section) {
  const {job} = reported;
  const {efficiency} = job;
  const factor = (label, key, isEstimated = false) =>
      `${label} ${isEstimated ? '~' : ''}${percentage(efficiency[key], true)}`;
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
            factor('load balance', 'load_balance'),
            factor('serialisation', 'serialisation', efficiency.estimated),
            factor('transfer', 'transfer', efficiency.estimated)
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
              minor(durationColumn('in MPI', 'mpi_ns')),
              minor(durationColumn('waiting', 'waiting_ns')),
              minor(durationColumn('wall', 'wall_ns'))
            ],
            rows, {sortedBy : 'outside MPI', pageSize : 16});
}

function addNodes(section) {
  const {nodes, ranks} = reported.job;
  const sizes = d3.rollup(ranks, alike => alike.length, rank => rank.host);
  const meanOf = (node, ns) => ns / sizes.get(node.host);
  const rows = nodes.map(node => ({
                           ...node,
                           outside_ns : meanOf(node, node.wall_ns - node.mpi_ns),
                           mpi_ns : meanOf(node, node.mpi_ns)
                         }));
  addRows(section, [ 'Nodes', 'times are the mean of their ranks, and memory is the sum' ],
          [
            nameColumn('host', node => node.host), wrappingColumn('ranks', node => node.ranks),
            durationColumn('outside MPI', 'outside_ns'), minor(durationColumn('in MPI', 'mpi_ns')),
            minor(bytesColumn('peak memory', 'peak_rss_bytes'))
          ],
          rows.length > 1 ? rows : []);
}

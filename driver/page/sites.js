// The table of call sites. A virtual or indirect site with one target is a call that could be
// direct.

function hasTargets(kind) { return kind === 'virtual' || kind === 'indirect'; }

/** One row for each site and kind, which names its most called target. */
function sumSites() {
  const bySite = d3.group(rowsOf(profile.sites), row => `${row.site} ${row.kind}`);
  return [...bySite.values() ].map(targets => {
    const calls = d3.sum(targets, row => row.calls);
    return {
      ...targets[0],
      calls,
      total_ns : d3.sum(targets, row => row.total_ns),
      total_estimated : targets.some(row => row.total_estimated),
      targets : targets.map(row => functionOf(row.callee)),
      first_share : shareOf(targets[0].calls, calls),
    };
  });
}

const SITE_FILTERS = [
  {title : 'All kinds', keeps : _ => true},
  ...['virtual', 'indirect'].map(kind => ({
                                   key : `one-${kind}`,
                                   title : `${kind} with one target`,
                                   keeps : site => site.kind === kind && site.targets.length === 1
                                 })),
  ...Object.keys(profile.call_kinds)
      .map(kind => ({key : kind, title : kind, keeps : site => site.kind === kind})),
];

function drawSites(section) {
  const sites = sumSites();
  const {card, toolbar} = addCardWithToolbar(section, 'Call sites');
  const count = toolbar.select('h2').append('small');
  const targetsText = site =>
      !hasTargets(site.kind) ? ''
      : site.targets.length === 1
          ? '1'
          : `${site.targets.length} (${percentage(site.first_share)} to this)`;
  const columns = [
    functionColumn('caller', site => functionOf(site.caller)),
    minor(wordsColumn('where', placeText)),
    functionColumn('callee', site => site.targets[0]),
    minor(wordsColumn('kind', site => site.kind)),
    minor({title : 'targets', value : site => site.targets.length, text : targetsText}),
    figureColumn('calls', 'calls'),
    minor(sites.some(site => site.total_ns > 0) && timeColumn('total')),
  ];
  const table = new Table(card.classed('two-names', true), columns, [], {sortedBy : 'calls'});
  addMenu(toolbar, 'Kind', 'kind', SITE_FILTERS);
  addSearch(toolbar, 'Filter by name');
  follow(card, [ 'kind', 'find' ], () => {
    const isMatch = matcherOf(stated('find'));
    const rows = sites.filter(chosen('kind', SITE_FILTERS).keeps)
                     .filter(site => [functionOf(site.caller), ...site.targets].some(isMatch));
    count.text(grouped(rows.length));
    table.setRows(rows);
  });
}

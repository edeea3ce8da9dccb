// The flight recorder's last events, of all threads.

const DEEPEST_INDENT = 24;

function drawEvents(section) {
  const events = rowsOf(profile.events).map((event, index) => ({...event, index}));
  const earlier = profile.earlier_events;
  const card = section.append('div').attr('class', 'card').attr('data-card', 'Events');
  const toolbar = addToolbar(card);
  toolbar.append('h2')
      .text(`The last ${counted(events.length, 'event')}`)
      .append('small')
      .text(earlier ? `${grouped(earlier)} earlier ones are not here` : '');
  const drawText = (cell, {depth, text}) =>
      cell.append('pre')
          .style('padding-left', `${2 * Math.min(depth, DEEPEST_INDENT)}ch`)
          .text(text);
  const columns = [
    {title : 'time', value : row => row.index, text : row => `${(row.time_ns / 1e9).toFixed(6)} s`},
    profile.processes > 1 && wordsColumn('process', row => row.process),
    figureColumn('thread', 'tid', String),
    figureColumn('took', 'duration_ns', ns => ns ? duration(ns) : ''),
    wordsColumn('kind', row => row.kind),
    {title : 'event', kind : 'name', draw : drawText},
  ];
  const table = new Table(card, columns, events, {sortedBy : 'time', pageSize : 100});
  addSearch(toolbar, 'Filter events', text => {
    const wanted = text.trim().toLowerCase();
    table.setRows(events.filter(
        row => `${row.process} ${row.tid} ${row.kind} ${row.text}`.toLowerCase().includes(wanted)));
  });
}

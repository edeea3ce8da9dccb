// The flight recorder's last events, of all threads.

const DEEPEST_INDENT = 24;

function drawEvents(section) {
  const events = rowsOf(profile.events).map((event, index) => ({...event, index}));
  const earlier = profile.earlier_events;
  const {card, toolbar} =
      addCardWithToolbar(section, 'Events',
                         `the last ${grouped(events.length)}` +
                             (earlier ? `; ${grouped(earlier)} earlier ones are not here` : ''));
  const threads = [ {title : 'All threads'}, ...profile.event_threads.map(title => ({title})) ];
  const drawText = (cell, {depth, text}) =>
      cell.append('pre')
          .style('padding-left', `${2 * Math.min(depth, DEEPEST_INDENT)}ch`)
          .text(text);
  const columns = [
    {title : 'time', value : row => row.index, text : row => `${(row.time_ns / 1e9).toFixed(6)} s`},
    wrappingColumn('thread', row => profile.event_threads[row.thread]),
    minor(events.some(row => row.duration_ns) && durationColumn('took', 'duration_ns')),
    minor(wordsColumn('kind', row => row.kind)),
    {title : 'event', kind : 'name', draw : drawText},
  ];
  // Busier threads push the last words of the one that crashed far down the table.
  const signal = events.find(row => row.kind === 'signal');
  if (signal && threads.length > 2)
    addRemark(card)
        .append('a')
        .attr('href', addressOf('events', {of : signal.thread + 1}))
        .text(`Show only ${profile.event_threads[signal.thread]}, which got the signal`);
  const table = new Table(card, columns, [], {sortedBy : 'time', pageSize : 100});
  table.mark(row => row.kind === 'signal');
  addMenu(toolbar, 'Threads', 'of', threads);
  addSearch(toolbar, 'Filter events');
  follow(card, [ 'of', 'find' ], () => {
    const thread = threads.indexOf(chosen('of', threads)) - 1;
    // A thread's id picks that thread alone, although the main thread's is also the process's.
    const ofId = events.filter(row => String(row.tid) === soughtText());
    const found =
        ofId.length
            ? ofId
            : events.filter(
                  row => holdsSought(`${threads[row.thread + 1].title} ${row.kind} ${row.text}`));
    table.setRows(found.filter(row => thread < 0 || row.thread === thread));
  });
}

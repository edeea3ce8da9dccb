// Where each thread was when a run crashed, was killed or hung, and what its rank waited for.

function addEndings(section) {
  const {threads, paths, states} = profile.endings;
  const rows = rowsOf(threads);
  if (!rows.length)
    return;
  const {card, toolbar} = addCardWithToolbar(
      section, 'Last seen', `${counted(rows.length, 'thread')}; those that differ come first`);
  const endedAlike = rows.every(row => row.ended === rows[0].ended);
  if (endedAlike)
    addRemark(card,
              `${profile.processes > 1 ? 'The process of each' : 'The process'} ${rows[0].ended}.`);
  const drawWho = (cell, row) => {
    cell.append('span').text(row.label);
    if (row.crashed)
      cell.append('strong').attr('class', 'tag alarm').text('crashed');
  };
  const path = callPathColumn(row => paths[row.path].map(functionOf));
  const drawWhere = (cell, row) => {
    path.draw(cell.classed('stacked', true), row);
    if (states[row.state])
      cell.append('p').text(states[row.state]);
  };
  const columns = [
    {title : 'thread', kind : 'words whole', draw : drawWho},
    minor(!endedAlike && wrappingColumn('process', row => row.ended)),
    {...path, draw : drawWhere},
  ];
  const table = new Table(card, columns, [], {pageSize : 64});
  table.mark(row => row.crashed);
  const textOf = row => `${row.label}\n${row.ended}\n${path.value(row)}\n${states[row.state]}`;
  follow(addSearch(toolbar, 'Filter threads'), [ 'find' ],
         () => table.setRows(rows.filter(row => holdsSought(textOf(row)))));
}

// The hot lines, and the source of one hot function with its time and calls beside the lines.

const sourceLines =
    rowsOf(profile.source.lines).map(row => ({...row, file : profile.source.files[row.file]}));

function drawSource(section) {
  const share = {...shareColumn('cpu%', 'cpu_ns', profile.cpu_ns), text : cpuShareText};
  const draw = (cell, row) =>
      cell.append('a')
          .attr('href', addressOf('source', {fn : row.fn, at : sourceLines.indexOf(row)}))
          .text(placeText(row));
  new Table(addCard(section, 'Hot lines').classed('two-names', true),
            [
              {...wordsColumn('where', placeText), draw},
              minor(functionColumn('function', row => functionOf(row.fn))),
              {...nameColumn('source', row => row.text?.trim() ?? ''), kind : 'name code'}, share,
              minor(figureColumn('cpu', 'cpu_ns', cpuText))
            ],
            sourceLines.filter(row => row.cpu_ns > 0), {sortedBy : 'cpu%', pageSize : 8});
  const options = [...new Set(sourceLines.map(row => row.fn)) ].map(
      id => ({key : id, title : menuTitleOf(functionOf(id))}));
  const {card, toolbar} = addCardWithToolbar(section, 'Source', 'with all that is inlined');
  addMenu(toolbar, 'Function', 'fn', options);
  const body = card.append('div');
  follow(body, [ 'fn', 'at' ], () => {
    const {key} = chosen('fn', options);
    body.text('');
    for (const [file, rows] of d3.group(sourceLines.filter(row => row.fn === key), row => row.file))
      addListing(body, file, rows, share);
    body.select('.marked').node()?.scrollIntoView({block : 'center'});
  });
}

function cpuShareText(row) {
  return row.cpu_ns ? percentage(shareOf(row.cpu_ns, profile.cpu_ns), true) : '';
}

function addListing(parent, file, rows, share) {
  parent.append('h3').attr('class', 'function').text(file);
  for (const gap of profile.source.gaps.filter(text => text.startsWith(`'${file}'`)))
    addRemark(parent, `No source text: ${gap}.`);
  const columns = [
    {...share, value : null},
    minor({title : 'cpu', text : row => row.cpu_ns ? cpuText(row.cpu_ns) : ''}),
    minor(hasCounts && {title : 'calls made', text : row => row.calls ? grouped(row.calls) : ''}),
    {title : 'line', text : row => row.line || ''},
    {title : '', kind : 'name', draw : (cell, row) => cell.append('pre').text(row.text ?? '')},
  ];
  const listing = parent.append('div').attr('class', 'listing');
  const table = new Table(listing, columns, rows, {pageSize : rows.length});
  table.mark(row => stated('at') !== '' && row === sourceLines[Number(stated('at'))]);
  listing.selectAll('tbody tr')
      .classed('after-gap', (row, index) => index > 0 && row.line > rows[index - 1].line + 1)
      .classed('cold', row => !row.cpu_ns);
}

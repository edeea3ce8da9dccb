// What a program says of itself: its groups with their members, and its values.

function drawGroups(section) {
  const groups = rowsOf(profile.groups).map((group, index) => ({...group, index}));
  const figures = [
    timeShareColumn('self'), timeColumn('self'), timeShareColumn('total'), timeColumn('total'),
    figureColumn('calls', 'calls')
  ];
  const sortedBy = isTimed ? 'self' : 'calls';
  const draw = (cell, {name, index}) =>
      cell.append('a').attr('href', `#groups/${index}`).text(name);
  const table =
      new Table(addCard(section, 'Groups', 'those that the program names, and its libraries'),
                [
                  {...nameColumn('group', row => row.name), draw},
                  figureColumn('members', 'members'), ...figures
                ],
                groups, {sortedBy, pageSize : 12});
  const below = section.append('div');
  return index => {
    const group = groups[Number(index)] ?? groups[0];
    table.mark(row => row === group);
    new Table(addCard(below.text(''), 'Members', group.name),
              [ functionColumn('function', fn => fn), ...figures ],
              functions.filter(fn => fn.groups.split(',').includes(group.name)),
              {sortedBy, pageSize : 12});
  };
}

/** Large numbers are mostly counts or bytes, and read best in full. */
function valueText(number) {
  const size = Math.abs(number);
  return size >= 1e4 && size < 1e15 ? grouped(number) : d3.format('.5~g')(number);
}

function drawValues(section) {
  const values = rowsOf(profile.values);
  const statistic = key =>
      ({...figureColumn(key, key, valueText), value : row => row[key] ?? -Infinity});
  const columns = [
    {...nameColumn('value', row => row.name), kind : 'words'},
    pathColumn('call path', row => row.path.map(id => functionOf(id).name).join(' > ')),
    figureColumn('count', 'count'), ...['min', 'max', 'mean', 'deviation'].map(statistic),
    values.some(row => row.not_finite > 0) && figureColumn('not finite', 'not_finite')
  ];
  new Table(addCard(section, 'Values', 'by name and call path'), columns, values);
}

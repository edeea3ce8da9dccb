// What a program says of itself: its groups with their members, and its values.

function drawGroups(section) {
  const groups = rowsOf(profile.groups).map((group, index) => ({...group, index}));
  const figures = [
    minor(timeShareColumn('self')), timeColumn('self'), minor(timeShareColumn('total')),
    minor(timeColumn('total')), figureColumn('calls', 'calls')
  ];
  const sortedBy = isTimed ? 'self' : 'calls';
  const draw = (cell, {name, index}) =>
      cell.append('a').attr('href', addressOf('groups', {group : index})).text(name);
  const table =
      new Table(addCard(section, 'Groups', 'those that the program names, and its libraries'),
                [
                  {...nameColumn('group', row => row.name), draw},
                  minor(figureColumn('members', 'members')), ...figures
                ],
                groups, {sortedBy, pageSize : 12});
  const below = section.append('div');
  follow(below, [ 'group' ], () => {
    const group = groups[Number(stated('group'))] ?? groups[0];
    table.mark(row => row === group);
    new Table(addCard(below.text(''), 'Members', group.name),
              [ functionColumn('function', fn => fn), ...figures ],
              functions.filter(fn => fn.groups.split(',').includes(group.name)),
              {sortedBy, pageSize : 12});
  });
}

function drawValues(section) {
  // The figures come with their texts, which have as many digits as tell a row's figures apart.
  const values = rowsOf(profile.values);
  const statistic = key =>
      ({title : key, value : row => row[key] ?? -Infinity, text : row => row[`${key}_text`]});
  const path = callPathColumn(row => row.path.map(functionOf));
  const drawPath = (cell, row) => row.path.length ? path.draw(cell, row) : cell.text('(all paths)');
  const columns = [
    wrappingColumn('value', row => row.name), {...path, draw : drawPath},
    minor(figureColumn('count', 'count')), minor(statistic('min')), minor(statistic('max')),
    statistic('mean'), minor(statistic('deviation')),
    minor(values.some(row => row.not_finite > 0) && figureColumn('not finite', 'not_finite'))
  ];
  const {card, toolbar} = addCardWithToolbar(section, 'Values', 'by name and call path');
  const table = new Table(card, columns, []);
  follow(addSearch(toolbar, 'Filter values'), [ 'find' ],
         () => table.setRows(values.filter(row => holdsSought(`${row.name}\n${path.value(row)}`))));
}

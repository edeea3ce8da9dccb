// The page of `tally diff`: what changed, as a table and as a flame graph of the new run.

const CHANGE_COLOURS = {
  more : strength => `hsl(8 85% ${86 - 22 * strength}%)`,
  less : strength => `hsl(212 80% ${86 - 20 * strength}%)`,
};

/** "+12%". Nothing has no share to grow by. */
function changeText(old, now) {
  if (old === now)
    return '';
  return old === 0 ? 'new' : (now > old ? '+' : '-') + percentage(Math.abs(now - old) / old);
}

/** Old, new and the change, of a figure that is {old, new}. A time also says whether it changed. */
function changeColumns(title, key, text) {
  const side = which => row => row[key][which] === null ? '' : text(row[key][which]);
  const isNoise = row => row[key].changed === false;
  return [
    minor({title : `old ${title}`, value : row => row[key].old, text : side('old')}),
    minor({title : `new ${title}`, value : row => row[key].new, text : side('new')}),
    {
      title : `${title} change`,
      value : row => isNoise(row) ? 0 : Math.abs(row[key].new - row[key].old),
      text : row => isNoise(row) ? '' : changeText(row[key].old ?? 0, row[key].new ?? 0)
    },
  ];
}

function drawChanges(section) {
  const {notes, thresholds_exceeded : breaches, totals, functions : rows} = profile.comparison;
  for (const note of [...breaches, ...notes])
    section.append('p').attr('class', 'note').text(note);
  const tile = (label, figure, text) =>
      [label, figure && figure.new !== null && `${text(figure.old ?? 0)} to ${text(figure.new)}`,
       figure && (figure.changed === false ? 'within the noise'
                                           : changeText(figure.old, figure.new) || 'the same')];
  addTiles(section, [
    tile('Time', totals.self_ns, duration), tile('Calls', totals.calls, grouped),
    tile('Bytes allocated', totals.alloc_bytes, bytesText)
  ]);
  const {card, toolbar} =
      addCardWithToolbar(section, 'Changes', 'the largest first; noise is left blank');
  const columns = [
    functionColumn('function', row => functionNamed(row.symbol, row.name)),
    minor(wordsColumn('status', row => row.status)),
    ...totals.self_ns ? changeColumns('self', 'self_ns', duration) : [],
    ...totals.calls ? changeColumns('calls', 'calls', grouped) : [],
  ];
  const table = new Table(card, columns, [], {pageSize : 15});
  follow(addSearch(toolbar, 'Filter by name'), [ 'find' ],
         () => table.setRows(rows.filter(row => row.status !== 'same' && holdsSought(row.name))));
  addRemark(section, 'The sections after the next one show the new run alone.');
}

/** A frame is as wide as in the new run, and its colour says how that compares with the old. */
class ChangeGraph extends FlameGraph {
  choices() {
    const measures = FLAME_MEASURES.filter(({key}) => key in profile.old_paths);
    return {directions : DIRECTIONS.slice(0, 1), measures, scopes : scopes.slice(0, 1)};
  }

  legend() {
    return [
      {name : 'more than before', colour : CHANGE_COLOURS.more(1)},
      {name : 'less', colour : CHANGE_COLOURS.less(1)},
      {name : 'the same, or within the noise', colour : 'var(--same)'},
    ];
  }

  oldValueOf(frame) { return profile.old_paths[this.measure.key][frame.path]; }

  colourOf({data : frame}) {
    if (frame.hidden)
      return null;
    const old = this.oldValueOf(frame);
    const isNoise = this.measure.key !== 'calls' && !profile.old_paths.time_changed[frame.path];
    if (old === frame.value || isNoise)
      return 'var(--same)';
    const strength = Math.min(1, 2 * Math.abs(frame.value - old) / Math.max(old, frame.value));
    return CHANGE_COLOURS[frame.value > old ? 'more' : 'less'](strength);
  }

  classesOf(node) { return super.classesOf(node).replace('unprobed', ''); }

  describe(node) {
    const [name, figure] = super.describe(node);
    if (node.data.hidden)
      return [ name, figure ];
    const old = this.oldValueOf(node.data);
    return [ name, figure, `was ${this.measure.text(old)} ${changeText(old, node.data.value)}` ];
  }
}

// The page of `tally diff`: what changed, as a table and as a flame graph of the new run.

const CHANGE_COLOURS = {
  more : strength => `hsl(8 85% ${86 - 22 * strength}%)`,
  less : strength => `hsl(212 80% ${86 - 20 * strength}%)`,
};

/** "+12%", or "+3" for what is too small a share to show. Nothing has no share to grow by. */
function changeText(old, now, text) {
  if (old === now)
    return '';
  const share = percentage(shareOf(Math.abs(now - old), old));
  const amount = share.startsWith('<') ? text(Math.abs(now - old)) : share;
  return old === 0 ? 'new' : (now > old ? '+' : '-') + amount;
}

/** Of a figure that is {old, new, changed}. */
function changeColumn(title, figureOf, text) {
  const size = ({old, new : now, changed}) => changed ? Math.abs(now - old) : 0;
  const textOf = figure => figure.changed ? changeText(figure.old ?? 0, figure.new ?? 0, text) : '';
  return {title, value : row => size(figureOf(row)), text : row => textOf(figureOf(row))};
}

/** Old, new and the change. */
function changeColumns(title, key, text) {
  const side = which => minor({
    title : `${which} ${title}`,
    value : row => row[key][which],
    text : row => row[key][which] === null ? '' : text(row[key][which], row[`${which}_estimated`])
  });
  return [ side('old'), side('new'), changeColumn(`${title} change`, row => row[key], text) ];
}

/** The calls that a function makes, of all kinds. */
function callsMadeBy(row) {
  const kinds = Object.keys(profile.call_kinds).map(kind => row[`${kind}_calls`]).filter(Boolean);
  return {
    old : d3.sum(kinds, kind => kind.old),
    new : d3.sum(kinds, kind => kind.new),
    changed : kinds.some(kind => kind.changed)
  };
}

function drawChanges(section) {
  const {notes, thresholds_exceeded : breaches, totals, runs} = profile.comparison;
  const marks = rowsOf(profile.change_marks);
  const rows = profile.comparison.functions.map((row, index) => ({...row, ...marks[index]}));
  const side = (file, size) => size > 1 ? `a typical one of ${size} runs, from ${file} on` : file;
  addFacts(
      addCard(section, 'Compared'),
      [ [ 'old', side(profile.old_file, runs.old) ], [ 'new', side(profile.new_file, runs.new) ] ]);
  addNotes(section, [...breaches, ...notes ]);
  const remark = (figure, text) => figure.old === figure.new ? 'the same'
                                   : figure.changed ? changeText(figure.old, figure.new, text)
                                                    : 'within the noise';
  const tile =
      (label, figure,
       text) => [label,
                 figure && figure.new !== null && `${text(figure.old ?? 0)} to ${text(figure.new)}`,
                 figure && remark(figure, text)];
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
    minor(totals.self_ns && changeColumn('total change', row => row.total_ns, duration)),
    ...totals.calls ? changeColumns('calls', 'calls', grouped) : [],
    minor(totals.calls && changeColumn('calls made', callsMadeBy, grouped)),
    minor(totals.alloc_bytes && changeColumn('allocated', row => row.alloc_bytes, bytesText)),
  ];
  const table = new Table(card, columns, [], {pageSize : 15});
  follow(addSearch(toolbar, 'Filter by name'), [ 'find' ], () => {
    const isMatch = matcherOf(stated('find'));
    table.setRows(
        rows.filter(row => row.status !== 'same' && isMatch(functionNamed(row.symbol, row.name))));
  });
  addRemark(section, runs.new > 1 ? `The other sections add up the ${runs.new} new runs.`
                                  : 'The sections from Overview on show the new run alone.');
}

/** A frame is as wide as in the new run, and its colour says how that compares with the old. */
class ChangeGraph extends FlameGraph {
  choices() {
    const measures = FLAME_MEASURES.filter(({key}) => key in profile.old_paths);
    return {directions : DIRECTIONS.slice(0, 1), measures, scopes : [ ALL_THREADS ]};
  }

  legend() {
    return [
      {name : 'more than before', colour : CHANGE_COLOURS.more(1)},
      {name : 'less', colour : CHANGE_COLOURS.less(1)},
      {name : 'the same, or within the noise', colour : 'var(--same)'},
    ];
  }

  oldValueOf(frame) { return profile.old_paths[this.measure.key][frame.path]; }

  isNoise({path}) { return this.measure.key !== 'calls' && !profile.old_paths.time_changed[path]; }

  colourOf({data : frame}) {
    if (frame.hidden)
      return null;
    const old = this.oldValueOf(frame);
    if (old === frame.value || this.isNoise(frame))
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
    const {text} = this.measure;
    const change = this.isNoise(node.data) ? 'within the noise'
                                           : changeText(old, node.data.value, text) || 'the same';
    return [ name, figure, `was ${text(old, node.data.doubt)} (${change})` ];
  }
}

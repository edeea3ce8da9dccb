// The flame graph. It draws only the frames that are wide enough to see, so that its cost does not
// grow with the profile.

const FRAME_HEIGHT = 22;
const NARROWEST_FRAME = 3;
const CHARACTER_WIDTH = 7.3;
const MOST_FRAMES = 4000;
const MOST_BUTTONS = 8;
const GROUPS_IN_A_GROUP = 8;
const MOST_ROWS = 200;

const REGION_COLOUR = 'hsl(160 var(--cool))';
const INLINED_COLOUR = 'hsl(88 var(--cool))';

const DIRECTIONS = [
  {title : 'Top-down', treeOf : topDownTree},
  {key : 'up', title : 'Bottom-up', treeOf : bottomUpTree},
];

const FLAME_MEASURES = [ mainMeasure, ...measures.filter(measure => measure !== mainMeasure) ];

class FlameGraph {
  constructor(section) {
    this.width = 0;
    /** The frames from the root to the one that is zoomed to. */
    this.trail = [];

    const card = section.append('div').attr('class', 'card');
    this.addControls(addToolbar(card));
    const status = card.append('div').attr('class', 'status');
    this.status = status.append('div').attr('aria-live', 'polite');
    this.zoomOut = status.append('button').text('Zoom out').on('click', () => {
      this.box.node().focus({preventScroll : true});
      go({zoom : ''});
    });
    this.box = card.append('div').attr('class', 'flame').attr('tabindex', 0);
    this.box.attr('role', 'application').attr('aria-label', 'Flame graph');
    this.addKeys();
    addLegend(card, [...this.legend(), {name : 'too narrow to draw', colour : 'var(--line)'} ])
        .append('li')
        .attr('class', 'hint')
        .text('Click a frame to zoom to it.');
    follow(this.box, [ 'of', 'measure', 'direction' ], () => this.plantTree());
    follow(this.box, [ 'of', 'measure', 'direction', 'find', 'exactly' ], () => this.search());
    follow(this.box, [ 'of', 'measure', 'direction', 'find', 'exactly', 'zoom' ], () => {
      this.trail = trailTo(this.tree, stated('zoom'));
      if (this.width !== 0)
        this.draw();
    });
    drawToFit(this.box, width => {
      this.width = width;
      this.draw();
    });
  }

  choices() { return {directions : DIRECTIONS, measures : FLAME_MEASURES, scopes}; }

  legend() {
    return [
      {name : 'probed', colour : 'hsl(28 var(--warm))'},
      inlinedFunctions.length > 0 && {name : 'inlined, by CPU time', colour : INLINED_COLOUR},
      {name : 'native', colour : 'hsl(205 var(--cool))'},
      functions.some(fn => fn.region) && {name : 'region', colour : REGION_COLOUR},
      {name : 'unprobed', colour : OTHER_COLOUR},
    ].filter(Boolean);
  }

  addControls(toolbar) {
    const {directions, measures, scopes} = this.choices();
    if (directions.length > 1)
      addChoice(toolbar, 'Direction', 'direction', directions, {zoom : ''});
    const addPicker = measures.length > MOST_BUTTONS ? addMenu : addChoice;
    addPicker(toolbar, 'Measure', 'measure', measures);
    if (scopes.length > 1)
      addMenu(toolbar, 'Threads', 'of', scopes);
    this.found = toolbar.append('output');
    addSearch(toolbar, 'Search frames', {exactly : ''}).on('keydown', () => {
      if (d3.event.key === 'Enter')
        this.box.node().focus();
    });
  }

  addKeys() {
    const sideways = step => {
      const row = this.nodes.filter(node => node.depth === this.cursor.depth);
      row.sort((a, b) => a.x0 - b.x0);
      this.point(row[row.indexOf(this.cursor) + step]);
    };
    onKeys(this.box, {
      ArrowLeft : () => sideways(-1),
      ArrowRight : () => sideways(1),
      ArrowUp : () => this.point(this.cursor.parent),
      ArrowDown : () => this.point(this.cursor.children?.[0]),
      Enter : () => this.zoomTo(this.cursor),
      Escape : () => this.zoomTo(this.nodes[0]),
      f : () => this.status.select('a[href]').node()?.click(),
    });
  }

  plantTree() {
    const {directions, measures, scopes} = this.choices();
    this.scope = chosen('of', scopes);
    this.measure = chosen('measure', measures);
    this.tree = chosen('direction', directions).treeOf(this.scope.paths, this.measure);
  }

  /** A link from a function means that function alone, whatever other names hold its own. */
  search() {
    const id = stated('exactly');
    const isMatch = id ? fn => String(fn.id) === id : matcherOf(stated('find'));
    this.result = soughtText() ? this.tree.search(isMatch) : null;
    const share = shareOf(this.result?.value ?? 0, this.tree.root.value);
    this.found.text(this.result ? `${percentage(share)} matched` : '');
  }

  zoomTo(node) {
    const steps = node.ancestors().reverse().slice(1).map(step => step.data);
    const stepText = ({fn, hidden, first}) => hidden ? `${first}-${first + hidden.length}` : fn;
    go({zoom : steps.filter(step => !step.hidden || step === node.data).map(stepText).join('.')});
  }

  /** The trail at full width, and below it the frames of at least `pixels`; null if too many. */
  layOut(pixels) {
    const whole = this.trail.at(-1).value;
    const least = whole * pixels / this.width;
    const nextOnTrail = new Map(d3.pairs(this.trail));
    const rows = new Map([ [ this.trail.at(-1), 0 ] ]);
    const visibleChildren = frame => {
      if (nextOnTrail.has(frame))
        return [ nextOnTrail.get(frame) ];
      if ((frame.hidden && frame !== this.trail.at(-1)) || rows.size > MOST_FRAMES)
        return [];
      const all = frame.hidden ?? this.tree.childrenOf(frame);
      const row = rows.get(frame) + 1;
      const wide = row > MOST_ROWS ? [] : all.filter(child => child.value >= least);
      // A group is opened into several, in case its frames are still too narrow.
      const groups = groupsOf(all.slice(wide.length), (frame.first ?? 0) + wide.length,
                              frame.hidden ? GROUPS_IN_A_GROUP : 1);
      const shown = [...wide, ...groups.filter(group => group.value >= least / 2) ];
      shown.forEach(child => rows.set(child, row));
      return shown;
    };
    const root = d3.hierarchy(this.tree.root, visibleChildren);
    root.each(node => { node.value = Math.min(node.data.value, whole); });
    return rows.size > MOST_FRAMES ? null : d3.partition().size([ this.width, 1 ])(root);
  }

  draw() {
    let root = null;
    for (let pixels = NARROWEST_FRAME; !root; pixels *= 2)
      root = this.layOut(pixels);
    this.nodes = root.descendants();
    this.box.style('height', `${(root.height + 1) * FRAME_HEIGHT}px`);
    this.frames = this.box.text('').selectAll('div').data(this.nodes).join('div');
    this.frames.attr('class', node => this.classesOf(node))
        .style('left', node => `${node.x0}px`)
        .style('width', node => `${node.x1 - node.x0}px`)
        .style('top', node => `${node.depth * FRAME_HEIGHT}px`)
        .style('--colour', node => this.colourOf(node))
        .text(node => this.labelOf(node))
        .on('click', node => this.zoomTo(node))
        .on('mousemove', node => showTip(this.describe(node)))
        .on('mouseleave', hideTip);
    this.point(this.nodes[this.trail.length - 1]);
    this.zoomOut.attr('hidden', this.trail.length > 1 ? null : '');
  }

  /** A frame of the bottom-up tree has many paths, and goes by its first. */
  isInlined(frame) { return (frame.path ?? frame.steps?.[0]) >= this.scope.firstInlined; }

  colourOf({data : frame}) { return this.isInlined(frame) ? INLINED_COLOUR : frameColour(frame); }

  classesOf({data : frame, depth}) {
    const {result} = this;
    const isMatch = frame.hidden ? result && frame.hidden.some(result.leadsToMatch)
                                 : depth > 0 && result?.matched.has(frame.fn);
    return [
      frame.hidden && 'narrow', frame.fn === UNPROBED && 'unprobed',
      depth < this.trail.length - 1 && 'above', result && (isMatch ? 'match' : 'miss')
    ].filter(Boolean)
        .join(' ');
  }

  nameOf({data : frame, depth}) {
    if (depth === 0)
      return this.scope.title;
    if (frame.hidden)
      return `${grouped(frame.hidden.length)} more`;
    return functionOf(frame.fn).name;
  }

  marksOf({data : frame}) {
    const {path} = frame;
    if (this.isInlined(frame))
      return ' [inlined]';
    const {cut, folded, recursive} = this.scope.paths;
    const shared = folded[path] ? ' [folded]' : ' [cut]';
    return (cut[path] ? shared : '') + (recursive[path] ? ' [recursive]' : '');
  }

  labelOf(node) {
    const characters = (node.x1 - node.x0) / CHARACTER_WIDTH - 1;
    if (characters < 3)
      return '';
    const name = fittedName(this.nameOf(node), characters);
    const marked = name + this.marksOf(node);
    return marked.length <= characters ? marked : name;
  }

  /** The name, and then the figures. */
  describe(node) {
    const {value, doubt, path} = node.data;
    const {measure, scope : {paths}} = this;
    const share = percentage(shareOf(value, this.tree.root.value), measure.isEstimated || doubt);
    const lines =
        [ this.nameOf(node) + this.marksOf(node), `${measure.text(value, doubt)} (${share})` ];
    if (this.isInlined(node.data))
      return lines;
    if (path && isTimed)
      lines.push(`self ${duration(paths.self_ns[path], paths.self_estimated[path])}`);
    if (path && paths.calls[path] !== null)
      lines.push(counted(paths.calls[path], 'call'));
    return lines;
  }

  /** Moves the keyboard's cursor, and says what is under it. */
  point(node) {
    if (!node)
      return;
    this.cursor = node;
    this.frames.classed('cursor', other => other === node);
    if (this.box.node().matches(':focus-visible'))
      this.box.select('.cursor').node().scrollIntoView({block : 'nearest'});
    const [name, ...figures] = this.describe(node);
    this.status.text('');
    if (node.depth === 0 || node.data.hidden)
      this.status.append('strong').text(name);
    else
      addFunctionLink(this.status, functionOf(node.data.fn));
    this.status.append('span').attr('class', 'figures').text(figures.join(', '));
  }
}

/**
 * A frame that stands for siblings that are too narrow to draw. `first` is the place of the first.
 */
function groupOf(hidden, first) {
  return {
    hidden,
    first,
    value : d3.sum(hidden, frame => frame.value),
    doubt : hidden.reduce((doubt, frame) => doubt | frame.doubt, 0)
  };
}

function groupsOf(frames, first, count) {
  const size = Math.ceil(frames.length / count);
  return d3.range(0, frames.length, size)
      .map(at => groupOf(frames.slice(at, at + size), first + at));
}

/**
 * The frames from the root to the one that a zoom such as "1.4.20-35" names, as far as the tree has
 * them. Its steps are the ids of functions, and the last may be a range of siblings.
 */
function trailTo(tree, zoom) {
  const trail = [ tree.root ];
  for (const step of zoom.match(/[\d-]+/g) ?? []) {
    const children = tree.childrenOf(trail.at(-1));
    const [first, end] = step.split('-').map(Number);
    if (end > first && first < children.length)
      return [...trail, groupOf(children.slice(first, end), first) ];
    const frame = children.find(child => String(child.fn) === step);
    if (!frame)
      break;
    trail.push(frame);
  }
  return trail;
}

/** A function has one colour wherever it is. */
function frameColour(frame) {
  if (frame.hidden)
    return null;
  if (functionOf(frame.fn).region)
    return REGION_COLOUR;
  const GOLDEN_RATIO = 0.618034;
  const spread = frame.fn * GOLDEN_RATIO % 1;
  return functionOf(frame.fn).native ? `hsl(${190 + 30 * spread} var(--cool))`
                                     : `hsl(${8 + 38 * spread} var(--warm))`;
}

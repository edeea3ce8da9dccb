// The small parts that sections are made of. Each takes the D3 selection to add itself to.
// The profile's strings enter the page only as text or as attribute values, never as markup.

function addCard(parent, title, remark = '') {
  const card = parent.append('div').attr('class', 'card').attr('data-card', title);
  const heading = card.append('h2').text(title);
  if (remark)
    heading.append('small').text(remark);
  return card;
}

/** A card whose heading has controls beside it. */
function addCardWithToolbar(parent, title, remark = '') {
  const card = addCard(parent, title, remark);
  const toolbar = addToolbar(card);
  toolbar.append(() => card.select('h2').node());
  return {card, toolbar};
}

/** They stand side by side where there is room. */
function addTwoColumns(parent) {
  const columns = parent.append('div').attr('class', 'columns');
  return [ columns.append('div'), columns.append('div') ];
}

function addRemark(parent, text = '') {
  return parent.append('p').attr('class', 'faint').text(text);
}

/** Nothing is added where there are no notes. */
function addNotes(parent, notes) {
  if (notes.length)
    parent.append('div').attr('class', 'note').selectAll('p').data(notes).join('p').text(String);
}

/** Large figures. Each tile is [label, value, remark], and is left out if it has no value. */
function addTiles(parent, tiles) {
  const list = parent.append('dl').attr('class', 'tiles');
  for (const [label, value, remark] of tiles.filter(tile => tile[1])) {
    const tile = list.append('div');
    tile.append('dt').text(label);
    tile.append('dd').text(value);
    if (remark)
      tile.append('dd').attr('class', 'faint').text(remark);
  }
}

/** Each fact is [label, value], and is left out if it has no value. */
function addFacts(parent, facts) {
  const list = parent.append('dl').attr('class', 'facts');
  for (const [label, value] of facts.filter(fact => fact[1])) {
    list.append('dt').text(label);
    list.append('dd').text(value);
  }
}

function linkTo(fn) { return addressOf('functions', {fn : fn.id}); }

/** A whole call path, the outermost function first, on as many lines as it needs. */
function addPath(parent, frames) {
  const list = parent.append('ol').attr('class', 'path');
  for (const fn of frames)
    addFunctionLink(list.append('li'), fn);
}

function addFunctionLink(parent, fn) {
  const link = parent.append('a').attr('class', 'function tail').attr('title', fullNameOf(fn));
  link.attr('href', functionsById.has(fn.id) ? linkTo(fn) : null);
  const start = scopeEnds(fn.name).at(-1) ?? 0;
  const name = link.append('bdi').attr('dir', 'ltr');
  name.append('span').attr('class', 'scope').text(fn.name.slice(0, start));
  name.append('span').text(fn.name.slice(start));
  if (fn.region || (fn.native && hasCounts && fn.id !== UNPROBED))
    parent.append('span').attr('class', 'tag').text(fn.region ? 'region' : 'native');
}

function addSwatch(parent, colour) {
  parent.append('span').attr('class', 'swatch').style('background', colour);
}

/** Parts are {name, colour}. */
function addLegend(parent, parts) {
  const legend = parent.append('ul').attr('class', 'legend');
  for (const part of parts)
    legend.append('li').call(addSwatch, part.colour).append('span').text(part.name);
  return legend;
}

/** One bar of parts {name, colour, value, text}, which is full at the value `whole`. */
function addStackedBar(parent, parts, whole = d3.sum(parts, part => part.value)) {
  parent.append('div')
      .attr('class', 'stack')
      .selectAll('span')
      .data(parts.filter(part => part.value > whole / 1000))
      .join('span')
      .style('width', part => `${100 * part.value / whole}%`)
      .style('background', part => part.colour)
      .on('mousemove', part => showTip([ part.name, part.text ]))
      .on('mouseleave', hideTip);
}

// A control keeps its state in the address, under a key. An option has a title, and may have a key
// of its own; the first option is the default.

function optionKey(options, option) {
  return option === options[0] ? '' : String(option.key ?? options.indexOf(option));
}

function chosen(key, options) {
  return options.find(option => optionKey(options, option) === stated(key)) ?? options[0];
}

/** Buttons of which one is pressed. A press also makes the changes in `besides`. */
function addChoice(parent, label, key, options, besides = {}) {
  const group = parent.append('div').attr('class', 'choice').attr('role', 'group');
  const buttons = group.attr('aria-label', label).selectAll('button').data(options).join('button');
  buttons.text(option => option.title)
      .on('click', option => go({[key] : optionKey(options, option), ...besides}));
  follow(group, [ key ], () => buttons.attr('aria-pressed', one => one === chosen(key, options)));
}

/** The same for many options. */
function addMenu(parent, label, key, options) {
  const menu = parent.append('select').attr('aria-label', label);
  menu.selectAll('option').data(options).join('option').text(option => option.title);
  menu.on('change',
          () => go({[key] : optionKey(options, options[menu.property('selectedIndex')])}));
  follow(menu, [ key ],
         () => menu.property('selectedIndex', options.indexOf(chosen(key, options))));
}

/** A menu cuts off the end of a long name, which is the part that tells it from others. */
function menuTitleOf(fn) { return fittedName(fn.name, 40); }

/** Its key is 'find'. */
function addSearch(parent, label, besides = {}) {
  const box = parent.append('input').attr('type', 'search').attr('aria-label', label);
  box.attr('placeholder', label).on('input', () => go({find : box.property('value'), ...besides}, {
                                               isSmallStep : stated('find') !== ''
                                             }));
  follow(box, [ 'find' ], () => {
    if (box.property('value') !== stated('find'))
      box.property('value', stated('find'));
  });
  return box;
}

/** Whether a text holds what the search box does, in any letter case. */
function holdsSought(text) { return text.toLowerCase().includes(soughtText()); }

function soughtText() { return stated('find').trim().toLowerCase(); }

function addToolbar(parent) { return parent.append('div').attr('class', 'toolbar'); }

/** Shows lines beside the pointer, the first of them as a title. */
function showTip(lines) {
  const GAP = 14;
  const tip = d3.select('#tip').attr('hidden', null).style('left', 0);
  tip.selectAll('div').data(lines.filter(Boolean)).join('div').text(line => line);
  const {width, height} = tip.node().getBoundingClientRect();
  const {clientX : x, clientY : y} = d3.event;
  const room = document.documentElement;
  tip.style('left', `${Math.max(0, Math.min(x + GAP, room.clientWidth - width - GAP))}px`)
      .style('top', `${y + GAP + height > room.clientHeight ? y - GAP - height : y + GAP}px`);
}

function hideTip() { d3.select('#tip').attr('hidden', ''); }

/** Calls the action for a key's name, unless the key is part of a browser's shortcut. */
function onKeys(target, actions) {
  target.on('keydown', () => {
    const {key, ctrlKey, altKey, metaKey} = d3.event;
    const isTyped = d3.event.target.matches('input,select') && key !== 'Escape';
    if (!(key in actions) || ctrlKey || altKey || metaKey || isTyped)
      return;
    d3.event.preventDefault();
    actions[key]();
  });
}

/** Draws now, and again whenever the element gets another width. */
function drawToFit(element, draw) {
  let drawnWidth = 0;
  const redraw = () => {
    const width = element.node().clientWidth;
    if (width !== 0 && width !== drawnWidth)
      draw(drawnWidth = width);
  };
  redraw();
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element.node());
}

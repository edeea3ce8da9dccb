// Puts the page together: the sections that have data, the address that picks one, and the theme.

const sections = [
  profile.comparison && {key : 'changes', title : 'Changes', draw : drawChanges},
  profile.comparison && {
    key : 'change-graph',
    title : 'Flame graph of changes',
    draw : section => new ChangeGraph(section)
  },
  profile.scaling && {key : 'scaling', title : 'Scaling', draw : drawScaling},
  {key : 'overview', title : 'Overview', draw : drawOverview},
  profile.paths.fn.length > 1 &&
      {key : 'flame', title : 'Flame graph', draw : section => new FlameGraph(section)},
  functions.length > 0 && {key : 'functions', title : 'Functions', draw : drawFunctions},
  sourceLines.length > 0 && {key : 'source', title : 'Source', draw : drawSource},
  profile.sites.site.length > 0 && {key : 'sites', title : 'Call sites', draw : drawSites},
  profile.groups.name.length > 1 && {key : 'groups', title : 'Groups', draw : drawGroups},
  profile.values.name.length > 0 && {key : 'values', title : 'Values', draw : drawValues},
  ...profile.levels.map(level => ({
                          key : level.title.toLowerCase(),
                          title : level.title,
                          draw : section => drawLanes(section, level)
                        })),
  reported.openmp.length > 0 && {key : 'openmp', title : 'OpenMP', draw : drawOpenMp},
  profile.mpi && {key : 'messages', title : 'Messages', draw : drawMessages},
  reported.latencies.length > 0 && {key : 'latency', title : 'Latency', draw : drawLatencies},
  reported.locks.length > 0 && {key : 'locks', title : 'Locks', draw : drawLocks},
  reported.io.length > 0 && {key : 'io', title : 'I/O', draw : drawIo},
  (profile.memory.sampled > 0 || profile.memory.heap || profile.memory.failures.pid.length > 0) &&
      {key : 'memory', title : 'Memory', draw : drawMemory},
  profile.events.text.length > 0 && {key : 'events', title : 'Events', draw : drawEvents},
].filter(Boolean);

/**
 * A section is drawn when it is first shown. Its tab then leads back to the state it was left in.
 */
function showAddressed() {
  const current = sections.find(section => section.key === addressedSection());
  const isAnother = !current.element || current.element.property('hidden');
  current.address = addressOf(current.key, Object.fromEntries(addressedState()));
  hideTip();
  d3.selectAll('#tabs a')
      .attr('aria-current', section => section === current ? 'page' : null)
      .attr('href', tabAddressOf);
  d3.selectAll('#sections > section')
      .attr('hidden', (_, index, all) => all[index] === current.element?.node() ? null : '');
  // A section may scroll to a line as it is drawn.
  if (isAnother)
    scrollTo(0, 0);
  if (!current.element)
    drawSection(current);
  if (isAnother) {
    restoreFocus(current);
    showAddressedCard(current.element);
  }
  updateFollowers(current.element);
  if (document.activeElement === document.body)
    restoreFocus(current);
}

function tabAddressOf(section) { return section.address ?? addressOf(section.key); }

function drawSection(section) {
  const element = d3.select('#sections').append('section').attr('aria-label', section.title);
  element.attr('tabindex', -1).on('focusin', () => { section.focused = d3.event.target; });
  keepStateOnLinksWithin(element);
  section.element = element;
  section.draw(element);
}

/** To where it last was in the section. A text box is passed over, as it would swallow the keys. */
function restoreFocus({element, focused}) {
  const canReturn = focused?.offsetParent && !focused.matches('input,select');
  (canReturn ? focused : element.node()).focus({preventScroll : true});
}

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
  d3.select('#theme').text(isDark ? 'Light theme' : 'Dark theme');
}

function toggleTheme() { setTheme(document.documentElement.dataset.theme !== 'dark'); }

function start() {
  const prefersDark = matchMedia('(prefers-color-scheme: dark)');
  prefersDark.addEventListener('change', () => setTheme(prefersDark.matches));
  setTheme(prefersDark.matches);
  d3.select('#theme').on('click', toggleTheme);
  const showKeys = () => d3.select('#keys').node().showModal();
  d3.select('#help').on('click', showKeys);
  d3.select('#keys button').on('click', () => d3.select('#keys').node().close());

  document.title = `${profile.command} - Tally`;
  d3.select('#command').text(profile.command).attr('title', profile.command);
  d3.select('#tabs').selectAll('a').data(sections).join('a').text(section => section.title);

  const goTo = (section, index) => [(index + 1) % 10, () => location.assign(tabAddressOf(section))];
  onKeys(d3.select('body'), {
    ...Object.fromEntries(sections.slice(0, 10).map(goTo)),
    't' : toggleTheme,
    '?' : showKeys,
    '/' : () => d3.select('section:not([hidden]) input').node()?.focus(),
  });
  addEventListener('hashchange', showAddressed);
  showAddressed();
}

start();

// Puts the page together: the sections that have data, the address that picks one, and the theme.

/** draw(section) may return a function, which is given the further parts of the address. */
const sections = [
  {key : 'overview', title : 'Overview', draw : drawOverview},
  profile.paths.fn.length > 1 && {key : 'flame', title : 'Flame graph', draw : drawFlameGraph},
  functions.length > 0 && {key : 'functions', title : 'Functions', draw : drawFunctions},
  profile.groups.name.length > 1 && {key : 'groups', title : 'Groups', draw : drawGroups},
  profile.values.name.length > 0 && {key : 'values', title : 'Values', draw : drawValues},
  ...profile.levels.map(level => ({
                          key : level.title.toLowerCase(),
                          title : level.title,
                          draw : section => drawLanes(section, level)
                        })),
  profile.mpi && {key : 'messages', title : 'Messages', draw : drawMessages},
  (profile.memory.sampled > 0 || profile.memory.heap) &&
      {key : 'memory', title : 'Memory', draw : drawMemory},
  profile.events.text.length > 0 && {key : 'events', title : 'Events', draw : drawEvents},
].filter(Boolean);

/** A section is drawn when it is first shown, and then keeps its state. */
function showAddressed() {
  const [key, ...details] = location.hash.slice(1).split('/');
  const current = sections.find(section => section.key === key) ?? sections[0];
  const isAnother = !current.element || current.element.property('hidden');
  hideTip();
  d3.selectAll('#tabs a').attr('aria-current', section => section === current ? 'page' : null);
  d3.selectAll('#sections > section').attr('hidden', '');
  if (!current.element) {
    current.element = d3.select('#sections').append('section').attr('aria-label', current.title);
    current.show = current.draw(current.element.attr('tabindex', -1));
  }
  current.element.attr('hidden', null);
  if (isAnother) {
    scrollTo(0, 0);
    current.element.node().focus({preventScroll : true});
  }
  current.show?.(...details.map(decodeURIComponent));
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
  d3.select('#tabs')
      .selectAll('a')
      .data(sections)
      .join('a')
      .attr('href', section => `#${section.key}`)
      .text(section => section.title);

  const goTo = ({key}, index) => [(index + 1) % 10, () => location.assign(`#${key}`)];
  onKeys(d3.select('body'), {
    ...Object.fromEntries(sections.map(goTo)),
    't' : toggleTheme,
    '?' : showKeys,
    '/' : () => d3.select('section:not([hidden]) input').node()?.focus(),
  });
  addEventListener('hashchange', showAddressed);
  showAddressed();
}

start();

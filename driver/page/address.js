// The address holds the state of the view, as in #flame?measure=calls&zoom=1.4. Controls only
// change the address, and all that is drawn follows it, so Back, reload and a copied link show the
// same.

/** The key of the section that the address names, or else of the first. */
function addressedSection() {
  const key = location.hash.slice(1).split(/[/?]/)[0];
  return (sections.find(section => section.key === key) ?? sections[0]).key;
}

function addressedState() { return new URLSearchParams(location.hash.match(/\?(.*)/)?.[1]); }

/** Empty if the address does not have the key. */
function stated(key) { return addressedState().get(key) ?? ''; }

/** Keys with an empty value are left out. */
function addressOf(section, state = {}) {
  const query = new URLSearchParams(Object.entries(state).filter(entry => entry[1] !== ''));
  return `#${section}${String(query) && '?'}${query}`;
}

/** The address of the present section, with some keys changed. */
function addressWith(changes) {
  return addressOf(addressedSection(), {...Object.fromEntries(addressedState()), ...changes});
}

/** A small step, such as a letter typed, takes the place of the last one in the history. */
function go(changes, {isSmallStep = false} = {}) {
  const address = addressWith(changes);
  if (address === location.hash)
    return;
  history[isSmallStep ? 'replaceState' : 'pushState'](null, '', address);
  dispatchEvent(new Event('hashchange'));
}

/** A link within a section changes only its own keys, so tables keep their order and length. */
function keepStateOnLinksWithin(section) {
  section.on('click', () => {
    const {target, ctrlKey, metaKey, shiftKey} = d3.event;
    const [key, query] = target.closest('a[href]')?.hash.slice(1).split('?') ?? [];
    if (key !== addressedSection() || ctrlKey || metaKey || shiftKey)
      return;
    d3.event.preventDefault();
    const changes = Object.fromEntries(new URLSearchParams(query));
    go(changes);
    if (changes.card)
      showAddressedCard(section);
  });
}

/** The key 'card' names the card to scroll to. */
function showAddressedCard(section) {
  const cards = section.selectAll('.card[data-card]').nodes();
  const card = cards.find(node => keyOf(node.dataset.card) === stated('card'));
  card?.setAttribute('tabindex', '-1');
  card?.focus({preventScroll : true});
  card?.scrollIntoView();
}

/** "Called by" becomes "called-by". */
function keyOf(title) { return title.toLowerCase().replaceAll(/[^a-z0-9%]+/g, '-'); }

const followers = new WeakMap();

/** Calls show() now, and then whenever one of the keys changes while the element is shown. */
function follow(element, keys, show) {
  let shown;
  const update = () => {
    const state = JSON.stringify(keys.map(stated));
    if (state === shown)
      return;
    shown = state;
    show();
  };
  followers.set(element.node(), [...followers.get(element.node()) ?? [], update ]);
  element.attr('data-follows', '');
  update();
}

function updateFollowers(section) {
  for (const node of section.selectAll('[data-follows]').nodes())
    if (node.isConnected)
      followers.get(node).forEach(update => update());
}

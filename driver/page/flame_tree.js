// The trees behind the flame graph. Frames are made only when they are asked for, since a whole
// bottom-up tree has as many as the paths have steps.
//
// A tree has a `root`, `childrenOf(frame)` with the heaviest first, and `search(isMatch)`. A frame
// has a function `fn`, a `value` and the `doubt` that marks the value. Paths are columns; path 0 is
// the root, and a parent precedes its children.

/** The outermost first. */
function functionsOnPath(paths, path) {
  const frames = [];
  for (let step = path; step !== 0; step = paths.parent[step])
    frames.push(functionOf(paths.fn[step]));
  return frames.reverse();
}

function heaviestFirst(frames) {
  return frames.filter(frame => frame.value > 0).sort((a, b) => b.value - a.value || a.fn - b.fn);
}

/** Which paths have a match on them, and the sum of those paths' own figures. */
function searchPaths(paths, own, isMatch) {
  const matched = new Set([...functions, ...inlinedFunctions ].filter(isMatch).map(fn => fn.id));
  const isUnder = new Uint8Array(own.length);
  let value = 0;
  for (let path = 1; path < own.length; ++path) {
    isUnder[path] = isUnder[paths.parent[path]] || Number(matched.has(paths.fn[path]));
    value += isUnder[path] * own[path];
  }
  return {matched, isUnder, value};
}

/** A frame is a path, and is as wide as the path and all below it. */
function topDownTree(paths, measure) {
  const own = paths[measure.key];
  const sums = Float64Array.from(own);
  const firstChild = new Uint32Array(own.length);
  const nextSibling = new Uint32Array(own.length);
  for (let path = own.length - 1; path > 0; --path) {
    const parent = paths.parent[path];
    sums[parent] += sums[path];
    nextSibling[path] = firstChild[parent];
    firstChild[parent] = path;
  }
  const frameOf = path => ({
    path,
    fn : paths.fn[path],
    value : sums[path],
    doubt : paths[measure.totalDoubt]?.[path] ?? 0
  });
  const findChildren = frame => {
    const children = [];
    for (let path = firstChild[frame.path]; path !== 0; path = nextSibling[path])
      children.push(frameOf(path));
    return heaviestFirst(children);
  };
  const search = isMatch => {
    const {matched, value} = searchPaths(paths, own, isMatch);
    const isAbove = new Uint8Array(own.length);
    for (let path = own.length - 1; path > 0; --path) {
      isAbove[path] |= Number(sums[path] > 0 && matched.has(paths.fn[path]));
      isAbove[paths.parent[path]] |= isAbove[path];
    }
    return {matched, value, leadsToMatch : frame => isAbove[frame.path] === 1};
  };
  return {root : frameOf(0), childrenOf : frame => frame.children ??= findChildren(frame), search};
}

/**
 * The first row has each function's own figure, and the rows below it share that among its callers.
 * A frame holds the paths whose figures it adds up (`sources`), and how far up each it is
 * (`steps`).
 */
function bottomUpTree(paths, measure) {
  const own = paths[measure.key];
  const doubts = paths[measure.selfDoubt] ?? [];
  const findChildren = parent => {
    const byFunction = new Map();
    parent.sources.forEach((source, index) => {
      const step = parent.steps ? paths.parent[parent.steps[index]] : source;
      if (step === 0)
        return;
      const fn = paths.fn[step];
      if (!byFunction.has(fn))
        byFunction.set(fn, {fn, value : 0, doubt : 0, sources : [], steps : []});
      const frame = byFunction.get(fn);
      frame.value += own[source];
      frame.doubt |= doubts[source];
      frame.sources.push(source);
      frame.steps.push(step);
    });
    return heaviestFirst([...byFunction.values() ]);
  };
  const search = isMatch => {
    const {matched, isUnder, value} = searchPaths(paths, own, isMatch);
    return {matched, value, leadsToMatch : frame => frame.steps.some(step => isUnder[step])};
  };
  const sources = d3.range(1, own.length).filter(path => own[path] > 0 || doubts[path]);
  return {
    root : {fn : UNPROBED, value : d3.sum(own), doubt : 0, sources},
    childrenOf : frame => frame.children ??= findChildren(frame),
    search
  };
}

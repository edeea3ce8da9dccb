// The profile that html.cpp wrote into the page, and what can be measured in it.

const profile = JSON.parse(document.getElementById('profile').textContent);

/** Tables come as an array for each column, which is far smaller than an object for each row. */
function rowsOf(columns) {
  const keys = Object.keys(columns);
  return columns[keys[0]].map((_, index) => {
    const row = {};
    for (const key of keys)
      row[key] = columns[key][index];
    return row;
  });
}

const UNPROBED = 0;
/** The most self time, or else the most calls, first. */
const functions = rowsOf(profile.functions);
const functionsById = new Map(functions.map(fn => [fn.id, fn]));

const inlinedFunctions = rowsOf(profile.inlined_functions);
const inlinedById = new Map(inlinedFunctions.map(fn => [fn.id, fn]));

/** Where nothing is timed, what calls main has no row. */
function functionOf(id) {
  return functionsById.get(id) ?? inlinedById.get(id) ??
         {id, name : '[unprobed]', full_name : '', file : ''};
}

function fullNameOf(fn) { return fn.full_name || fn.name; }

/**
 * A test of functions for part of a name, in any letter case. Parameters and template arguments are
 * not on show, so they count only for a text that has a bracket, as with `tally report --filter`.
 */
function matcherOf(text) {
  const wanted = text.trim().toLowerCase();
  const wantsDetails = /[<>()]/.test(wanted);
  return fn => fn.name.split(' {')[0].toLowerCase().includes(wanted) ||
               fn.name.toLowerCase() === wanted ||
               (wantsDetails && fn.full_name.toLowerCase().includes(wanted));
}

/** A metric's figure has a mark if it may be low (1), high (2) or either (3). */
const metrics =
    rowsOf(profile.metrics).map(({name, is_time : isTime}) => ({
                                  name,
                                  text : (value, doubt = 0) => ['', '>', '<', '?'][doubt] +
                                                               (isTime ? duration : grouped)(value)
                                }));

/** A program without probes has only samples. Calls that nobody counted are null. */
const hasCounts = !functions.length || functions.some(fn => fn.calls !== null);
const hasCpu = 'cpu_ns' in profile.functions;

function cpuText(ns) { return duration(ns, true); }

/** Idle threads, such as those of an MPI library, are blocked all along and would hide the rest. */
const idleNs = d3.sum(functions, fn => fn.idle_ns);
function withoutIdle(ns, idle = 0) { return Math.max(0, ns - idle); }

/**
 * Each key is a figure that a path or function has by itself, without its callees. The keys
 * `selfDoubt` and `totalDoubt` lead to what text() needs to mark that figure, and its sum with the
 * callees'.
 */
const measures =
    [
      {
        key : 'self_ns',
        title : 'Time',
        text : duration,
        selfDoubt : 'self_estimated',
        totalDoubt : 'total_estimated'
      },
      {key : 'cpu_ns', title : 'CPU time', text : cpuText, isEstimated : true},
      {key : 'blocked_ns', title : 'Waiting', text : cpuText, isEstimated : true},
      {key : 'calls', title : 'Calls', text : grouped},
      {key : 'alloc_bytes', title : 'Bytes allocated', text : bytesText},
      {key : 'peak_bytes', title : 'Bytes at peak', text : bytesText},
      {key : 'live_bytes', title : 'Bytes still live', text : bytesText},
      ...metrics.map(({name, text}) => ({
                       key : `${name}_self`,
                       title : name,
                       text,
                       selfDoubt : `${name}_self_doubt`,
                       totalDoubt : `${name}_total_doubt`
                     })),
    ].filter(({key}) => (key === 'calls' && hasCounts) ||
                        profile.functions[key]?.some(figure => figure > 0));

/** Time, or calls if nothing was timed. */
const mainMeasure = measures.find(({isEstimated}) => !isEstimated) ?? measures[0];
const isTimed = mainMeasure.key === 'self_ns';

function measureText(measure, row) {
  return measure.text(row[measure.key], row[measure.selfDoubt]);
}

/** A row's figure by the main measure, less the time in which idle threads were blocked. */
function busyFigureOf(row) {
  return isTimed ? withoutIdle(row.self_ns, row.idle_ns) : row[mainMeasure.key];
}

function scopeOf({label, paths, first_inlined}) {
  return {title : label, paths, firstInlined : first_inlined};
}

const ALL_THREADS = {
  ...scopeOf({...profile, label : 'All threads'}),
  key : 'all'
};

function busyScope() {
  const {paths} = profile;
  const busy = key => paths[key].map((ns, path) => withoutIdle(ns, paths.idle_ns[path]));
  return {
    ...ALL_THREADS,
    key : 'busy',
    title : 'Without the waits of idle threads',
    paths : {...paths, self_ns : busy('self_ns'), blocked_ns : busy('blocked_ns')}
  };
}

/** What a flame graph can be drawn of. The first is the default. */
const scopes = [
  ...idleNs > 0 ? [ busyScope() ] : [], ALL_THREADS,
  ...profile.levels.flatMap(level => level.lanes).filter(lane => lane.paths).map(scopeOf)
];

const SERIES_COLOURS = 8;
const OTHER_COLOUR = 'var(--other)';
function seriesColour(index) {
  return index >= 0 && index < SERIES_COLOURS ? `var(--series-${index})` : OTHER_COLOUR;
}

/** The functions that keep a colour of their own in all charts. */
const leaders = functions.slice()
                    .sort((a, b) => isTimed ? busyFigureOf(b) - busyFigureOf(a) : 0)
                    .slice(0, SERIES_COLOURS)
                    .filter(fn => busyFigureOf(fn) > 0);
function colourOf(fn) { return seriesColour(leaders.indexOf(fn)); }

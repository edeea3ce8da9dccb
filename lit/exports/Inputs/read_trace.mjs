// Usage: node read_trace.mjs NODE_MODULES TRACE
//
// Has the trace engine of Chrome's DevTools read a trace and nest its spans. Prints, as JSON, each
// span's duration in microseconds and the names from the outermost span to it.

import fs from 'node:fs';
import {pathToFileURL} from 'node:url';

const [modules, trace] = process.argv.slice(2);
const load = file => import(pathToFileURL(`${modules}/@paulirish/trace_engine/${file}`));
await load('analyze-trace.mjs'); // gives Node the parts of a browser that the engine needs
const model = (await load('models/trace/trace.js')).TraceModel.Model.createWithAllHandlers();
await model.parse(JSON.parse(fs.readFileSync(trace, 'utf8')).traceEvents);

function spansOf({entry, children}, outer) {
  const stack = [...outer, entry.name ];
  return [ [ stack, entry.dur ], ...children.flatMap(child => spansOf(child, stack)) ];
}

const processes = [...model.parsedTrace().data.Renderer.processes.values() ];
const threads = processes.flatMap(one => [...one.threads.values()]);
const roots = threads.flatMap(thread => [...thread.tree?.roots ?? []]);
console.log(JSON.stringify(roots.flatMap(root => spansOf(root, []))));

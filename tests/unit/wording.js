// Holds the page's format.js to the cases of wording_cases.txt.
// Usage: node wording.js FOLDER_OF_D3_MODULES

const assert = require('assert');
const fs = require('fs');
const path = require('path');
const vm = require('vm');

/**
 * @param {...string} parts
 * @returns {string}
 */
function read(...parts) { return fs.readFileSync(path.join(...parts), 'utf8'); }

// The page runs these scripts one after another in one scope, and so does this.
const page = vm.createContext({});
for (const name of ['d3-array', 'd3-format'])
  vm.runInContext(read(process.argv[2], name, 'dist', `${name}.min.js`), page);
vm.runInContext(read(__dirname, '../../driver/page/format.js'), page);

const cases = read(__dirname, 'wording_cases.txt').split('\n').filter(line => /^\w/.test(line));
assert(cases.length > 0);
for (const line of cases) {
  const [name, number, kind, ...words] = line.split(' ');
  const text = vm.runInContext(name, page)(Number(number), kind === 'estimate');
  assert.strictEqual(text, words.join(' '), `'${line}' gave '${text}'`);
}

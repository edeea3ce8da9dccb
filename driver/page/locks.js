// Which locks threads waited for, who held them meanwhile, and the cycles of deadlocks.

function addDeadlocks(section) {
  for (const {pid, cycle} of reported.deadlocks) {
    const card = addCard(section, 'Deadlock', `in process ${pid}; the next thread holds each lock`);
    new Table(card.classed('alarm', true),
              [
                wordsColumn('thread', step => `${step.tid} ${step.thread_name}`),
                symbolPathColumn(), wrappingColumn('waits for', step => step.lock),
                minor(wordsColumn('taken at', step => placeText(step.holder)))
              ],
              cycle);
  }
}

function drawLocks(section) {
  addDeadlocks(section);
  const longest = d3.max(reported.locks, lock => lock.wait_ns);
  const columns = [
    nameColumn('lock', lock => lock.name), minor(wordsColumn('kind', lock => lock.kind)),
    {...durationColumn('waited', 'wait_ns'), share : lock => shareOf(lock.wait_ns, longest)},
    minor(durationColumn('longest', 'longest_wait_ns')), figureColumn('contended', 'contended'),
    minor(figureColumn('acquired', 'acquired'))
  ];
  addTableWithDetails(section, [ 'Locks', '' ], columns, reported.locks, (below, lock) => {
    addRows(below, [ 'Held by', `while others waited for ${lock.name}` ],
            [
              symbolPathColumn(), whereColumn(), durationColumn('blocked others', 'ns'),
              minor(figureColumn('acquired', 'acquired'))
            ],
            lock.holders);
    addRows(below, [ 'Waiters', lock.name ],
            [
              symbolPathColumn(), whereColumn(), durationColumn('waited', 'ns'),
              minor(durationColumn('longest', 'longest_ns')),
              minor(figureColumn('contended', 'contended'))
            ],
            lock.waiters);
  });
}

// The page of `tally scale`: curves of the runs and of the functions that stop scaling first.

/** In a program without probes, a parallel region has the symbol of the function that it is in. */
function scaledFunctionOf({symbol, name}) {
  const fn = functionNamed(symbol, name);
  const region = name.match(/ \[parallel region.*\]$/)?.[0] ?? '';
  return fn.name.includes(' [parallel region') ? fn : {...fn, name : fn.name + region};
}

function drawScaling(section) {
  const {scaling : kind, notes, runs, functions : rows} = profile.scaling;
  addNotes(section, notes);
  const workers = runs.map(run => run.ranks * run.threads);
  const [left, right] = addTwoColumns(section);
  const hundredths = value => withoutZeros(`${(value / 100).toFixed(2)} `).trim();
  addCurves(
      addCard(left, 'Speedup', `${kind} scaling, by the number of threads in all`), workers,
      hundredths, [
        {name : 'measured', colour : seriesColour(0), values : runs.map(run => 100 * run.speedup)},
        {
          name : 'ideal',
          colour : OTHER_COLOUR,
          values : workers.map(count => 100 * count / workers[0])
        },
      ]);
  addCurves(
      addCard(right, 'Time of the slowest thread', 'in the functions that stop scaling first'),
      workers, duration,
      rows.slice(0, SERIES_COLOURS).map((row, index) => ({
                                          name : scaledFunctionOf(row).name,
                                          colour : seriesColour(index),
                                          values : row.runs.map(run => run.slowest_ns)
                                        })));
  addRows(section, [ 'Runs' ],
          [
            nameColumn('run', run => run.run), figureColumn('ranks', 'ranks'),
            figureColumn('threads', 'threads'), minor(durationColumn('wall', 'wall_ns')),
            minor(figureColumn('speedup', 'speedup', d3.format('.2f'))),
            figureColumn('efficiency', 'efficiency', share => percentage(share))
          ],
          runs, {pageSize : runs.length});
  const inRun = (count, index) => minor({
    title : `on ${count}`,
    value : row => row.runs[index].slowest_ns,
    text : row => duration(row.runs[index].slowest_ns)
  });
  addRows(section, [ 'Functions', 'lost is how far the largest run is above the ideal' ],
          [
            functionColumn('function', row => scaledFunctionOf(row)),
            figureColumn('stops at', 'stops_at'),
            figureColumn('lost', 'lost_ns', ns => ns > 0 ? duration(ns) : ''), ...workers.map(inRun)
          ],
          rows, {pageSize : 20});
  addRemark(section, 'The other sections show the largest run alone.');
}

/** The runs stand at even distances, since their sizes mostly double. */
function addCurves(card, workers, text, series) {
  addChart(card, {
    label : card.attr('data-card'),
    x : {max : workers.length - 1, text : index => grouped(workers[index])},
    y : {max : d3.max(series, one => d3.max(one.values)), text},
    draw : (plot, x, y) => {
      for (const {colour, values} of series.slice().reverse()) {
        const marks = plot.append('g').style('color', colour);
        marks.append('path')
            .attr('class', 'line')
            .attr('d', d3.line().x((_, index) => x(index)).y(y)(values));
        marks.selectAll('circle')
            .data(values)
            .join('circle')
            .attr('cx', (_, index) => x(index))
            .attr('cy', y)
            .attr('r', 3.5)
            .attr('fill', 'currentColor');
      }
    },
    describe : at => [counted(workers[Math.round(at)], 'worker'),
                      ...series.map(one => `${one.name}: ${text(one.values[Math.round(at)])}`)],
  });
  addLegend(card, series);
}

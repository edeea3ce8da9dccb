// The frame of a chart: its size, axes, grid and pointer.

const CHART_MARGIN = {
  top : 10,
  right : 24,
  bottom : 26,
  left : 68
};

/**
 * `x` and `y` are {max, text, unit}: each runs from 0, with ticks that are round in its unit.
 * draw(plot, scaleX, scaleY) adds the marks, and describe(x) gives the lines to show at a place.
 */
function addChart(parent, {label, x, y, draw, describe, height = 240}) {
  const box = parent.append('div').attr('class', 'chart');
  const {top, right, bottom, left} = CHART_MARGIN;
  drawToFit(box, width => {
    const svg = box.text('').append('svg').attr('role', 'img').attr('aria-label', label);
    svg.attr('width', width).attr('height', height);
    const scaleX = d3.scaleLinear([ 0, x.max || 1 ], [ left, width - right ]);
    const scaleY = d3.scaleLinear([ 0, 1.05 * y.max || 1 ], [ height - bottom, top ]);
    svg.append('g')
        .attr('class', 'axis grid')
        .attr('transform', `translate(${left},0)`)
        .call(withTicks(d3.axisLeft(scaleY), y, 4).tickSize(left + right - width).tickPadding(8));
    svg.append('g')
        .attr('class', 'axis')
        .attr('transform', `translate(0,${height - bottom})`)
        .call(withTicks(d3.axisBottom(scaleX), x, width / 130));
    draw(svg.append('g'), scaleX, scaleY);

    const rule = svg.append('line').attr('class', 'rule').attr('y1', top);
    svg.on('mousemove', () => {
         const at = Math.max(left, Math.min(d3.mouse(svg.node())[0], width - right - 0.001));
         rule.attr('x1', at).attr('x2', at).attr('y2', height - bottom);
         showTip(describe(scaleX.invert(at)));
       }).on('mouseleave', hideTip);
  });
}

function withTicks(axis, {max, text, unit = 1}, count) {
  const ticks = d3.ticks(0, max / unit, count).map(tick => tick * unit).filter(Number.isInteger);
  const label = tick => tick === 0 && text === duration ? '0' : withoutZeros(text(tick));
  return axis.tickValues(ticks).tickSizeOuter(0).tickFormat(label);
}

function bytesAxis(max) {
  return {max, text : bytesText, unit : 1024 ** Math.floor(Math.log2(Math.max(max, 1)) / 10)};
}

// MPI: who sent how much to whom, and the operations.

const MATRIX_MARGIN = {
  top : 44,
  right : 16,
  bottom : 4,
  left : 62
};
const LARGEST_MATRIX = 560;
const LARGEST_CELL = 72;
const TRAFFIC = [
  {key : 'bytes', title : 'Bytes', text : bytesText},
  {key : 'messages', title : 'Messages', text : grouped},
];

/** A cell stands for `block` senders and as many receivers. */
class Matrix {
  constructor(card, {ranks, block, cells}) {
    this.ranks = ranks;
    this.block = block;
    this.side = Math.ceil(ranks / block);
    this.cells = rowsOf(cells);
    this.cellAt = d3.index(this.cells, cell => cell.from, cell => cell.to);
    this.cursor = d3.greatest(this.cells, cell => cell.bytes);
    this.width = 0;

    const toolbar = addToolbar(card);
    addChoice(toolbar, 'Measure', 'measure', TRAFFIC);
    this.key = toolbar.append('output');
    this.box = card.append('div').attr('class', 'matrix').attr('tabindex', 0);
    this.box.attr('role', 'application').attr('aria-label', 'Message matrix');
    this.status = addRemark(card).attr('aria-live', 'polite');
    const move = (down, right) => () => this.point(this.cursor.from + down, this.cursor.to + right);
    onKeys(this.box, {
      ArrowUp : move(-1, 0),
      ArrowDown : move(1, 0),
      ArrowLeft : move(0, -1),
      ArrowRight : move(0, 1)
    });
    follow(this.box, [ 'measure' ], () => {
      this.measure = chosen('measure', TRAFFIC);
      if (this.width !== 0)
        this.draw();
    });
    drawToFit(this.box, width => {
      this.width = width;
      this.draw();
    });
  }

  draw() {
    const {top, right, bottom, left} = MATRIX_MARGIN;
    const size = Math.min(this.width - left - right, LARGEST_MATRIX, this.side * LARGEST_CELL);
    this.step = size / this.side;
    const svg = this.box.text('').append('svg');
    svg.attr('width', left + size + right).attr('height', top + size + bottom);
    const plot = svg.append('g').attr('transform', `translate(${left},${top})`);
    this.drawAxes(plot, size);
    plot.append('rect').attr('class', 'ground').attr('width', size).attr('height', size);

    const {key, text} = this.measure;
    const most = d3.max(this.cells, cell => cell[key]);
    const strength = d3.scaleSqrt([ 0, most || 1 ], [ 0.12, 1 ]);
    const gap = this.step > 8 ? 1 : 0;
    plot.append('g')
        .attr('class', 'cells')
        .selectAll('rect')
        .data(this.cells)
        .join('rect')
        .attr('x', cell => cell.to * this.step)
        .attr('y', cell => cell.from * this.step)
        .attr('width', this.step - gap)
        .attr('height', this.step - gap)
        .attr('fill-opacity', cell => strength(cell[key]));
    this.key.text('0').append('span').attr('class', 'ramp');
    this.key.append('span').text(text(most));

    this.marker = plot.append('rect').attr('class', 'cursor');
    this.marker.attr('width', this.step).attr('height', this.step);
    plot.on('mousemove', () => {
          const [to, from] = d3.mouse(plot.node()).map(at => Math.floor(at / this.step));
          this.point(from, to);
          showTip(this.describe());
        }).on('mouseleave', hideTip);
    this.point(this.cursor.from, this.cursor.to);
  }

  drawAxes(plot, size) {
    const scale = d3.scaleLinear([ -0.5, this.side * this.block - 0.5 ], [ 0, size ]);
    const ranks = {max : this.ranks - 1, text : String};
    for (const axis of [d3.axisTop(scale), d3.axisLeft(scale)])
      plot.append('g').attr('class', 'axis').call(withTicks(axis, ranks, size / 60));
    const title = (text, transform) =>
        plot.append('text').attr('class', 'title').attr('transform', transform).text(text);
    title('to rank', `translate(${size / 2},-30)`);
    title('from rank', `translate(-48,${size / 2}) rotate(-90)`);
  }

  point(from, to) {
    const within = index => Math.max(0, Math.min(index, this.side - 1));
    this.cursor = {from : within(from), to : within(to)};
    this.marker.attr('x', this.cursor.to * this.step).attr('y', this.cursor.from * this.step);
    this.status.text(this.describe().join(': '));
  }

  describe() {
    const name = index => {
      const [first, last] =
          [ index * this.block, Math.min((index + 1) * this.block, this.ranks) - 1 ];
      return first === last ? `rank ${first}` : `ranks ${first}-${last}`;
    };
    const {from, to} = this.cursor;
    const cell = this.cellAt.get(from)?.get(to);
    return [
      `${name(from)} to ${name(to)}`,
      cell ? `${bytesText(cell.bytes)} in ${counted(cell.messages, 'message')}` : 'nothing'
    ];
  }
}

function drawMessages(section) {
  const {matrix, pairs, operations, sizes} = profile.mpi;
  if (matrix.cells.from.length) {
    const columns = addColumns(section);
    const remark =
        matrix.block > 1 ? `; a cell adds up ${matrix.block} by ${matrix.block} ranks` : '';
    new Matrix(addCard(columns.append('div'), 'Who sent to whom', `point to point${remark}`),
               matrix);
    const right = columns.append('div');
    new Table(addCard(right, 'The busiest pairs'),
              [
                figureColumn('from', 'from', String), figureColumn('to', 'to', String),
                figureColumn('messages', 'messages'), figureColumn('bytes', 'bytes', bytesText)
              ],
              rowsOf(pairs), {sortedBy : 'bytes', pageSize : 8});
    addMessageSizes(right, rowsOf(sizes));
  }
  const unlessNone = bytes => bytes ? bytesText(bytes) : '';
  new Table(addCard(section, 'Operations', 'of all ranks'),
            [
              nameColumn('operation', row => row.name), figureColumn('calls', 'calls'),
              timeShareColumn('total'), timeColumn('total'),
              figureColumn('sent', 'bytes_sent', unlessNone),
              figureColumn('received', 'bytes_received', unlessNone)
            ],
            rowsOf(operations), {sortedBy : isTimed ? 'total' : 'calls', pageSize : 20});
}

function addMessageSizes(parent, rows) {
  const limit = row =>
      row.max_bytes === null ? 'larger' : `up to ${withoutZeros(bytesText(row.max_bytes))}`;
  new Table(addCard(parent, 'Sizes of the messages sent').classed('wide-bars', true),
            [
              {title : 'size', kind : 'name', text : limit}, figureColumn('messages', 'messages'),
              shareColumn('share', 'messages', d3.sum(rows, row => row.messages))
            ],
            rows);
}

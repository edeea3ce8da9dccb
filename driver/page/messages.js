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
  const {matrix, pairs, sizes} = profile.mpi;
  const unreceived = d3.sum(matrix.cells.unreceived);
  if (unreceived)
    addNotes(section,
             [ `${counted(unreceived, 'message was', 'messages were')} sent but not received.` ]);
  addMpiCalls(section);
  if (!matrix.cells.from.length)
    return;
  const [left, right] = addTwoColumns(section);
  const remark =
      matrix.block > 1 ? `; a cell adds up ${matrix.block} by ${matrix.block} ranks` : '';
  new Matrix(addCard(left, 'Who sent to whom', `point to point${remark}`), matrix);
  const table =
      new Table(addCard(right, 'The busiest pairs'),
                [
                  figureColumn('from', 'from', String), figureColumn('to', 'to', String),
                  figureColumn('messages', 'messages'), figureColumn('bytes', 'bytes', bytesText),
                  unreceived > 0 && figureColumn('not received', 'unreceived',
                                                 count => count ? grouped(count) : '')
                ],
                rowsOf(pairs), {sortedBy : 'bytes', pageSize : 8});
  table.mark(row => row.unreceived > 0);
  addMessageSizes(right, rowsOf(sizes));
}

function addMpiCalls(section) {
  const {operations, sites} = reported.mpi;
  const marked = (title, key, mark) =>
      isTimed &&
      {title, value : row => row[key], text : row => row[key] ? duration(row[key], row[mark]) : ''};
  const waiting = marked('waiting', 'waiting_ns', 'waiting_estimated');
  const late = row =>
      row.late_rank === null
          ? ''
          : `rank ${row.late_rank}` +
                (row.late_function ? ` in ${functionNamed(row.late_function).name}` : '');
  addRows(section, [ 'Waiting for a partner', 'by call site' ],
          [
            nameColumn('operation', row => `${row.name} in ${functionNamed(row.caller).name}`),
            whereColumn(), waiting, minor(durationColumn('time', 'time_ns')),
            wrappingColumn('mostly for', late)
          ],
          sites.filter(row => row.waiting_ns > 0), {sortedBy : 'waiting', pageSize : 6});
  addRows(section, [ 'Operations', 'of all ranks; percentages are of their wall time' ],
          [
            nameColumn('operation', row => row.name), figureColumn('calls', 'calls'),
            isTimed && shareColumn('time%', 'time_ns', profile.mpi.wall_ns, 'estimated'),
            minor(marked('time', 'time_ns', 'estimated')), minor(waiting),
            minor(bytesColumn('sent', 'bytes_sent')),
            minor(bytesColumn('received', 'bytes_received'))
          ],
          operations, {sortedBy : isTimed ? 'time' : 'calls', pageSize : 12});
}

function addMessageSizes(parent, rows) {
  const bound = bytes => withoutZeros(bytesText(bytes));
  const limit = ({min_bytes : least, max_bytes : most}) =>
      least === most ? bound(most)
                     : `over ${bound(least - 1)}` + (most === null ? '' : `, up to ${bound(most)}`);
  new Table(addCard(parent, 'Sizes of the messages sent').classed('wide-bars', true),
            [
              {title : 'size', kind : 'name', text : limit}, figureColumn('messages', 'messages'),
              shareColumn('share', 'messages', d3.sum(rows, row => row.messages))
            ],
            rows);
}

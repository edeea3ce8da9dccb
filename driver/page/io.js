// What was read and written, by file and by call path.

function drawIo(section) {
  const figures = [
    durationColumn('time', 'time_ns'), figureColumn('calls', 'calls'),
    minor(bytesColumn('read', 'bytes_read')), minor(bytesColumn('written', 'bytes_written')),
    minor(figureColumn('rate', 'bytes_per_second', rate => rate ? `${bytesText(rate)}/s` : '')),
    minor(reported.io.some(file => file.errors > 0) && figureColumn('errors', 'errors'))
  ];
  addTableWithDetails(section, [ 'Files', 'a read\'s time includes waiting for data' ],
                      [ nameColumn('file', row => row.file), ...figures ], reported.io,
                      (below, {file, paths}) =>
                          addRows(below, [ 'Call paths', file ],
                                  [ symbolPathColumn(), whereColumn(), ...figures ], paths));
}

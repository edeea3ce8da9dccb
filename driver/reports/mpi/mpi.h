// The view of a job's communication, in each format.

#ifndef TALLY_DRIVER_REPORTS_MPI_MPI_H
#define TALLY_DRIVER_REPORTS_MPI_MPI_H

#include "driver/analysis/mpi.h"
#include "driver/reports/ranks/ranks.h"

namespace tally::reports {

/// Those that --filter and --exclude keep, by operation or caller, as --sort and --top want them.
analysis::Shown<analysis::MpiRow> selectMpiRows(const Report &Subject,
                                                std::vector<analysis::MpiRow> Rows);

void writeCommunication(Printer &Out);
/// Says which ranks aborted or left early, and what call each of the others was in.
void writeUnfinishedRanks(Printer &Out);

/// The keys of the JSON's `mpi`.
void writeMpiKeys(const Report &Subject, llvm::json::OStream &Json);

constexpr const char *MpiColumns =
    "table,rank,operation,kind,caller,file,line,column,comm_size,peer,max_bytes,calls,time_ns,"
    "messages_sent,bytes_sent,messages_received,bytes_received,failed,cancelled,abandoned";
void forEachMpiRow(const Report &Subject, CsvRowVisitor Visit);

} // namespace tally::reports

#endif

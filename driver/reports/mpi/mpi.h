// The view of a job's communication, in each format.

#ifndef TALLY_DRIVER_REPORTS_MPI_MPI_H
#define TALLY_DRIVER_REPORTS_MPI_MPI_H

#include "driver/analysis/mpi.h"
#include "driver/reports/report.h"

namespace tally::reports {

void writeCommunication(Printer &Out, analysis::Threads Scope);
/// "refine", or "refine > usleep".
std::string activityText(const Printer &Out, model::Activity Running);
/// Says which ranks aborted or left early, and what call each of the others was in.
void writeUnfinishedRanks(Printer &Out);
/// The same of one process. Empty if it has finished with MPI, or never used it.
std::string unfinishedStateOf(const Printer &Out, const model::Process &One);

void writeMpiCsv(CsvWriter &Out, analysis::Threads Scope);
/// The keys of the JSON's `mpi`.
void putCommunication(JsonWriter &Json);
/// Only those of them that do not grow with the ranks.
void putOperationsAndSites(JsonWriter &Json);

} // namespace tally::reports

#endif

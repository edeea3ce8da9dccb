// What the formats of --openmp share: the rows, their names and their fields.

#ifndef TALLY_DRIVER_REPORTS_OPENMP_ROWS_H
#define TALLY_DRIVER_REPORTS_OPENMP_ROWS_H

#include "driver/analysis/openmp.h"
#include "driver/reports/report.h"

namespace tally::reports {

inline analysis::Shown<analysis::ConstructRow> selectRegions(const Report &Subject) {
  return analysis::selectRegions(analysis::sumParallelRegions(Subject.Whole), Subject.Options.Rows,
                                 Subject.Names);
}

inline const char *keywordOf(layout::OpenMpConstruct Is) {
  constexpr const char *Keywords[] = {"region", "loop", "sections", "single"};
  return Keywords[static_cast<size_t>(Is)];
}

/// Of a name such as "solve [parallel region:12]", the function.
inline llvm::StringRef withoutConstruct(llvm::StringRef Name) {
  return Name.ends_with("]") ? Name.rsplit(" [").first : Name;
}
inline model::FunctionId functionOf(const analysis::ConstructRow &Row) {
  return Row.Body != model::Unprobed ? Row.Body : Row.Place.Fn;
}

/// The fields of a region or a worksharing construct.
void putConstruct(FieldWriter &Out, const analysis::ConstructRow &Row);

} // namespace tally::reports

#endif

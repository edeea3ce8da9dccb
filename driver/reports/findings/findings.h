// What stands out in a profile, in plain words. docs/findings.md states each rule.

#ifndef TALLY_DRIVER_REPORTS_FINDINGS_FINDINGS_H
#define TALLY_DRIVER_REPORTS_FINDINGS_FINDINGS_H

#include "driver/reports/report.h"

namespace tally::reports {

void writeFindings(Printer &Out);
/// The key `findings`.
void putFindings(JsonWriter &Json);

} // namespace tally::reports

#endif

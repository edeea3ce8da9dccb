// The views of groups and of values, in each format.

#ifndef TALLY_DRIVER_REPORTS_REGIONS_REGIONS_H
#define TALLY_DRIVER_REPORTS_REGIONS_REGIONS_H

#include "driver/reports/ranks/ranks.h"

namespace tally::reports {

/// Fails if --group names one that the profile lacks.
llvm::Error checkGroups(const Report &Subject);

void writeGroups(Printer &Out, analysis::Threads Scope);
void writeValues(Printer &Out, analysis::Threads Scope);

/// The JSON's `groups` and `values`, for the whole or for a thread, and its `region_faults`.
void writeGroupAndValueKeys(const Report &Subject, analysis::Threads Scope,
                            llvm::json::OStream &Json);
void writeRegionFaultsKey(const Report &Subject, llvm::json::OStream &Json);
/// A function's `region` and `groups`.
void writeMembershipKeys(const Report &Subject, model::FunctionId Fn, llvm::json::OStream &Json);

/// A CSV row's texts, and its numbers, which need no guard against formulas.
using SplitRowVisitor =
    llvm::function_ref<void(llvm::ArrayRef<llvm::StringRef>, llvm::ArrayRef<std::string>)>;
constexpr const char *GroupColumns = "name,members,calls,self_ns,total_ns,estimated";
void forEachGroupRow(const Report &Subject, analysis::Threads Scope, SplitRowVisitor Visit);
constexpr const char *ValueColumns = "name,path,count,not_finite,min,max,mean,deviation";
void forEachValueRow(const Report &Subject, analysis::Threads Scope, SplitRowVisitor Visit);

} // namespace tally::reports

#endif

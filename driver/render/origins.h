// How the views of locks, I/O and latencies show where a call came from, and choose their rows.

#ifndef TALLY_DRIVER_RENDER_ORIGINS_H
#define TALLY_DRIVER_RENDER_ORIGINS_H

#include "driver/model/origin.h"
#include "driver/render/fields.h"
#include "driver/render/printer.h"

#include "llvm/Support/Allocator.h"

namespace tally::render {

/// The file and line of a site, or else of its function.
std::pair<llvm::StringRef, uint32_t> sourceOf(const Report &Subject, model::FunctionId Fn,
                                              model::SiteId From);
Cell placeOf(const Report &Subject, const model::Origin &By);
/// The last few calls of a path. The cell's text is in Room.
Cell pathCell(Printer &Out, llvm::ArrayRef<model::FunctionId> Frames, bool IsCut,
              llvm::BumpPtrAllocator &Room);

/// The symbols of Frames, under the key `path`.
void putPath(FieldWriter &Out, llvm::ArrayRef<model::FunctionId> Frames);
/// The keys `symbol`, `name`, `file`, `line` and `path`.
void putOrigin(FieldWriter &Out, const model::Origin &By);

/// Applies --filter, --exclude, --top and --sort by name or calls to rows that have another order.
template <typename Row, typename Namer, typename Counter>
analysis::Shown<Row> selectRows(const Report &Subject, std::vector<Row> Rows, Namer NameOf,
                                Counter CallsOf) {
  const analysis::Query &Wanted = Subject.Options.Rows;
  if (Wanted.hasFilters())
    llvm::erase_if(Rows, [&](const Row &One) { return !Wanted.keeps({NameOf(One)}); });
  if (Wanted.Sort == analysis::SortKey::Name)
    llvm::stable_sort(Rows, [&](const Row &A, const Row &B) { return NameOf(A) < NameOf(B); });
  if (Wanted.Sort == analysis::SortKey::Calls)
    llvm::stable_sort(Rows, [&](const Row &A, const Row &B) { return CallsOf(A) > CallsOf(B); });
  return Wanted.keepTop(std::move(Rows));
}

} // namespace tally::render

#endif
